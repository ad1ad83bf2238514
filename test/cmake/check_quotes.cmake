# Checks that the pages under ROOT quote the examples truthfully. A fenced block that follows the line
#
#   <!-- from docs/examples/name.cpp -->
#
# must be consecutive whole lines of that file, but for the indentation that they all share. After the line
#
#   <!-- rows from docs/examples/name.out -->
#
# each line under `# PAGE` in that file must start a line of the page. So a program gives the first columns of a table.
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

function(check_rows page path rest)
  file(READ "${ROOT}/${path}" text)
  if(NOT text MATCHES "# ${page}\n([^#]+)")
    message(SEND_ERROR "${path} has no rows for ${page}")
  endif()
  set(rows "${CMAKE_MATCH_1}")
  while(rows MATCHES "^([^\n]+)\n(.*)")
    set(rows "${CMAKE_MATCH_2}")
    string(FIND "${rest}" "\n${CMAKE_MATCH_1}" position)
    if(position EQUAL -1)
      message(SEND_ERROR "${page} lacks this row of ${path}: ${CMAKE_MATCH_1}")
    endif()
  endwhile()
endfunction()

file(GLOB pages RELATIVE "${ROOT}" "${ROOT}/README.md" "${ROOT}/docs/*.md" "${ROOT}/docs/*/*.md")
foreach(page IN LISTS pages)
  file(READ "${ROOT}/${page}" rest)
  string(PREPEND rest "\n")
  if(rest MATCHES "\n<!-- rows from ([^ \n]+) -->(.*)")
    check_rows("${page}" "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
  endif()
  while(rest MATCHES "\n *<!-- from ([^ \n]+) -->(.*)")
    set(rest "${CMAKE_MATCH_2}")
    check_quote("${page}" "${CMAKE_MATCH_1}" "${rest}")
  endwhile()
endforeach()
