// Hex helpers, and the properties that every value's encoding must have.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/bitflect.hpp>

#include "random_bits.hpp"

namespace support {

using bytes = std::vector<std::byte>;

/// For `check_wire`: the decoded value need not equal the one that was sent.
inline constexpr struct lossy_tag {
} lossy;
/// For `check_wire`: input that decodes need not encode back to itself, as with a predicate.
inline constexpr struct many_spellings_tag {
} many_spellings;

/// Lower case, with no spaces.
template <class Bytes>
std::string hex(const Bytes& data) {
  std::string text;
  for (const auto byte : data) {
    text += "0123456789abcdef"[static_cast<unsigned char>(byte) / 16];
    text += "0123456789abcdef"[static_cast<unsigned char>(byte) % 16];
  }
  return text;
}

/// Spaces are ignored. The allocation has no slack, so a sanitizer sees any over-read.
inline bytes from_hex(std::string_view text) {
  std::string digits;
  for (const char c : text)
    if (c != ' ') digits += c;
  REQUIRE(digits.size() % 2 == 0);
  bytes data(digits.size() / 2);
  for (std::size_t i = 0; i < data.size(); ++i)
    data[i] = static_cast<std::byte>(std::stoi(digits.substr(2 * i, 2), nullptr, 16));
  return data;
}

/// "12 bits", or the error's message.
inline std::string summary(const bitflect::result& outcome) {
  return outcome ? std::to_string(outcome.bits()) + " bits" : outcome.error().message();
}

inline void require_ok(const bitflect::result& outcome) {
  REQUIRE_MESSAGE(static_cast<bool>(outcome), summary(outcome));
}

namespace detail {

using bitflect::errc;
using bitflect::result;
using input = std::span<const std::byte>;
using output = std::span<std::byte>;

inline bitflect::limits call_options() { return {}; }

/// The one argument that is meant for bitflect.
template <class First, class... Rest>
auto call_options(const First& first, const Rest&... rest) {
  if constexpr (std::is_same_v<First, lossy_tag> || std::is_same_v<First, many_spellings_tag>)
    return call_options(rest...);
  else
    return first;
}

/// The calls on one type, erased so that the checks are compiled once in a file.
struct calls {
  const void* options;
  bool has_one_spelling;
  void* (*create)();
  void (*destroy)(void*);
  bool (*equal)(const void*, const void*);
  result (*measure)(const void* value, const void* options);
  result (*encode)(const void* value, output buffer, bool checked, const void* options);
  result (*decode)(input data, void* value, bool checked, const void* options);
};

template <class T, class Dialect, class Options>
struct typed_calls {
  using message = bitflect::detail::message<T, Dialect>;
  static constexpr auto checked_path = bitflect::detail::path::compiled;

  static void* create() { return new T(); }
  static void destroy(void* value) { delete static_cast<T*>(value); }
  static bool equal(const void* a, const void* b) { return *static_cast<const T*>(a) == *static_cast<const T*>(b); }
  static result measure(const void* value, const void* options) {
    return bitflect::measure<Dialect>(*static_cast<const T*>(value), *static_cast<const Options*>(options));
  }
  static result encode(const void* erased, output buffer, bool checked, const void* options) {
    const T& value = *static_cast<const T*>(erased);
    const Options& given = *static_cast<const Options*>(options);
    if (!checked) return bitflect::encode<Dialect>(value, buffer, given);
    return bitflect::detail::encode_reporting<message, checked_path>(value, buffer, 0,
                                                                     bitflect::detail::options_from(given));
  }
  static result decode(input data, void* erased, bool checked, const void* options) {
    T& value = *static_cast<T*>(erased);
    const Options& given = *static_cast<const Options*>(options);
    if (!checked) return bitflect::decode<Dialect>(data, value, given);
    return bitflect::detail::decode_reporting<message, checked_path>(data, 0, bitflect::detail::ending::with_input,
                                                                     value, bitflect::detail::options_from(given));
  }
};

class wire_check {
 public:
  explicit wire_check(const calls& type) : type_(type), used_(type.create()) {}
  wire_check(const wire_check&) = delete;
  wire_check& operator=(const wire_check&) = delete;
  ~wire_check() { type_.destroy(used_); }

  std::string run(const void* value) {
    const result size = type_.measure(value, type_.options);
    REQUIRE_MESSAGE(static_cast<bool>(size), summary(size));
    const bytes wire = encode_every_way(value, size);
    INFO("the message is ", hex(wire));
    CHECK(summary(decode_both_ways(wire)) == summary(size));
    if (type_.equal != nullptr) CHECK(type_.equal(value, used_));
    CHECK(hex(encoded(used_)) == hex(wire));
    refuse_other_lengths(wire);
    mutate(wire);
    CHECK(summary(decode_both_ways(wire)) == summary(size));
    return hex(wire);
  }

 private:
  bytes encoded(const void* value) const {
    bytes data(type_.measure(value, type_.options).bytes());
    const result sent = type_.encode(value, data, false, type_.options);
    CHECK_MESSAGE(static_cast<bool>(sent), summary(sent));
    return data;
  }

