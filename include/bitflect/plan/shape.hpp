// What is known about a codec at compile time: the traits of its wire, and separate hints for speed.
#pragma once

#include <cstdint>

#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/list.hpp>

#include <bitflect/core/bits.hpp>
#include <bitflect/reflect/misuse.hpp>

namespace bitflect::detail {

/// They choose among ways to write the same bytes. No hint may decide a byte.
struct speed_hints {
  /// This, followed by `next`.
  [[nodiscard]] constexpr speed_hints then(const speed_hints& next) const {
    return {saturating_add(leaves, next.leaves),
            fixed_size && next.fixed_size,
            copyable_as_bytes && next.copyable_as_bytes,
            costly || next.costly,
            false,
            (leaves == 0 || decodes_zeros) && (next.leaves == 0 || next.decodes_zeros)};
  }

  std::uint64_t leaves = 0;       ///< Values in it, as a measure of its code when inlined.
  bool fixed_size = true;         ///< Of one size, with straight-line code that a run can hold.
  bool copyable_as_bytes = true;  ///< Its memory is its encoding, provided that `is_laid_out` agrees.
  bool costly = false;            ///< Not worth encoding or decoding when it is absent.
  bool encodes_zero = false;      ///< A number whose bits are all zero passes its checks.
  bool decodes_zeros = false;     ///< So does input of all zeros.
};

struct shape {
  std::uint64_t min_bits = 0;
  std::uint64_t max_bits = 0;
  std::uint64_t depth = 0;             ///< Structs inside one another.
  std::uint64_t memory = 0;            ///< The most that a decode can count against the limit on decoded data.
  std::uint64_t zero_bit_structs = 0;  ///< They cost time that no input pays for.

  // These hold if they hold for every part.
  bool no_user_code = true;        ///< Decoding it runs no hook, codec or conversion.
  bool no_skipped_members = true;  ///< It has no member that stays local.
  bool canonical = true;           ///< What is decoded encodes to the same bits again.
  bool copyable = true;  ///< It holds nothing move-only. `std::is_copy_constructible` cannot tell for containers.
  bool exact = true;     ///< A value arrives as it was, so different values have different encodings.

  // These hold if they hold for any part.
  bool asks_for_bits = false;
  bool writer_decides = false;     ///< Encoding it runs a predicate, `same_as`, a codec or a conversion.
  bool needs_error_state = false;  ///< Its code asks the cursor whether it has failed, as a user's codec may.
  bool has_predicate = false;
  bool has_hook = false;
  bool hook_may_write = false;  ///< A hook takes its object by a reference that is not const.
  bool has_view = false;        ///< Once decoded, it points into the input.
  bool has_set_or_map = false;
  bool has_extensible = false;
  bool has_rows = false;
  bool has_retired = false;
  bool has_unproved_list = false;  ///< Only the running program can tell whether a list lacks a member.
  bool has_engine_value = false;   ///< Only Unreal's own code can send it.
  bool has_size = false;
  bool has_padding = false;  ///< Its size depends on where it starts.
  bool takes_rest = false;   ///< It runs to the end of the input.

  problem misuse = problem::none;
  const char* unbounded_member = "";
  speed_hints hints{};

  /// A single value of `bits` bits.
  static constexpr shape fixed(std::uint64_t bits) {
    return {.min_bits = bits, .max_bits = bits, .hints = {.leaves = 1, .copyable_as_bytes = false}};
  }

  /// A single value whose size depends on it.
  static constexpr shape varying(std::uint64_t least, std::uint64_t most) {
    return {
        .min_bits = least, .max_bits = most, .hints = {.leaves = 1, .fixed_size = false, .copyable_as_bytes = false}};
  }

  /// A value of `bits` bits that makes its message bit-packed, where the dialect allows.
  static constexpr shape packed_field(unsigned bits, bool packed) {
    shape result = fixed(field_bits(bits, packed));
    result.asks_for_bits = true;
    return result;
  }

  /// A value that is rounded, and that different bits can decode to.
  static constexpr shape lossy(std::uint64_t least, std::uint64_t most, bool needs_bits) {
    shape result = varying(least, most);
    result.asks_for_bits = needs_bits;
    result.canonical = result.exact = false;
    return result;
  }

  /// It holds none of the things whose comparison a delta leaves to the writer. See docs/formats/wire-format-delta.md.
  [[nodiscard]] constexpr bool is_simple() const { return no_user_code && !has_set_or_map && !has_extensible; }

  /// It counts the bytes of its message, or looks for the message's end. A delta has neither.
  [[nodiscard]] constexpr bool needs_whole_message() const { return has_size || has_padding || takes_rest; }

  [[nodiscard]] constexpr problem misuse_before(const shape& next) const {
    if (misuse != problem::none) return misuse;
    return takes_rest && next.max_bits != 0 ? problem::after_rest : next.misuse;
  }

  /// This, followed by `next`.
  [[nodiscard]] constexpr shape then(const shape& next) const {
    return {.min_bits = saturating_add(min_bits, next.min_bits),
            .max_bits = saturating_add(max_bits, next.max_bits),
            .depth = greater(depth, next.depth),
            .memory = saturating_add(memory, next.memory),
            .zero_bit_structs = saturating_add(zero_bit_structs, next.zero_bit_structs),
            .no_user_code = no_user_code && next.no_user_code,
            .no_skipped_members = no_skipped_members && next.no_skipped_members,
            .canonical = canonical && next.canonical,
            .copyable = copyable && next.copyable,
            .exact = exact && next.exact,
            .asks_for_bits = asks_for_bits || next.asks_for_bits,
            .writer_decides = writer_decides || next.writer_decides,
            .needs_error_state = needs_error_state || next.needs_error_state,
            .has_predicate = has_predicate || next.has_predicate,
            .has_hook = has_hook || next.has_hook,
            .hook_may_write = hook_may_write || next.hook_may_write,
            .has_view = has_view || next.has_view,
            .has_set_or_map = has_set_or_map || next.has_set_or_map,
            .has_extensible = has_extensible || next.has_extensible,
            .has_rows = has_rows || next.has_rows,
            .has_retired = has_retired || next.has_retired,
            .has_unproved_list = has_unproved_list || next.has_unproved_list,
            .has_engine_value = has_engine_value || next.has_engine_value,
            .has_size = has_size || next.has_size,
            .has_padding = has_padding || next.has_padding,
            .takes_rest = takes_rest || next.takes_rest,
            .misuse = misuse_before(next),
            .unbounded_member = is_given(unbounded_member) ? unbounded_member : next.unbounded_member,
            .hints = hints.then(next.hints)};
  }

  /// This or `other`.
  [[nodiscard]] constexpr shape or_else(const shape& other) const {
    shape result = then(other);
    result.misuse = misuse != problem::none ? misuse : other.misuse;
    result.min_bits = lesser(min_bits, other.min_bits);
    result.max_bits = greater(max_bits, other.max_bits);
    result.hints.fixed_size = result.hints.copyable_as_bytes = false;
    return result;
  }

  /// This, from `least` to `most` times.
  [[nodiscard]] constexpr shape repeated(std::uint64_t least, std::uint64_t most) const {
    shape result = *this;
    result.min_bits = saturating_multiply(min_bits, least);
    result.max_bits = saturating_multiply(max_bits, most);
    result.memory = saturating_multiply(memory, most);
    result.zero_bit_structs = saturating_multiply(zero_bit_structs, most);
    if (takes_rest && most > 1) result.misuse = problem::after_rest;
    if (least != most) result.hints.fixed_size = result.hints.copyable_as_bytes = false;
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
