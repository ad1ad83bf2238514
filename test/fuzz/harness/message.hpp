// The properties that hold for any bytes given to `decode`.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>

#include <bitflect/bitflect.hpp>

#include "target.hpp"

namespace fuzz {

/// How many inputs may stand for one value.
enum class spellings : std::uint8_t {
  one,
  many,
  drifting,  ///< And sending a decoded value on may move it by a rounding step.
};

template <class Dialect = bitflect::native, class T>
bytes encoded(const T& value) {
  bytes data;
  require_success(bitflect::encode<Dialect>(value, data, bitflect::limits{}));
  return data;
}

template <class T, class Dialect = bitflect::native>
T decoded(const bytes& data) {
  T value = T();
  require_success(bitflect::decode<Dialect>(data, value, bitflect::limits{}));
  return value;
}

/// `==` also sees members that are absent, but a value that holds a NaN can only be compared by its encoding.
template <class T>
void require_alike(const T& a, const T& b, std::source_location place = std::source_location::current()) {
  if constexpr (std::equality_comparable<T>) require(a == b || (a != a && b != b), "the values are equal", place);
}

template <class Dialect = bitflect::native, class T>
void require_equal(const T& a, const T& b, std::source_location place = std::source_location::current()) {
  require_same(encoded<Dialect>(a), encoded<Dialect>(b), place);
  require_alike(a, b, place);
}

/// Returns the encoding of `value`. The compiled loop must give the same for `twin`, in a buffer without slack.
template <class Dialect, class T>
bytes check_encoding(const T& value, const T& twin) {
  namespace detail = bitflect::detail;
  const auto encode_compiled = [&](bytes& buffer) {
    return detail::encode_reporting<detail::message<T, Dialect>, detail::path::compiled>(twin, buffer, 0,
                                                                                         detail::default_options);
  };
  bytes wire;
  const bitflect::result sent = bitflect::encode<Dialect>(value, wire, bitflect::limits{});
  require_success(sent);
  bytes buffer(wire.size(), std::byte{0xff});
  require_same(sent, encode_compiled(buffer));
  require_same(wire, buffer);
  if (!is_thorough()) return wire;

  require_same(sent, bitflect::measure<Dialect>(value, bitflect::limits{}));
  for (const std::size_t size : {wire.size() + 512, wire.size(), wire.size() / 2}) {
    buffer = bytes(size, std::byte{0xff});
    const bitflect::result again = bitflect::encode<Dialect>(value, std::span(buffer), bitflect::limits{});
    if (size < wire.size()) {
      require(again.error().code == bitflect::errc::buffer_too_small, "half does not fit");
      require_same(again, encode_compiled(buffer));
    } else {
      require_same(sent, again);
      buffer.resize(wire.size());
      require_same(wire, buffer);
    }
  }
  return wire;
}

/// The public call decodes into a used object, and the compiled loop into a fresh one.
template <class T, class Dialect, spellings Spellings>
bitflect::error check_message(const trial& input) {
  namespace detail = bitflect::detail;
  T used = T();
  static_cast<void>(bitflect::decode<Dialect>(input.earlier, used, bitflect::limits{}));
  const bitflect::result got = bitflect::decode<Dialect>(input.data, used, input.limits);
  T fresh = T();
  require_same(got, detail::decode_reporting<detail::message<T, Dialect>, detail::path::compiled>(
                        input.data, 0, detail::ending::with_input, fresh, detail::options_from(input.limits)));
  if (!got) {
    require(got.error().bit_offset <= 8 * input.data.size(), "the error is inside the input");
    // It must still be a valid object.
    if (is_thorough()) static_cast<void>(bitflect::measure<Dialect>(used, bitflect::limits{}));
    return got.error();
  }
  require_alike(used, fresh);
  const bytes wire = check_encoding<Dialect>(used, fresh);
  if (wire == input.data) return {};
  if constexpr (Spellings == spellings::one)
    require_same(wire, input.data);
  else if constexpr (Spellings == spellings::many)
    require_same(wire, encoded<Dialect>(decoded<T, Dialect>(wire)));
  else
    encoded<Dialect>(decoded<T, Dialect>(wire));
  return {};
}

}  // namespace fuzz
