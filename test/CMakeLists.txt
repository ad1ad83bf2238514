bitflect_header_library(doctest doctest/doctest.h doctest-dev)
bitflect_header_library(glm glm/glm.hpp libglm-dev)

if(BITFLECT_WERROR STREQUAL TESTS)
  add_compile_options(${bitflect_warnings})
endif()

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

# bitflect_extra(PROGRAM TEST): the quick tests leave this one to `./dev consumers`.
add_custom_target(bitflect_extras)
function(bitflect_extra program test)
  if(BITFLECT_QUICK_TESTS)
    set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(bitflect_extras ${program})
    set_tests_properties(${test} PROPERTIES LABELS extra)
  endif()
endfunction()

include(cmake/unit_tests.cmake)

if(NOT MSVC)
  add_executable(bitflect_engine_build reflect/engine_build.cpp)
  target_include_directories(bitflect_engine_build PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(bitflect_engine_build PRIVATE -fno-exceptions -fno-rtti ${level_both_paths})
  target_link_libraries(bitflect_engine_build PRIVATE bitflect::bitflect third_party::glm)
  add_test(NAME unit/reflect/engine_build COMMAND bitflect_engine_build)
  set_tests_properties(unit/reflect/engine_build PROPERTIES LABELS unit)

  include(cmake/compiler_tests.cmake)
  include(cmake/lookup.cmake)
  include(cmake/linking.cmake)
  include(cmake/same_bytes.cmake)
  include(cmake/speed.cmake)
  include(cmake/threads.cmake)
  include(cmake/csharp.cmake)
endif()
if(TARGET bitflect_tool)
  include(cmake/tool.cmake)
endif()
add_subdirectory(package)

# It writes the files for test/client/run.sh.
add_executable(client_cases EXCLUDE_FROM_ALL client/cases.cpp)
target_include_directories(client_cases PRIVATE ../src)
target_link_libraries(client_cases PRIVATE bitflect::bitflect)

# The fast paths move bytes that belong to absent members. No branch or message may depend on those.
find_program(BITFLECT_VALGRIND valgrind)
if(NOT BITFLECT_VALGRIND)
  bitflect_skipped_test(memcheck/fast_paths memcheck valgrind)
elseif(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize AND NOT CMAKE_CROSSCOMPILING)
  bitflect_test_level(level codec/fast_path_test.cpp)
  add_test(NAME memcheck/fast_paths COMMAND "${BITFLECT_VALGRIND}" --quiet --error-exitcode=1
    $<TARGET_FILE:bitflect_tests_${level}> "--source-file=*/fast_path_test.cpp,*/run_test.cpp,*/property_test.cpp")
  set_tests_properties(memcheck/fast_paths PROPERTIES LABELS memcheck)
endif()

# Records the bytes of snapshots anew, for a format that is not yet released.
add_executable(matrix_snapshots EXCLUDE_FROM_ALL matrix/snapshots.cpp)
target_link_libraries(matrix_snapshots PRIVATE bitflect::bitflect)
add_custom_target(pin_snapshots
  COMMAND matrix_snapshots --print >snapshot_pins.hpp
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different snapshot_pins.hpp "${CMAKE_CURRENT_SOURCE_DIR}/matrix")
