// The states that one packet has, which its sender remembers until it hears of that packet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <bitflect/snapshot/runtime.hpp>

#include "../snapshot/prefetch.hpp"

namespace bitflect::detail {

/// A state in a packet, with what its arrival means for the slot's baseline.
struct sent_state {
  enum kind : std::uint8_t {
    successor,  ///< It differs from the one that was sent before it.
    change,     ///< It may or may not.
    restart,    ///< It does not build on the baseline, so the slot has no trend. With no state it is a removal.
    part,
  };

  [[nodiscard]] state_id state() const noexcept { return word >> 2U; }
  [[nodiscard]] kind how() const noexcept { return static_cast<kind>(word & 3U); }

  std::uint32_t word;
};

/// They are a good part of a sender's memory, so each takes only the bytes that the largest state needs.
class sent_states {
 public:
  class writer {
   public:
    writer(std::byte* at, unsigned width) noexcept : at_(at), width_(width) {}

    void put(state_id state, std::uint32_t how) noexcept {
      store<4>(at_, state << 2U | how);
      at_ += width_;
    }

   private:
    std::byte* at_;
    std::size_t width_;
  };

  class reader {
   public:
    reader(const std::byte* at, std::size_t count, unsigned width) noexcept
        : at_(at), end_(at + count * width), width_(width), mask_(low_bits(8 * width)) {}

    [[nodiscard]] bool is_done() const noexcept { return at_ == end_; }

    sent_state take() noexcept {
      at_ += width_;
      return {narrow<std::uint32_t>(load<4>(at_ - width_) & mask_)};
    }

   private:
    const std::byte* at_;
    const std::byte* end_;
    std::size_t width_;
    std::uint64_t mask_;
  };

  /// Makes room for so many, which the caller then puts in.
  writer start(std::size_t count, state_id largest) {
    width_ = narrow<std::uint8_t>(bytes_for(bits_for(largest) + 2));
    count_ = 0;
    // The last one is written and read as four bytes. The room to spare lets a steady tick allocate nothing.
    const std::size_t size = count * width_ + 3;
    if (size > bytes_.size() || size + size / 2 + 256 < bytes_.size())
      std::vector<std::byte>(size + size / 16 + 32).swap(bytes_);
    count_ = narrow<std::uint32_t>(count);
    return {bytes_.data(), width_};
  }

  [[nodiscard]] reader read() const noexcept { return {bytes_.data(), count_, width_}; }
  [[nodiscard]] std::size_t size() const noexcept { return count_; }
  [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
  void prefetch_all() const noexcept { prefetch_items(bytes_); }

 private:
  std::vector<std::byte> bytes_;
  std::uint32_t count_ = 0;
  std::uint8_t width_ = 1;
};

}  // namespace bitflect::detail
