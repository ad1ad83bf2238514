# bitflect_header_library(NAME HEADER DEBIAN_PACKAGE)
# Defines the target third_party::NAME for a header-only library that the tests or examples need. It looks for the
# header and not for a package file, so that a bare header folder on CMAKE_PREFIX_PATH will do.
function(bitflect_header_library name header package)
  find_path(header_dir ${header} PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_CACHE)
  if(NOT header_dir)
    message(FATAL_ERROR
      "bitflect's tests and examples need <${header}> (on Debian: ${package}). Install it, add its prefix to "
      "CMAKE_PREFIX_PATH, or run ./dev test, which gets it. The library alone builds with -DBUILD_TESTING=OFF.")
  endif()
  # With its slash, a default folder would not be recognised as one.
  string(REGEX REPLACE "/$" "" header_dir "${header_dir}")
  add_library(third_party::${name} INTERFACE IMPORTED)
  target_include_directories(third_party::${name} INTERFACE "${header_dir}")
endfunction()
