bitflect_header_library(doctest doctest/doctest.h doctest-dev)
bitflect_header_library(glm glm/glm.hpp libglm-dev)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS
  RELATIVE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/include/*.hpp")

# One file that includes every header shows clang-tidy all of them, and the linker any definition that lacks `inline`.
# The entry headers come first, as only they hide a program's macros.
set(ordered ${headers})
list(FILTER ordered INCLUDE REGEX "^bitflect/[^/]+$")
list(APPEND ordered ${headers})
list(REMOVE_DUPLICATES ordered)
list(JOIN ordered ">\n#include <" includes)
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "#include <${includes}>\n")

add_executable(bitflect_tests main.cpp "${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp" ${unit_tests})
target_include_directories(bitflect_tests PRIVATE . ../src)
target_link_libraries(bitflect_tests PRIVATE bitflect_tool_parts third_party::doctest third_party::glm third_party::json)
target_compile_definitions(bitflect_tests PRIVATE
  BITFLECT_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
  BITFLECT_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared"
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  DOCTEST_CONFIG_USE_STD_HEADERS)
# bitflect's headers stay out, so that editing one rebuilds only the tests that include it.
target_precompile_headers(bitflect_tests PRIVATE
  <algorithm> <array> <limits> <memory> <optional> <random> <span> <string> <tuple> <vector> <doctest/doctest.h>)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# These take many types through few paths, so the optimiser would double their build time and find little.
if(BITFLECT_QUICK_TESTS AND NOT MSVC)
  set(unoptimised ${unit_tests})
  list(FILTER unoptimised INCLUDE REGEX "^(dialect|inspect|protocol|reflect|tool)/|allocation|types|exception")
  set_source_files_properties(${unoptimised} PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
endif()

foreach(file IN LISTS unit_tests)
  string(REGEX REPLACE "_test\\.cpp$" "" name "${file}")
  add_test(NAME unit/${name} COMMAND bitflect_tests "--source-file=*/test/${file}")
  set_tests_properties(unit/${name} PROPERTIES LABELS unit)
endforeach()
# The filters above would miss a test case that is written in a header.
add_test(NAME unit/in_headers COMMAND bitflect_tests "--source-file-exclude=*_test.cpp")
set_tests_properties(unit/in_headers PROPERTIES LABELS unit)

if(NOT MSVC)
  add_executable(bitflect_engine_build reflect/engine_build.cpp)
  target_include_directories(bitflect_engine_build PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(bitflect_engine_build PRIVATE -fno-exceptions -fno-rtti)
  target_link_libraries(bitflect_engine_build PRIVATE bitflect::bitflect third_party::glm)
  add_test(NAME unit/reflect/engine_build COMMAND bitflect_engine_build)
  set_tests_properties(unit/reflect/engine_build PROPERTIES LABELS unit)

  include(cmake/compiler_tests.cmake)
  include(cmake/same_bytes.cmake)
  include(cmake/threads.cmake)
  include(cmake/csharp.cmake)
endif()
if(TARGET bitflect_tool)
  include(cmake/tool.cmake)
endif()
add_subdirectory(package)

# The fast paths move bytes that belong to absent members. No branch or message may depend on those.
find_program(BITFLECT_VALGRIND valgrind)
if(BITFLECT_VALGRIND AND NOT CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME memcheck/fast_paths COMMAND "${BITFLECT_VALGRIND}" --quiet --error-exitcode=1
    $<TARGET_FILE:bitflect_tests> "--source-file=*/fast_path_test.cpp,*/run_test.cpp,*/property_test.cpp")
  set_tests_properties(memcheck/fast_paths PROPERTIES LABELS memcheck)
endif()
