# Runs PROGRAM with ARGUMENTS. It must succeed and, if the file EXPECTED exists, print exactly what that holds.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND ${PROGRAM} ${ARGUMENTS} RESULT_VARIABLE status OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "The example failed: ${status}")
endif()

if(EXISTS "${EXPECTED}")
  file(READ "${EXPECTED}" expected)
  if(NOT output STREQUAL expected)
    message("---- expected ----\n${expected}")
    message(FATAL_ERROR "The output differs from ${EXPECTED}")
  endif()
endif()
