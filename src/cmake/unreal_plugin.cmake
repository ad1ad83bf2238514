# Writes bitflect as a plugin for Unreal Engine:
#
#     cmake -DOUTPUT=MyGame/Plugins/Bitflect [-DBoost_ROOT=FOLDER] -P src/cmake/unreal_plugin.cmake
cmake_minimum_required(VERSION 3.25)

include("${CMAKE_CURRENT_LIST_DIR}/boost.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/folders.cmake")
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../.." root)

# Sets `result` to the headers in `boost` that the files can include on any compiler.
function(find_included result boost)
  set(waiting ${ARGN})
  set(found "")
  while(waiting)
    list(POP_FRONT waiting file)
    # Boost.Config names a compiler's header in a macro, and includes that.
    file(STRINGS "${file}" lines REGEX "^[ \t]*#[ \t]*(include|define).*[<\"]boost/")
    string(REGEX MATCHALL "boost/[A-Za-z0-9_/]+\\.hpp" headers "${lines}")
    foreach(header IN LISTS headers)
      if(NOT header IN_LIST found AND EXISTS "${boost}/${header}")
        list(APPEND found "${header}")
        list(APPEND waiting "${boost}/${header}")
      endif()
    endforeach()
  endwhile()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

if(NOT OUTPUT)
  message(FATAL_ERROR "Name the plugin's folder: cmake -DOUTPUT=MyGame/Plugins/Bitflect -P ${CMAKE_SCRIPT_MODE_FILE}")
endif()
cmake_path(ABSOLUTE_PATH OUTPUT NORMALIZE)
file(GLOB present "${OUTPUT}/*")
if(present AND NOT EXISTS "${OUTPUT}/Bitflect.uplugin")
  message(FATAL_ERROR "${OUTPUT} holds other files. Name a new folder, such as MyGame/Plugins/Bitflect.")
endif()

find_path(boost boost/version.hpp HINTS ${Boost_ROOT} ENV Boost_ROOT "${root}/build/deps/boost"
  PATHS /usr/local /usr PATH_SUFFIXES include VALIDATOR bitflect_check_boost NO_CACHE)
if(NOT boost)
  message(FATAL_ERROR "The plugin needs the headers of Boost 1.81 or later. Pass -DBoost_ROOT=<a folder that holds boost/>.")
endif()

# An earlier version's sources would be compiled too.
set(module "${OUTPUT}/Source/Bitflect")
file(REMOVE_RECURSE "${module}/Public/bitflect" "${module}/Private/bitflect" "${OUTPUT}/ThirdParty/boost")

include("${CMAKE_CURRENT_LIST_DIR}/version.cmake")
configure_file("${root}/src/unreal/Bitflect.uplugin" "${OUTPUT}/Bitflect.uplugin" @ONLY)
configure_file("${root}/src/unreal/Bitflect.Build.cs" "${module}/Bitflect.Build.cs" COPYONLY)
configure_file("${root}/src/unreal/BitflectModule.cpp.in" "${module}/Private/BitflectModule.cpp" COPYONLY)
file(COPY "${root}/LICENSE" DESTINATION "${OUTPUT}")
file(COPY "${root}/include/bitflect" DESTINATION "${module}/Public")
file(GLOB sources "${root}/src/*.[ch]pp")
file(COPY ${sources} DESTINATION "${module}/Private/bitflect")
foreach(folder IN LISTS bitflect_folders)
  file(GLOB sources "${root}/src/${folder}/*.[ch]pp")
  if(sources)
    file(COPY ${sources} DESTINATION "${module}/Private/bitflect/${folder}")
  endif()
endforeach()

file(GLOB_RECURSE ours "${module}/*.hpp" "${module}/*.cpp")
find_included(headers "${boost}" ${ours})
foreach(header IN LISTS headers)
  configure_file("${boost}/${header}" "${OUTPUT}/ThirdParty/${header}" COPYONLY)
endforeach()

list(LENGTH headers count)
message(STATUS "Wrote ${OUTPUT}, with ${count} headers of Boost. Add \"Bitflect\" to your module's dependencies.")
