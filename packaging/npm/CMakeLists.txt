# libbitflect_client as WebAssembly. `./dev npm` builds it with wasi.cmake.
cmake_minimum_required(VERSION 3.25)
project(bitflect_wasm LANGUAGES CXX)
set(root "${PROJECT_SOURCE_DIR}/../..")
include(../../src/cmake/boost.cmake)
include(../../src/cmake/unify.cmake)
bitflect_find_boost()

# What runs for each packet is compiled for speed, and the rest for size.
file(GLOB sources "${root}/src/*.cpp" "${root}/src/client/c/*.cpp")
set(hot_parts "")
set(cold_parts "")
foreach(folder schema schema/load schema/compact model model/setup model/packets snapshot receiver client)
  file(GLOB parts CONFIGURE_DEPENDS "${root}/src/${folder}/*.cpp")
  foreach(part IN LISTS parts)
    if(part MATCHES "/(join|decoder|state_pool|header|open|accept|slot_reader|flat_reader|schema_receiver)\\.cpp$")
      list(APPEND hot_parts "${part}")
    else()
      list(APPEND cold_parts "${part}")
    endif()
  endforeach()
endforeach()
bitflect_unify(hot hot ${hot_parts})
bitflect_unify(cold cold ${cold_parts})
set_source_files_properties("${hot}" PROPERTIES COMPILE_OPTIONS -O2)
# Without this macro, bitflect forces no inlining.
set_source_files_properties("${cold}" ${sources} PROPERTIES COMPILE_OPTIONS -U__OPTIMIZE__)

add_executable(bitflect_wasm abort.cpp "${hot}" "${cold}" ${sources})
set_target_properties(bitflect_wasm PROPERTIES OUTPUT_NAME bitflect SUFFIX .wasm)
target_compile_features(bitflect_wasm PRIVATE cxx_std_20)
target_include_directories(bitflect_wasm PRIVATE "${root}/include")
target_link_libraries(bitflect_wasm PRIVATE bitflect::boost)
target_compile_definitions(bitflect_wasm PRIVATE BITFLECT_CLIENT_EXPORTS BITFLECT_INLINE_PATH=0 NDEBUG)
target_compile_options(bitflect_wasm PRIVATE -Oz -flto -fno-exceptions -fno-rtti -fno-threadsafe-statics -mnontrapping-fptoint
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

# The interface in src/library.ts is the list of what is exported.
file(STRINGS src/library.ts exported REGEX "^  (bitflect_[a-z_]+|malloc|free)\\(")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/library.ts)
list(TRANSFORM exported REPLACE "^  ([a-z_]+)\\(.*" "LINKER:--export=\\1")
# With the stack first, an overflow stops the program and overwrites nothing.
target_link_options(bitflect_wasm PRIVATE -flto -mexec-model=reactor ${exported}
  LINKER:--strip-all LINKER:--compress-relocations LINKER:--stack-first LINKER:-z,stack-size=2097152)
