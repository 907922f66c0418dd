#pragma once

#include "io/error.hpp"
#include "tests/support/scenarios.hpp"

namespace test {

// What loading the scenario reports; empty if it is valid.
inline std::string faults(const std::string& scenario, const Settings& settings = {}) {
  try {
    study(scenario, settings);
  } catch (const io::InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace test
