// What is known about a codec at compile time: its sizes, and which paths it may take.
#pragma once

#include <cstdint>

#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/list.hpp>

#include <bitflect/core/bits.hpp>
#include <bitflect/reflect/misuse.hpp>

namespace bitflect::detail {

struct shape {
  std::uint64_t min_bits = 0;
  std::uint64_t max_bits = 0;
  std::uint64_t depth = 0;   ///< Structs inside one another.
  std::uint64_t memory = 0;  ///< The most that a decode can count against the limit on decoded data.
  std::uint64_t leaves = 0;  ///< Values in it, as a measure of its code when inlined.
  std::uint64_t idlers = 0;  ///< Structs in it that may take no bits, and so cost time that no input pays for.

  bool asks_for_bits = false;
  bool flat = true;       ///< Of one size, with straight-line code that a flat cursor can run.
  bool raw = true;        ///< Its memory is its encoding, provided that `is_laid_out` agrees.
  bool pure = true;       ///< It runs no codec or hook of the user's, so a failed attempt can be repeated unseen.
  bool whole = true;      ///< It has no local members.
  bool canonical = true;  ///< What is decoded encodes to the same bits again.
  bool copyable = true;   ///< It holds nothing move-only. `std::is_copy_constructible` cannot tell for containers.

  bool exact = true;            ///< A value arrives as it was, so different values have different encodings.
  bool decides = false;         ///< Encoding it takes the writer's judgement: a predicate, `same_as` or user's code.
  bool has_hook = false;        ///< It holds an `after_decode` hook.
  bool hook_may_write = false;  ///< It holds such a hook that takes its object by a reference that is not const.
  bool has_view = false;        ///< Once decoded, it points into the input.
  bool costly = false;          ///< Not worth encoding or decoding when it is absent.

  bool encodes_zero = false;   ///< A number whose bits are all zero passes its checks.
  bool decodes_zeros = false;  ///< So does input of all zeros.

  problem misuse = problem::none;
  const char* unbounded_member = "";

  /// A single value of `bits` bits.
  static constexpr shape fixed(std::uint64_t bits) {
    return {.min_bits = bits, .max_bits = bits, .leaves = 1, .raw = false};
  }

  /// A single value whose size depends on it.
  static constexpr shape varying(std::uint64_t least, std::uint64_t most) {
    return {.min_bits = least, .max_bits = most, .leaves = 1, .flat = false, .raw = false};
  }

  /// A value of `bits` bits that makes its message bit-packed, where the dialect allows.
  static constexpr shape packed_field(unsigned bits, bool packed) {
    shape result = fixed(field_bits(bits, packed));
    result.asks_for_bits = true;
    return result;
  }

  /// A value that is rounded, and whose reader takes more than one spelling.
  static constexpr shape lossy(std::uint64_t least, std::uint64_t most, bool needs_bits) {
    shape result = varying(least, most);
    result.asks_for_bits = needs_bits;
    result.canonical = result.exact = false;
    return result;
  }

  /// This, followed by `next`.
  [[nodiscard]] constexpr shape then(const shape& next) const {
    return {saturating_add(min_bits, next.min_bits),
            saturating_add(max_bits, next.max_bits),
            greater(depth, next.depth),
            saturating_add(memory, next.memory),
            saturating_add(leaves, next.leaves),
            saturating_add(idlers, next.idlers),
            asks_for_bits || next.asks_for_bits,
            flat && next.flat,
            raw && next.raw,
            pure && next.pure,
            whole && next.whole,
            canonical && next.canonical,
            copyable && next.copyable,
            exact && next.exact,
            decides || next.decides,
            has_hook || next.has_hook,
            hook_may_write || next.hook_may_write,
            has_view || next.has_view,
            costly || next.costly,
            false,
            (leaves == 0 || decodes_zeros) && (next.leaves == 0 || next.decodes_zeros),
            misuse != problem::none ? misuse : next.misuse,
            is_given(unbounded_member) ? unbounded_member : next.unbounded_member};
  }

  /// This or `other`.
  [[nodiscard]] constexpr shape or_else(const shape& other) const {
    shape result = then(other);
    result.min_bits = lesser(min_bits, other.min_bits);
    result.max_bits = greater(max_bits, other.max_bits);
    result.flat = result.raw = false;
    return result;
  }

  /// This, from `least` to `most` times.
  [[nodiscard]] constexpr shape repeated(std::uint64_t least, std::uint64_t most) const {
    shape result = *this;
    result.min_bits = saturating_multiply(min_bits, least);
    result.max_bits = saturating_multiply(max_bits, most);
    result.memory = saturating_multiply(memory, most);
    result.idlers = saturating_multiply(idlers, most);
    if (least != most) result.flat = result.raw = false;
    return result;
  }
};

/// A codec's `shape_in<Packed, Seen>()`. `Seen` lists the containers and pointers on the way here.
template <class Codec, bool Packed, class Seen = boost::mp11::mp_list<>>
inline constexpr shape shape_of = Codec::template shape_in<Packed, Seen>();

/// The shape of what `Outer` holds through a pointer or in a container, which is where a type can contain itself.
template <class Outer, class Inner, bool Packed, class Seen>
constexpr shape held_shape() {
  if constexpr (boost::mp11::mp_contains<Seen, Outer>::value) {
    shape endless = shape::varying(0, unbounded);
    endless.depth = endless.memory = unbounded;
    return endless;
  } else {
    return shape_of<Inner, Packed, boost::mp11::mp_push_back<Seen, Outer>>;
  }
}

/// For the properties that are the same in both modes.
template <class Codec>
inline constexpr const shape& traits_of = shape_of<Codec, false>;

}  // namespace bitflect::detail
