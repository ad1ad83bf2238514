// A quantiser's arithmetic on four floats at once, for quantized_block.hpp, which gives the gain.
//
// It assumes SSE2. Each step is the one that `quantizer` takes, so the codes are the same.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/core/grid.hpp>

namespace bitflect::detail {

#if BITFLECT_DETAIL_SSE2

/// Four codes are held as two pairs, each with the second code right above the first.
class quantizer_lanes {
 public:
  BITFLECT_DETAIL_INLINE quantizer_lanes(const quantizer<float>& scale, unsigned bits) noexcept
      : scale_(&scale), bits_(static_cast<int>(bits)) {}

  template <bool Clamps>
  BITFLECT_DETAIL_INLINE void encode(const std::byte* floats, std::uint64_t* pairs) noexcept {
    __m128i value = _mm_loadu_si128(reinterpret_cast<const __m128i*>(floats));
    const __m128i order = rank(value);
    if constexpr (Clamps) {
      refuse(_mm_cmpgt_epi32(_mm_and_si128(value, all(~sign)), all(0x7f800000)));
      const __m128i lowest = all(scale_->lowest_);
      const __m128i highest = all(scale_->highest_);
      value = rank(pick(_mm_cmpgt_epi32(order, highest), highest, pick(_mm_cmpgt_epi32(lowest, order), lowest, order)));
    } else if (scale_->is_symmetric()) {
      refuse(_mm_cmpgt_epi32(_mm_and_si128(value, all(~sign)), all(scale_->highest_)));
    } else {
      // An unsigned comparison, made with the signed instruction.
      refuse(_mm_cmpgt_epi32(_mm_sub_epi32(order, all(scale_->lowest_ ^ sign)),
                             all((scale_->highest_ - scale_->lowest_) ^ sign)));
    }
    const __m128i is_below = _mm_srai_epi32(value, 31);
    const __m128 single = _mm_castsi128_ps(value);
    const __m128 low = _mm_castsi128_ps(codes_of(_mm_cvtps_pd(single), _mm_unpacklo_epi32(is_below, is_below)));
    const __m128 high =
        _mm_castsi128_ps(codes_of(_mm_cvtps_pd(_mm_movehl_ps(single, single)), _mm_unpackhi_epi32(is_below, is_below)));
    // Each half has its two codes in its low lanes and zeros above them.
    const __m128i firsts = _mm_castps_si128(_mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0)));
    const __m128i seconds = _mm_castps_si128(_mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 1, 2, 1)));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(pairs), _mm_or_si128(firsts, _mm_slli_epi64(seconds, bits_)));
  }

  /// Bits above a pair are ignored.
  BITFLECT_DETAIL_INLINE void decode(std::uint64_t first_pair, std::uint64_t second_pair, std::byte* floats) noexcept {
    const __m128i pairs = _mm_set_epi64x(static_cast<long long>(second_pair), static_cast<long long>(first_pair));
    const __m128i shuffled = _mm_castps_si128(_mm_shuffle_ps(
        _mm_castsi128_ps(pairs), _mm_castsi128_ps(_mm_srli_epi64(pairs, bits_)), _MM_SHUFFLE(2, 0, 2, 0)));
    // In the order 0, 2, 1, 3, which the last step undoes.
    const __m128i codes = _mm_and_si128(shuffled, all(low_bits(static_cast<unsigned>(bits_))));
    refuse(_mm_cmpgt_epi32(codes, all(scale_->points_.last_code())));
    const __m128i steps = _mm_sub_epi32(codes, all(scale_->points_.below));
    const __m128i is_below = _mm_srai_epi32(steps, 31);
    const __m128 even = values_of(steps, _mm_unpacklo_epi32(is_below, is_below));
    const __m128 odd =
        values_of(_mm_shuffle_epi32(steps, _MM_SHUFFLE(3, 2, 3, 2)), _mm_unpackhi_epi32(is_below, is_below));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(floats), _mm_castps_si128(_mm_unpacklo_ps(even, odd)));
  }

  /// Whether every value and code so far was inside the range.
  [[nodiscard]] BITFLECT_DETAIL_INLINE bool ok() const noexcept { return _mm_movemask_epi8(refused_) == 0; }

 private:
  static constexpr std::uint32_t sign = 0x80000000;

  BITFLECT_DETAIL_INLINE static __m128i all(std::uint64_t value) noexcept {
    return _mm_set1_epi32(static_cast<int>(value));
  }
  BITFLECT_DETAIL_INLINE static __m128i rank(__m128i bits) noexcept {
    return _mm_xor_si128(bits, _mm_srli_epi32(_mm_srai_epi32(bits, 31), 1));
  }
  BITFLECT_DETAIL_INLINE static __m128i pick(__m128i mask, __m128i yes, __m128i no) noexcept {
    return _mm_xor_si128(no, _mm_and_si128(mask, _mm_xor_si128(yes, no)));
  }
  BITFLECT_DETAIL_INLINE void refuse(__m128i mask) noexcept { refused_ = _mm_or_si128(refused_, mask); }

  [[nodiscard]] BITFLECT_DETAIL_INLINE __m128d by_side(const std::array<double, 2>& sides,
                                                       __m128i is_below) const noexcept {
    if (scale_->has_one_step_) return _mm_set1_pd(sides[0]);
    return _mm_castsi128_pd(
        pick(is_below, _mm_castpd_si128(_mm_set1_pd(sides[1])), _mm_castpd_si128(_mm_set1_pd(sides[0]))));
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE __m128i codes_of(__m128d value, __m128i is_below) const noexcept {
    if (scale_->origin_ != 0) value = _mm_sub_pd(value, _mm_set1_pd(scale_->origin_));
    const __m128d steps = rounded(_mm_mul_pd(rounded(value), by_side(scale_->scale_, is_below)));
    return _mm_cvttpd_epi32(_mm_add_pd(steps, _mm_set1_pd(static_cast<double>(scale_->points_.below) + 0.5)));
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE __m128 values_of(__m128i steps, __m128i is_below) const noexcept {
    __m128d value = rounded(_mm_mul_pd(_mm_cvtepi32_pd(steps), by_side(scale_->step_, is_below)));
    if (scale_->origin_ != 0) value = rounded(_mm_add_pd(value, _mm_set1_pd(scale_->origin_)));
    return _mm_cvtpd_ps(value);
  }

  const quantizer<float>* scale_;
  int bits_;
  __m128i refused_ = _mm_setzero_si128();
};

#endif

}  // namespace bitflect::detail
