# Tests of what a program gets from the compiled library. `compile` is from compiler_tests.cmake.

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__GLIBCXX__ version bitflect_has_libstdcxx)
if(NOT bitflect_has_libstdcxx OR CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES _GLIBCXX_)
  bitflect_skipped_test(linking/containers linking "a native build with libstdc++ and its usual containers")
  return()
endif()

# A library that is built with sanitizers links only into a program that is too.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
separate_arguments(build_flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS_${build_type}}")
foreach(check IN ITEMS containers size)
  add_test(NAME linking/${check} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/linking/${check}.sh"
    $<TARGET_FILE:bitflect> ${compile} ${build_flags} -O0)
  set_tests_properties(linking/${check} PROPERTIES LABELS linking)
endforeach()
