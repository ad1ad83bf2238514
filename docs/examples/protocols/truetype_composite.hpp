// A composite glyph of TrueType.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include <bitflect/wire.hpp>

namespace protocols::truetype_composite {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{
      .name = "TrueType", .byte_order = std::endian::big, .counts = bitflect::count_form::uint16};
};

/// A scale, a scale for each axis, or a matrix; in 16384ths.
using transformation =
    std::variant<std::array<std::int16_t, 1>, std::array<std::int16_t, 2>, std::array<std::int16_t, 4>>;

struct component {
  bool args_are_xy = false;
  bool round_to_grid = false;
  bool use_my_metrics = false;
  bool overlap = false;
  bool scaled_offset = false;
  bool unscaled_offset = false;
  std::uint16_t glyph = 0;
  std::array<std::int32_t, 2> args{};  ///< An offset, or the numbers of two points.
  std::optional<transformation> transform;
  std::optional<std::vector<std::uint8_t>> instructions;  ///< Of the whole glyph, so only the last component has them.
};

struct message {
  std::int16_t x_min = 0, y_min = 0, x_max = 0, y_max = 0;
  std::vector<component> components;
};

// clang-format off
BITFLECT_STRUCT(component,
    (flags, word(16)),
    (args_are_xy, bit(1)),
    (round_to_grid, bit(2)),
    (more_components, more_follows, bit(5)),
    (use_my_metrics, bit(9)), (overlap, bit(10)), (scaled_offset, bit(11)), (unscaled_offset, bit(12)),
    glyph,
    (args, selector(bit(0), "args_are_xy"),
           choose(as<std::uint8_t>, as<std::uint16_t>, as<std::int8_t>, as<std::int16_t>)),
    (transform, selector(bit(3), bit(6), bit(7)), tags(1, 2, 4)),
    (instructions, bit(8), needs(equals("more_components", false))));

BITFLECT_STRUCT(message,
    (contours, constant(-1), bits(16)),
    x_min, y_min, x_max, y_max,
    (components, count(while_more)));
// clang-format on

}  // namespace protocols::truetype_composite
