// A set of flags: one bit for each flag that its enum has.
#pragma once

#include <bit>
#include <cstdint>

#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/enum.hpp>
#include <bitflect/reflect/flag_set.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

/// Packs the bits of `value` that are in `Mask` into the lowest bits, or with `Spread` unpacks them. Adjacent bits of
/// the mask move together.
template <std::uint64_t Mask, bool Spread, unsigned Done = 0>
BITFLECT_DETAIL_INLINE std::uint64_t move_bits([[maybe_unused]] std::uint64_t value) noexcept {
  if constexpr (Mask == 0) {
    return 0;
  } else {
    constexpr auto start = static_cast<unsigned>(std::countr_zero(Mask));
    constexpr auto length = static_cast<unsigned>(std::countr_one(Mask >> start));
    constexpr std::uint64_t rest = Mask & ~low_bits(start + length);
    const std::uint64_t moved = (value >> (Spread ? Done : start) & low_bits(length)) << (Spread ? start : Done);
    return moved | move_bits<rest, Spread, Done + length>(value);
  }
}

/// `T` is a `flag_set<E>` or an `E`. Without `Shrinks` the bits stay where they are, at the enum's full width.
/// `Reserved` is from `reserve_bits`, or 0.
template <class T, class E, bool Shrinks, unsigned Reserved = 0>
struct flag_set_codec : bitwise {
  static constexpr std::uint64_t known = enumerators<E>::all_bits;
  static constexpr auto count = static_cast<unsigned>(std::popcount(known));
  static constexpr unsigned bits = Shrinks ? greater(count, Reserved) : unsigned{8 * sizeof(E)};
  static constexpr std::uint64_t known_on_wire = Shrinks ? low_bits(count) : known;

  template <unsigned Bits>
  using reserved =
      codec_or_error<count <= Bits && Bits <= 8 * sizeof(E), problem::bad_reserve, flag_set_codec<T, E, Shrinks, Bits>>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape::fixed(field_bits(bits, Packed));
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "flags", "bits", bits, "mask", known, "full_width", !Shrinks);
    detail::describe_enumerators<E>(sink);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    const std::uint64_t mask = detail::bits_of(value);
    return expect_known(out, mask & ~known) && out.template put<bits>(Shrinks ? move_bits<known, false>(mask) : mask);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    std::uint64_t code = 0;
    if (!in.template take<detail::field_bits(bits, In::packed)>(code) || !expect_known(in, code & ~known_on_wire))
      return false;
    detail::set_bits(value, Shrinks ? move_bits<known, true>(code) : code & known);
    return true;
  }

 private:
  BITFLECT_DETAIL_INLINE static bool expect_known(auto& cursor, std::uint64_t unknown) {
    return cursor.expect(unknown == 0, errc::invalid_value, "bit {} is not a flag of {} ({})",
                         std::countr_zero(unknown), name_of_type<E>(), static_text{enumerators<E>::listing.data()});
  }
};

template <>
struct option_traits<as_flags_option> {
  template <class T>
  static constexpr bool fits = described_enum<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = reject_unused_options<Others, flag_set_codec<T, T, format_of<Dialect>.shrinks_enums>>;
};

}  // namespace bitflect::detail
