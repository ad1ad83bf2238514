// What the tests of Unreal's format share: a value with one option, the Aura context, and a bit writer of their own.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <bitflect/unreal.hpp>

#include "support/wire.hpp"

namespace support {

template <class T, auto Option>
struct coded {
  T value{};
  bool operator==(const coded&) const = default;
  BITFLECT_CLASS(coded, (value, Option));
};

struct echoing_aura : bitflect::unreal::effect_context {
  bool blocked = false;
  bool critical = false;
  bool operator==(const echoing_aura&) const = default;
};
BITFLECT_STRUCT((echoing_aura, base<bitflect::unreal::effect_context>), (blocked, echo), (critical, echo));

/// Expected bits, field by field and low bit first. It uses none of bitflect's code.
class fields {
 public:
  fields& u(unsigned width, std::uint64_t value) {
    for (unsigned i = 0; i < width; ++i, ++size_) {
      if (size_ % 8 == 0) data_.emplace_back();
      data_.back() |= static_cast<std::byte>((value >> i & 1U) << size_ % 8);
    }
    return *this;
  }
  fields& s(unsigned width, std::int64_t value) { return u(width, static_cast<std::uint64_t>(value)); }
  fields& s3(unsigned width, std::int64_t x, std::int64_t y, std::int64_t z) {
    return s(width, x).s(width, y).s(width, z);
  }
  fields& f32(float value) { return u(32, std::bit_cast<std::uint32_t>(value)); }
  fields& f64(double value) { return u(64, std::bit_cast<std::uint64_t>(value)); }
  /// A `SerializeIntPacked` below 128.
  fields& small(std::uint64_t value) { return u(1, 0).u(7, value); }
  /// A narrow `FString` that is not empty.
  fields& text(std::string_view characters) {
    u(32, characters.size() + 1);
    for (const char c : characters) s(8, c);
    return u(8, 0);
  }
  /// A packed vector's first form, whose header `n` takes `header_bits`.
  fields& biased(unsigned header_bits, unsigned n, std::int64_t x, std::int64_t y, std::int64_t z) {
    const std::int64_t bias = std::int64_t{2} << n;
    return u(header_bits, n).s3(n + 2, x + bias, y + bias, z + bias);
  }
  /// A packed vector's second form, scaled.
  fields& scaled(unsigned width, std::int64_t x, std::int64_t y, std::int64_t z) {
    return u(6, width).u(1, 1).s3(width, x, y, z);
  }

  [[nodiscard]] std::string in_hex() const { return hex(data_); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  bytes data_;
  std::size_t size_ = 0;
};

/// `check_bytes`, and the length in bits.
template <class Dialect, class T, class... Options>
void check_fields(const T& value, const fields& expected, const Options&... options) {
  check_bytes<Dialect>(value, expected.in_hex(), options...);
  CHECK(bitflect::measure<Dialect>(value).bits() == expected.size());
}

/// The value in `message`, which must have one.
template <class T, class Dialect>
T decoded(const fields& message) {
  T value{};
  const bitflect::result got = bitflect::decode<Dialect>(from_hex(message.in_hex()), value);
  REQUIRE_MESSAGE(static_cast<bool>(got), summary(got));
  return value;
}

}  // namespace support
