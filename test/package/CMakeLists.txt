# Each scenario builds consumer/ as a project of its own; scenarios.cmake says how.

set(scenarios find_package add_subdirectory unsuitable_boost chosen_boost cross_boost old_cli11)
if(NOT MSVC)
  list(APPEND scenarios optimised_loop unreal_plugin)
endif()
if(TARGET bitflect_tool)
  list(APPEND scenarios check_schema)
endif()
find_program(BITFLECT_PKG_CONFIG NAMES pkg-config pkgconf)
if(BITFLECT_PKG_CONFIG AND NOT MSVC)
  list(APPEND scenarios pkg_config)
else()
  bitflect_skipped_test(package/pkg_config package pkg-config)
endif()
find_package(Git QUIET)
if(Git_FOUND)
  list(APPEND scenarios fetch_content)
else()
  bitflect_skipped_test(package/fetch_content package git)
endif()

foreach(scenario IN LISTS scenarios)
  add_test(NAME package/${scenario} COMMAND "${CMAKE_COMMAND}"
    "-DSCENARIO=${scenario}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${scenario}"
    "-DGENERATOR=${CMAKE_GENERATOR}" "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DBOOST=${bitflect_boost_dir}"
    "-DBUILD=${PROJECT_BINARY_DIR}" "-DCONFIG=$<CONFIG>" "-DHAS_TOOL=$<TARGET_EXISTS:bitflect_tool>"
    "-DGIT=${GIT_EXECUTABLE}" "-DPKG_CONFIG=${BITFLECT_PKG_CONFIG}" -P "${CMAKE_CURRENT_SOURCE_DIR}/scenarios.cmake")
  # The cost starts these slow tests first, so that no core idles at the end of a run.
  set_tests_properties(package/${scenario} PROPERTIES LABELS package COST 100)
endforeach()

# Never built: it gives clang-tidy the consumer's compile command.
add_library(bitflect_consumer OBJECT EXCLUDE_FROM_ALL consumer/main.cpp)
target_link_libraries(bitflect_consumer PRIVATE bitflect::bitflect)
