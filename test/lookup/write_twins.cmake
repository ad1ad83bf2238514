# Writes to OUTPUT a line `TWIN(name)` for each function that the headers in INCLUDE declare outside a class.
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE headers "${INCLUDE}/*.hpp")
set(names "")
foreach(header IN LISTS headers)
  file(READ "${header}" text)
  # These characters have a meaning in a list.
  string(REGEX REPLACE "[][;]" "" text "${text}")
  string(REGEX MATCHALL "\n[A-Za-z][^\n(=]* [a-z][a-z_0-9]*\\(" declarations "${text}")
  list(TRANSFORM declarations REPLACE "^.* ([a-z_0-9]+)\\($" "\\1")
  list(APPEND names ${declarations})
endforeach()
list(REMOVE_DUPLICATES names)
# Keywords, and the functions that are meant to be found in a user's namespace.
list(FILTER names EXCLUDE REGEX "^(decltype|requires|sizeof|bitflect_.*|boost_.*)$")
if(NOT "size_of" IN_LIST names)
  message(FATAL_ERROR "The search for functions has missed size_of")
endif()

list(JOIN names ")\nTWIN(" twins)
file(WRITE "${OUTPUT}" "TWIN(${twins})\n")
