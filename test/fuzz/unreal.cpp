// Messages in three of Unreal's network versions, as bytes and as spans of bits.
#include <bitflect/unreal.hpp>

#include "../../docs/examples/unreal_stand_in.hpp"
#include "harness/message.hpp"
#include "harness/unusual_types.hpp"

namespace fuzz {
namespace {

namespace unreal = bitflect::unreal;

// clang-format off

/// The options that no ready-made type has.
struct coded {
  unreal::rep_movement<> movement;
  unreal::prediction_key key;
  std::uint32_t below = 0;
  std::uint64_t wide = 0;
  std::optional<vec3> plain;
  std::array<double, 2> fixed{};
  float yaw = 0;
  unreal::live_tag<12, 5> tag;
  std::optional<std::u16string> units;
  std::vector<bool> bools;
  bool echoed = false;
  bool operator==(const coded&) const = default;
};
BITFLECT_STRUCT(coded,
    movement, key, (below, unreal::serialize_int(11)), (wide, unreal::packed),
    (plain, unreal::plain_vector), (fixed, axis(0, unreal::fixed_point(3, 10)), axis(1, unreal::fixed_point(1000, 8))),
    (yaw, unreal::compressed_rotator(16)), tag, units, (bools, omit_empty),
    (echoed, echo));

/// A packed vector is scaled in floats, and a quaternion is normalised each time that it is sent.
struct inexact {
  vec3 single{};
  std::array<float, 4> rotation{0, 0, 0, 1};
  bool operator==(const inexact&) const = default;
};
BITFLECT_STRUCT(inexact, (single, unreal::net_quantize100), (rotation, unreal::net_quat));

/// It holds itself through its own `NetSerialize`, beside members that the engine's code sends.
struct nested {
  bool NetSerialize(stand_in::FArchive& archive, stand_in::UPackageMap* map, bool& success);

  stance pose = standing;
  support::capped_list<std::uint8_t, 4> digits;
  std::optional<stand_in::FGameplayTag> tag;
  stand_in::UObject* owner = nullptr;
  std::unique_ptr<nested> next;
};
BITFLECT_STRUCT(nested, (pose, bits(3)), (digits, omit_default), tag, owner, next);

// clang-format on

bool nested::NetSerialize(stand_in::FArchive& archive, stand_in::UPackageMap* map, bool& success) {
  return unreal::net_serialize(*this, archive, map, success);
}

/// What is loaded from an archive can be saved, and loading and saving that gives the same bits.
bitflect::error check_archive(const trial& input) {
  stand_in::UPackageMap map;
  nested value;
  const auto transfer = [&](stand_in::FArchive& archive, const bitflect::limits& limits) {
    bool success = true;
    const bitflect::error fault = unreal::net_serialize(value, archive, &map, success, limits).error();
    require(success == (fault.code == bitflect::errc::none) && success != archive.IsError(), "the verdicts agree");
    return fault;
  };
  const auto saved = [&] {
    stand_in::FBitWriter writer(map);
    require(transfer(writer, {}).code == bitflect::errc::none, "what was loaded can be saved");
    return writer.Bits();
  };
  std::string bits(8 * input.data.size(), '0');
  for (std::size_t bit = 0; bit < bits.size(); ++bit)
    bits[bit] += std::to_integer<char>(input.data[bit / 8] >> bit % 8 & std::byte{1});
  stand_in::FBitReader untrusted(map, bits);
  if (const bitflect::error fault = transfer(untrusted, input.limits); fault.code != bitflect::errc::none) return fault;
  bits = saved();
  stand_in::FBitReader again(map, bits);
  require(transfer(again, {}).code == bitflect::errc::none && saved() == bits, "what was saved arrives");
  return {};
}

/// The first `length` bits of `data` after `offset` ones, with ones up to the end of the last byte.
bytes shifted(const bytes& data, std::size_t offset, std::size_t length) {
  bytes moved((offset + length + 7) / 8, std::byte{0xff});
  for (std::size_t bit = 0; bit < length; bit += 8) {
    const unsigned zeros = std::to_integer<unsigned>(~data[bit / 8]) % (1U << std::min<std::size_t>(length - bit, 8));
    const std::size_t at = (offset + bit) / 8;
    moved[at] ^= static_cast<std::byte>(zeros << offset % 8);
    if (at + 1 < moved.size()) moved[at + 1] ^= static_cast<std::byte>(zeros << offset % 8 >> 8U);
  }
  return moved;
}

/// A message reads the same at any bit, whatever is around it, and is truncated without its last bit.
template <class T, class Dialect, spellings Spellings = spellings::many>
bitflect::error check(const trial& input) {
  const bitflect::error fault = check_message<T, Dialect, Spellings>(input);
  if (!is_thorough()) return fault;
  const std::size_t offset = input.data.size() % 19;
  T value = T();
  const auto decode_bits = [&](const bytes& data, std::size_t length) {
    return bitflect::decode<Dialect>(bitflect::bit_span(data, offset, length), value, input.limits);
  };
  if (fault.code != bitflect::errc::none) {
    static_cast<void>(decode_bits(input.data, 8 * input.data.size() - offset - input.data.size() % 8));
    return fault;
  }
  T expected = T();
  const bitflect::result whole = bitflect::decode<Dialect>(input.data, expected, input.limits);
  const bytes moved = shifted(input.data, offset, whole.bits());
  require(decode_bits(moved, whole.bits() - 1).error().code == bitflect::errc::truncated, "the last bit is needed");
  require_same(whole, decode_bits(moved, whole.bits()));
  require_equal<Dialect>(value, expected);
  return {};
}

}  // namespace

std::vector<subject> subjects() {
  using latest = unreal::version<36>;
  return {{check<unreal::cue_parameters<>, unreal::ue4>}, {check<coded, unreal::ue4>},
          {check<unreal::effect_context, unreal::ue5>},   {check<coded, latest>},
          {check<unreal::tag_container<>, latest>},       {check<inexact, unreal::ue4, spellings::drifting>},
          {check<inexact, latest, spellings::drifting>},  {check_archive}};
}

}  // namespace fuzz
