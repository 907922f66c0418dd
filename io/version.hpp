#pragma once

namespace io {

const char* version();
// A digest of the source and data that the program was built from. Between releases only this changes.
const char* build();

}  // namespace io
