// A number's change as the distance between two codes, which takes fewer bits when it is small.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/codec/value/checked.hpp>
#include <bitflect/codec/value/converted.hpp>
#include <bitflect/codec/value/fixed_width.hpp>
#include <bitflect/codec/value/quantize.hpp>
#include <bitflect/codec/value/range.hpp>
#include <bitflect/codec/value/rotation.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

/// Fields of `Bits` bits that move modulo their size. A distance travels in the exponential Golomb code of order `k`,
/// which follows the distances before it, so that the code is short both where all values move slowly and where all
/// move fast. Three zeros, which would start a long code, start the field itself.
template <unsigned Bits>
class difference_code {
 public:
  BITFLECT_DETAIL_INLINE explicit difference_code(hint history) noexcept
      : history_(history + start), k_(narrow<unsigned>(history_ / 4)) {}

  /// `skip` is 1 where the distance is known not to be zero.
  BITFLECT_DETAIL_INLINE bool encode(auto& out, std::uint64_t from, std::uint64_t to, unsigned skip) {
    const std::uint64_t distance = zigzag(sign_extend(to - from, Bits)) - skip;
    if (distance >= std::uint64_t{7} << k_) [[unlikely]] {
      widths_ += k_ + 4;
      if constexpr (Bits <= 50) return out.template put<3 + Bits>(to << 3U);
      return out.template put<3>(0) && out.template put<Bits>(to);
    }
    const std::uint64_t raised = distance + (std::uint64_t{1} << k_);
    const unsigned width = top_bit(raised);
    const unsigned size = 2 * width - k_ + 1;
    assume(size <= largest_order + 5);
    widths_ += top_bit(2 * distance + 1);
    return out.append((2 * (raised ^ std::uint64_t{1} << width) + 1) << (width - k_), size);
  }

  BITFLECT_DETAIL_INLINE bool decode(auto& in, std::uint64_t from, std::uint64_t& to, unsigned skip) {
    const std::uint64_t next = in.peek();
    if (next % 8 == 0) [[unlikely]] {
      widths_ += k_ + 4;
      return in.template take<3>(to) && in.template take<Bits>(to);
    }
    const auto lead = static_cast<unsigned>(std::countr_zero(next));
    const std::uint64_t top = std::uint64_t{1} << (k_ + lead);
    const std::uint64_t distance = (next >> (lead + 1) & (top - 1)) + top - (std::uint64_t{1} << k_);
    widths_ += top_bit(2 * distance + 1);
    to = (from + static_cast<std::uint64_t>(unzigzag(distance + skip))) & low_bits(Bits);
    return in.skip_bits(k_ + 2 * lead + 1);
  }

  /// After `count` fields. The history is four times the running mean of the distances' widths.
  [[nodiscard]] BITFLECT_DETAIL_INLINE hint history(unsigned count) const noexcept {
    return lesser<hint>(history_ - k_ + widths_ / count, 4 * largest_order + 3) - start;
  }

 private:
  static constexpr unsigned largest_order = lesser(Bits - 1, 40U);
  static constexpr hint start = hint{4} * (Bits / 3);

  BITFLECT_DETAIL_INLINE static unsigned top_bit(std::uint64_t number) noexcept {
    assume(number != 0);
    return 63U ^ static_cast<unsigned>(std::countl_zero(number));
  }

  hint history_;
  unsigned k_;
  unsigned widths_ = 0;
};

/// A code as `head` bits that must stay as they are, and then `count` fields that move.
struct code_fields {
  unsigned bits = 0;
  unsigned count = 1;
  unsigned head = 0;
};

template <class Codec>
inline constexpr code_fields fields_of{};
template <class T, widened<T> Lo, widened<T> Hi, bool Clamps>
inline constexpr code_fields fields_of<range_codec<T, Lo, Hi, true, Clamps>>{
    range_codec<T, Lo, Hi, true, Clamps>::bits};
