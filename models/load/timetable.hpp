#pragma once

#include "models/load/arrivals.hpp"

namespace models {

// From the map that a scenario gives. Throws ValueError.
arrival::Timetable parse_timetable(const io::Node& classes);

// That map, from a CSV file with a row for each class. Adds what it assumed or passed over to `caveats`.
io::Node read_timetable(std::string_view text, const std::string& name, Names& caveats);

}  // namespace models
