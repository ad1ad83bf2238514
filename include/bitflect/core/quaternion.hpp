// The smallest-three code of a quaternion: two bits for the place of the largest component, then the other three.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/rotation.hpp>

namespace bitflect::detail {

/// See core/rotation.hpp for what it shares with unit vectors. As a constant it folds into its callers.
class smallest_three {
 public:
  using numbers = std::array<double, 4>;

  /// `is_single` says that values are held in floats.
  constexpr smallest_three(unsigned bits, bool is_single)
      : bits_(bits),
        is_single_(is_single),
        reach_(static_cast<std::int64_t>(low_bits(bits - 1))),
        scale_(static_cast<double>(reach_) * 1.4142135623730951),
        step_(1 / scale_),
        squared_step_(1 / static_cast<double>(2 * reach_ * reach_)),
        least_lead_((bits >= 7 ? 1.5 : 4) / static_cast<double>(reach_)) {}

  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t code_of(const numbers& rotation) const noexcept {
    const ranking order = rank(rotation);
    // Normalising would move no component by more than a thousandth of a step.
    const std::uint64_t tolerance = std::uint64_t{1} << (44 - bits_);
    const bool is_unit =
        opaque(bits_of(squared_length(rotation))) - (std::bit_cast<std::uint64_t>(1.0) - tolerance) < 2 * tolerance;
    if (!is_unit || !order.is_clear) [[unlikely]]
      return code_with_care(rotation);
    return code_without(rotation, order.place, scale_);
  }

  BITFLECT_DETAIL_INLINE bool value_of(std::uint64_t code, numbers& rotation) const noexcept {
    const std::size_t place = code % 4;
    const std::int64_t a = part_of(code, 0);
    const std::int64_t b = part_of(code, 1);
    const std::int64_t c = part_of(code, 2);
    const std::int64_t squares = a * a + b * b + c * c;
    const bool is_short = squares < 2 * reach_ * reach_;
    rotation[other(place, 0)] = product(static_cast<double>(a), step_);
    rotation[other(place, 1)] = product(static_cast<double>(b), step_);
    rotation[other(place, 2)] = product(static_cast<double>(c), step_);
    rotation[place] =
        square_root(sum(1, -product(static_cast<double>(lesser(squares, 2 * reach_ * reach_ - 1)), squared_step_)));
    return both(is_short, greater(a, greater(b, c)) <= reach_);
  }

  /// Whether encoding and decoding these four floats would change nothing. It may say no in doubt.
  [[nodiscard]] BITFLECT_DETAIL_INLINE bool is_decoded(
      [[maybe_unused]] const std::array<float, 4>& rotation) const noexcept {
#if BITFLECT_DETAIL_SSE2
    if (bits_ > 15) return false;
    const __m128 value = _mm_set_ps(rotation[3], rotation[2], rotation[1], rotation[0]);
    __m128 largest = _mm_max_ps(value, _mm_shuffle_ps(value, value, _MM_SHUFFLE(2, 3, 0, 1)));
    largest = _mm_max_ps(largest, _mm_shuffle_ps(largest, largest, _MM_SHUFFLE(1, 0, 3, 2)));
    const __m128i is_largest = _mm_cmpeq_epi32(_mm_castps_si128(value), _mm_castps_si128(largest));
    const __m128i steps =
        _mm_andnot_si128(is_largest, _mm_cvtps_epi32(_mm_mul_ps(value, _mm_set1_ps(static_cast<float>(scale_)))));
    const __m128i narrowed = _mm_packs_epi32(steps, steps);
    const __m128i pairs = _mm_madd_epi16(narrowed, narrowed);
    const __m128d squares = _mm_cvtepi32_pd(pairs);
    const double rest =
        sum(1, -product(_mm_cvtsd_f64(_mm_add_sd(squares, _mm_unpackhi_pd(squares, squares))), squared_step_));
    const __m128d step = _mm_set1_pd(step_);
    const __m128 others =
        _mm_movelh_ps(_mm_cvtpd_ps(rounded(_mm_mul_pd(_mm_cvtepi32_pd(steps), step))),
                      _mm_cvtpd_ps(rounded(_mm_mul_pd(_mm_cvtepi32_pd(_mm_unpackhi_epi64(steps, steps)), step))));
    const __m128i root = _mm_castps_si128(_mm_set1_ps(static_cast<float>(square_root(rest))));
    const __m128i decoded = _mm_or_si128(_mm_castps_si128(others), _mm_and_si128(is_largest, root));
    const auto place = static_cast<unsigned>(_mm_movemask_ps(_mm_castsi128_ps(is_largest)));
    // The largest may be outdone by one that is negative.
    const __m128i is_inside =
        _mm_cmpgt_epi32(_mm_castps_si128(largest), _mm_and_si128(_mm_castps_si128(others), _mm_set1_epi32(0x7fffffff)));
    return both(
        _mm_movemask_epi8(_mm_and_si128(is_inside, _mm_cmpeq_epi32(decoded, _mm_castps_si128(value)))) == 0xffff,
        (place & (place - 1)) == 0);
#else
    return false;
#endif
  }

