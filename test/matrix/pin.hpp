// Checks for the matrix's programs, which must build without doctest, exceptions or RTTI.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include <bitflect/bitflect.hpp>

namespace matrix {

using bytes = std::vector<std::uint8_t>;

inline int checks = 0;
inline int failures = 0;

inline void expect(bool holds, const char* what, const std::string& details = "") {
  ++checks;
  if (holds) return;
  ++failures;
  std::printf("FAILED: %s: %s\n", what, details.c_str());
}

inline int exit_code() {
  std::printf("%d checks, %d failed\n", checks, failures);
  return failures == 0 ? 0 : 1;
}

inline std::string hex(const bytes& data) {
  std::string text;
  for (const std::uint8_t byte : data) {
    text += "0123456789abcdef"[byte / 16];
    text += "0123456789abcdef"[byte % 16];
  }
  return text;
}

/// Each word of `fields` is `width:value`, or one byte in hex. With a `unit` of 8, each field is padded to a byte.
inline bytes spell(const std::string& fields, std::size_t unit) {
  bytes data;
  std::size_t position = 0;
  for (const char* word = fields.c_str(); *word != '\0';) {
    char* end = nullptr;
    std::uint64_t width = 8;
    std::uint64_t value = std::strtoull(word, &end, 16);
    if (*end == ':') {
      width = std::strtoull(word, nullptr, 10);
      value = std::strtoull(end + 1, &end, 0);
    }
    if (end == word) std::abort();
    for (std::uint64_t bit = 0; bit < width; ++bit, ++position) {
      if (position % 8 == 0) data.push_back(0);
      data.back() |= static_cast<std::uint8_t>((value >> bit & 1U) << position % 8);
    }
    position = (position + unit - 1) / unit * unit;
    word = end;
  }
  return data;
}

inline bytes aligned(const std::string& fields) { return spell(fields, 8); }
inline bytes packed(const std::string& fields) { return spell(fields, 1); }

inline void expect_bytes(const char* what, const bytes& got, const bytes& pinned) {
  expect(got == pinned, what, hex(got) + " instead of " + hex(pinned));
}

inline void expect_number(const char* what, std::uint64_t got, std::uint64_t pinned) {
  expect(got == pinned, what, std::to_string(got) + " instead of " + std::to_string(pinned));
}

inline void expect_success(const char* what, const bitflect::result& outcome) {
  expect(static_cast<bool>(outcome), what, outcome ? "" : outcome.error().message());
}

// Every call on a type goes through these two, so that it is compiled once.

template <class Dialect = bitflect::native, class T>
[[gnu::noinline]] bitflect::result write(const T& value, bytes& data, std::size_t room = 4096) {
  data.assign(room, 0xff);
  const bitflect::result outcome = bitflect::encode<Dialect>(value, std::span(data));
  data.resize(outcome.bytes());
  return outcome;
}

template <class Dialect = bitflect::native, class T>
[[gnu::noinline]] bitflect::result read(const bytes& data, T& value) {
  return bitflect::decode<Dialect>(std::span(data), value);
}

/// `value` encodes to `pinned`, which decodes to it. A buffer with room to spare and an exact one take different paths.
template <class Dialect = bitflect::native, class T>
void pin(const char* what, const T& value, const bytes& pinned) {
  bytes data;
  expect_success(what, write<Dialect>(value, data));
  expect_bytes(what, data, pinned);
  T got = T();
  expect_success(what, read<Dialect>(pinned, got));
  if constexpr (std::equality_comparable<T>) expect(got == value, what, "decodes to another value");
  expect_success(what, write<Dialect>(got, data, pinned.size()));
  expect_bytes(what, data, pinned);
}

}  // namespace matrix
