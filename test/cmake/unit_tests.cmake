# Each *_test.cpp is part of bitflect_tests_LEVEL, and can also be built alone: codec/enum_test.cpp as codec_enum_test.

add_library(bitflect_test_settings INTERFACE)
target_include_directories(bitflect_test_settings INTERFACE . ../src)
target_link_libraries(bitflect_test_settings INTERFACE
  bitflect_tool_parts $<TARGET_NAME_IF_EXISTS:bitflect_client_static> third_party::doctest third_party::glm third_party::json)
target_compile_definitions(bitflect_test_settings INTERFACE
  BITFLECT_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
  BITFLECT_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared"
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  DOCTEST_CONFIG_USE_STD_HEADERS)

# g++ would spend a tenth of its time on collecting garbage.
if(BITFLECT_QUICK_TESTS AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(bitflect_test_settings INTERFACE --param=ggc-min-heapsize=786432)
endif()

add_library(bitflect_test_main OBJECT main.cpp)
target_link_libraries(bitflect_test_main PUBLIC bitflect_test_settings)

# CMake would make the precompiled headers system headers, and so hide the warnings in bitflect's own.
set(CMAKE_PCH_PROLOGUE "")

# bitflect_test_objects(TARGET LEVEL SOURCE...)
# Compiles the sources with the options of LEVEL, and with a precompiled header that all of that level share.
set(level_plain "")
set(level_both_paths -DBITFLECT_INLINE_PATH=1)
set(level_optimised -O1)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
function(bitflect_test_objects target level)
  set(precompiled bitflect_precompiled_${level})
  if(NOT TARGET ${precompiled})
    add_library(${precompiled} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
    target_compile_options(${precompiled} PUBLIC ${level_${level}})
    target_link_libraries(${precompiled} PUBLIC bitflect_test_settings)
    target_precompile_headers(${precompiled} PRIVATE
      <algorithm> <chrono> <deque> <functional> <list> <map> <memory> <random> <set> <sstream> <unordered_map>
      <doctest/doctest.h> <bitflect/bitflect.hpp> <bitflect/delta.hpp> <bitflect/inspect.hpp>)
  endif()
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE ${precompiled})
  target_precompile_headers(${target} REUSE_FROM ${precompiled})
endfunction()

# A debug build leaves the inline path out, which is far quicker to compile. The tests that compare the two paths turn
# it on, and those of speed tricks and allocation also need the optimiser.
function(bitflect_test_level result file)
  file(STRINGS "${file}" comparisons REGEX "check_wire|check_bytes|check_rows|path::")
  if(file MATCHES "/fast/|(allocation|cursor|fast_path|number|property|rotation|run|usually|hooks_once)_test")
    set(level both_paths)
    if(BITFLECT_QUICK_TESTS AND NOT MSVC)
      set(level optimised)
    endif()
  elseif(comparisons)
    set(level both_paths)
  else()
    set(level plain)
  endif()
  set(${result} ${level} PARENT_SCOPE)
endfunction()

# When it optimises these, g++ 12 warns falsely about the standard library's strings and optionals.
set_source_files_properties(call/exception_test.cpp codec/unusual_containers_test.cpp inspect/engines_test.cpp
  PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overread;-Wno-maybe-uninitialized>")

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
set(BITFLECT_UNIT_TESTS "." CACHE STRING "Only the files of unit tests that match this regular expression are built")
list(FILTER unit_tests INCLUDE REGEX "${BITFLECT_UNIT_TESTS}")
if(NOT BITFLECT_CLIENT)
  list(FILTER unit_tests EXCLUDE REGEX "^client/")
endif()

# These go through very many types, or start Wireshark for each case. The quick tests leave them to the other presets.
set(slow_tests codec/option_pairs dialect/unreal_vectors inspect/native tool/wireshark wire/combinations
  wire/combined_deltas wire/protocols)

foreach(file IN LISTS unit_tests)
  string(REGEX REPLACE "_test\\.cpp$" "" name "${file}")
  string(MAKE_C_IDENTIFIER "${name}_test" program)
  bitflect_test_level(level "${file}")
  bitflect_test_objects(${program}_object ${level} "${file}")
  add_executable(${program} EXCLUDE_FROM_ALL)
  target_link_libraries(${program} PRIVATE ${program}_object bitflect_test_main)
  if(BITFLECT_QUICK_TESTS AND name IN_LIST slow_tests)
    set_target_properties(${program}_object PROPERTIES EXCLUDE_FROM_ALL ON)
    continue()
  endif()

  list(APPEND objects_${level} ${program}_object)
  add_test(NAME unit/${name} COMMAND bitflect_tests_${level} "--source-file=*/test/${file}")
  # A case that lacks its data says so. That must not hide the failure of another case in the file.
  set_tests_properties(unit/${name} PROPERTIES LABELS unit SKIP_REGULAR_EXPRESSION "skipped[:,].*Status: SUCCESS")
endforeach()

# A template has other code with the inline path than without, so each level is a program of its own.
bitflect_test_objects(bitflect_all_headers plain "${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp")
list(APPEND objects_plain bitflect_all_headers)
add_custom_target(bitflect_tests)
foreach(level plain both_paths optimised)
  if(NOT objects_${level})
    continue()
  endif()
  add_executable(bitflect_tests_${level})
  target_link_libraries(bitflect_tests_${level} PRIVATE ${objects_${level}} bitflect_test_main)
  add_dependencies(bitflect_tests bitflect_tests_${level})

  # The filters above would miss a test case that is written in a header.
  add_test(NAME unit/in_headers/${level} COMMAND bitflect_tests_${level} "--source-file-exclude=*_test.cpp")
  set_tests_properties(unit/in_headers/${level} PROPERTIES LABELS unit)
endforeach()
