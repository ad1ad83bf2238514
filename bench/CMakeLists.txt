# The benchmark. Each .cpp file in this folder is one group of it, and each in peers/ is one other library.

# A header and a library are sought, not a package file, so that what ./dev unpacks will do.
find_path(benchmark_include benchmark/benchmark.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_CACHE)
find_library(benchmark_library benchmark NO_CACHE)
file(GLOB benchmark_sources "${benchmark_include}/../src/*.cc")
if(benchmark_include AND EXISTS "${benchmark_include}/../src/benchmark_runner.cc")
  list(FILTER benchmark_sources EXCLUDE REGEX "benchmark_main")
  add_library(google_benchmark STATIC ${benchmark_sources})
  target_include_directories(google_benchmark PRIVATE "${benchmark_include}")
  target_compile_definitions(google_benchmark PUBLIC BENCHMARK_STATIC_DEFINE)
  target_compile_options(google_benchmark PRIVATE -w)
  set(benchmark_library google_benchmark)
elseif(NOT benchmark_include OR NOT benchmark_library)
  message(FATAL_ERROR "The benchmark needs Google Benchmark (on Debian: libbenchmark-dev). ./dev bench gets it.")
endif()
find_package(Threads REQUIRED)

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
string(REGEX REPLACE "/$" "" benchmark_include "${benchmark_include}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp harness/*.cpp)
add_executable(bitflect_bench ${sources})
target_include_directories(bitflect_bench PRIVATE .)
target_include_directories(bitflect_bench SYSTEM PRIVATE "${benchmark_include}" "${generated}")
target_link_libraries(bitflect_bench PRIVATE bitflect::bitflect ${benchmark_library} Threads::Threads)

# Replication has a program of its own, since it uses threads and measures memory with glibc's mallinfo2.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(bitflect_bench_snapshots EXCLUDE_FROM_ALL snapshots/main.cpp)
  target_link_libraries(bitflect_bench_snapshots PRIVATE bitflect::bitflect Threads::Threads)
endif()

# generate(SCHEMA OUTPUT COMMAND...) runs while configuring, so that clang-tidy needs no build.
function(generate schema output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS peers/${schema})
  if("${CMAKE_CURRENT_SOURCE_DIR}/peers/${schema}" IS_NEWER_THAN "${generated}/${output}")
    execute_process(COMMAND ${ARGN} ${schema}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/peers" COMMAND_ERROR_IS_FATAL ANY)
  endif()
endfunction()

set(skipped "")

find_package(Protobuf QUIET)
if(TARGET protobuf::libprotobuf-lite AND Protobuf_PROTOC_EXECUTABLE)
  generate(messages.proto messages.pb.cc "${Protobuf_PROTOC_EXECUTABLE}" "--cpp_out=${generated}")
  set_source_files_properties("${generated}/messages.pb.cc" PROPERTIES COMPILE_OPTIONS -w)
  target_sources(bitflect_bench PRIVATE peers/protobuf.cpp "${generated}/messages.pb.cc")
  # The static library spares protobuf the cost of calls into a shared one.
  find_library(protobuf_library libprotobuf-lite.a NO_CACHE)
  target_link_libraries(bitflect_bench PRIVATE "$<$<BOOL:${protobuf_library}>:${protobuf_library}>" protobuf::libprotobuf-lite)
else()
  list(APPEND skipped protobuf)
endif()

find_program(flatc flatc NO_CACHE)
find_path(flatbuffers_include flatbuffers/flatbuffers.h NO_CACHE)
string(REGEX REPLACE "/$" "" flatbuffers_include "${flatbuffers_include}")
if(flatc AND flatbuffers_include)
  generate(messages.fbs messages_generated.h "${flatc}" --cpp -o "${generated}")
  target_sources(bitflect_bench PRIVATE peers/flatbuffers.cpp)
  target_include_directories(bitflect_bench SYSTEM PRIVATE "${flatbuffers_include}")
else()
  list(APPEND skipped FlatBuffers)
endif()

find_package(cereal QUIET CONFIG)
if(TARGET cereal::cereal)
  target_sources(bitflect_bench PRIVATE peers/cereal.cpp)
  target_link_libraries(bitflect_bench PRIVATE cereal::cereal)
else()
  list(APPEND skipped cereal)
endif()

list(JOIN skipped ", " skipped)
string(REPLACE GNU GCC compiler "${CMAKE_CXX_COMPILER_ID}")
cmake_host_system_information(RESULT processor QUERY PROCESSOR_DESCRIPTION)
set(output "${PROJECT_SOURCE_DIR}/build/bench/${compiler}")
set_property(SOURCE harness/main.cpp PROPERTY COMPILE_DEFINITIONS
  BENCH_COMPILER="${compiler} ${CMAKE_CXX_COMPILER_VERSION}" BENCH_MACHINE="${processor}, ${CMAKE_SYSTEM_NAME}"
  BENCH_SKIPPED="${skipped}" BENCH_OUTPUT="${output}")
file(WRITE "${PROJECT_BINARY_DIR}/output_path" "${output}")

# Never built here: measure.sh compiles it, and clang-tidy needs its command.
add_library(bitflect_cost_probe OBJECT EXCLUDE_FROM_ALL cost/probe.cpp)
target_include_directories(bitflect_cost_probe PRIVATE .)
target_link_libraries(bitflect_cost_probe PRIVATE bitflect::bitflect)
