// Reads the description of a value that holds no other.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "../json_fields.hpp"
#include "../schema.hpp"

namespace bitflect::detail {

inline void load_enumerators(const json_fields& from, node& to) {
  to.name = from.text("name");
  for (const json_fields& item : from.list("enumerators")) {
    to.enumerators.push_back({item.text("name"), item.whole("value")});
    to.is_signed = to.is_signed || (item.ok() && item.find("value")->type == datum::form::integer);
  }
}

inline void load_range(const json_fields& from, node& to) {
  to.lo = from.whole("lo");
  to.hi = from.whole("hi");
  to.bits = from.number("bits", 0, 64);
  const std::uint64_t sign = to.is_signed ? ~low_bits(63) : 0;
  from.require((to.lo ^ sign) <= (to.hi ^ sign), "hi", "it is below lo");
  from.require(to.full_width ? to.bits != 0 && to.hi - to.lo <= low_bits(to.bits) : to.bits == bits_for(to.hi - to.lo),
               "bits", "it does not suit the range");
}

inline void load_grid(const json_fields& from, node& to) {
  constexpr std::uint64_t most = std::uint64_t{1} << 54U;
  grid& points = to.points;
  points = {from.finite("lo"), from.finite("hi"), from.number<std::uint64_t>("steps_below", 0, most),
            from.number<std::uint64_t>("steps_above", 0, most)};
  const double largest = to.is_single ? 0x1.fffffep127 : 0x1p1000;
  const auto is_exact = [&](double end) { return !to.is_single || static_cast<float>(end) == end; };
  from.require(points.lo >= -largest && points.lo < points.hi && points.hi <= largest && is_exact(points.lo) &&
                   is_exact(points.hi) && (points.below != 0) == (points.lo < 0) &&
                   (points.above != 0) == (points.hi > 0) &&
                   (to.is_single ? points.suits<float>() : points.suits<double>()),
               "", "the ends and steps do not make a grid");
  to.bits = bits_for(points.last_code());
}

inline void load_vector(const json_fields& from, node& to) {
  if (to.type == kind::packed_vector) {
    to.scale = from.number("scale", 1, 1U << 24U);
    to.component_bits = from.number("max_bits", 0, 30);
    from.require(to.component_bits != 1, "max_bits", "0, or 2 to 30, is needed");
  } else {
    to.bits = to.type == kind::net_quat ? from.number("bits", 32, 64) / 32 * 32 : from.number("bits", 4, 20);
  }
  to.limit = to.type == kind::quaternion || to.type == kind::net_quat ? 4 : 3;
  for (const json_fields& item : from.list("components")) to.components.push_back(item.text("name"));
  from.require(to.components.empty() || to.components.size() == to.limit, "components", "their number is wrong");
  for (std::size_t i = 0; from.ok() && i < to.components.size(); ++i)
    from.require(std::ranges::count(to.components, to.components[i]) == 1, "components", "two have the same name");
}

/// Loads a width that must be a power of two from `least` to `most`.
inline unsigned load_width(const json_fields& from, unsigned least, unsigned most) {
  const unsigned bits = from.number("bits", least, most);
  return from.require(std::has_single_bit(bits), "bits", "a power of two is needed") ? bits : least;
}

/// Loads the width of an index among `count` things. It may be wider than they need.
inline unsigned load_index_width(const json_fields& from, std::size_t count) {
  const unsigned least = count == 0 ? 0 : bits_for(count - 1);
  return from.find("bits") != nullptr ? from.number("bits", least, 64) : least;
}

inline void load_leaf(const json_fields& from, node& to) {
  to.has_bounds = to.is_whole() && from.find("most") != nullptr;
  if (to.has_bounds) {
    to.least = from.whole("least");
    to.most = from.whole("most");
  }
  switch (to.type) {
    case kind::boolean:
    case kind::integer:
    case kind::varint:
      to.bits = from.number("bits", to.type == kind::integer && !to.is_signed ? 0 : 1, 64);
      return;
    case kind::range:
      load_range(from, to);
      return;
    case kind::enumeration:
      load_enumerators(from, to);
      to.bits = load_index_width(from, to.enumerators.size());
      return;
    case kind::flags:
      load_enumerators(from, to);
      to.mask = from.whole("mask");
      to.bits = from.number("bits", 0, 64);
      from.require(to.full_width ? to.mask <= low_bits(to.bits) : std::cmp_less_equal(std::popcount(to.mask), to.bits),
                   "bits", "it does not suit the mask");
      return;
    case kind::unity_packed:
      to.bits = load_width(from, 16, 64);
      return;
    case kind::serialize_int:
      to.bound = from.number<std::uint64_t>("max", 2, unbounded);
      return;
    case kind::tag_index:
      to.bits = from.number("bits", 1, 64);
      to.first_bits = from.number("first_bits", 0, low_bits(32));
      return;
    case kind::net_guid:
    case kind::floating:
      to.bits = load_width(from, 32, 64);
      return;
    case kind::quantize:
      load_grid(from, to);
      return;
    case kind::angle:
      to.bits = from.number("bits", 1, to.is_single ? 22 : 32);
      return;
    case kind::fixed_point:
      to.bound = from.number("max", 1, low_bits(31));
      to.bits = from.number("bits", 2, 24);
      return;
    case kind::unity_string:
    case kind::fstring:
    case kind::rotator_angle:
      to.bits = load_width(from, 8, 16);
      if (to.type != kind::rotator_angle) to.unit_bits = from.number("limit_unit", 8, 32);
      return;
    case kind::unit_vector:
    case kind::quaternion:
    case kind::packed_vector:
    case kind::net_quat:
      load_vector(from, to);
      return;
    case kind::ending:
      to.ends_at = static_cast<list_end>(from.one_of("at", list_end_names));
      if (to.ends_at == list_end::terminator) to.terminator = from.whole("terminator");
      to.is_signed = from.ok() && child(from.object(), "terminator").type == datum::form::integer;
      return;
    case kind::scaled:
      to.factor = from.finite("scale");
      from.require(to.factor >= 0x1p-60 && to.factor <= 0x1p60, "scale", "a positive number is needed");
      return;
    case kind::placed:
      to.bits = from.number("bits", 1, 64);
      return;
    case kind::padded:
      to.bits = from.number("before", 0, 1024);
      to.padding_after = from.number("after", 0, 1024);
      if (from.find("fixed_bytes") != nullptr) to.fixed_bytes = from.number("fixed_bytes", 1, 1U << 16U);
      from.require(to.fixed_bytes == 0 || to.bits + to.padding_after == 0, "fixed_bytes",
                   "it cannot have other padding");
      return;
    case kind::forms:
      to.direct = from.whole("direct");
      return;
    case kind::opaque:
      to.name = from.text("name");
      to.min_bits = from.whole_or("min_bits", 0);
      to.max_bits = from.whole_or("max_bits", unbounded);
      return;
    default:
      return;
  }
}

}  // namespace bitflect::detail
