#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "io/error.hpp"
#include "parameters/values.hpp"

namespace fuzz {

// Each target defines this.
void feed(std::string_view text);

inline void require(bool holds) {
  if (!holds) std::abort();
}

// A refusal is a right answer to bad input. Any other exception is a finding.
template <class Parse>
void unless_refused(Parse parse) {
  try {
    parse();
  } catch (const io::InputError& error) {
    require(error.what()[0] != '\0');
  } catch (const models::ValueError&) {
    return;
  }
}

}  // namespace fuzz
