# The targets link only with clang++ and -DSPAWNCAST_FUZZ=ON; other builds list them so that the linter sees them.
set(SPAWNCAST_FUZZ_SECONDS 600 CACHE STRING "How long the fuzz target runs each fuzzer")
if(SPAWNCAST_FUZZ)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -ffunction-sections)
  add_link_options(-fsanitize=fuzzer,address,undefined)
endif()

set(parsers io/archive io/csv io/document io/error io/file io/text sim/distribution sim/random kubernetes/pod_names
            analysis/study/objective
            parameters/layers parameters/parameter parameters/section parameters/section_fields
            parameters/values parameters/section_ranges)
foreach(name file findings histogram metrics series signal signals times readers/hub_log readers/metric_text)
  list(APPEND parsers analysis/recording/${name})
endforeach()
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0.cpp")
add_library(fuzzed STATIC ${parsers})
set_target_properties(fuzzed PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(fuzzed PUBLIC io)  # for the embedded files and the libraries

add_custom_target(fuzz)
foreach(name quantities durations objectives prometheus_text hub_log)
  add_executable(fuzz_${name} ${name}.cpp entry.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzzed)
  add_dependencies(fuzz fuzz_${name})
  add_custom_command(TARGET fuzz POST_BUILD USES_TERMINAL VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory corpus/${name}
    COMMAND fuzz_${name} corpus/${name} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name} -timeout=10 -verbosity=0
            -print_final_stats=1 -max_total_time=${SPAWNCAST_FUZZ_SECONDS})
endforeach()
