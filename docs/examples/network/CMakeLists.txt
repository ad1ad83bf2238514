# The example game. Only `./dev network`, `./dev game` and `./dev clients` build it, since Boost.Beast is slow to compile.

# A header and a library are sought, not a package file, so that what ./dev unpacks will do.
find_path(enet_include enet/enet.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_CACHE)
find_library(enet_library enet NO_CACHE)
if(enet_include AND EXISTS "${enet_include}/../src/peer.c")
  add_subdirectory("${enet_include}/../src" enet EXCLUDE_FROM_ALL)
  target_compile_options(enet PRIVATE -w)
  set(enet_library enet)
elseif(NOT enet_include OR NOT enet_library)
  message(STATUS "Skipping the network example: it needs ENet (on Debian: libenet-dev). ./dev network gets it.")
  bitflect_skipped_test(examples/network network ENet)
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
find_package(Threads REQUIRED)
target_sources(network_server PRIVATE web_host.cpp)
target_link_libraries(network_server PRIVATE Threads::Threads)
add_custom_target(network DEPENDS network_server network_client network_old_client)

if(TARGET bitflect_tool AND TARGET bitflect_client)
  bitflect_generate_csharp(network_csharp TYPES World Commands HEADERS protocol.hpp NAMESPACE Net OUTPUT Net.cs)
  bitflect_generate_typescript(network_typescript TYPES World Commands HEADERS protocol.hpp OUTPUT net.ts)
  add_custom_target(game DEPENDS network network_csharp network_typescript bitflect_client)
endif()

function(network_test name client outcome)
  add_test(NAME examples/network/${name} COMMAND "${CMAKE_COMMAND}"
    "-DPLAY=${CMAKE_CURRENT_SOURCE_DIR}/play.sh" "-DSERVER=$<TARGET_FILE:network_server>"
    "-DCLIENT=$<TARGET_FILE:${client}>" -DEXPECT=${outcome} -P "${PROJECT_SOURCE_DIR}/test/cmake/network.cmake")
  set_tests_properties(examples/network/${name} PROPERTIES LABELS network)
endfunction()

network_test(client_ends_with_the_servers_state network_client same_state)
network_test(another_schema_is_refused network_old_client refusal)

if(BUILD_TESTING AND TARGET game)
  add_test(NAME tool/a_capture_of_the_network_example_is_read
    COMMAND bash "${PROJECT_SOURCE_DIR}/test/tool/network_capture.sh" $<TARGET_FILE:bitflect_tool>
      $<TARGET_FILE:network_server> $<TARGET_FILE:network_client> "${CMAKE_CURRENT_BINARY_DIR}/network_csharp_0.json")
  set_tests_properties(tool/a_capture_of_the_network_example_is_read PROPERTIES LABELS network SKIP_RETURN_CODE 77)
endif()
