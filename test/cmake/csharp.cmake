# The generated C#, compiled with the .NET SDK. That for Unity runs against a stand-in for its serializer.
# These programs are built only by `./dev csharp`, which also runs them.
bitflect_test_objects(bitflect_csharp_object plain tool/csharp/unity_cases.cpp tool/csharp/native_cases.cpp)
add_executable(bitflect_csharp_cases)
target_link_libraries(bitflect_csharp_cases PRIVATE bitflect_csharp_object bitflect_test_main)
set_target_properties(bitflect_csharp_object bitflect_csharp_cases PROPERTIES EXCLUDE_FROM_ALL ON)
