# libbitflect_client, shared and static. Each holds all of bitflect that it needs.

add_library(bitflect_client_interface OBJECT src/client/c/interface.cpp)
target_link_libraries(bitflect_client_interface PRIVATE bitflect)
target_compile_definitions(bitflect_client_interface PRIVATE BITFLECT_CLIENT_EXPORTS)
set_target_properties(bitflect_client_interface PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(bitflect_client SHARED $<TARGET_OBJECTS:bitflect_client_interface>)
target_link_libraries(bitflect_client PRIVATE bitflect)
# A game may hold another version of bitflect, so only the C functions are exported.
if(APPLE)
  target_link_options(bitflect_client PRIVATE "LINKER:-exported_symbol,_bitflect_*" "LINKER:-dead_strip")
elseif(NOT WIN32)
  target_link_options(bitflect_client PRIVATE
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/client/c/exports.map" "LINKER:--gc-sections")
endif()

add_library(bitflect_client_static STATIC $<TARGET_OBJECTS:bitflect_client_interface> $<TARGET_OBJECTS:bitflect>)
# On Windows that name is taken by the shared one's import library.
if(NOT MSVC)
  set_target_properties(bitflect_client_static PROPERTIES OUTPUT_NAME bitflect_client)
endif()
# A project that has only C does not link the C++ library by itself.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
target_link_libraries(bitflect_client_static INTERFACE ${runtime})

foreach(name client client_static)
  add_library(bitflect::${name} ALIAS bitflect_${name})
  set_target_properties(bitflect_${name} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  target_include_directories(bitflect_${name} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
endforeach()

if(PROJECT_IS_TOP_LEVEL OR BITFLECT_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS bitflect_client bitflect_client_static EXPORT bitflect-targets
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endif()
