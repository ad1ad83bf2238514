// A number's change as the distance between two codes, which takes fewer bits when it is small.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/codec/checked.hpp>
#include <bitflect/codec/converted.hpp>
#include <bitflect/codec/fixed_width.hpp>
#include <bitflect/codec/quantize.hpp>
#include <bitflect/codec/range.hpp>
#include <bitflect/codec/rotation.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

/// A field of `Bits` bits that moves modulo its size. Up to three tiers hold ever larger distances, each marked by a
/// one after as many zeros as its number; all zeros mark the field itself. The first tier is `k` bits wide, and `k`
/// follows the distances before, so that a crowd of slow things and one of fast things both come out small.
/// With `Skip` 1, the distance is known not to be zero.
template <unsigned Bits, unsigned Skip>
class move_code {
 public:
  BITFLECT_DETAIL_INLINE explicit move_code(hint& history) noexcept
      : history_(&history),
        mean_(history != 0 ? history : hint{4} << (Bits / 3)),
        k_(bits_for(3 * mean_ / 8 | 1U) - 1),
        tiers_(unsigned{k_ + 1 < Bits} + unsigned{k_ + 3 < Bits} + unsigned{k_ + 7 < Bits}) {}

  BITFLECT_DETAIL_INLINE bool encode(auto& out, std::uint64_t from, std::uint64_t to) {
    const std::uint64_t distance = learn(from, to);
    const std::uint64_t high = distance >> k_;
    const unsigned tier = unsigned{high >= 1} + unsigned{high >= 3} + unsigned{high >= 19};
    if (tier >= tiers_) [[unlikely]]
      return out.append(0, tiers_) && out.append(to, Bits);
    return out.append((2 * (distance - first_of(tier)) + 1) << tier, length_of(tier));
  }

  BITFLECT_DETAIL_INLINE bool decode(auto& in, std::uint64_t from, std::uint64_t& to) {
    const auto tier = static_cast<unsigned>(std::countr_zero(in.peek() | 8U));
    if (tier >= tiers_) [[unlikely]] {
      if (!in.read(to, tiers_) || !in.read(to, Bits)) return false;
    } else {
      if (!in.read(to, length_of(tier))) return false;
      to = (from + static_cast<std::uint64_t>(unzigzag((to >> (tier + 1)) + first_of(tier) + Skip))) & low_bits(Bits);
    }
    learn(from, to);
    return true;
  }

 private:
  // The tiers are k, k + 1 and k + 4 bits wide.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t first_of(unsigned tier) const noexcept {
    return ((std::uint64_t{1} << tier) - 1) << k_;
  }
  [[nodiscard]] BITFLECT_DETAIL_INLINE unsigned length_of(unsigned tier) const noexcept {
    return k_ + (2U << tier) - 1;
  }

  /// Returns the distance. The history is four times its running mean, which one leap does not throw far.
  BITFLECT_DETAIL_INLINE std::uint64_t learn(std::uint64_t from, std::uint64_t to) noexcept {
    const std::uint64_t distance = zigzag(sign_extend(to - from, Bits)) - Skip;
    *history_ = lesser(mean_ - mean_ / 4 + lesser(distance, 2 * mean_ + 16), hint{1} << 40U);
    return distance;
  }

  hint* history_;
  hint mean_;
  unsigned k_;
  unsigned tiers_;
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
template <class T, class Inner>
inline constexpr code_fields fields_of<converted_codec<T, as_ticks<T>, Inner>> = fields_of<Inner>;

template <class Codec>
concept moves = fields_of<Codec>.bits >= 3;

/// Two values as codes. A baseline that has none counts as code 0.
struct code_pair {
  bool changed = false;
  bool is_valid = false;
  std::uint64_t from = 0;
  std::uint64_t to = 0;
};

template <moves Codec>
struct delta<Codec> : whole_delta<Codec> {
  static constexpr code_fields fields = fields_of<Codec>;
  using field_code = move_code<fields.bits, fields.count == 1 ? 1 : 0>;