template <class T, unsigned Bits, bool Clamps>
inline constexpr code_fields fields_of<fixed_width_codec<T, Bits, Clamps>>{Bits};
template <class T, quantize_option Option, bool Clamps>
inline constexpr code_fields fields_of<quantize_codec<T, Option, Clamps>>{quantize_codec<T, Option, Clamps>::bits};
template <class T, unsigned Bits, bool InDegrees>
inline constexpr code_fields fields_of<angle_codec<T, Bits, InDegrees>>{Bits};
template <class T, unsigned Bits>
inline constexpr code_fields fields_of<direction_codec<T, Bits>> =
    direction_codec<T, Bits>::is_quaternion ? code_fields{Bits, 3, 2} : code_fields{Bits, 2};
template <class Inner, class Check>
inline constexpr code_fields fields_of<checked_codec<Inner, Check>> = fields_of<Inner>;
template <class T, class Conversion, class Inner>
  requires Conversion::is_built_in
inline constexpr code_fields fields_of<converted_codec<T, Conversion, Inner>> = fields_of<Inner>;

template <class Codec>
concept has_difference_code = fields_of<Codec>.bits >= 3;

/// `bits(16)` has the schema of a 16-bit integer, which travels whole.
template <class Codec>
inline constexpr bool looks_like_plain_integer = false;
template <class T, unsigned Bits, bool Clamps>
inline constexpr bool looks_like_plain_integer<fixed_width_codec<T, Bits, Clamps>> =
    Bits >= 8 && std::has_single_bit(Bits);
template <class Inner, class Check>
inline constexpr bool looks_like_plain_integer<checked_codec<Inner, Check>> = looks_like_plain_integer<Inner>;
template <class T, class Conversion, class Inner>
inline constexpr bool looks_like_plain_integer<converted_codec<T, Conversion, Inner>> = looks_like_plain_integer<Inner>;

/// Two values as codes. A baseline that has none counts as code 0.
struct code_pair {
  bool changed = false;
  bool is_valid = false;
  std::uint64_t from = 0;
  std::uint64_t to = 0;
};

template <has_difference_code Codec>
struct delta<Codec> : whole_delta<Codec> {
  static constexpr code_fields fields = fields_of<Codec>;

  static constexpr std::size_t hint_count() { return 1; }

  static constexpr void describe(auto& sink) {
    sink.facts("change", "move", "bits", fields.bits, "count", fields.count);
    if constexpr (fields.head != 0) sink.facts("head", fields.head);
    sink.departs(looks_like_plain_integer<Codec>);
  }

