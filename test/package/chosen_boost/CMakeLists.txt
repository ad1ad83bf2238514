# A project that has Boost::headers before it gets bitflect, in the form that MAKER gives it, with the headers in FOLDER.
cmake_minimum_required(VERSION 3.25)
project(chosen_boost LANGUAGES CXX)

if(MAKER STREQUAL "conan")
  add_library(Boost::headers INTERFACE IMPORTED)
  set_target_properties(Boost::headers PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "$<$<CONFIG:Release>:${FOLDER}>")
else()
  # In Boost's own build, Boost::headers holds no library's headers.
  foreach(part IN ITEMS headers describe mp11 pfr)
    add_library(boost_${part} INTERFACE)
    add_library(Boost::${part} ALIAS boost_${part})
  endforeach()
  target_include_directories(boost_pfr INTERFACE "$<BUILD_INTERFACE:${FOLDER}>")
endif()

if(LOCATION)
  add_subdirectory("${LOCATION}" bitflect)
else()
  find_package(bitflect REQUIRED)
endif()

# Only FOLDER has this header.
file(WRITE "${PROJECT_BINARY_DIR}/probe.cpp" "#include <boost/chosen.hpp>\n")
add_library(probe OBJECT "${PROJECT_BINARY_DIR}/probe.cpp")
target_link_libraries(probe PRIVATE bitflect::bitflect)
set_target_properties(probe PROPERTIES OPTIMIZE_DEPENDENCIES ON)