  static constexpr std::size_t hint_count() { return 1; }

  /// Most things stand still, and need no arithmetic.
  template <class T>
  BITFLECT_DETAIL_INLINE static code_pair compare(const T& base, const T& value) {
    if (is_still(base, value)) return {};
    const word_writer from = word_of<Codec>(base);
    const word_writer to = word_of<Codec>(value);
    return {!from.ok || !to.ok || from.word != to.word, to.ok, from.ok ? from.word : 0, to.word};
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool unchanged(auto& /*cursor*/, const T& base, const T& value) {
    return !compare(base, value).changed;
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const T& base, const T& value, hint* hints) {
    return encode_codes(out, compare(base, value), value, hints);
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool encode_codes(auto& out, const code_pair& codes, const T& value, hint* hints) {
    if (!codes.is_valid) [[unlikely]]
      return report(out, value);
    if constexpr (fields.head != 0) {
      if (((codes.from ^ codes.to) & low_bits(fields.head)) != 0) return out.append(2 * codes.to + 1, 1 + all_bits);
      if (!out.template put<1>(0)) return false;
    }
    for (unsigned i = 0; i < fields.count; ++i)
      if (!field_code(*hints).encode(out, field(codes.from, i), field(codes.to, i))) return false;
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
    const word_writer baseline = word_of<Codec>(base);
    const std::uint64_t from = baseline.ok ? baseline.word : 0;
    std::uint64_t code = from & low_bits(fields.head);
    for (unsigned i = 0; i < fields.count; ++i) {
      std::uint64_t moved = 0;
      if (!field_code(*hints).decode(in, field(from, i), moved)) return false;
      code |= moved << (fields.head + i * fields.bits);
    }
    in.point_at(start);
    return in.expect(decode_word<Codec>(code, to), errc::out_of_range, "the change gives code {}, which has no value",
                     code);
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool carry(auto& in, const T& base, T& to) {
    if constexpr (requires { Codec::is_decoded(base); }) {
      if (Codec::is_decoded(base)) return assign_value<Codec>(in, to, base);
    }
    return whole_delta<Codec>::carry(in, base, to);
  }

 private:
  static constexpr unsigned all_bits = fields.head + fields.count * fields.bits;

  BITFLECT_DETAIL_INLINE static std::uint64_t field(std::uint64_t code, unsigned index) noexcept {
    return code >> (fields.head + index * fields.bits) & low_bits(fields.bits);
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool is_still([[maybe_unused]] const T& base, [[maybe_unused]] const T& value) {
    if constexpr (fields.count != 1)
      return Codec::same_bits(base, value) && Codec::has_code(value);
    else if constexpr (real<T>)
      return bits_of(base) == bits_of(value) && word_of<Codec>(value).ok;
    else
      return false;
  }

  BITFLECT_DETAIL_COLD static bool report(auto& out, const auto& value) { return Codec::encode(out, value); }
};

/// A check around a value that has a delta of its own, such as a string.
template <class Inner, class Check>
  requires(!moves<checked_codec<Inner, Check>> && !fits_a_word<Inner>)
struct delta<checked_codec<Inner, Check>> {
  static constexpr std::size_t hint_count() { return 0; }

  static bool unchanged(auto& cursor, const auto& base, const auto& value) {
    word_writer verdict;
    return delta<Inner>::unchanged(cursor, base, value) && Check::expect(verdict, value) && verdict.ok;
  }

  static bool encode(auto& out, const auto& base, const auto& value, hint* /*hints*/) {
    return Check::expect(out, value) && encode_change<Inner>(out, base, value);
  }

  static bool decode(auto& in, const auto& base, auto& to, hint* /*hints*/) {
    const std::uint64_t start = in.position();
    if (!decode_change<Inner>(in, base, to)) return false;
    in.point_at(start);
    return Check::expect(in, to);
  }

  static bool carry(auto& in, const auto& base, auto& to) { return carry_value<Inner>(in, base, to); }
};

}  // namespace bitflect::detail
