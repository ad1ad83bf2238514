// Unity's packed integers: the length in bytes, in the lowest bits of the number itself.
#pragma once

#include <cstdint>

#include <bitflect/codec/value/varint.hpp>

namespace bitflect {
namespace detail {

/// For a type of `size` bytes: 2, 4 or 8.
struct unity_packing {
  [[nodiscard]] constexpr unsigned tag_bits() const { return bits_for(size); }

  /// One more than `size` is the escape: a byte of its own, and then the plain number.
  [[nodiscard]] constexpr unsigned length_of(std::uint64_t number) const {
    return bytes_for(bits_for(number) + tag_bits());
  }

  constexpr void describe(auto& sink) const { sink.facts("kind", "unity_packed", "bits", 8 * size); }

  bool encode(auto& out, std::uint64_t number) const {
    const unsigned length = length_of(number);
    if (length > size) return out.append(length, 8) && out.append(number, 8 * size);
    return out.append(number << tag_bits() | length, 8 * length);
  }

  bool decode(auto& in, std::uint64_t& number) const {
    const std::uint64_t start = in.position();
    std::uint64_t first = 0;
    if (!in.read(first, 8)) return false;
    const auto length = narrow<unsigned>(first & low_bits(tag_bits()));
    if (!in.expect(length != 0 && (length <= size || first == size + 1), errc::invalid_value,
                   "byte {} does not start a packed integer of {} bits", first, 8 * size) ||
        !in.read(number, 8 * (length - 1)))
      return false;
    if (length <= size) number = (number << 8U | first) >> tag_bits();
    in.point_at(start);
    return in.expect(length_of(number) == length, errc::not_canonical,
                     "the packed integer is longer than it needs to be");
  }

  unsigned size;
};

struct unity_packed_option : value_option {};

template <>
struct option_traits<unity_packed_option> {
  template <class T>
  static constexpr bool fits = integer_or_enum<T> && sizeof(T) != 1;

  template <class T, auto Option, class Dialect, class Others>
  using codec = reject_unused_options<
      Others, only_enumerators<T, short_integer_codec<T, unity_packing{sizeof(T)}, 8, 8 * (sizeof(T) + 1)>>>;
};

}  // namespace detail

namespace unity {

/// An integer or enum of 16, 32 or 64 bits as `BytePacker.WriteValueBitPacked` sends it. The type's width matters.
inline constexpr detail::unity_packed_option packed;

}  // namespace unity
}  // namespace bitflect
