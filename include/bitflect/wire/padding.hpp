// Zeros that bring the position to a multiple of some bytes from the start of the message, or that fill a field.
#pragma once

#include <cstdint>

#include <bitflect/codec/initial_heap.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/plan/optional.hpp>
#include <bitflect/wire/options.hpp>

namespace bitflect::detail {

/// `offset` is in bits, from the start of the message.
constexpr std::uint64_t padding_bits(std::uint64_t offset, unsigned unit) {
  return (8 * unit - offset % (8 * unit)) % (8 * unit);
}

constexpr shape padding_shape(unsigned unit, bool packed) {
  shape result = shape::varying(0, 8 * unit - (packed ? 1 : 8));
  result.has_padding = result.has_rows = true;
  return result;
}

bool write_zeros(auto& out, std::uint64_t bits) {
  for (; bits != 0; bits -= lesser<std::uint64_t>(bits, 64))
    if (!out.append(0, narrow<unsigned>(lesser<std::uint64_t>(bits, 64)))) return false;
  return true;
}

/// The error speaks of padding to `bytes` bytes.
bool read_zeros(auto& in, std::uint64_t bits, unsigned bytes, bool ignores_reserved) {
  for (; bits != 0; bits -= lesser<std::uint64_t>(bits, 64)) {
    std::uint64_t found = 0;
    if (!in.read(found, narrow<unsigned>(lesser<std::uint64_t>(bits, 64))) ||
        !in.expect(found == 0 || ignores_reserved, errc::stray_bits, "the padding to {} bytes must be 0", bytes))
      return false;
  }
  return true;
}

bool write_padding(auto& out, std::uint64_t message_start, unsigned unit) {
  return detail::write_zeros(out, detail::padding_bits(out.position() - message_start, unit));
}

bool read_padding(auto& in, std::uint64_t message_start, unsigned unit, bool ignores_reserved) {
  return detail::read_zeros(in, detail::padding_bits(in.position() - message_start, unit), unit, ignores_reserved);
}

inline constexpr unsigned most_fixed_bytes = 1U << 16U;

/// Ends a field of `size` bytes that began at bit `start`.
bool fill_field(auto& out, std::uint64_t start, unsigned size) {
  const std::uint64_t used = out.position() - start;
  return out.expect(detail::bytes_for(used) <= size, errc::over_limit, "it takes {} bytes, and its field has {}",
                    detail::bytes_for(used), size) &&
         detail::write_zeros(out, std::uint64_t{8} * size - used);
}

/// Lets `read_value` read within a field of `size` bytes, and passes over the zeros that it leaves.
BITFLECT_DETAIL_INLINE bool read_field(auto& in, unsigned size, bool ignores_reserved, auto read_value) {
  const std::uint64_t bits = std::uint64_t{8} * size;
  const std::uint64_t outer_end = in.position() + in.remaining_bits();
  in.point_at(in.position());
  if (!in.expect(bits <= in.remaining_bits(), errc::truncated, "the input ends: {} bits are needed and {} are left",
                 bits, in.remaining_bits()))
    return false;
  in.end_at(in.position() + bits);
  if (!read_value() || !detail::read_zeros(in, in.remaining_bits(), size, ignores_reserved)) return false;
  in.end_at(outer_end);
  return true;
}

/// `Inner` with padding before it, after it or both. A unit of 0 means none.
template <class Inner, unsigned Before, unsigned After, bool IgnoresReserved>
struct padded_codec {
  using padded = Inner;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape_of<Inner, Packed, Seen>;
    if (Before != 0) result = padding_shape(Before, Packed).then(result);
    if (After != 0) result = result.then(padding_shape(After, Packed));
    result.canonical = result.canonical && !IgnoresReserved;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "padded", "before", Before, "after", After, "ignore_reserved", IgnoresReserved);
    sink.template part<Inner>("value");
  }

  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const auto& value) {
    const std::uint64_t start = out.state().rows.message_start;
    return (Before == 0 || detail::write_padding(out, start, Before)) && Inner::encode(out, value) &&
           (After == 0 || detail::write_padding(out, start, After));
  }

  BITFLECT_DETAIL_INLINE static bool decode(auto& in, auto& value) {
    const std::uint64_t start = in.state().rows.message_start;
    return (Before == 0 || detail::read_padding(in, start, Before, IgnoresReserved)) && Inner::decode(in, value) &&
           (After == 0 || detail::read_padding(in, start, After, IgnoresReserved));
  }

  static bool same(auto& cursor, const auto& a, const auto& b) { return Inner::same(cursor, a, b); }

  template <class T>
  static bool assign(auto& in, T& to, const T& from) {
    return detail::assign_value<Inner>(in, to, from);
  }

  static std::size_t heap_behind(const auto& value) { return detail::heap_held<Inner>(value); }
};

template <class T, class Dialect, class Options, unsigned Before = option_or<Options>(align_option{}).unit,
          unsigned After = option_or<Options>(pad_to_option{}).unit>
using padded_for = codec_or_error<
    Before + After != 0 && Before <= 1024 && After <= 1024, problem::bad_row,
    padded_codec<codec_for<T, Dialect,
                           without_option<without_option<without_option<Options, align_option>, pad_to_option>,
                                          ignore_reserved_option>>,
                 Before, After, has_option<Options, ignore_reserved_option>>>;

template <>
struct option_traits<align_option> {
  static constexpr bool wraps = true;

  template <class T>
  static constexpr bool fits = !optional_like<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = padded_for<T, Dialect, mp::mp_push_back<Others, constant<Option>>>;
};

template <>
struct option_traits<pad_to_option> : option_traits<align_option> {};

}  // namespace bitflect::detail
