// The bits with which states travel, worked out once for all the clients that need them.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "../snapshot/summary.hpp"

namespace bitflect::detail {

/// A slot's form and its bits. A short code is held in place, and any other points to its length, form and words.
class state_code {
 public:
  static constexpr unsigned most_short_bits = 54;
  static constexpr std::size_t head_words = 2;

  state_code() = default;
  constexpr state_code(slot_form form, std::uint64_t value, unsigned bits) noexcept
      : word_(value << 10U | bits << 4U | static_cast<unsigned>(form) << 1U | 1U) {}
  explicit state_code(const std::uint32_t* stored) noexcept : word_(reinterpret_cast<std::uintptr_t>(stored)) {}

  [[nodiscard]] bool exists() const noexcept { return word_ != 0; }
  [[nodiscard]] bool is_short() const noexcept { return (word_ & 1U) != 0; }
  [[nodiscard]] std::uint64_t value() const noexcept { return word_ >> 10U; }
  [[nodiscard]] const std::uint32_t* stored() const noexcept {
    return reinterpret_cast<const std::uint32_t*>(narrow<std::uintptr_t>(word_));  // NOLINT(performance-no-int-to-ptr)
  }

  [[nodiscard]] std::uint32_t bits() const noexcept {
    return is_short() ? narrow<std::uint32_t>(word_ >> 4U & 63U) : stored()[0];
  }
  [[nodiscard]] slot_form form() const noexcept {
    return static_cast<slot_form>(is_short() ? word_ >> 1U & 7U : stored()[1]);
  }

 private:
  std::uint64_t word_ = 0;
};

/// Holds long codes, which stay where they are until `clear`.
class code_store {
 public:
  std::uint32_t* add(std::size_t count) {
    if (count > chunk_words) return large_.emplace_back(count).data();
    if (count > chunk_words - used_) {
      if (current_ == chunks_.size()) chunks_.emplace_back(chunk_words);
      ++current_;
      used_ = 0;
    }
    used_ += count;
    return chunks_[current_ - 1].data() + used_ - count;
  }

  void clear() noexcept {
    large_.clear();
    current_ = 0;
    used_ = chunk_words;
  }

 private:
  static constexpr std::size_t chunk_words = 4096;

  std::vector<std::vector<std::uint32_t>> chunks_;
  std::vector<std::vector<std::uint32_t>> large_;
  std::size_t current_ = 0;  // The chunks in use.
  std::size_t used_ = chunk_words;
};

/// All that a code depends on, besides the model and the tick. It has no initialisers, as arrays of it are scratch.
struct code_key {
  state_id state;
  state_id base;
  state_id older;
  std::uint32_t elapsed;
  std::uint32_t gap;  ///< It is 0 unless the receiver has a trend.
  slot_form form;
};

constexpr code_key fresh_key(state_id state) noexcept { return {state, 0, 0, 0, 0, slot_form::fresh}; }

/// A hash table of this tick's codes for one map. Threads read and add entries at once, without a lock.
class code_cache {
 public:
  /// The models of one history that can have their codes cached.
  static constexpr std::uint32_t most_models = 31;

  struct alignas(32) entry {
    std::atomic<std::uint32_t> stamp = 0;  ///< The tick, the model and the form. It is written last.
    std::uint32_t gap = 0;
    state_id state = 0;
    state_id base = 0;
    state_id older = 0;
    std::uint32_t elapsed = 0;
    state_code code;
  };

  /// The table as one model sees it during one tick.
  class view {
   public:
    view(entry* entries, std::size_t mask, std::uint32_t stamp) noexcept
        : entries_(entries), mask_(mask), stamp_(stamp) {}

    [[nodiscard]] entry* home_of(const code_key& key) const noexcept {
      const std::uint64_t states = std::uint64_t{key.state + key.elapsed} << 32U | key.base;
      return entries_ + (narrow<std::size_t>(states * 0x9e3779b97f4a7c15 >> 40U) & mask_);
    }

    [[nodiscard]] state_code find(const entry* home, const code_key& key) const noexcept {
      const std::uint32_t wanted = stamp_ | static_cast<std::uint32_t>(key.form);
      for (const entry* at = home; at != home + probes; ++at) {
        const std::uint32_t stamp = at->stamp.load(std::memory_order_acquire);
        if (stamp == wanted && ((at->state ^ key.state) | (at->base ^ key.base) | (at->older ^ key.older) |
                                (at->elapsed ^ key.elapsed) | (at->gap ^ key.gap)) == 0) [[likely]]
          return at->code;
        if (!is_current(stamp)) break;
      }
      return {};
    }

    /// It does nothing if there is no room. `is_alone` says that no other thread uses the table.
    void add(entry* home, const code_key& key, state_code code, bool is_alone) const noexcept {
      for (entry* at = home; at != home + probes; ++at) {
        std::uint32_t stamp = at->stamp.load(std::memory_order_relaxed);
        if (is_current(stamp)) continue;
        if (!is_alone && !at->stamp.compare_exchange_strong(stamp, stamp_ | 0xffU, std::memory_order_relaxed)) continue;
        at->gap = key.gap;
        at->state = key.state;
        at->base = key.base;
        at->older = key.older;
        at->elapsed = key.elapsed;
        at->code = code;
        at->stamp.store(stamp_ | static_cast<std::uint32_t>(key.form), std::memory_order_release);
        return;
      }
    }

   private:
    [[nodiscard]] bool is_current(std::uint32_t stamp) const noexcept { return (stamp ^ stamp_) <= 0xffU; }

    entry* entries_;
    std::size_t mask_;
    std::uint32_t stamp_;
  };

  /// Forgets all codes, and makes room for about `expected` ones.
  void start_tick(std::size_t expected) {
    most_expected_ = greater(most_expected_ - most_expected_ / 64, expected);
    const std::size_t size = std::bit_ceil(lesser<std::size_t>(most_expected_ * 2, 1U << 20U) + 64);
    tick_ += 1U << 8U;
    if (size <= size_ && size > size_ / 8 && tick_ != 0) return;
    entries_ = std::make_unique<entry[]>(size + probes);
    size_ = size;
    tick_ = 1U << 8U;
  }

  [[nodiscard]] view view_for(std::uint32_t model) const noexcept {
    return {entries_.get(), size_ - 1, tick_ | model << 3U};
  }

 private:
  static constexpr std::size_t probes = 6;

  std::unique_ptr<entry[]> entries_;
  std::size_t size_ = 0;
  std::size_t most_expected_ = 0;  // It falls slowly.
  std::uint32_t tick_ = 0;         // In the top 24 bits.
};

}  // namespace bitflect::detail
