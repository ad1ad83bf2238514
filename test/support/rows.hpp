// Checks on a type that uses <bitflect/wire.hpp>.
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include <bitflect/wire.hpp>

#include "support/schema.hpp"

namespace support {

struct little {
  static constexpr bitflect::wire_format format{};
};

struct big {
  static constexpr bitflect::wire_format format{.name = "big", .byte_order = std::endian::big};
};

/// As the RFCs draw their headers.
struct network {
  static constexpr bitflect::wire_format format{
      .byte_order = std::endian::big, .bit_order = bitflect::bit_order::highest_first, .canonical = true};
};

/// The value has these bytes and arrives as it was, on both paths and by its schema, which also agree on damaged bytes.
template <class Dialect = little, class T>
void check_rows(const T& value, std::string_view expected, const char* bitset_path = "") {
  namespace inner = bitflect::detail;
  const std::string digits = hex(from_hex(expected));
  const bytes wire = from_hex(digits);
  CHECK(hex_of<Dialect>(value) == digits);
  CHECK(bitflect::measure<Dialect>(value).bytes() == wire.size());
  bytes exact(wire.size());
  CHECK(static_cast<bool>(inner::encode_reporting<inner::message<T, Dialect>, inner::path::compiled>(
      value, exact, 0, inner::default_options)));
  CHECK(hex(exact) == digits);
  exact.pop_back();
  CHECK(bitflect::encode<Dialect>(value, std::span(exact)).error().code == bitflect::errc::buffer_too_small);

  // It is the object of the last call with this type, so it holds another value.
  static T used{};
  const bitflect::result got = bitflect::decode<Dialect>(wire, used);
  CHECK_MESSAGE(static_cast<bool>(got), summary(got));
  CHECK((used == value));

  const auto [path, flag, presence, encoding, least, most] = bitflect::layout<T, Dialect>().rows.front();
  CHECK(least == inner::message<T, Dialect>::form.min_bits);
  CHECK(most == inner::message<T, Dialect>::form.max_bits);
  agreement by_schema = agreement_of<T, Dialect>();
  by_schema.arrays = {bitset_path};
  by_schema.check_each_change(digits);
}

template <class T, class Dialect = little>
std::string refusal_of(std::string_view digits) {
  const bitflect::error fault = decode_error<T, Dialect>(digits);
  CHECK(bitflect::explain<T, Dialect>(from_hex(digits)).message == fault.message());
  return fault.message();
}

template <class Dialect = little, class T>
std::string refusal_to_send(const T& value) {
  return encode_error<Dialect>(value).message();
}

}  // namespace support
