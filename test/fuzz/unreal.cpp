// Messages in three of Unreal's network versions, as bytes and as spans of bits.
#include <bitflect/unreal.hpp>

#include "harness/message.hpp"
#include "harness/types.hpp"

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

// clang-format on

/// The first `length` bits of `data` after `offset` ones, with ones up to the end of the last byte.
bytes shifted(const bytes& data, std::size_t offset, std::size_t length) {
  bytes moved((offset + length + 7) / 8, std::byte{0xff});
  for (std::size_t bit = 0; bit < length; ++bit)
    moved[(offset + bit) / 8] ^= (~data[bit / 8] >> bit % 8 & std::byte{1}) << (offset + bit) % 8;
  return moved;
}

/// A message reads the same at any bit, whatever is around it, and is truncated without its last bit.
template <class T, class Dialect, spellings Spellings = spellings::many>
bitflect::error check(const trial& input) {
  const std::size_t offset = input.data.size() % 19;
  T value = T();
  const auto decode_bits = [&](const bytes& data, std::size_t length) {
    return bitflect::decode<Dialect>(bitflect::bit_span(data, offset, length), value, input.limits);
  };
  if (const bitflect::error fault = check_message<T, Dialect, Spellings>(input); fault.code != bitflect::errc::none) {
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
          {check<inexact, latest, spellings::drifting>}};
}

}  // namespace fuzz
