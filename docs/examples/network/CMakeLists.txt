# A server and a client over ENet, and the tests that run them against each other.

# A header and a library are sought, not a package file, so that what ./dev unpacks will do.
find_path(enet_include enet/enet.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_CACHE)
find_library(enet_library enet NO_CACHE)
if(enet_include AND EXISTS "${enet_include}/../src/peer.c")
  add_subdirectory("${enet_include}/../src" enet EXCLUDE_FROM_ALL)
  target_compile_options(enet PRIVATE -w)
  set(enet_library enet)
elseif(NOT enet_include OR NOT enet_library)
  message(STATUS "Skipping the network example: it needs ENet (on Debian: libenet-dev). ./dev network gets it.")
  bitflect_skipped_test(examples/network examples ENet)
  return()
endif()
string(REGEX REPLACE "/$" "" enet_include "${enet_include}")

add_library(network_link STATIC link.cpp)
target_include_directories(network_link SYSTEM PUBLIC "${enet_include}")
target_link_libraries(network_link PUBLIC bitflect::bitflect ${enet_library})

foreach(name server client old_client)
  add_executable(network_${name} ${name}.cpp)
  target_link_libraries(network_${name} PRIVATE network_link)
endforeach()

function(network_test name client outcome)
  add_test(NAME examples/network/${name} COMMAND "${CMAKE_COMMAND}"
    "-DPLAY=${CMAKE_CURRENT_SOURCE_DIR}/play.sh" "-DSERVER=$<TARGET_FILE:network_server>"
    "-DCLIENT=$<TARGET_FILE:${client}>" -DEXPECT=${outcome} -P "${PROJECT_SOURCE_DIR}/test/cmake/network.cmake")
  set_tests_properties(examples/network/${name} PROPERTIES LABELS examples)
endfunction()

network_test(client_ends_with_the_servers_state network_client same_state)
network_test(another_schema_is_refused network_old_client refusal)

if(BUILD_TESTING AND TARGET bitflect_tool)
  bitflect_export_schema(network_schema TYPE World HEADERS protocol.hpp OUTPUT world.json)
  add_test(NAME tool/a_capture_of_the_network_example_is_read
    COMMAND bash "${PROJECT_SOURCE_DIR}/test/tool/network_capture.sh" $<TARGET_FILE:bitflect_tool>
      $<TARGET_FILE:network_server> $<TARGET_FILE:network_client> "${CMAKE_CURRENT_BINARY_DIR}/world.json")
  set_tests_properties(tool/a_capture_of_the_network_example_is_read PROPERTIES LABELS tool SKIP_RETURN_CODE 77)
endif()
