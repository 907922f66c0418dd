set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
find_library(RAPIDCHECK_LIBRARY rapidcheck)

add_library(test_support STATIC)
add_folders(test_support support/*.cpp)
target_link_libraries(test_support PUBLIC analysis ${RAPIDCHECK_LIBRARY})
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";PROGRAM=\"${PROJECT_BINARY_DIR}/spawncast\"")
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # it is all of doctest
target_compile_options(test_support PRIVATE -O0)

function(add_test_program name)
  add_executable(${name})
  add_folders(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
  target_compile_options(${name} PRIVATE -O0)  # test code spends its time in the compiler, not in running
  add_dependencies(${name} spawncast)
endfunction()
add_test_program(unit_tests io/*.cpp sim/*.cpp parameters/*.cpp kubernetes/*.cpp models/*.cpp analysis/*.cpp cli/*.cpp)
set_source_files_properties(sim/background_test.cpp PROPERTIES COMPILE_OPTIONS -O2)  # millions of jobs
add_test_program(lab_tests lab/*.cpp)

add_executable(placement_actors bench/actors.cpp)
target_link_libraries(placement_actors PRIVATE PkgConfig::SIMGRID)
file(GLOB benchmark_sources CONFIGURE_DEPENDS bench/*.cpp)
list(FILTER benchmark_sources EXCLUDE REGEX "/actors\\.cpp$")
add_executable(benchmark ${benchmark_sources})
target_link_libraries(benchmark PRIVATE test_support)
add_dependencies(benchmark spawncast placement_actors)

add_executable(accuracy_table accuracy/accuracy.cpp)
target_link_libraries(accuracy_table PRIVATE test_support)
