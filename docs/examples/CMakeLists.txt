# Each <name>.cpp here is a program and a test. If <name>.out exists, it holds what the program must print.

set(scripts "${PROJECT_SOURCE_DIR}/test/cmake")

# CMake would make the precompiled headers system headers, and so hide the warnings in bitflect's own.
set(CMAKE_PCH_PROLOGUE "")

file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example_${name} "${source}")
  target_link_libraries(example_${name} PRIVATE bitflect::bitflect)

  # The other presets show that each example includes all that it needs.
  if(BITFLECT_QUICK_TESTS AND NOT first_example)
    set(first_example example_${name})
    target_precompile_headers(example_${name} PRIVATE <iostream> <map> <bitflect/bitflect.hpp>)
  elseif(BITFLECT_QUICK_TESTS)
    target_precompile_headers(example_${name} REUSE_FROM ${first_example})
  endif()

  set(arguments "")
  if(name STREQUAL "demo")
    target_link_libraries(example_demo PRIVATE third_party::json)
    set(arguments "${PROJECT_SOURCE_DIR}/test/data/unity/action_request.json")
  endif()

  add_test(NAME examples/${name} COMMAND "${CMAKE_COMMAND}"
    "-DPROGRAM=$<TARGET_FILE:example_${name}>" "-DARGUMENTS=${arguments}"
    "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/${name}.out" -P "${scripts}/run_example.cmake")
endforeach()

add_test(NAME examples/quoted_in_docs
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${scripts}/check_quotes.cmake")
add_test(NAME examples/links_in_docs
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${scripts}/check_links.cmake")

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS examples)

add_subdirectory(network EXCLUDE_FROM_ALL)
if(UNIX AND TARGET bitflect::tool)
  add_subdirectory(csharp EXCLUDE_FROM_ALL)
endif()
