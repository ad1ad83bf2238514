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

# Sets `bitflect_found` to the folder of the project's own Boost::headers, `bitflect_targets` to what must be linked,
# and `bitflect_usable` unless that Boost is known not to do. A package manager may hide the folder in a generator
# expression or behind another target, and Boost's own CMake has a folder and a target for each library.
function(bitflect_find_chosen_boost)
  get_target_property(folders Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
  string(REGEX REPLACE "\\$<[A-Z_]+:|>:?" ";" folders "${folders}")
  set(usable TRUE)
  foreach(folder IN LISTS folders)
    if(IS_ABSOLUTE "${folder}" AND EXISTS "${folder}/boost/version.hpp")
      set(usable TRUE)
      bitflect_check_boost(usable "${folder}")
      if(usable)
        set(bitflect_found "${folder}" PARENT_SCOPE)
        break()
      endif()
    endif()
  endforeach()
  set(targets Boost::headers)
  foreach(part IN ITEMS describe mp11 pfr)
    if(TARGET Boost::${part})
      list(APPEND targets Boost::${part})
    endif()
  endforeach()
  set(bitflect_targets ${targets} PARENT_SCOPE)
  set(bitflect_usable ${usable} PARENT_SCOPE)
endfunction()

# bitflect_find_boost([FOLDER_OF_LAST_RESORT])
# Defines the target bitflect::boost and sets bitflect_boost_dir, which is empty if only a target knows it, or sets
# bitflect_boost_error to what went wrong.
function(bitflect_find_boost)
  if(TARGET Boost::headers)
    # The project has chosen its Boost already, and a second version in one program would break it.
    bitflect_find_chosen_boost()
  else()
    # Headers serve any target, so a folder that the user names need not be below a cross build's root.
    find_path(bitflect_named boost/version.hpp HINTS ${Boost_ROOT} ${BOOST_ROOT} ENV Boost_ROOT ENV BOOST_ROOT
      PATH_SUFFIXES include VALIDATOR bitflect_check_boost NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
    set(places HINTS)
    find_package(Boost 1.81 CONFIG QUIET)
    if(TARGET Boost::headers)
      bitflect_find_chosen_boost()
      list(APPEND places ${bitflect_found})
      unset(bitflect_found)
    endif()
    list(APPEND places PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} ${ARGN})
    if(bitflect_named)
      set(bitflect_found "${bitflect_named}")
    endif()
    find_path(bitflect_found boost/version.hpp ${places} PATH_SUFFIXES include VALIDATOR bitflect_check_boost NO_CACHE)
    set(bitflect_targets "")
    set(bitflect_usable "${bitflect_found}")
  endif()

  if(NOT bitflect_usable)
    get_property(rejected GLOBAL PROPERTY bitflect_rejected_boost)
    set(cause "none was found")
    if(rejected)
      set(cause "the one in ${rejected} is too old or lacks PFR")
    endif()
    string(CONCAT advice "On Debian 12 you can install libboost1.81-dev instead, but it replaces the default "
      "libboost-dev (1.74). In bitflect's own checkout, ./dev gets Boost without changing the system.")
    if(CMAKE_CROSSCOMPILING)
      string(CONCAT advice "A cross build does not look at this machine's packages, so installing one will not help. "
        "Any Boost's headers serve, but copy boost/ to a folder of its own: /usr/include holds the host's C library too.")
    endif()
    string(CONCAT error
      "bitflect needs the headers of Boost 1.81 or later (PFR, Describe and Mp11), but ${cause}.\n"
      "Pass -DBoost_ROOT=<a folder that holds boost/>; nothing in it needs building. ${advice}")
    set(bitflect_boost_error "${error}" PARENT_SCOPE)
    return()
  endif()

  string(REGEX REPLACE "/$" "" dir "${bitflect_found}")
  if(NOT TARGET bitflect::boost)
    add_library(bitflect::boost INTERFACE IMPORTED)
    if(bitflect_targets)
      target_link_libraries(bitflect::boost INTERFACE ${bitflect_targets})
    else()
      target_include_directories(bitflect::boost INTERFACE "${dir}")
    endif()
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
