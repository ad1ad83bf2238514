cmake_minimum_required(VERSION 3.25)
project(bitflect VERSION 0.1.0 DESCRIPTION "A C++20 serializer for structs with optional members" LANGUAGES CXX)

# Options and flags exist only in a build of bitflect itself, so a project that embeds it sees one target and no more.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and examples (needs doctest and nlohmann/json)" ON)
  option(BITFLECT_EXAMPLES "Build the examples even without the tests (needs nlohmann/json)" OFF)
  option(BITFLECT_TOOL "Build the bitflect tool, if CLI11 and nlohmann/json are found" ON)
  option(BITFLECT_BENCH "Build the benchmark (needs Google Benchmark)" OFF)
  option(BITFLECT_FUZZ "Build the fuzz targets (needs clang and libFuzzer)" OFF)
  option(BITFLECT_WERROR "Turn on strict warnings and treat them as errors" OFF)

  set(CMAKE_CXX_EXTENSIONS OFF)
  if(BITFLECT_WERROR AND NOT MSVC)
    set(bitflect_warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
    add_compile_options(${bitflect_warnings})
  endif()
endif()

include(src/cmake/boost.cmake)
bitflect_find_boost()
if(bitflect_boost_error)
  message(FATAL_ERROR "${bitflect_boost_error}")
endif()

file(GLOB bitflect_sources CONFIGURE_DEPENDS src/*.cpp src/inspect/*.cpp)
add_library(bitflect STATIC ${bitflect_sources})
add_library(bitflect::bitflect ALIAS bitflect)
target_compile_features(bitflect PUBLIC cxx_std_20)
target_include_directories(bitflect PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(bitflect PUBLIC bitflect::boost)
set_target_properties(bitflect PROPERTIES POSITION_INDEPENDENT_CODE ON)

# An embedding project that exports targets of its own sets BITFLECT_INSTALL to have bitflect installed with them.
if(PROJECT_IS_TOP_LEVEL OR BITFLECT_INSTALL)
  include(src/cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(src/tool)
endif()

if(PROJECT_IS_TOP_LEVEL AND (BUILD_TESTING OR BITFLECT_EXAMPLES))
  include(test/cmake/header_library.cmake)
  bitflect_header_library(json nlohmann/json.hpp nlohmann-json3-dev)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(test)
  endif()
  add_subdirectory(docs/examples)
endif()

if(PROJECT_IS_TOP_LEVEL AND BITFLECT_BENCH)
  add_subdirectory(bench)
endif()

if(PROJECT_IS_TOP_LEVEL AND BITFLECT_FUZZ)
  add_subdirectory(test/fuzz)
endif()
