// The messages of a C++ server and a C# client. The client's structs are generated from these.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <bitflect/protocol.hpp>

struct Join {
  std::string name;
};
BITFLECT_STRUCT(Join, (name, utf8, max_size(31)));

struct Leave {};

struct Pilot {
  std::string name;
  float x = 0;
  std::map<std::string, std::uint8_t> items;
};
BITFLECT_STRUCT(Pilot, name, (x, quantize(-100, 100, 0.25)), items);

using Requests = bitflect::message_set<Join, Leave>;
