// Some of a container's positions: as a mask, as a list of gaps, or as one run, whichever is the shortest.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/error.hpp>
#include <bitflect/core/scratch.hpp>
#include <bitflect/reflect/options.hpp>

namespace bitflect::detail {

/// `number` zeros and a one.
BITFLECT_DETAIL_INLINE bool encode_unary(auto& out, std::uint64_t number) {
  for (; number >= 32; number -= 32)
    if (!out.template put<32>(0)) return false;
  return out.append(std::uint64_t{1} << number, narrow<unsigned>(number) + 1);
}

BITFLECT_DETAIL_INLINE bool decode_unary(auto& in, std::uint64_t& number) {
  std::uint64_t ignored = 0;
  for (number = 0; (in.peek() & low_bits(32)) == 0; number += 32)
    if (!in.read(ignored, 32)) return false;
  const auto run = static_cast<unsigned>(std::countr_zero(in.peek()));
  number += run;
  return in.read(ignored, run + 1);
}

/// A count that is mostly small: the width of `count + 1` less one in unary, then its bits below the top one.
bool encode_small_count(auto& out, std::uint64_t count) {
  const unsigned width = bits_for(count + 1) - 1;
  return detail::encode_unary(out, width) && out.append((count + 1) & low_bits(width), width);
}

bool decode_small_count(auto& in, std::uint64_t& count) {
  std::uint64_t width = 0;
  if (!detail::decode_unary(in, width) ||
      !in.expect(width < 63, errc::over_limit, "a count of {} bits is too large", width) ||
      !in.read(count, narrow<unsigned>(width)))
    return false;
  count += low_bits(narrow<unsigned>(width));
  return true;
}

/// A gap travels as its high part in unary, and then this many low bits. With none, the gaps are a mask.
constexpr unsigned gap_bits(std::size_t count, std::size_t total) { return bits_for((total - count) / count | 2U) - 1; }

/// The sets of a container with more elements than this take an allocation each.
inline constexpr std::size_t positions_on_stack = 4096;

/// The writer's side.
class index_set {
 public:
  explicit index_set(std::size_t most) {
    const std::span<std::uint64_t> words = words_.reset(most / 64 + 1);
    std::fill(words.begin(), words.end(), 0);
  }

  /// In rising order.
  BITFLECT_DETAIL_INLINE void add(std::size_t index) noexcept {
    words_.items()[index / 64] |= std::uint64_t{1} << index % 64;
    end_ = index + 1;
    ++count_;
  }

  /// Adds `first + i` for each bit `i` that is set. They must all be in one word of the set.
  BITFLECT_DETAIL_INLINE void add_all(std::size_t first, std::uint64_t bits) noexcept {
    words_.items()[first / 64] |= bits << first % 64;
    end_ = bits != 0 ? first + bits_for(bits) : end_;
    count_ += static_cast<std::size_t>(std::popcount(bits));
  }

  /// Calls `take(index)` for each, until it returns false.
  BITFLECT_DETAIL_INLINE bool for_each(auto take) const {
    for (std::size_t first = 0; first < end_; first += 64)
      for (std::uint64_t rest = words_.items()[first / 64]; rest != 0; rest &= rest - 1)
        if (!take(first + static_cast<std::size_t>(std::countr_zero(rest)))) return false;
    return true;
  }

  [[nodiscard]] std::size_t count() const noexcept { return count_; }
  /// The first from `index` on, or `none`.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::size_t next(std::size_t index) const noexcept {
    for (; index < end_; index += 64 - index % 64)
      if (const std::uint64_t rest = words_.items()[index / 64] >> index % 64; rest != 0)
        return index + static_cast<std::size_t>(std::countr_zero(rest));
    return none;
  }

