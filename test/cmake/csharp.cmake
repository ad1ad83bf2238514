# The generated C#, compiled with Mono and run against a stand-in for Unity's serializer.
bitflect_test_objects(bitflect_csharp_object plain tool/csharp/cases.cpp)
add_executable(bitflect_csharp_cases)
target_link_libraries(bitflect_csharp_cases PRIVATE bitflect_csharp_object bitflect_test_main)
add_test(NAME tool/csharp_in_mono
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/tool/csharp/run.sh" $<TARGET_FILE:bitflect_csharp_cases>)
set_tests_properties(tool/csharp_in_mono PROPERTIES LABELS tool SKIP_RETURN_CODE 77)
