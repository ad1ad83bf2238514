# A C++ server, and the C# structs for its client. `./dev csharp` builds and runs both.
add_executable(csharp_server server.cpp)
target_link_libraries(csharp_server PRIVATE bitflect::bitflect)

bitflect_generate_csharp(csharp_messages TYPES Pilot Requests HEADERS messages.hpp NAMESPACE Game.Net OUTPUT Messages.cs)
