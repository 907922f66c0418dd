#pragma once

namespace io {

const char* version();

}  // namespace io
