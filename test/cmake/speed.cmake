# Each call keeps to its fast path. A sanitizer's own instructions would hide that.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
  return()
endif()

add_executable(bitflect_instructions speed/instructions.cpp)
target_compile_options(bitflect_instructions PRIVATE -O2 -U_GLIBCXX_ASSERTIONS)
target_link_libraries(bitflect_instructions PRIVATE bitflect::bitflect)
add_test(NAME speed/instructions COMMAND bitflect_instructions)
set_tests_properties(speed/instructions PROPERTIES LABELS speed SKIP_RETURN_CODE 77)
bitflect_extra(bitflect_instructions speed/instructions)
