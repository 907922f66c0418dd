#pragma once

#include "models/load/arrivals.hpp"

namespace models {

// Fills the config's `timetable` and `enrolled` from the map that a scenario gives. Throws ValueError.
void parse_timetable(const io::Node& classes, ArrivalConfig& config);

// That map, from a CSV file with a row for each class. Adds what it assumed or passed over to `caveats`.
io::Node read_timetable(std::string_view text, const std::string& name, Names& caveats);

}  // namespace models
