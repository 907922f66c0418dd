#include "io/version.hpp"

const char* io::version() { return SPAWNCAST_VERSION; }
