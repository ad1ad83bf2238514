// How one container becomes another: which elements are removed, which are added, and which of the rest have changed.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/codec/container/count.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/delta/index_set.hpp>

namespace bitflect::detail {

/// So few elements take a plain mask.
inline constexpr std::size_t most_masked = 8;

enum class edit : std::uint8_t { kept, changed, added };

/// The writer's side. It is told the edits in order, and then goes through them again.
class edit_list {
 public:
  edit_list(std::size_t old_size, std::size_t new_size)
      : removed_(old_size),
        added_(new_size),
        changed_(lesser(old_size, new_size)),
        old_size_(old_size),
        new_size_(new_size) {}

  void remove() noexcept { removed_.add(removed_.count() + kept_); }
  void add() noexcept { added_.add(added_.count() + kept_); }
  void keep_unchanged(std::size_t count) noexcept { kept_ += count; }
  BITFLECT_DETAIL_INLINE void keep(bool is_changed) noexcept {
    if (is_changed) changed_.add(kept_);
    ++kept_;
  }

  /// The same for up to `block_room()` elements, with a bit for each.
  BITFLECT_DETAIL_INLINE void keep_block(std::size_t count, std::uint64_t changed) noexcept {
    changed_.add_all(kept_, changed);
    kept_ += count;
  }
  [[nodiscard]] std::size_t block_room() const noexcept { return 64 - kept_ % 64; }

  [[nodiscard]] std::size_t old_left() const noexcept { return old_size_ - removed_.count() - kept_; }
  [[nodiscard]] std::size_t new_left() const noexcept { return new_size_ - added_.count() - kept_; }

  bool encode_positions(auto& out, bool is_resizable) const {
    if (is_resizable && !bool_codec<1>::encode(out, is_resized())) return false;
    if (is_resized() && !(removed_.encode(out, old_size_) && added_.encode(out, new_size_))) return false;
    return kept_ <= most_masked ? changed_.encode_mask(out, kept_) : changed_.encode(out, kept_);
  }

  /// Calls `change(old, next, index)` or `add(next, index)` with iterators, for each element that travels.
  BITFLECT_DETAIL_INLINE bool encode_elements(auto old, auto next, auto change, auto add) const {
    if constexpr (requires { old + std::ptrdiff_t{}; }) {
      if (!is_resized())
        return changed_.for_each([&](std::size_t index) BITFLECT_DETAIL_INLINE_LAMBDA {
          return change(old + narrow<std::ptrdiff_t>(index), next + narrow<std::ptrdiff_t>(index), index);
        });
    }
    std::size_t old_index = 0;
    std::size_t kept = 0;
    std::size_t next_removed = removed_.next(0);
    std::size_t next_added = added_.next(0);
    std::size_t next_changed = changed_.next(0);
    for (std::size_t index = 0; index < new_size_;) {
      std::size_t passed = 1;
      if (index == next_added) [[unlikely]] {
        if (!add(next, index)) return false;
        next_added = added_.next(++index);
        ++next;
        continue;
      }
      for (; old_index == next_removed; ++old) next_removed = removed_.next(++old_index);
      if (kept == next_changed) {
        if (!change(old, next, index)) return false;
        next_changed = changed_.next(kept + 1);
      } else {
        passed = lesser(lesser(next_changed - kept, next_removed - old_index), lesser(next_added, new_size_) - index);
      }
      index += passed;
      old_index += passed;
      kept += passed;
      pass(old, passed);
      pass(next, passed);
    }
    return true;
  }

 private:
  BITFLECT_DETAIL_INLINE static void pass(auto& at, std::size_t count) {
    if constexpr (requires { at += std::ptrdiff_t{}; })
      at += static_cast<std::ptrdiff_t>(count);
    else
      for (; count != 0; --count) ++at;
  }

  [[nodiscard]] bool is_resized() const noexcept { return kept_ != old_size_ || kept_ != new_size_; }

  index_set removed_;
  index_set added_;
  index_set changed_;
  std::size_t old_size_;
  std::size_t new_size_;
  std::size_t kept_ = 0;
};

/// The reader's side. As it starts, it keeps every element as it is.
template <class In>
class edit_reader {
 public:
  edit_reader(const In& in, std::size_t old_size) noexcept
      : removed_(in), added_(in), changed_(in), size_(old_size), kept_count_(old_size) {}

  /// Reads the positions. An added element takes at least `least_bits`.
  bool open(In& in, bool is_resizable, std::uint64_t least_bits) {
    std::size_t kept = size_;
    std::uint64_t count = 0;
    if (is_resizable && !bool_codec<1>::decode(in, is_resized_)) return false;
    if (is_resized_) {
      if (!detail::decode_small_count(in, count) || !removed_.open(in, count, size_)) return false;
      kept -= removed_.count();
      if (!detail::decode_small_count(in, count) || !detail::expect_input_for(in, count, least_bits) ||
          !in.expect(count < none / 2, errc::over_limit, "count {} is too large", count))
        return false;
      size_ = kept + narrow<std::size_t>(count);
      if (!added_.open(in, count, size_)) return false;
    }
    if (!(kept <= most_masked ? changed_.open_mask(in, kept)
                              : detail::decode_small_count(in, count) && changed_.open(in, count, kept)))
      return false;
    next_removed_ = removed_.next();
    next_added_ = added_.next();
    next_changed_ = changed_.next();
    kept_count_ = kept;
    adds_early_ = next_added_ < kept;
    return true;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool is_resized() const noexcept { return is_resized_; }
  [[nodiscard]] bool keeps_any() const noexcept { return kept_count_ != 0; }
  /// Whether an element is added before one that is kept, which in place would be overwritten before it is read.
  [[nodiscard]] bool adds_early() const noexcept { return adds_early_; }

  /// What the new element at `index`, which is the next, comes from. Unless it is added, `old` moves to its baseline.
  BITFLECT_DETAIL_INLINE edit next(std::size_t index, auto& old) {
    if (index == next_added_) [[unlikely]] {
      next_added_ = added_.next();
      return edit::added;
    }
    if (kept_ != 0) ++old;
    for (; kept_ + skipped_ == next_removed_; ++skipped_, ++old) next_removed_ = removed_.next();
    if (kept_++ != next_changed_) return edit::kept;
    next_changed_ = changed_.next();
    return edit::changed;
  }

  /// In place of `next`, for a container that is not resized: calls `take(index)` for each element that has changed.
  BITFLECT_DETAIL_INLINE bool for_each_changed(auto take) const {
    index_reader<In> rest = changed_;  // It stays in registers.
    for (std::size_t index = next_changed_; index != none; index = rest.next())
      if (!take(index)) return false;
    return true;
  }

 private:
  index_reader<In> removed_;
  index_reader<In> added_;
  index_reader<In> changed_;
  std::size_t size_;
  std::size_t kept_count_;
  std::size_t kept_ = 0;
  std::size_t skipped_ = 0;
  std::size_t next_removed_ = none;
  std::size_t next_added_ = none;
  std::size_t next_changed_ = none;
  bool is_resized_ = false;
  bool adds_early_ = false;
};

}  // namespace bitflect::detail
