// A hand-written bit packer with a 64-bit scratch word. Like bitflect, it rejects a value out of range in both
// directions, and input that is short, too long or has stray bits.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "codecs/bytes.hpp"

namespace bench {

/// The numbers from `Lo` to `Hi`, in steps of 1 / `PerUnit`.
template <int Lo, int Hi, int PerUnit = 1>
struct scale {
  static constexpr std::uint32_t last_code = (Hi - Lo) * PerUnit;
  static constexpr auto bits = static_cast<unsigned>(std::bit_width(last_code));

  static bool holds(float value) { return value >= Lo && value <= Hi; }
  static bool holds(int value) { return value >= Lo && value <= Hi; }
  static std::uint32_t code_of(int value) { return static_cast<std::uint32_t>(value - Lo); }
  static std::uint32_t code_of(float value) {
    constexpr double offset = 0.5 - Lo * PerUnit;
    return static_cast<std::uint32_t>(double{value} * PerUnit + offset);
  }
  template <class T>
  static T value_of(std::uint32_t code) {
    const int steps = static_cast<int>(code) + Lo * PerUnit;
    if constexpr (PerUnit == 1)
      return static_cast<T>(steps);
    else
      return static_cast<T>(steps * (1.0 / PerUnit));
  }
};

/// The caller checks the capacity once, with four bytes to spare.
class bit_writer {
 public:
  explicit bit_writer(output out) : start_(out.data()), at_(start_) {}

  void put_bits(std::uint32_t code, unsigned bits) {
    scratch_ |= std::uint64_t{code} << held_;
    held_ += bits;
    if (held_ < 32) return;
    store_word();
    at_ += 4;
    scratch_ >>= 32;
    held_ -= 32;
  }

  template <class Scale>
  bool put(auto value) {
    if (!Scale::holds(value)) [[unlikely]]
      return false;
    put_bits(Scale::code_of(value), Scale::bits);
    return true;
  }

  input finish() {
    store_word();
    return {start_, at_ + (held_ + 7) / 8};
  }

 private:
  void store_word() {
    const auto word = static_cast<std::uint32_t>(scratch_);
    std::memcpy(at_, &word, sizeof word);
  }

  std::byte* start_;
  std::byte* at_;
  std::uint64_t scratch_ = 0;
  unsigned held_ = 0;
};

class bit_reader {
 public:
  explicit bit_reader(input in) : at_(in.data()), end_(at_ + in.size()) {}

  bool get_bits(std::uint32_t& code, unsigned bits) {
    if (held_ < bits) {
      refill();
      if (held_ < bits) [[unlikely]]
        return false;
    }
    code = static_cast<std::uint32_t>(scratch_ & ((std::uint64_t{1} << bits) - 1));
    scratch_ >>= bits;
    held_ -= bits;
    return true;
  }

  template <class Scale, class T>
  bool get(T& value) {
    std::uint32_t code = 0;
    if (!get_bits(code, Scale::bits) || code > Scale::last_code) [[unlikely]]
      return false;
    value = Scale::template value_of<T>(code);
    return true;
  }

  [[nodiscard]] bool is_done() const { return at_ == end_ && held_ < 8 && scratch_ == 0; }

 private:
  void refill() {
    if (end_ - at_ >= 4) [[likely]] {
      std::uint32_t word = 0;
      std::memcpy(&word, at_, sizeof word);
      scratch_ |= std::uint64_t{word} << held_;
      at_ += 4;
      held_ += 32;
    } else {
      for (; at_ != end_; held_ += 8) scratch_ |= std::to_integer<std::uint64_t>(*at_++) << held_;
    }
  }

  const std::byte* at_;
  const std::byte* end_;
  std::uint64_t scratch_ = 0;
  unsigned held_ = 0;
};

}  // namespace bench
