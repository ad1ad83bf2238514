# Finds Boost's headers, for a build of bitflect and for a consumer of an installed one.
#
# FindBoost is gone from CMake 4, and Boost's own package file is absent from a bare header folder, so this looks for
# the headers themselves and takes the package file as a hint.

function(bitflect_check_boost result dir)
  file(STRINGS "${dir}/boost/version.hpp" line REGEX "^#define BOOST_VERSION [0-9]+")
  string(REGEX MATCH "[0-9]+" version "${line}")
  if(NOT version GREATER_EQUAL 108100 OR NOT EXISTS "${dir}/boost/pfr.hpp")
    set(${result} FALSE PARENT_SCOPE)
    set_property(GLOBAL PROPERTY bitflect_rejected_boost "${dir} (BOOST_VERSION ${version})")
  endif()
endfunction()

# bitflect_find_boost([FOLDER_OF_LAST_RESORT])
# Defines the target bitflect::boost and sets bitflect_boost_dir, or sets bitflect_boost_error to what went wrong.
function(bitflect_find_boost)
  if(TARGET Boost::headers)
    # The project has chosen its Boost already, and a second version in one program would break it.
    get_target_property(chosen Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
    set(places PATHS ${chosen} NO_DEFAULT_PATH)
  else()
    set(places HINTS ${Boost_ROOT} ${BOOST_ROOT} ENV Boost_ROOT ENV BOOST_ROOT)
    find_package(Boost 1.81 CONFIG QUIET)
    if(TARGET Boost::headers)
      get_target_property(packaged Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
      list(APPEND places ${packaged})
    endif()
    list(APPEND places PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} ${ARGN})
  endif()
  find_path(bitflect_found boost/version.hpp ${places} PATH_SUFFIXES include VALIDATOR bitflect_check_boost NO_CACHE)

  if(NOT bitflect_found)
    get_property(rejected GLOBAL PROPERTY bitflect_rejected_boost)
    set(cause "none was found")
    if(rejected)
      set(cause "the one in ${rejected} is too old or lacks PFR")
    endif()
    string(CONCAT error
      "bitflect needs the headers of Boost 1.81 or later (PFR, Describe and Mp11), but ${cause}.\n"
      "Pass -DBoost_ROOT=<a folder that holds boost/>; nothing in it needs building. On Debian 12 you can install "
      "libboost1.81-dev instead, but it replaces the default libboost-dev (1.74). In bitflect's own checkout, ./dev "
      "gets Boost without changing the system.")
    set(bitflect_boost_error "${error}" PARENT_SCOPE)
    return()
  endif()

  string(REGEX REPLACE "/$" "" dir "${bitflect_found}")
  if(NOT TARGET bitflect::boost)
    add_library(bitflect::boost INTERFACE IMPORTED)
    target_include_directories(bitflect::boost INTERFACE "${dir}")
  endif()
  set(bitflect_boost_dir "${dir}" PARENT_SCOPE)
  set(bitflect_boost_error "" PARENT_SCOPE)
endfunction()

# Sets `result` to the files and folders of Boost that bitflect's headers need.
function(bitflect_boost_parts result dir)
  set(parts config config.hpp describe describe.hpp mp11 mp11.hpp pfr pfr.hpp version.hpp)
  list(TRANSFORM parts PREPEND "${dir}/boost/")
  set(${result} ${parts} PARENT_SCOPE)
endfunction()
