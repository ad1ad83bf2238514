// What sets one dialect's wire apart from another's, as one value. The codecs and the schema's reader both follow it.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bitflect::detail {

enum class alignment : std::uint8_t {
  by_content,  ///< Bit-packed if anything in the message asks for bits.
  bytes,
  bits,
};

/// Which bit of a byte a bit-packed message fills first, and which bit of a word is bit 0.
enum class bit_order : std::uint8_t { lowest_first, highest_first };

/// How a container's size travels, unless an option says so.
enum class count_form : std::uint8_t {
  shortest,       ///< The bits that its limit needs, or a varint if it has none.
  int32,          ///< A signed 32-bit integer.
  int32_or_bits,  ///< The same, but with `max_size`, as Unreal's `SafeNetSerializeTArray_Default` sends it.
  varint,
  uint8,
  uint16,
  uint32,
};

struct wire_format {
  [[nodiscard]] constexpr std::size_t word_bits_for(std::size_t flags) const {
    return (flags + word_unit - 1) / word_unit * word_unit;
  }
  /// The first flag may be the highest bit of the whole word, which must then be of whole bytes unless bit-packed.
  [[nodiscard]] constexpr std::size_t whole_word(std::size_t bits) const {
    return is_highest_first() && alignment != detail::alignment::bits ? (bits + 7) / 8 * 8 : bits;
  }
  [[nodiscard]] constexpr bool is_big_endian() const { return byte_order == std::endian::big; }
  [[nodiscard]] constexpr bool is_highest_first() const { return bit_order == detail::bit_order::highest_first; }
  [[nodiscard]] constexpr bool has_usual_order() const { return !is_big_endian() && !is_highest_first(); }

  friend constexpr bool operator==(const wire_format&, const wire_format&) = default;

  std::string_view name = "a declared dialect";  ///< What reports call it.
  std::endian byte_order = std::endian::little;
  detail::bit_order bit_order = detail::bit_order::lowest_first;
  detail::alignment alignment = detail::alignment::bytes;
  count_form counts = count_form::varint;
  unsigned bool_bits = 8;      ///< Of a bool that is a payload and not a flag.
  unsigned word_unit = 1;      ///< A flag word is a multiple of this many bits, unless an option gives its width.
  bool canonical = false;      ///< Bytes that the writer would not have chosen for their value are an error.
  bool shrinks_enums = false;  ///< A described enum or a flag set takes only the bits that it needs.
  bool has_lengths = false;    ///< An `extensible` struct has its length. Otherwise that option is ignored.
};

inline constexpr wire_format native_format{.name = "native",
                                           .alignment = alignment::by_content,
                                           .counts = count_form::shortest,
                                           .bool_bits = 1,
                                           .canonical = true,
                                           .shrinks_enums = true,
                                           .has_lengths = true};

// An engine's hand-written writer may send an empty array or a zero where ours leaves it out, so neither is canonical.

/// A `[Flags]` enum is an `int` unless it says otherwise.
inline constexpr wire_format unity_format{
    .name = "unity::ngo", .alignment = alignment::bytes, .counts = count_form::int32, .bool_bits = 8, .word_unit = 32};

inline constexpr wire_format unreal_format{
    .name = "unreal", .alignment = alignment::bits, .counts = count_form::int32_or_bits, .bool_bits = 32};

/// A schema gives only the name of these, and spells out any other.
inline constexpr std::array built_in_formats{&native_format, &unity_format, &unreal_format};

constexpr bool is_built_in(const wire_format& format) {
  return format == native_format || format == unity_format || format == unreal_format;
}

/// Writers that fill in a length afterwards pad its varint. The engines' own writers never do.
constexpr bool accepts_long_varints(const wire_format& format) { return !format.canonical && !is_built_in(format); }

// A schema's words for the enumerators.
inline constexpr std::array alignment_names{"by_content", "bytes", "bits"};
inline constexpr std::array count_form_names{"shortest", "int32",  "int32_or_bits", "varint",
                                             "uint8",    "uint16", "uint32"};

constexpr void describe_format(auto& sink, const wire_format& format) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a built-in name is a literal
  if (is_built_in(format)) return sink.facts("dialect", format.name.data());
  sink.notes("dialect_name", format.name);
  sink.facts("dialect", "declared", "big_endian", format.is_big_endian(), "highest_first", format.is_highest_first(),
             "alignment", alignment_names[static_cast<std::size_t>(format.alignment)], "counts",
             count_form_names[static_cast<std::size_t>(format.counts)], "bool_bits", format.bool_bits, "word_unit",
             format.word_unit, "canonical", format.canonical, "shrinks_enums", format.shrinks_enums, "has_lengths",
             format.has_lengths);
}

}  // namespace bitflect::detail