  /// The count, and unless that says it all, the positions among `total`.
  bool encode(auto& out, std::size_t total) const {
    if (!detail::encode_small_count(out, count_)) return false;
    if (count_ == 0 || count_ == total) return true;
    const unsigned low = gap_bits(count_, total);
    const std::size_t first = next(0);
    const std::uint64_t as_run = end_ - first == count_ ? 2 + bits_for(total - count_) : unbounded;
    const std::uint64_t as_mask = 2 + std::uint64_t{end_};
    std::uint64_t as_gaps = 1;
    std::size_t from = 0;
    for_each([&](std::size_t at) {
      as_gaps += ((at - std::exchange(from, at + 1)) >> low) + 1 + low;
      return true;
    });

    if (as_run <= lesser(as_mask, as_gaps)) return out.append(3, 2) && out.append(first, bits_for(total - count_));
    if (as_mask <= as_gaps) return out.append(1, 2) && encode_mask(out, end_);
    auto local = out;  // It stays in registers.
    from = 0;
    const bool ok = local.append(0, 1) && for_each([&](std::size_t at) {
                      const std::size_t gap = at - std::exchange(from, at + 1);
                      const std::size_t high = gap >> low;
                      if (high + low >= 32)
                        return detail::encode_unary(local, high) && local.append(gap & low_bits(low), low);
                      return local.append((2 * (gap & low_bits(low)) + 1) << high, narrow<unsigned>(high) + 1 + low);
                    });
    out = local;
    return ok;
  }

  /// A bit for each of the first `size` positions.
  bool encode_mask(auto& out, std::size_t size) const {
    for (std::size_t i = 0; i < size; i += 64)
      if (!out.append(words_.items()[i / 64], narrow<unsigned>(lesser<std::size_t>(size - i, 64)))) return false;
    return true;
  }

 private:
  scratch<std::uint64_t, positions_on_stack / 64 + 1> words_;
  std::size_t count_ = 0;
  std::size_t end_ = 0;
};

/// The reader's side. It keeps a cursor of its own in the input, and so needs no memory.
template <class In>
class index_reader {
 public:
  explicit index_reader(const In& in) noexcept : in_(in) {}

  /// Reads the positions of `count` among `total`, and checks them.
  bool open(In& in, std::uint64_t count, std::size_t total) {
    if (!in.expect(count <= total, errc::out_of_range, "the delta names {} of {} elements", count, total)) return false;
    left_ = narrow<std::size_t>(count);
    total_ = total;
    std::uint64_t form = 3;
    std::uint64_t first = 0;
    if (count != 0 && count != total) {
      form = (in.peek() & 1U) != 0 ? in.peek() & 3U : 0;
      if (!in.read(first, form != 0 ? 2 : 1) || !in.read(first, form == 3 ? bits_for(total - count) : 0)) return false;
      low_ = form == 0 ? gap_bits(left_, total) : 0;
    }
    is_run_ = form == 3;
    from_ = narrow<std::size_t>(first);
    in_ = in;
    if (is_run_)
      return in.expect(first <= total - count, errc::out_of_range, "the delta names an element after the last");
    index_reader trial = *this;
    while (trial.left_ != 0)
      if (trial.next() == none) return false;
    in = trial.in_;
    return true;
  }

  /// Reads what `encode_mask` wrote, for at most 56 positions.
  bool open_mask(In& in, std::size_t total) {
    in_ = in;
    std::uint64_t mask = 0;
    if (!in.read(mask, narrow<unsigned>(total))) return false;
    left_ = static_cast<std::size_t>(std::popcount(mask));
    total_ = total;
    return true;
  }

  [[nodiscard]] std::size_t count() const noexcept { return left_; }

  /// `none` after the last.
  BITFLECT_DETAIL_INLINE std::size_t next() {
    if (left_ == 0) return none;
    --left_;
    if (is_run_) return from_++;
    std::uint64_t high = 0;
    std::uint64_t gap = 0;
    if (const std::uint64_t ahead = in_.peek(); (ahead & low_bits(24)) != 0 && low_ <= 32) [[likely]] {
      const auto run = static_cast<unsigned>(std::countr_zero(ahead));
      high = run;
      gap = ahead >> (run + 1) & low_bits(low_);
      if (!in_.skip_bits(run + 1) || !in_.skip_bits(low_)) return none;
    } else if (!detail::decode_unary(in_, high) || !in_.read(gap, low_)) {
      return none;
    }
    gap += lesser<std::uint64_t>(high, (total_ >> low_) + 1) << low_;
    if (!in_.expect(gap < total_ - from_, errc::out_of_range, "the delta names an element after the last")) return none;
    from_ += narrow<std::size_t>(gap) + 1;
    return from_ - 1;
  }

 private:
  In in_;
  std::size_t left_ = 0;
  std::size_t total_ = 0;
  std::size_t from_ = 0;
  unsigned low_ = 0;
  bool is_run_ = false;
};

}  // namespace bitflect::detail
