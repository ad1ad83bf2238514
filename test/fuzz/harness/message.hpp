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
template <class Dialect = bitflect::native, class T>
void require_equal(const T& a, const T& b, std::source_location place = std::source_location::current()) {
  require_same(encoded<Dialect>(a), encoded<Dialect>(b), place);
  if constexpr (std::equality_comparable<T>) require(a == b || (a != a && b != b), "the values are equal", place);
}

/// Returns the encoding, on which `measure` and both paths agree, in a roomy buffer, an exact one and a short one.
template <class Dialect, class T>
bytes check_encoding(const T& value) {
  namespace detail = bitflect::detail;
  const auto both_ways = [&](bytes& buffer) {
    bytes other = buffer;
    const bitflect::result sent = bitflect::encode<Dialect>(value, std::span(buffer), bitflect::limits{});
    require_same(sent, detail::encode_reporting<detail::message<T, Dialect>, detail::path::compiled>(
                           value, other, 0, detail::default_options));
    buffer.resize(sent.bytes());
    other.resize(sent.bytes());
    require_same(buffer, other);
    return sent;
  };
  const bitflect::result size = bitflect::measure<Dialect>(value);
  require_success(size);
  bytes wire(size.bytes() + 4200, std::byte{0xff});
  require_same(size, both_ways(wire));
  bytes exact(wire.size(), std::byte{0xff});
  require_same(size, both_ways(exact));
  require_same(wire, exact);
  bytes half(wire.size() / 2);
  require(wire.empty() || both_ways(half).error().code == bitflect::errc::buffer_too_small, "half does not fit");
  return wire;
}

/// The public call decodes into a used object, and the checked path into a fresh one.
template <class T, class Dialect, spellings Spellings>
bitflect::error check_message(const trial& input) {
  namespace detail = bitflect::detail;
  T used = T();
  static_cast<void>(bitflect::decode<Dialect>(input.earlier, used, input.limits));
  const bitflect::result got = bitflect::decode<Dialect>(input.data, used, input.limits);
  T fresh = T();
  require_same(got, detail::decode_reporting<detail::message<T, Dialect>, detail::path::compiled>(
                        input.data, 0, detail::ending::with_input, fresh, detail::options_from(input.limits)));
  if (!got) {
    require(got.error().bit_offset <= 8 * input.data.size(), "the error is inside the input");
    static_cast<void>(bitflect::measure<Dialect>(used));  // It must still be a valid object.
    return got.error();
  }
  require_equal<Dialect>(used, fresh);
  const bytes wire = check_encoding<Dialect>(used);
  if constexpr (Spellings == spellings::one)
    require_same(wire, input.data);
  else if constexpr (Spellings == spellings::many)
    require_same(wire, encoded<Dialect>(decoded<T, Dialect>(wire)));
  else
    encoded<Dialect>(decoded<T, Dialect>(wire));
  return {};
}

}  // namespace fuzz
