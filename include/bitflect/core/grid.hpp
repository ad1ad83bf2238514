// The values that a quantised float can take, and the way from a value to its code and back.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/float_bits.hpp>

namespace bitflect::detail {

/// Codes count from `lo` to `hi`. The point of the range nearest to zero is the origin, and each side of it is cut into
/// equal steps of its own, which is how both ends and zero are all exact.
struct grid {
  double lo = 0;
  double hi = 0;
  std::uint64_t below = 0;  ///< Steps from `lo` to the origin.
  std::uint64_t above = 0;

  [[nodiscard]] constexpr double origin() const { return lesser(greater(0.0, lo), hi); }
  [[nodiscard]] constexpr std::uint64_t last_code() const { return below + above; }

  /// A side without steps takes the other's figures, so that the two are equal wherever they can be.
  [[nodiscard]] constexpr bool uses_below(bool is_below) const { return is_below ? below != 0 : above == 0; }
  [[nodiscard]] constexpr double length(bool is_below) const {
    return uses_below(is_below) ? origin() - lo : hi - origin();
  }
  [[nodiscard]] constexpr double steps(bool is_below) const {
    return static_cast<double>(uses_below(is_below) ? below : above);
  }

  /// So many codes that a double has no room for the half that rounds one.
  [[nodiscard]] constexpr bool is_wide() const { return last_code() > std::uint64_t{1} << 50U; }

  /// Whether each code has a value of its own in `T`: the steps are coarse enough to be rounded, or need no rounding.
  template <real T>
  [[nodiscard]] constexpr bool suits() const {
    if (last_code() == 0) return false;
    constexpr double margin = sizeof(T) == 4 ? 1 + 0x1p-26 : 16;
    constexpr double least_step = sizeof(T) == 4 ? 0x1p-125 : 0x1p-1000;
    const auto side_suits = [&](bool is_below, double end) {
      const double step = length(is_below) / steps(is_below);
      const double gap = float_format<T>::gap_below(static_cast<T>(end));
      if (step < least_step || step < gap) return false;
      if (step >= margin * gap && !is_wide()) return true;
      // The end is a multiple of the gap, so the points all are if the length is a whole number of gaps for each step.
      const auto gaps = static_cast<std::uint64_t>(length(is_below) / gap);
      const std::uint64_t count = is_below ? below : above;
      const double nearest = is_below ? -origin() : origin();
      return static_cast<double>(gaps) * gap == length(is_below) && end - length(is_below) == nearest &&
             gaps % count == 0 && (!is_wide() || std::has_single_bit(gaps / count));
    };
    return (below == 0 || side_suits(true, -lo)) && (above == 0 || side_suits(false, hi));
  }

  /// Steps no larger than `step`. Invalid arguments give a grid without codes.
  static constexpr grid by_step(double lo, double hi, double step) {
    if (!is_range(lo, hi) || !(step > 0) || !((hi - lo) * 0x1p-55 < step)) return {};
    grid result{lo, hi};
    result.below = steps_over(result.origin() - lo, step);
    result.above = steps_over(hi - result.origin(), step);
    return result;
  }

  /// Every code of `bits` bits, shared between the two sides so that the larger step is least.
  static constexpr grid by_bits(double lo, double hi, unsigned bits) {
    if (!is_range(lo, hi) || bits == 0 || bits > 54) return {};
    const std::uint64_t all = low_bits(bits);
    if (lo >= 0) return {lo, hi, 0, all};
    if (hi <= 0) return {lo, hi, all, 0};
    if (all < 2) return {};
    auto below = static_cast<std::uint64_t>(static_cast<double>(all) * (-lo / (hi - lo)));
    below = lesser(greater<std::uint64_t>(below, 1), all - 1);
    if (below + 1 < all && hi / static_cast<double>(all - below - 1) < -lo / static_cast<double>(below)) ++below;
    return {lo, hi, below, all - below};
  }

 private:
  static constexpr bool is_range(double lo, double hi) { return lo < hi && lo > -0x1p1000 && hi < 0x1p1000; }

