// What sets one dialect's wire apart from another's, as one value. The codecs and the schema's reader both follow it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace bitflect::detail {

enum class alignment : std::uint8_t {
  by_content,  ///< Bit-packed if anything in the message asks for bits.
  bytes,
  bits,
};

/// How a container's size travels, unless `count_bits` says so.
enum class count_form : std::uint8_t {
  shortest,       ///< The bits that its limit needs, or a varint if it has none.
  int32,          ///< A signed 32-bit integer.
  int32_or_bits,  ///< The same, but with `max_size`, as Unreal's `SafeNetSerializeTArray_Default` sends it.
};

struct wire_format {
  [[nodiscard]] constexpr std::size_t word_bits_for(std::size_t flags) const {
    return (flags + word_unit - 1) / word_unit * word_unit;
  }

  const char* name;  ///< What a schema calls it.
  alignment aligns;
  count_form counts;
  unsigned bool_bits;          ///< Of a bool that is a payload and not a flag.
  unsigned word_unit = 1;      ///< A flag word is a multiple of this many bits, unless `flag_bits` says otherwise.
  bool canonical = false;      ///< A payload that the writer would have left out is an error.
  bool shrinks_enums = false;  ///< A described enum or a flag set takes only the bits that it needs.
  bool has_lengths = false;    ///< An `extensible` struct has its length. Otherwise that option is ignored.
};

inline constexpr wire_format native_format{.name = "native",
                                           .aligns = alignment::by_content,
                                           .counts = count_form::shortest,
                                           .bool_bits = 1,
                                           .canonical = true,
                                           .shrinks_enums = true,
                                           .has_lengths = true};

// An engine's hand-written writer may send an empty array or a zero where ours leaves it out, so neither is canonical.

/// A `[Flags]` enum is an `int` unless it says otherwise.
inline constexpr wire_format unity_format{
    .name = "unity::ngo", .aligns = alignment::bytes, .counts = count_form::int32, .bool_bits = 8, .word_unit = 32};

inline constexpr wire_format unreal_format{
    .name = "unreal", .aligns = alignment::bits, .counts = count_form::int32_or_bits, .bool_bits = 32};

/// Those that a schema may name.
inline constexpr std::array built_in_formats{&native_format, &unity_format, &unreal_format};

}  // namespace bitflect::detail
