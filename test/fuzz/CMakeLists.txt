# Each NAME.cpp here is the target fuzz_NAME. The presets supply the compiler and its sanitizers.
add_library(fuzz_harness OBJECT harness/driver.cpp harness/require.cpp)
target_link_libraries(fuzz_harness PUBLIC bitflect::bitflect)
target_link_options(fuzz_harness PUBLIC -fsanitize=fuzzer)
# The driver's own branches should not steer the search.
target_compile_options(fuzz_harness PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>)

file(GLOB fuzz_targets CONFIGURE_DEPENDS *.cpp)
foreach(file IN LISTS fuzz_targets)
  cmake_path(GET file STEM name)
  add_executable(fuzz_${name} "${file}")
  # A line "// Links: A B" in the file names further CMake targets.
  file(STRINGS "${file}" links REGEX "^// Links: ")
  string(REPLACE "// Links: " "" links "${links}")
  string(REPLACE " " ";" links "${links}")
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness ${links})
  # The preset for the tests has no coverage for the search to follow, so there only the targets get it.
  if(BUILD_TESTING AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth)
  endif()
endforeach()
