# The generated C#, compiled with Mono and run against a stand-in for Unity's serializer.
add_executable(bitflect_csharp_cases main.cpp tool/csharp/cases.cpp)
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS LINK_LIBRARIES)
  get_target_property(value bitflect_tests ${property})
  set_target_properties(bitflect_csharp_cases PROPERTIES ${property} "${value}")
endforeach()
add_test(NAME tool/csharp_in_mono
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/tool/csharp/run.sh" $<TARGET_FILE:bitflect_csharp_cases>)
set_tests_properties(tool/csharp_in_mono PROPERTIES LABELS tool SKIP_RETURN_CODE 77)
