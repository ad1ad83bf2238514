# The library calls no function of the user's that happens to share a name with one of its own.

list(TRANSFORM headers PREPEND "${PROJECT_SOURCE_DIR}/include/" OUTPUT_VARIABLE header_paths)
add_custom_command(OUTPUT twins.inc DEPENDS lookup/write_twins.cmake ${header_paths}
  COMMAND "${CMAKE_COMMAND}" "-DINCLUDE=${PROJECT_SOURCE_DIR}/include" -DOUTPUT=twins.inc
    -P "${CMAKE_CURRENT_SOURCE_DIR}/lookup/write_twins.cmake")
add_custom_target(bitflect_twin_list DEPENDS twins.inc)
add_executable(bitflect_twins lookup/twins.cpp)
add_dependencies(bitflect_twins bitflect_twin_list)
target_include_directories(bitflect_twins PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(bitflect_twins PRIVATE ${level_both_paths})
target_link_libraries(bitflect_twins PRIVATE bitflect::bitflect)
add_test(NAME unit/lookup/twins COMMAND bitflect_twins)
set_tests_properties(unit/lookup/twins PROPERTIES LABELS unit)
bitflect_extra(bitflect_twins unit/lookup/twins)

# The twins meet only the code that their program instantiates. This search reads all of it.
find_program(BITFLECT_CLANG_QUERY clang-query-19)
if(BITFLECT_CLANG_QUERY)
  add_test(NAME headers/qualified_calls COMMAND "${CMAKE_COMMAND}" "-DQUERY=${BITFLECT_CLANG_QUERY}"
    "-DSOURCE=${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp" "-DFLAGS=-std=c++20;${include_flags}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/lookup/find_calls.cmake")
  set_tests_properties(headers/qualified_calls PROPERTIES LABELS headers)
else()
  bitflect_skipped_test(headers/qualified_calls headers clang-query-19)
endif()
