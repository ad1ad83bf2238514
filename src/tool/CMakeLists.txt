# The `bitflect` tool. Its libraries are private to it, so nothing of them reaches a user of bitflect::bitflect.

function(bitflect_check_cli11 result dir)
  file(STRINGS "${dir}/CLI/Version.hpp" line REGEX "^#define CLI11_VERSION \"")
  string(REGEX MATCH "[0-9]+\\.[0-9.]+" version "${line}")
  if(NOT version VERSION_GREATER_EQUAL 2.1)
    message(STATUS "The CLI11 ${version} in ${dir} is too old for the bitflect tool")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Headers are looked for, and not package files, so that a bare header folder on CMAKE_PREFIX_PATH will do.
find_path(json_dir nlohmann/json.hpp PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_CACHE)
find_path(cli11_dir CLI/Version.hpp PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} VALIDATOR bitflect_check_cli11 NO_CACHE)
# With its slash, a default folder would not be recognised as one.
string(REGEX REPLACE "/$" "" json_dir "${json_dir}")
string(REGEX REPLACE "/$" "" cli11_dir "${cli11_dir}")
find_package(Iconv QUIET)

# All but the command line, for the tests and the fuzzer too.
if(json_dir AND Iconv_FOUND)
  file(GLOB commands CONFIGURE_DEPENDS *.cpp)
  list(FILTER commands EXCLUDE REGEX "/main\\.cpp$")
  bitflect_unify(parts tool ${commands})
  file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
  foreach(folder IN LISTS folders)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(sources)
      bitflect_unify(part tool-${folder} ${sources})
      list(APPEND parts "${part}")
    endif()
  endforeach()
  add_library(bitflect_tool_parts STATIC EXCLUDE_FROM_ALL ${parts})
  target_include_directories(bitflect_tool_parts PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_include_directories(bitflect_tool_parts SYSTEM PRIVATE "${json_dir}")
  target_link_libraries(bitflect_tool_parts PUBLIC bitflect::bitflect PRIVATE Iconv::Iconv)

  # A file in another language becomes a string literal, which the C++ gets with `#include "wire.cs.inc"`.
  file(GLOB_RECURSE embedded CONFIGURE_DEPENDS *.cs *.css *.lua)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded})
  foreach(path IN LISTS embedded)
    cmake_path(GET path FILENAME name)
    file(READ "${path}" content)
    # MSVC takes at most 16,380 bytes in one literal, but joins those that follow one another.
    string(LENGTH "${content}" size)
    set(literals "")
    foreach(start RANGE 0 ${size} 8000)
      string(SUBSTRING "${content}" ${start} 8000 piece)
      string(APPEND literals "R\"embedded(${piece})embedded\"\n")
    endforeach()
    file(CONFIGURE OUTPUT "embedded/${name}.inc" CONTENT "@literals@" @ONLY)
  endforeach()
  target_include_directories(bitflect_tool_parts PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endif()

if(NOT BITFLECT_TOOL)
  return()
elseif(NOT TARGET bitflect_tool_parts OR NOT cli11_dir)
  message(STATUS "The bitflect tool is skipped: it needs CLI11 2.1 or later, nlohmann/json and iconv "
    "(on Debian: libcli11-dev nlohmann-json3-dev; ./dev tool gets them)")
  return()
endif()

add_executable(bitflect_tool main.cpp)
set_target_properties(bitflect_tool PROPERTIES
  OUTPUT_NAME bitflect RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_include_directories(bitflect_tool SYSTEM PRIVATE "${cli11_dir}")
target_link_libraries(bitflect_tool PRIVATE bitflect_tool_parts)
add_executable(bitflect::tool ALIAS bitflect_tool)
set_target_properties(bitflect_tool PROPERTIES EXPORT_NAME tool INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)
install(TARGETS bitflect_tool EXPORT bitflect-tool-targets)
install(EXPORT bitflect-tool-targets NAMESPACE bitflect:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/bitflect")