  /// Most values have not changed, so that case is tested first and needs no arithmetic.
  template <class T>
  BITFLECT_DETAIL_INLINE static code_pair compare(auto& cursor, const T& base, const T& value) {
    if (is_still(cursor, base, value)) return {};
    code_pair codes;
    const bool has_code = detail::encode_word<Codec>(base, codes.from);
    codes.is_valid = detail::encode_word<Codec>(value, codes.to);
    codes.changed = !has_code || !codes.is_valid || codes.from != codes.to;
    return codes;
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool unchanged(auto& cursor, const T& base, const T& value) {
    return !compare(cursor, base, value).changed;
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const T& base, const T& value, hint* hints) {
    return encode_codes(out, compare(out, base, value), value, hints);
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool encode_codes(auto& out, const code_pair& codes, const T& value, hint* hints) {
    if (!codes.is_valid) [[unlikely]] {
      if constexpr (!std::remove_reference_t<decltype(out)>::reports) return false;
      auto copy = out;  // Only the copy has its address taken, so `out` can stay in registers.
      return report(copy, value);
    }
    if constexpr (fields.head != 0) {
      if (((codes.from ^ codes.to) & low_bits(fields.head)) != 0) return out.append(2 * codes.to + 1, 1 + all_bits);
      if (!out.template put<1>(0)) return false;
    }
    difference_code<fields.bits> steps(*hints);
    if (!each_field([&](unsigned shift) BITFLECT_DETAIL_INLINE_LAMBDA {
          return steps.encode(out, codes.from >> shift, codes.to >> shift & field_mask, skip);
        }))
      return false;
    *hints = steps.history(fields.count);
    return true;
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool decode(auto& in, const T& base, T& to, hint* hints) {
    const std::uint64_t start = in.position();
    if constexpr (fields.head != 0) {
      std::uint64_t is_whole = 0;
      if (!in.read(is_whole, 1)) return false;
      if (is_whole != 0) return Codec::decode(in, to);
    }
    std::uint64_t from = 0;
    detail::encode_word<Codec>(base, from);
    std::uint64_t code = from & low_bits(fields.head);
    difference_code<fields.bits> steps(*hints);
    if (!each_field([&](unsigned shift) BITFLECT_DETAIL_INLINE_LAMBDA {
          std::uint64_t moved = 0;
          const bool ok = steps.decode(in, from >> shift, moved, skip);
          code |= moved << shift;
          return ok;
        }))
      return false;
    *hints = steps.history(fields.count);
    in.point_at(start);
    return in.expect(detail::decode_word<Codec>(code, to), errc::out_of_range,
                     "the change gives code {}, which has no value", code);
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool keep(auto& in, const T& base, T& to) {
    if constexpr (requires { Codec::is_decoded(base); }) {
      if (Codec::is_decoded(base)) [[likely]]
        return detail::assign_value<Codec>(in, to, base);
    }
    return whole_delta<Codec>::keep(in, base, to);
  }

 private:
  static constexpr unsigned all_bits = fields.head + fields.count * fields.bits;

  static constexpr std::uint64_t field_mask = low_bits(fields.bits);
  static constexpr unsigned skip = fields.count == 1 ? 1 : 0;

  /// Calls `take` with the position of each.
  BITFLECT_DETAIL_INLINE static bool each_field(auto take) {
    return take(fields.head) && (fields.count < 2 || take(fields.head + fields.bits)) &&
           (fields.count < 3 || take(fields.head + 2 * fields.bits));
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool is_still([[maybe_unused]] auto& cursor, [[maybe_unused]] const T& base,
                                              [[maybe_unused]] const T& value) {
    if constexpr (fields.count != 1)
      return Codec::same_bits(base, value) && Codec::has_code(value);
    else if constexpr (real<T>)
      return detail::bits_of(base) == detail::bits_of(value) && detail::is_encodable<Codec>(cursor, value);
    else
      return false;
  }

  BITFLECT_DETAIL_COLD static bool report(auto& out, const auto& value) { return Codec::encode(out, value); }
};

/// Under a check, a number or an array of up to four travels whole.
template <class Codec>
concept is_checked_whole =
    shape_of<Codec, true>.min_bits == shape_of<Codec, true>.max_bits && shape_of<Codec, true>.max_bits <= 64 &&
    traits_of<Codec>.no_user_code && !requires { requires Codec::size > 4; };

/// A check around a value that has a delta of its own, such as a string.
template <class Inner, class Check>
  requires(!has_difference_code<checked_codec<Inner, Check>> && !is_checked_whole<Inner>)
struct delta<checked_codec<Inner, Check>> {
  static constexpr std::size_t hint_count() { return 0; }

  static constexpr void describe(auto& sink) {
    sink.facts("change", "checked");
    sink.template part<Inner>("value");
    sink.departs(!traits_of<Inner>.no_user_code);
  }

  static bool unchanged(auto& cursor, const auto& base, const auto& value) {
    word_writer verdict;
    return delta<Inner>::unchanged(cursor, base, value) && Check::expect(verdict, value) && verdict.ok;
  }

  static bool encode(auto& out, const auto& base, const auto& value, hint* /*hints*/) {
    return Check::expect(out, value) && detail::encode_change<Inner>(out, base, value);
  }

  static bool decode(auto& in, const auto& base, auto& to, hint* /*hints*/) {
    const std::uint64_t start = in.position();
    if (!detail::decode_change<Inner>(in, base, to)) return false;
    in.point_at(start);
    return Check::expect(in, to);
  }

  static bool keep(auto& in, const auto& base, auto& to) { return detail::copy_from_baseline<Inner>(in, base, to); }
};

}  // namespace bitflect::detail