  /// The room in the buffer decides how much of the message takes the fast path.
  bytes encode_every_way(const void* value, const result& size) const {
    bytes wire(size.bytes());
    CHECK(summary(type_.encode(value, wire, true, type_.options)) == summary(size));
    for (const std::size_t slack : {0U, 1U, 8U, 40U, 4200U}) {
      bytes buffer(wire.size() + slack, std::byte{0xff});
      CHECK(summary(type_.encode(value, buffer, false, type_.options)) == summary(size));
      buffer.resize(wire.size());
      CHECK(hex(buffer) == hex(wire));
    }
    if (!wire.empty()) {
      bytes tight(wire.size() - 1);
      const result fast = type_.encode(value, tight, false, type_.options);
      CHECK(fast.error().code == errc::buffer_too_small);
      CHECK(summary(fast) == summary(type_.encode(value, tight, true, type_.options)));
    }
    return wire;
  }

  /// The public call decodes into a used object, and the checked path into a fresh one.
  result decode_both_ways(const bytes& data) {
    INFO("the input is ", hex(data));
    void* fresh = type_.create();
    const result fast = type_.decode(data, used_, false, type_.options);
    const result checked = type_.decode(data, fresh, true, type_.options);
    CHECK(summary(fast) == summary(checked));
    CHECK(fast.error().code == checked.error().code);
    if (fast && checked) {
      const std::string again = hex(encoded(used_));
      CHECK(again == hex(encoded(fresh)));
      if (type_.has_one_spelling) CHECK(again == hex(data));
    }
    type_.destroy(fresh);
    return fast;
  }

  void refuse_other_lengths(const bytes& wire) {
    for (std::size_t size = 0; size < wire.size(); ++size)
      CHECK(decode_both_ways(bytes(wire.data(), wire.data() + size)).error().code == errc::truncated);
    bytes longer(wire.size() + 1);
    for (std::size_t i = 0; i < wire.size(); ++i) longer[i] = wire[i];
    CHECK(decode_both_ways(longer).error().code == errc::trailing_data);
  }

  void mutate(const bytes& wire) {
    random_bits random{wire.size()};
    for (const std::byte byte : wire) random.state = random() + std::to_integer<unsigned>(byte);
    for (int round = 0; round < 48 && !wire.empty(); ++round) {
      bytes changed = wire;
      // The first bytes hold the flags, which decide the most.
      std::byte& target = changed[random.below(round % 3 == 0 && wire.size() > 2 ? 2 : wire.size())];
      if (round % 4 == 0)
        target = static_cast<std::byte>(random.coin() ? 0 : random());
      else
        target ^= std::byte{1} << random.below(8);
      const result got = decode_both_ways(changed);
      if (got.error().code == errc::trailing_data)
        CHECK(static_cast<bool>(decode_both_ways(bytes(changed.data(), changed.data() + got.error().bit_offset / 8))));
    }
  }

  const calls& type_;
  void* used_;
};

}  // namespace detail

/// The encoding of `value`, which must have one.
template <class Dialect = bitflect::native, class T, class... Options>
std::string hex_of(const T& value, const Options&... options) {
  bytes data;
  const bitflect::result sent = bitflect::encode<Dialect>(value, data, options...);
  REQUIRE_MESSAGE(static_cast<bool>(sent), summary(sent));
  return hex(data);
}

/// The error from decoding `text` into a new `T`. After a success its code is `errc::none`.
template <class T, class Dialect = bitflect::native, class... Options>
bitflect::error decode_error(std::string_view text, const Options&... options) {
  const bytes data = from_hex(text);
  T value = T();
  return bitflect::decode<Dialect>(std::span<const std::byte>(data), value, options...).error();
}

/// The error from encoding `value` into a roomy buffer, which `measure` must also give.
template <class Dialect = bitflect::native, class T, class... Options>
bitflect::error encode_error(const T& value, const Options&... options) {
  bytes buffer(8192);
  const bitflect::result sent = bitflect::encode<Dialect>(value, std::span(buffer), options...);
  CHECK(summary(sent) == summary(bitflect::measure<Dialect>(value, options...)));
  return sent.error();
}

/// Checks the round trip, `measure`, buffers that are exact and too small, every prefix, a trailing byte, and that
/// the fast and checked paths agree, also on mutated input. Returns the encoding in hex.
/// `options` are any of `lossy`, `many_spellings`, and the last argument of a call.
template <class Dialect = bitflect::native, class T, class... Options>
std::string check_wire(const T& value, const Options&... options) {
  auto given = detail::call_options(options...);
  using typed = detail::typed_calls<T, Dialect, decltype(given)>;
  constexpr bool is_exempt = (std::is_same_v<Options, many_spellings_tag> || ...);
  detail::calls type{&given,         std::is_same_v<Dialect, bitflect::native> && !is_exempt,
                     &typed::create, &typed::destroy,
                     nullptr,        &typed::measure,
                     &typed::encode, &typed::decode};
  if constexpr (std::equality_comparable<T> && !(std::is_same_v<Options, lossy_tag> || ...)) type.equal = &typed::equal;
  return detail::wire_check(type).run(&value);
}

/// `check_wire`, and the encoding is `expected`, in which spaces are ignored.
template <class Dialect = bitflect::native, class T, class... Options>
void check_bytes(const T& value, std::string_view expected, const Options&... options) {
  CHECK(check_wire<Dialect>(value, options...) == hex(from_hex(expected)));
}

}  // namespace support
