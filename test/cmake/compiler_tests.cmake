# Tests that run the compiler: each header stands alone, and each misuse is refused with the right message.

separate_arguments(user_flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
set(include_flags "-I${PROJECT_SOURCE_DIR}/include" "-I${CMAKE_CURRENT_SOURCE_DIR}")
# Naming a default folder again would reorder the search and break the standard library's #include_next.
get_target_property(glm_dir third_party::glm INTERFACE_INCLUDE_DIRECTORIES)
foreach(folder IN ITEMS "${bitflect_boost_dir}" "${glm_dir}")
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    list(APPEND include_flags -isystem "${folder}")
  endif()
endforeach()
set(compile "${CMAKE_CXX_COMPILER}" ${user_flags} -std=c++20 ${include_flags})

# Other people's headers are most of a header's compile time, so they are parsed once.
set(others "${CMAKE_CURRENT_BINARY_DIR}/headers/others.hpp")
set(other_headers algorithm array bit bitset charconv memory optional span string tuple variant vector
  boost/describe.hpp boost/mp11.hpp boost/pfr/detail/core17_generated.hpp)
list(JOIN other_headers ">\n#include <" other_includes)
file(CONFIGURE OUTPUT "${others}" CONTENT "#include <${other_includes}>\n")
add_test(NAME headers/precompile COMMAND ${compile} ${bitflect_warnings} -x c++-header "${others}" -o "${others}.gch")
set_tests_properties(headers/precompile PROPERTIES LABELS headers FIXTURES_SETUP others)

foreach(header IN LISTS headers)
  string(REGEX REPLACE "^bitflect/|\\.hpp$" "" name "${header}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/headers/${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#include <${header}>\n#include <${header}>  // proves the guard\n")
  add_test(NAME headers/${name} COMMAND ${compile} ${bitflect_warnings} -include "${others}" -fsyntax-only "${source}")
  set_tests_properties(headers/${name} PROPERTIES LABELS headers FIXTURES_REQUIRED others)
endforeach()

# An annotation reaches the importers of a module, and a program whose files disagree on one does not link.
find_program(BITFLECT_MODULE_COMPILER clang++-19)
set(sources "${CMAKE_CURRENT_SOURCE_DIR}/reflect/visibility")
list(SUBLIST compile 1 -1 compile_flags)
if(BITFLECT_MODULE_COMPILER AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_test(NAME visibility/module COMMAND sh "${sources}/module.sh" "${BITFLECT_MODULE_COMPILER}" ${compile_flags})
else()
  bitflect_skipped_test(visibility/module headers "a build with clang 19")
endif()
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  add_test(NAME visibility/two_files COMMAND ${compile} "${sources}/with_list.cpp" "${sources}/without_list.cpp"
    -fPIC -shared -o two_files.so)
  set_tests_properties(visibility/two_files PROPERTIES
    PASS_REGULAR_EXPRESSION every_source_file_must_include_the_annotation_of)
endif()

file(GLOB misuse_files CONFIGURE_DEPENDS compile_fail/*.cpp)
# Other compilers find these in the first call, which reflect/padding_test.cpp tests.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  list(FILTER misuse_files EXCLUDE REGEX "/padding\\.cpp$")
endif()
if(NOT misuse_files)
  return()
endif()

# With no case defined a file must compile, which shows that it is the case that breaks it.
bitflect_test_objects(bitflect_compile_fail plain ${misuse_files})
set_target_properties(bitflect_compile_fail PROPERTIES EXCLUDE_FROM_ALL ON)
add_dependencies(bitflect_extras bitflect_compile_fail)

# Quoted source lines could supply the expected text themselves.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  list(APPEND compile -fno-caret-diagnostics)
else()
  list(APPEND compile -fno-diagnostics-show-caret)
endif()
list(APPEND compile -fdiagnostics-color=never)

# Parsing the library is most of a case's time, so each run of the tests does it once.
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/compile_fail/prefix.hpp")
file(CONFIGURE OUTPUT "${prefix}" CONTENT "#include <bitflect/bitflect.hpp>\n")
add_test(NAME compile_fail/precompile COMMAND ${compile} -x c++-header "${prefix}" -o "${prefix}.gch")
set_tests_properties(compile_fail/precompile PROPERTIES LABELS compile_fail FIXTURES_SETUP precompiled)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${misuse_files})
foreach(source IN LISTS misuse_files)
  cmake_path(GET source STEM group)
  file(READ "${source}" text)
  string(REGEX MATCHALL "[( ]CASE_[A-Za-z0-9_]+" cases "${text}")
  list(TRANSFORM cases REPLACE "^.CASE_" "")
  list(REMOVE_DUPLICATES cases)
  foreach(case IN LISTS cases)
    add_test(NAME compile_fail/${group}/${case} COMMAND "${CMAKE_COMMAND}"
      "-DCOMPILE=${compile};-include;${prefix}" "-DSOURCE=${source}" "-DCASE=${case}"
      -P "${CMAKE_CURRENT_LIST_DIR}/expect_compile_error.cmake")
    set_tests_properties(compile_fail/${group}/${case} PROPERTIES LABELS compile_fail FIXTURES_REQUIRED precompiled)
  endforeach()
endforeach()