 private:
  struct ranking {
    std::size_t place;
    bool is_clear;  ///< Rounding cannot make another component the largest.
  };

  BITFLECT_DETAIL_INLINE static std::size_t other(std::size_t place, std::size_t k) noexcept {
    return k + std::size_t{k >= place};
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE std::int64_t part_of(std::uint64_t code, unsigned k) const noexcept {
    return static_cast<std::int64_t>(code >> (2 + k * bits_) & low_bits(bits_)) - reach_;
  }

  /// Finds the largest component without a branch. A float's magnitude sorts as its bits do, and the lowest two bits of
  /// each key are replaced by the component's index.
  [[nodiscard]] BITFLECT_DETAIL_INLINE ranking rank(const numbers& rotation) const noexcept {
    const auto key = [&](std::size_t i) { return opaque((bits_of(rotation[i]) & (low_bits(63) - 3)) | (3 - i)); };
    const std::array keys{key(0), key(1), key(2), key(3)};
    const std::uint64_t first = opaque(greater(keys[0], keys[1]));
    const std::uint64_t last = opaque(greater(keys[2], keys[3]));
    const std::uint64_t largest = opaque(greater(first, last));
    const std::uint64_t second =
        greater(first ^ last ^ largest, opaque(greater(keys[0] ^ keys[1] ^ first, keys[2] ^ keys[3] ^ last)));
    return {narrow<std::size_t>(~largest % 4),
            sum(std::bit_cast<double>(largest), -std::bit_cast<double>(second)) > least_lead_};
  }

  /// `scale` is from the value's units to codes. No other component may be larger than the one at `place`.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t code_without(const numbers& rotation, std::size_t place,
                                                                  double scale) const noexcept {
    const auto factor = std::bit_cast<double>(bits_of(scale) | (bits_of(rotation[place]) & ~low_bits(63)));
    const auto field = [&](unsigned k) {
      return round_with_offset(product(rotation[other(place, k)], factor), static_cast<double>(reach_))
             << (2 + k * bits_);
    };
    return place | field(0) | field(1) | field(2);
  }

  [[nodiscard]] BITFLECT_EXPORT std::uint64_t code_with_care(numbers rotation) const noexcept;
  [[nodiscard]] BITFLECT_EXPORT numbers as_stored(std::uint64_t code) const noexcept;
  [[nodiscard]] BITFLECT_EXPORT std::uint64_t exact_code(const numbers& rotation) const noexcept;

  unsigned bits_;
  bool is_single_;
  std::int64_t reach_;
  double scale_;
  double step_;
  double squared_step_;
  double least_lead_;
};

}  // namespace bitflect::detail
