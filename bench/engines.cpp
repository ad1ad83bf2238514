// Unity's and Unreal's formats against hand-written code for the same bytes.
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

#include "codecs/bit_packer.hpp"
#include "codecs/library.hpp"
#include "codecs/plain_stream.hpp"
#include "harness/registry.hpp"

namespace bench {
namespace {

namespace unity = bitflect::unity;
namespace unreal = bitflect::unreal;

constexpr group engines{12, "engines", "The engines' formats"};

struct request {
  std::int32_t action = 0;
  vec3 position{}, direction{};
  std::optional<std::vector<std::uint64_t>> targets;
  float amount = 0;
  bool queue = false, close = false, cancel = false;
  bool operator==(const request&) const = default;
};
BITFLECT_STRUCT(request, (action, before_flags), (position, omit_if(unity::is_near_zero)),
                (direction, omit_if(unity::is_near_zero)), targets, (amount, omit_if(unity::is_zero)), queue, close,
                cancel);

struct request_by_hand {
  [[gnu::noinline, gnu::flatten]] static input encode(const request& value, output out) {
    if (out.size() < plain_room) return {};
    const auto is_set = [](const vec3& v) { return v.x * v.x + v.y * v.y + v.z * v.z >= 1e-10F; };
    const bool has_position = is_set(value.position);
    const bool has_direction = is_set(value.direction);
    plain_writer writer{out.data()};
    writer.raw(value.action);
    writer.flags(has_position, has_direction, value.targets, value.amount != 0, value.queue, value.close, value.cancel);
    writer.raw(std::array<std::byte, 3>{});
    if (has_position) writer.raw(value.position);
    if (has_direction) writer.raw(value.direction);
    if (value.targets) {
      writer.raw(static_cast<std::uint32_t>(value.targets->size()));
      for (const std::uint64_t target : *value.targets) writer.raw(target);
    }
    if (value.amount != 0) writer.raw(value.amount);
    return {out.data(), writer.at};
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input in, request& value) {
    plain_reader reader(in);
    value.action = reader.raw<std::int32_t>();
    const auto flags = reader.raw<std::uint32_t>();
    value.position = (flags & 1U) != 0 ? reader.raw<vec3>() : vec3{};
    value.direction = (flags & 2U) != 0 ? reader.raw<vec3>() : vec3{};
    if ((flags & 4U) != 0) {
      const std::size_t count = reader.raw<std::uint32_t>();
      auto& targets = value.targets ? *value.targets : value.targets.emplace();
      targets.resize(reader.has(8 * count) ? count : 0);
      for (std::uint64_t& target : targets) target = reader.raw<std::uint64_t>();
    } else {
      value.targets.reset();
    }
    value.amount = (flags & 8U) != 0 ? reader.raw<float>() : 0;
    value.queue = (flags & 16U) != 0;
    value.close = (flags & 32U) != 0;
    value.cancel = (flags & 64U) != 0;
    return reader.ok && reader.at == reader.end;
  }
};

request any_request(two_dice& roll) {
  request made;
  made.action = static_cast<std::int32_t>(roll.values->below(1000));
  if (roll.shape.chance(0.5)) made.position = roll.values->any<vec3>();
  if (roll.shape.chance(0.5)) made.direction = roll.values->any<vec3>();
  if (roll.shape.chance(0.5)) made.targets.emplace(1 + roll.shape.below(4), roll.values->any<std::uint64_t>());
  if (roll.shape.chance(0.5)) made.amount = roll.values->any<float>();
  made.queue = roll.shape.chance(0.5);
  return made;
}

/// It checks that the text is ASCII, and would leave any other to a slower routine. Unreal's has a terminator.
template <class Unit, std::size_t Terminators>
struct text_by_hand {
  [[gnu::noinline, gnu::flatten]] static input encode(const std::string& text, output out) {
    if (out.size() < 5 + sizeof(Unit) * text.size()) return {};
    plain_writer writer{out.data()};
    writer.raw(static_cast<std::uint32_t>(text.size() + Terminators));
    unsigned all = 0;
    for (const char letter : text) {
      all |= static_cast<unsigned char>(letter);
      writer.raw(Unit{static_cast<unsigned char>(letter)});
    }
    if (Terminators != 0) writer.raw(Unit{});
    return all < 128 ? input(out.data(), writer.at) : input{};
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input in, std::string& text) {
    plain_reader reader(in);
    const std::size_t count = reader.raw<std::uint32_t>();
    if (!reader.ok || count < Terminators || in.size() != 4 + sizeof(Unit) * count) return false;
    text.resize(count - Terminators);
    unsigned all = 0;
    for (char& letter : text) {
      Unit unit = 0;
      std::memcpy(&unit, reader.at, sizeof unit);
      reader.at += sizeof unit;
      all |= unit;
      letter = static_cast<char>(unit);
    }
    return all < 128 && (Terminators == 0 || in.back() == std::byte{});
  }
};

struct aura : unreal::effect_context {
  bool blocked = false, critical = false;
  bool operator==(const aura&) const = default;
};
BITFLECT_STRUCT((aura, base<unreal::effect_context>), (blocked, echo), (critical, echo));

auto objects_of(auto& value) {
  return std::array{&value.instigator, &value.effect_causer, &value.ability, &value.source_object};
}

/// It has no hit result, whose own code would take most of the time.
struct aura_by_hand {
  [[gnu::noinline, gnu::flatten]] static input encode(const aura& value, output out) {
    if (out.size() < plain_room || value.hit || value.actors.size() > 31) return {};
    bit_writer writer(out);
    const auto put_id = [&](std::uint64_t rest) {
      for (; rest > 127; rest >>= 7U) writer.put_bits(static_cast<std::uint32_t>(rest % 128 * 2 + 1), 8);
      writer.put_bits(static_cast<std::uint32_t>(2 * rest), 8);
    };
    for (const auto* object : objects_of(value)) writer.put_bits(object->has_value() ? 1 : 0, 1);
    writer.put_bits(unsigned{!value.actors.empty()} | unsigned{value.world_origin.has_value()} << 2U |
                        unsigned{value.blocked} << 3U | unsigned{value.critical} << 4U,
                    5);
    for (const auto* object : objects_of(value))
      if (*object) put_id((*object)->value);
    if (!value.actors.empty()) writer.put_bits(static_cast<std::uint32_t>(value.actors.size()), 6);
    for (const unreal::net_guid& actor : value.actors) put_id(actor.value);
    if (value.world_origin)
      for (const std::uint32_t part : std::bit_cast<origin_words>(*value.world_origin)) writer.put_bits(part, 32);
    if (value.blocked) writer.put_bits(1, 32);
    if (value.critical) writer.put_bits(1, 32);
    return writer.finish();
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input in, aura& value) {
    bit_reader reader(in);
    bool ok = true;
    const auto get = [&](unsigned bits) {
      std::uint32_t code = 0;
      ok = reader.get_bits(code, bits) && ok;
      return code;
    };
    const auto get_id = [&] {
      std::uint64_t number = 0;
      for (std::uint64_t shift = 0, piece = 1; piece % 2 != 0 && shift < 64; shift += 7) {
        piece = get(8);
        number |= piece / 2 << shift;
      }
      return unreal::net_guid{number};
    };
    const std::uint32_t flags = get(9);
    unsigned bit = 0;
    for (auto* object : objects_of(value))
      *object = (flags >> bit++ & 1U) != 0 ? std::optional(get_id()) : std::nullopt;
    value.actors.resize((flags & 16U) != 0 ? get(6) % 32 : 0);
    for (unreal::net_guid& actor : value.actors) actor = get_id();
    value.hit.reset();
    value.world_origin.reset();
    if ((flags & 64U) != 0) {
      origin_words parts{};
      for (std::uint32_t& part : parts) part = get(32);
      value.world_origin = std::bit_cast<unreal::vector>(parts);
    }
    value.blocked = (flags & 128U) != 0 && get(32) != 0;
    value.critical = (flags & 256U) != 0 && get(32) != 0;
    return ok && (flags & 32U) == 0 && reader.is_done();
  }

