// A message of up to 64 bits as one number, for tests that sweep many codes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "support/wire.hpp"

namespace support {

template <class T>
std::uint64_t code_of(const T& value) {
  std::array<std::byte, 8> data{};
  const bitflect::result sent = bitflect::encode(value, std::span<std::byte>(data));
  if (!sent) FAIL(summary(sent));
  std::uint64_t code = 0;
  for (std::size_t i = 0; i < sent.bytes(); ++i) code |= std::to_integer<std::uint64_t>(data[i]) << 8 * i;
  return code;
}

template <class T>
T from_code(std::uint64_t code, std::size_t bits) {
  std::array<std::byte, 8> data{};
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = static_cast<std::byte>(code >> 8 * i);
  T value{};
  const bitflect::result got = bitflect::decode(std::span<const std::byte>(data.data(), (bits + 7) / 8), value);
  if (!got) FAIL(summary(got));
  return value;
}

inline double between(random_bits& random, double lo, double hi) {
  return lo + (hi - lo) * static_cast<double>(random() >> 11U) * 0x1p-53;
}

/// One assertion for a whole sweep, which shows the first number that fails.
template <class Property>
void check_each(std::uint64_t count, const Property& holds) {
  std::uint64_t first_failure = 0;
  while (first_failure < count && holds(first_failure)) ++first_failure;
  CHECK(first_failure == count);
}

/// The error has this code, and its message names `member` and has `text` in it.
inline void check_error(const bitflect::error& error, bitflect::errc code, const std::string& member,
                        std::string_view text = "") {
  const std::string message = error.message();
  INFO(message);
  CHECK(error.code == code);
  CHECK(message.find("." + member) != std::string::npos);
  CHECK(message.find(text) != std::string::npos);
}

}  // namespace support
