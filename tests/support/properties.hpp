#pragma once

#include <rapidcheck.h>

#include "tests/support/scenarios.hpp"

namespace test {

// Fails the test unless the property holds that many times. The seed is fixed, so a failure repeats.
void check_property(int times, void (*property)());

// These draw from the property that is being checked.
int between(int least, int most);
std::string one_of(const std::vector<std::string>& choices);
// A valid one, on any platform and distribution, with two pools, one or two groups and some events.
std::string random_scenario();

}  // namespace test