 private:
  using origin_words = std::array<std::uint32_t, 6>;
};

aura any_aura(two_dice& roll) {
  const auto any_id = [](two_dice& next) {
    return unreal::net_guid{2 * (100 + std::uint64_t{next.values->below(5000)})};
  };
  aura made;
  for (auto* object : objects_of(made))
    if (roll.shape.chance(0.5)) *object = any_id(roll);
  if (roll.shape.chance(0.5)) made.actors = roll.many(1 + roll.shape.below(4), any_id);
  if (roll.shape.chance(0.5)) made.world_origin = unreal::vector{1, roll.values->any<float>(), 3};
  made.blocked = roll.shape.chance(0.5);
  made.critical = roll.shape.chance(0.5);
  return made;
}

template <class Dialect, class ByHand>
void add_row(const char* row, auto make) {
  const auto messages = repeating_traffic(make);
  add<library<Dialect>>(engines, row, ours, messages);
  add<ByHand>(engines, row, "hand-written", messages);
}

const registration rows([] {
  const auto any_line = [](two_dice& roll) { return roll.any_word(20, 80); };
  add_row<unity::ngo, request_by_hand>("Unity, an action", any_request);
  add_row<unity::ngo, text_by_hand<std::uint16_t, 0>>("Unity, a line of text", any_line);
  add_row<unreal::ue5, aura_by_hand>("Unreal, an effect's context", any_aura);
  add_row<unreal::ue5, text_by_hand<std::uint8_t, 1>>("Unreal, a line of text", any_line);
});

}  // namespace
}  // namespace bench
