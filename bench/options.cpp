// One entity with each option that changes how it is walked, containers, and the calls beside encode and decode.
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <bitflect/values.hpp>

#include "codecs/library.hpp"
#include "codecs/plain_stream.hpp"
#include "harness/registry.hpp"

namespace bench {

class entity_id {
 public:
  explicit entity_id(std::uint32_t number = 0) : number_(number) {}
  [[nodiscard]] std::uint32_t number() const { return number_; }
  bool operator==(const entity_id&) const = default;

 private:
  std::uint32_t number_;
};

}  // namespace bench

template <>
struct bitflect::sent_as<bench::entity_id> {
  using type = std::uint32_t;
  static type to_wire(const bench::entity_id& id) { return id.number(); }
  static void from_wire(type number, bench::entity_id& id) { id = bench::entity_id(number); }
};

namespace bench {
namespace {

constexpr group options{11, "options", "Options and containers"};
constexpr group calls{13, "calls", "Other calls"};

using hooked = mover<struct with_hook>;
BITFLECT_STRUCT((hooked, after_decode([](const auto& value) { return value.id != 0; })), id, position, velocity, yaw,
                target, health, pose, visible, firing);
using growable = mover<struct with_length>;
BITFLECT_STRUCT((growable, extensible), id, position, velocity, yaw, target, health, pose, visible, firing);
using predicated = mover<struct with_predicate>;
BITFLECT_STRUCT(predicated, id, position, velocity, (yaw, omit_if([](const auto& value) { return value == 0.0F; })),
                target, health, pose, visible, firing);
using steady = mover<struct with_usual_flags>;
BITFLECT_STRUCT((steady, bitflect::usually("position", "yaw", "health")), id, position, velocity, yaw, target, health,
                pose, visible, firing);

template <class Library = library<>, class ByHand = plain_stream>
void add_row(const group& table, const std::string& row, auto make) {
  const auto messages = repeating_traffic(make);
  add<Library>(table, row, ours, messages);
  add<ByHand>(table, row, "hand-written", messages);
}

template <class M>
void add_struct_rows(const std::string& row) {
  const auto make = [](two_dice& roll) { return roll.any_mover<M>(); };
  add_row(options, row, make);
  add_row(options, row + ", 20 in a list", [make](two_dice& roll) { return roll.many(20, make); });
}

template <class M>
M with_usual_members(two_dice& roll) {
  M made;
  made.id = roll.values->any<std::uint32_t>();
  made.position = roll.values->any<vec3>();
  made.yaw = roll.values->any<float>();
  made.health = roll.values->any<std::uint16_t>();
  return made;
}

template <class Map>
Map any_table(two_dice& roll) {
  Map map;
  while (map.size() < 24) {
    const auto key = roll.shape.any<std::uint32_t>();
    if constexpr (std::is_same_v<typename Map::key_type, std::string>)
      map[std::to_string(key)] = roll.values->any<std::uint32_t>();
    else
      map[key] = roll.values->any<std::uint32_t>();
  }
  return map;
}

volatile std::size_t kept_size = 0;

/// Encoding measures first, and decoding is all or nothing.
struct careful_by_hand {
  [[gnu::noinline]] static input encode(const mover<>& value, output out) {
    const auto size_of = [](const auto& member) { return member ? sizeof *member : 0; };
    kept_size = 5 + size_of(value.position) + size_of(value.velocity) + size_of(value.yaw) + size_of(value.target) +
                size_of(value.health) + size_of(value.pose);
    return plain_stream::encode(value, out);
  }
  [[gnu::noinline]] static bool decode(input in, mover<>& value) {
    mover<> fresh;
    if (!plain_stream::decode(in, fresh)) return false;
    value = fresh;
    return true;
  }
};

struct careful_library {
  [[gnu::noinline]] static input encode(const mover<>& value, output out) {
    kept_size = bitflect::measure(value).bytes();
    return library<>::encode(value, out);
  }
  [[gnu::noinline]] static bool decode(input in, mover<>& value) {
    return static_cast<bool>(bitflect::decode_atomic(in, value));
  }
};

std::string json_by_hand(const mover<>& value) {
  std::string text;
  const auto number = [&](const char* before, auto held) {
    std::array<char, 32> digits{};
    text.append(before).append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), +held).ptr);
  };
  const auto member = [&]<class T>(const char* name, const std::optional<T>& held) {
    if (!held) {
      text.append(name).append("null");
    } else if constexpr (std::is_same_v<T, vec3>) {
      text += name;
      number("{\"x\": ", held->x);
      number(", \"y\": ", held->y);
      number(", \"z\": ", held->z);
      text += '}';
    } else {
      number(name, *held);
    }
  };
  number("{\"id\": ", value.id);
  member(", \"position\": ", value.position);
  member(", \"velocity\": ", value.velocity);
  member(", \"yaw\": ", value.yaw);
  member(", \"target\": ", value.target);
  member(", \"health\": ", value.health);
  member(", \"pose\": ", value.pose);
  text.append(", \"visible\": ").append(value.visible ? "true" : "false");
  return text.append(", \"firing\": ").append(value.firing ? "true}" : "false}");
}

std::string json_by_library(const mover<>& value) { return bitflect::to_json(value); }

/// Encoding also prints the value, and decoding first refuses the input without its last byte.
template <class Codec, std::string (*Print)(const mover<>&)>
struct printing_and_refusing {
  [[gnu::noinline]] static input encode(const mover<>& value, output out) {
    kept_size = Print(value).size();
    return Codec::encode(value, out);
  }
  [[gnu::noinline]] static bool decode(input in, mover<>& value) {
    return !Codec::decode(in.first(in.size() - 1), value) && Codec::decode(in, value);
  }
};

const registration rows([] {
  add_struct_rows<mover<>>("entity");
  add_struct_rows<hooked>("with a hook");
  add_struct_rows<mover<void, entity_id>>("with a conversion");
  add_struct_rows<predicated>("with a predicate");
  add_struct_rows<growable>("extensible");
  add_row(options, "always the same members", with_usual_members<mover<>>);
  add_row(options, "the same with `usually`", with_usual_members<steady>);
  add_row(options, "map of 24", any_table<std::map<std::uint32_t, std::uint32_t>>);
  add_row(options, "map of 24 by name", any_table<std::map<std::string, std::uint32_t>>);
  add_row(options, "unordered map of 24", any_table<std::unordered_map<std::uint32_t, std::uint32_t>>);
  add_row(options, "unordered map of 24 by name", any_table<std::unordered_map<std::string, std::uint32_t>>);
  const auto any_of_three = [](two_dice& roll) { return roll.any_of_three(); };
  add_row(options, "variant", any_of_three);
  add_row(options, "16 variants", [=](two_dice& roll) { return roll.many(16, any_of_three); });
  add_row(options, "16 strings",
          [](two_dice& roll) { return roll.many(16, [](two_dice& next) { return next.any_word(3, 24); }); });

  const auto any_mover = [](two_dice& roll) { return roll.any_mover(); };
  add_row<careful_library, careful_by_hand>(calls, "`measure` first; `decode_atomic`", any_mover);
  add_row<printing_and_refusing<library<>, json_by_library>, printing_and_refusing<plain_stream, json_by_hand>>(
      calls, "`to_json`; a bad packet", any_mover);
});

}  // namespace
}  // namespace bench
