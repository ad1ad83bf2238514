# Compiles SOURCE with the command COMPILE and -DCASE_<CASE>, and passes if it fails as the case says:
#
#   #if defined(CASE_some_name)  // error: text that the compiler must print
#   // names: more text that it must print (optional, may be repeated)
#   // lines with g++: a number that its output stays under (optional)
#   ...
#   #endif
#
# A misuse should give one error, not a cascade. A case that cannot help giving more says `errors:` for `error:`.
cmake_minimum_required(VERSION 3.25)

function(fail reason)
  message("${output}")
  message(FATAL_ERROR "CASE_${CASE} in ${SOURCE}: ${reason}")
endfunction()

function(expect_text text)
  string(STRIP "${text}" text)
  string(FIND "${output}" "${text}" position)
  if(position EQUAL -1)
    fail("the compiler did not say \"${text}\"")
  endif()
endfunction()

file(READ "${SOURCE}" source)
if(NOT source MATCHES "defined\\(CASE_${CASE}\\) +// (errors?): ([^\n]+)((\n *// names: [^\n]+)*)(\n// lines with g..: ([0-9]+))?")
  fail("expected a line `#if defined(CASE_${CASE})  // error: <text>`")
endif()
set(kind "${CMAKE_MATCH_1}")
set(expected "${CMAKE_MATCH_2}")
set(names "${CMAKE_MATCH_3}")
set(line_limit "${CMAKE_MATCH_6}")

set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILE} -fsyntax-only -DCASE_${CASE} "${SOURCE}"
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(status EQUAL 0)
  fail("it compiled")
endif()

expect_text("${expected}")
while(names MATCHES "^\n *// names: ([^\n]+)(.*)")
  set(names "${CMAKE_MATCH_2}")
  expect_text("${CMAKE_MATCH_1}")
endwhile()

# The lines are counted as a user sees them, with the quoted source.
if(line_limit AND "-fno-diagnostics-show-caret" IN_LIST COMPILE)
  execute_process(COMMAND ${COMPILE} -fdiagnostics-show-caret -fsyntax-only -DCASE_${CASE} "${SOURCE}" ERROR_VARIABLE shown)
  string(REGEX MATCHALL "\n" line_ends "${shown}")
  list(LENGTH line_ends lines)
  if(NOT lines LESS line_limit)
    fail("the compiler printed ${lines} lines")
  endif()
endif()

if(kind STREQUAL "error" AND output MATCHES "error:[^\n]*\n.*error:")
  fail("there is more than one error")
elseif(NOT output MATCHES "error:")
  fail("the compiler stopped (${status}) without reporting an error")
endif()
