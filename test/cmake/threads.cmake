# ThreadSanitizer cannot be combined with the AddressSanitizer of the sanitize preset, so the program and the library's
# sources are built apart, with the preset's sanitizers turned off again.
if(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
  return()
endif()

find_package(Threads REQUIRED)
add_executable(bitflect_threads call/threads.cpp ${bitflect_sources})
target_compile_features(bitflect_threads PRIVATE cxx_std_20)
target_include_directories(bitflect_threads PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(bitflect_threads PRIVATE bitflect::boost Threads::Threads)
target_compile_options(bitflect_threads PRIVATE -fno-sanitize=all -fsanitize=thread)
target_link_options(bitflect_threads PRIVATE -fno-sanitize=all -fsanitize=thread)
add_test(NAME threads/tsan COMMAND bitflect_threads)
set_tests_properties(threads/tsan PROPERTIES LABELS threads)
