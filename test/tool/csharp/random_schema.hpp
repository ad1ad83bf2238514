// Schemas of random native types.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include <nlohmann/json.hpp>

#include "support/wire.hpp"

namespace support {

class schema_dice {
 public:
  explicit schema_dice(std::uint64_t seed) : random_{seed}, is_packed_(seed % 3 != 0) {}

  std::string schema() {
    const json value = new_struct(3);
    return json{{"format", "bitflect-schema"}, {"version", 1},   {"name", value["type"]}, {"dialect", "native"},
                {"bit_packed", is_packed_},    {"value", value}, {"types", types_}}
        .dump();
  }

 private:
  using json = nlohmann::ordered_json;

  json whole() {
    const std::size_t choice = random_.below(is_packed_ ? 5 : 2);
    const bool is_signed = random_.coin();
    const std::size_t width = std::size_t{8} << random_.below(4);
    if (choice < 2) return {{"kind", choice == 0 ? "integer" : "varint"}, {"bits", width}, {"signed", is_signed}};
    if (choice == 2) return {{"kind", "integer"}, {"bits", 1 + random_.below(64)}, {"signed", is_signed}};
    const auto lo = static_cast<std::int64_t>(random_.below(300)) - (is_signed ? 200 : 0);
    const std::size_t shift = 2 + random_.below(62);
    const std::uint64_t span = random_() >> shift;
    return {{"kind", "range"},
            {"lo", lo},
            {"hi", lo + static_cast<std::int64_t>(span)},
            {"signed", is_signed},
            {"bits", bitflect::detail::bits_for(span)}};
  }

  json leaf() {
    const bool is_single = random_.coin();
    switch (random_.below(is_packed_ ? 10 : 6)) {
      case 0:
        return {{"kind", "bool"}, {"bits", 1}};
      case 1:
        return {{"kind", "float"}, {"bits", is_single ? 32 : 64}};
      case 2:
        return {{"kind", "half"}, {"single", is_single}};
      case 3:
        return container("list", {{"text", true}, {"element", {{"kind", "integer"}, {"bits", is_single ? 8 : 16}}}});
      case 6:
        return {{"kind", "angle"}, {"bits", 1 + random_.below(20)}, {"single", is_single}, {"degrees", random_.coin()}};
      case 7:
        return {{"kind", "quantize"},
                {"lo", -3.5},
                {"hi", 100},
                {"steps_below", 1 + random_.below(90)},
                {"steps_above", 1 + random_.below(9000)},
                {"single", is_single}};
      case 8:
        return {{"kind", random_.coin() ? "unit_vector" : "quaternion"},
                {"bits", 4 + random_.below(17)},
                {"single", is_single}};
      default:
        return whole();
    }
  }

  json container(const char* kind, json node) {
    node["kind"] = kind;
    node["memory"] = 1 << 20;
    node["count"] = {{"kind", "varint"}, {"bits", 64}};
    if (random_.below(3) != 0) node["count"] = {{"kind", "integer"}, {"bits", 3}}, node["limit"] = 4 + random_.below(4);
    return node;
  }

  json any(std::size_t depth) {
    const char* const order = std::array{"ascending", "descending", "encoding", "own"}[random_.below(4)];
    switch (depth == 0 ? 9 : random_.below(12)) {
      case 0:
        return container("list", {{"element", any(depth - 1)}});
      case 1:
        return {{"kind", "array"}, {"size", 1 + random_.below(3)}, {"element", any(depth - 1)}};
      case 2:
        return container("map",
                         {{"order", order}, {"repeats", random_.coin()}, {"key", whole()}, {"value", any(depth - 1)}});
      case 3:
        return container("set", {{"order", order}, {"key", whole()}});
      case 4:
        return {{"kind", "choice"},
                {"alternatives", {{{"value", any(depth - 1)}}, {{"value", leaf()}}, {{"value", leaf()}}}}};
      case 5:
        return {{"kind", "optional"}, {"value", any(depth - 1)}};
      case 6:
        return new_struct(depth - 1);
      default:
        return leaf();
    }
  }

  json new_struct(std::size_t depth) {
    json members = json::array();
    std::size_t flags = 0;
    for (std::size_t count = 1 + random_.below(2 + 3 * depth); count != 0; --count) {
      const char* const presence = std::array{"always", "always", "optional", "bool"}[random_.below(4)];
      json member{{"name", "m" + std::to_string(members.size())}, {"presence", presence}};
      if (presence[0] != 'b') member["value"] = any(depth);
      if (flags != 0 && presence[0] != 'a' && random_.below(4) == 0)
        member["conditions"] = {{{"flag", random_.below(flags)}, {"unless", random_.coin()}}};
      if (presence[0] != 'a') member["flag"] = flags++;
      members.push_back(member);
    }
    const std::string name = "Type" + std::to_string(types_.size());
    types_[name] = {{"flag_bits", flags}, {"members", members}};
    return {{"type", name}};
  }

  random_bits random_;
  bool is_packed_;
  json types_ = json::object();
};

}  // namespace support
