cmake_minimum_required(VERSION 3.25)
project(spawncast VERSION 0.1.0 LANGUAGES CXX)

option(SPAWNCAST_WERROR "Treat compiler warnings as errors" OFF)
option(SPAWNCAST_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SPAWNCAST_FUZZ "Instrument the fuzz targets; needs clang++" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# Fused multiply-add would make results differ between processors.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${SPAWNCAST_WERROR}>:-Werror>)
# GCC takes each file of a folder's unit for a header that others might include.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # These misfire on functions that take a string and return a reference, and on moving a std::variant.
  add_compile_options(-Wno-dangling-reference -Wno-maybe-uninitialized)
endif()
if(SPAWNCAST_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  # GCC's flow warnings misfire inside the standard library once it is instrumented.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
                      -Wno-maybe-uninitialized)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET simgrid)
if(SIMGRID_VERSION VERSION_GREATER_EQUAL 4)
  add_compile_options(-Wno-deprecated-declarations)  # 3.32 has only the names that 4.0 deprecates
endif()
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-cpp)
find_package(CURL REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

# Everything under configs/ and the report's assets travels inside the binary.
file(GLOB_RECURSE data_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} configs/* analysis/report/assets/*)
set(embedded "chart.min.js=${CHART_JS}")
foreach(file IN LISTS data_files)
  string(APPEND embedded "|${file}=${PROJECT_SOURCE_DIR}/${file}")
endforeach()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS sim/*pp parameters/*pp kubernetes/*pp models/*pp analysis/*pp configs/*)
list(JOIN sources "\n" listed)
file(CONFIGURE OUTPUT sources.txt CONTENT "${listed}")
add_custom_command(OUTPUT embedded.cpp VERBATIM DEPENDS ${data_files} ${sources} cmake/embed.cmake
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.cpp "-DFILES=${embedded}" -DSOURCES=sources.txt
          -DVERSION=${PROJECT_VERSION} -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

# Each folder is compiled as one unit, which takes a third of the time: most of it goes on headers and the templates in
# them. So names in anonymous namespaces must differ within a folder.
function(add_folders target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

function(add_layer name)
  add_library(${name} STATIC)
  add_folders(${name} ${name}/*.cpp)
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
add_layer(io fmt::fmt PkgConfig::YAML PkgConfig::ARCHIVE ZLIB::ZLIB ${CSV_LIBRARY})
target_sources(io PRIVATE embedded.cpp)
add_layer(sim PkgConfig::SIMGRID)
add_layer(parameters sim io)
add_layer(kubernetes parameters simdjson::simdjson)
add_layer(models kubernetes)
add_layer(analysis models CURL::libcurl Eigen3::Eigen pugixml::pugixml simdjson::simdjson)

add_executable(spawncast)
add_folders(spawncast cli/*.cpp)
target_link_libraries(spawncast PRIVATE analysis)

include(cmake/package.cmake)
add_subdirectory(tests EXCLUDE_FROM_ALL)
add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
