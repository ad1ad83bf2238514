# Checks that the pages under ROOT quote the examples truthfully. A fenced block that follows the line
#
#   <!-- from docs/examples/name.cpp -->
#
# must be consecutive whole lines of that file, but for the indentation that they all share.
cmake_minimum_required(VERSION 3.25)

# Both texts start and end with a newline, so that only whole lines match.
function(is_excerpt result quote text)
  while(quote MATCHES "\n " AND NOT quote MATCHES "\n[^ \n]")
    string(REPLACE "\n " "\n" quote "${quote}")
  endwhile()
  foreach(indentation RANGE 40)
    string(FIND "${text}" "${quote}" position)
    if(NOT position EQUAL -1)
      set(${result} TRUE PARENT_SCOPE)
      return()
    endif()
    string(REGEX REPLACE "\n([^\n])" "\n \\1" quote "${quote}")
  endforeach()
  set(${result} FALSE PARENT_SCOPE)
endfunction()

# `rest` is the page from the end of the marker on.
function(check_quote page path rest)
  if(NOT EXISTS "${ROOT}/${path}")
    message(SEND_ERROR "${page} quotes ${path}, which does not exist")
    return()
  endif()
  if(NOT rest MATCHES "^[ \n]*```[^\n]*(\n.*)")
    message(SEND_ERROR "${page}: no fenced block follows the marker for ${path}")
    return()
  endif()
  string(REGEX REPLACE "\n *```.*" "\n" quote "${CMAKE_MATCH_1}")
  file(READ "${ROOT}/${path}" text)
  is_excerpt(found "${quote}" "\n${text}\n")
  if(NOT found)
    message("${quote}")
    message(SEND_ERROR "${page}: the block above is not an excerpt of ${path}")
  endif()
endfunction()

file(GLOB pages RELATIVE "${ROOT}" "${ROOT}/README.md" "${ROOT}/docs/*.md")
foreach(page IN LISTS pages)
  file(READ "${ROOT}/${page}" rest)
  string(PREPEND rest "\n")
  while(rest MATCHES "\n *<!-- from ([^ \n]+) -->(.*)")
    set(rest "${CMAKE_MATCH_2}")
    check_quote("${page}" "${CMAKE_MATCH_1}" "${rest}")
  endwhile()
endforeach()
