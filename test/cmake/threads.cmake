# ThreadSanitizer cannot be combined with the AddressSanitizer of the sanitize preset, so the programs and the library's
# sources are built apart, with the preset's sanitizers turned off again.
if(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
  return()
endif()

find_package(Threads REQUIRED)
add_library(bitflect_for_threads STATIC ${bitflect_sources})
target_compile_features(bitflect_for_threads PUBLIC cxx_std_20)
target_include_directories(bitflect_for_threads PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_link_libraries(bitflect_for_threads PUBLIC bitflect::boost Threads::Threads)
target_compile_options(bitflect_for_threads PUBLIC -fno-sanitize=all -fsanitize=thread)
target_link_options(bitflect_for_threads PUBLIC -fno-sanitize=all -fsanitize=thread)

add_custom_target(bitflect_threads)
foreach(folder IN ITEMS call snapshot)
  add_executable(${folder}_threads ${folder}/threads.cpp)
  target_link_libraries(${folder}_threads PRIVATE bitflect_for_threads)
  add_dependencies(bitflect_threads ${folder}_threads)
  add_test(NAME threads/${folder} COMMAND ${folder}_threads)
  set_tests_properties(threads/${folder} PROPERTIES LABELS threads)
endforeach()