  /// A step such as 0.01f is not quite a hundredth, which must not cost a further code.
  static constexpr std::uint64_t steps_over(double length, double step) {
    const double exact = length / step;
    const auto whole = static_cast<std::uint64_t>(exact);
    return exact - static_cast<double>(whole) <= exact * 0x1p-22 ? whole : whole + 1;
  }
};

/// A grid with all that can be worked out ahead. As a constant it folds to a handful of instructions.
template <real T>
class quantizer {
 public:
  using format = float_format<T>;
  using word = typename format::word;

  constexpr explicit quantizer(const grid& points)
      : points_(points),
        origin_(points.origin()),
        lowest_(
            format::rank(std::bit_cast<word>(static_cast<T>(points.lo)) | word{points.lo == 0} << format::sign_shift)),
        highest_(format::rank(points.hi == 0 ? 0 : std::bit_cast<word>(static_cast<T>(points.hi)))),
        scale_{points.steps(false) / points.length(false), points.steps(true) / points.length(true)},
        step_{points.length(false) / points.steps(false), points.length(true) / points.steps(true)},
        has_one_step_(step_[0] == step_[1] && scale_[0] == scale_[1]) {}

  /// False for NaN.
  [[nodiscard]] BITFLECT_DETAIL_INLINE bool holds(const T& value) const noexcept {
    if (is_symmetric()) return detail::magnitude_bits(value) <= highest_;
    return detail::narrow<word>(rank_of(value) - lowest_) <= detail::narrow<word>(highest_ - lowest_);
  }

  /// The nearer end, for a value outside the range. Even a NaN comes out inside it.
  [[nodiscard]] BITFLECT_DETAIL_INLINE T clamped(const T& value) const noexcept {
    using ranks = std::make_signed_t<word>;
    const ranks inside = detail::lesser(
        detail::greater(static_cast<ranks>(rank_of(value)), static_cast<ranks>(lowest_)), static_cast<ranks>(highest_));
    return std::bit_cast<T>(format::rank(static_cast<word>(inside)));
  }

  /// For a value that it holds.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t code_of(T value) const noexcept {
    const double distance = origin_ == 0 ? detail::rounded<double>(value) : detail::sum(value, -origin_);
    const double scale =
        scale_[has_one_step_ ? 0 : detail::narrow<std::size_t>(detail::bits_of(value) >> format::sign_shift)];
    if (points_.is_wide()) return points_.below + static_cast<std::uint64_t>(nearest_whole(product(distance, scale)));
    return round_with_offset(product(distance, scale), static_cast<double>(points_.below));
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE T value_of(std::uint64_t code) const noexcept {
    const auto steps = static_cast<double>(static_cast<std::int64_t>(code - points_.below));
    const double distance = product(steps, step_[!has_one_step_ && code < points_.below ? 1 : 0]);
    const double value = origin_ == 0 ? distance : sum(distance, origin_);
    // Rounding to a float already lands on the ends.
    if constexpr (sizeof(T) == 4)
      return rounded(static_cast<float>(value));
    else if (code == 0)
      return points_.lo;
    else
      return code == points_.last_code() ? points_.hi : value;
  }

  [[nodiscard]] constexpr const grid& points() const noexcept { return points_; }

 private:
  friend class quantizer_lanes;

  [[nodiscard]] constexpr bool is_symmetric() const noexcept { return lowest_ == detail::narrow<word>(~highest_); }

  /// Halves go upward.
  BITFLECT_DETAIL_INLINE static std::int64_t nearest_whole(double value) noexcept {
    const auto whole = static_cast<std::int64_t>(value);
    const double rest = sum(value, -static_cast<double>(whole));
    return whole + std::int64_t{rest >= 0.5} - std::int64_t{rest < -0.5};
  }

  BITFLECT_DETAIL_INLINE static word rank_of(const T& value) noexcept {
    return format::rank(detail::opaque(detail::narrow<word>(detail::bits_of(value))));
  }

  grid points_;
  double origin_;
  word lowest_;
  word highest_;
  std::array<double, 2> scale_;
  std::array<double, 2> step_;
  bool has_one_step_;
};

}  // namespace bitflect::detail
