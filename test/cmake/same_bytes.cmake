# One program, built with several sets of options, must reach one digest. A sanitizer would add time and nothing else.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-fsanitize")
  return()
endif()

# Its own copies of the rotations get the options too, and the linker takes those before the library's.
function(bitflect_same_bytes name)
  set(target bitflect_same_bytes_${name})
  add_executable(${target} codec/same_bytes.cpp
    "${PROJECT_SOURCE_DIR}/src/quaternion.cpp" "${PROJECT_SOURCE_DIR}/src/rotation.cpp")
  target_compile_options(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE bitflect::bitflect)
  # clang-tidy checks a file once for each of its compile commands.
  if(NOT name STREQUAL "O0")
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  add_test(NAME unit/codec/same_bytes_${name} COMMAND ${target})
  set_tests_properties(unit/codec/same_bytes_${name} PROPERTIES LABELS unit)
  if(NOT name STREQUAL "O0")
    bitflect_extra(${target} unit/codec/same_bytes_${name})
  endif()
endfunction()

bitflect_same_bytes(O0 -O0)
bitflect_same_bytes(O3 -O3)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXSourceRuns)
  check_cxx_source_runs("int main() { return __builtin_cpu_supports(\"fma\") ? 0 : 1; }" BITFLECT_CPU_HAS_FMA)
  if(BITFLECT_CPU_HAS_FMA)
    bitflect_same_bytes(fma -O3 -mfma -ffp-contract=fast)
  endif()
endif()
