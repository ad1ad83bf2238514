// Holds the codec that works from a schema's JSON, which the tool uses, to the compiled codec of the same type.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <bitflect/inspect.hpp>

#include "schema/codec.hpp"
#include "support/wire.hpp"
#include "tool/json_reader.hpp"

namespace support {

using bitflect::detail::datum;

inline datum parsed(const std::string& text) { return bitflect::tool::read_json(text); }

inline std::shared_ptr<const bitflect::detail::schema> loaded(const std::string& schema_text) {
  std::string problem;
  auto schema = bitflect::detail::load_schema({parsed(schema_text), {}}, problem);
  REQUIRE(problem == "");
  return schema;
}

/// Knows a type only by the text of its schema, and its values only as text.
class json_codec {
 public:
  explicit json_codec(const std::string& schema_text) : schema(loaded(schema_text)) {
    CHECK(bitflect::detail::json_of(*schema) == schema_text);
  }

  /// The value on one line, or the error.
  [[nodiscard]] std::string decode(const std::string& digits) const {
    datum value;
    const bitflect::detail::failure problem = decode_packet(*schema, from_hex(digits), value);
    datum text;
    CHECK(decode_packet(*schema, from_hex(digits), text, bitflect::detail::keeping::text).code == problem.code);
    if (!problem) CHECK(to_json(text) == to_json(value));
    return problem ? problem.message() : to_json_line(value);
  }

  /// The packet in hex, or the error.
  [[nodiscard]] std::string encode(const std::string& text) const {
    bytes packet;
    const bitflect::detail::failure problem = encode_packet(*schema, parsed(text), packet);
    return problem ? problem.text() : hex(packet);
  }

  std::shared_ptr<const bitflect::detail::schema> schema;
};

/// The bit at which the ranges end. They must start at 0 and leave no gap.
inline std::uint64_t end_of_ranges(const bitflect::explanation& parts) {
  std::uint64_t end = 0;
  bool has_gap = false;
  for (const bitflect::explanation::range& next : parts.ranges) {
    has_gap = has_gap || next.first_bit != end;
    end += next.bit_count;
  }
  CHECK_FALSE(has_gap);
  return end;
}

/// Decodes with the compiled codec and, if that works, encodes the value into `again`.
using compiled_codec = bitflect::error (*)(const bytes& packet, bytes& again);

template <class T, class Dialect>
bitflect::error through_compiled(const bytes& packet, bytes& again) {
  T value = T();
  const bitflect::result got = bitflect::decode<Dialect>(packet, value);
  if (got) REQUIRE(static_cast<bool>(bitflect::encode<Dialect>(value, again)));
  return got.error();
}

class agreement {
 public:
  agreement(const std::string& schema_text, compiled_codec compiled) : json(schema_text), compiled_(compiled) {}

  /// Checks a packet that the compiled codec wrote, each prefix, and `steps` packets on a seeded walk away from it.
  void check_around(const std::string& digits, int steps = 40) {
    bytes packet = from_hex(digits);
    CHECK(json.encode(json.decode(digits)) == digits);
    for (std::size_t size = 0; size <= packet.size(); ++size) compare(bytes(packet.data(), packet.data() + size));
    int accepted = 0;
    for (int step = 0; step < steps; ++step) {
      bytes changed = packet;
      // The first bytes hold the flags, which decide the most.
      const std::size_t place = random_.below(step % 4 == 0 ? std::min<std::size_t>(3, packet.size()) : packet.size());
      changed[place] ^= static_cast<std::byte>(step % 3 == 0 ? random_() : 1U << random_.below(8));
      if (!mend(changed)) continue;
      packet = changed;
      ++accepted;
    }
    CHECK(accepted > steps / 5);
  }

  /// Checks a packet that the compiled codec wrote, each prefix, and the packet with one bit changed in each byte, and
  /// each bit in its first few.
  void check_each_change(const std::string& digits) {
    const bytes packet = from_hex(digits);
    CHECK(json.encode(json.decode(digits)) == digits);
    for (std::size_t size = 0; size <= packet.size(); size += size < 48 ? 1 : 7)
      compare(bytes(packet.data(), packet.data() + size));
    for (std::size_t bit = 0; bit < 8 * packet.size(); bit += bit < 96 ? 1 : 8 + random_.below(bit / 4)) {
      bytes changed = packet;
      changed[bit / 8] ^= std::byte{1} << bit % 8;
      compare(changed);
    }
  }

  json_codec json;
  std::vector<std::string> arrays;  ///< The paths of members that are small arrays.

 private:
  /// Most changes spoil a packet. Mending it where the error is leads on to other values.
  bool mend(bytes& packet) {
    for (int attempt = 0; attempt < 6; ++attempt) {
      const bitflect::error fault = compare(packet);
      const auto place = static_cast<std::size_t>(fault.bit_offset / 8);
      if (fault.code == bitflect::errc::none) return true;
      if (fault.code == bitflect::errc::trailing_data)
        packet.resize(place);
      else if (fault.code == bitflect::errc::truncated && packet.size() < place + 24)
        for (int i = 0; i < 24; ++i) packet.push_back(static_cast<std::byte>(random_.coin() ? random_() : 0));
      else
        for (std::size_t i = place; i < packet.size() && i < place + 2; ++i)
          packet[i] &= static_cast<std::byte>(random_.below(4));
    }
    return false;
  }

  std::string sent_on(const bytes& packet) const {
    bytes again;
    CHECK(compiled_(packet, again).code == bitflect::errc::none);
    return hex(again);
  }

  bitflect::error compare(const bytes& packet) {
    INFO("the packet is ", hex(packet));
    bytes again;
    const bitflect::error fault = compiled_(packet, again);
    const bitflect::explanation parts = explain_packet(*json.schema, packet);
    INFO("compiled: ", fault.message(), "; by schema: ", parts.message);
    CHECK(parts.code == fault.code);
    if (fault.code != bitflect::errc::none) {
      // The compiled codec takes some arrays in one piece, and then marks their start.
      if (parts.message.starts_with(fault.path() + '['))
        CHECK(parts.bit_offset >= fault.bit_offset);
      else if (std::any_of(arrays.begin(), arrays.end(), [&](const std::string& path) { return fault.path() == path; }))
        CHECK(parts.bit_offset - fault.bit_offset < 64);
      else
        CHECK(parts.bit_offset == fault.bit_offset);
      CHECK(end_of_ranges(parts) <= 8 * packet.size());
      return fault;
    }
    CHECK(end_of_ranges(parts) == 8 * packet.size());
    // A tree has no room for very many values that take no bits.
    if (datum tree; decode_packet(*json.schema, packet, tree).code == bitflect::errc::too_large) return fault;
    const std::string text = json.decode(hex(packet));
    INFO("its value is ", text);
    const std::string written = json.encode(text);
    if (written == hex(packet) && again == packet) return fault;
    // The value has several spellings, or moves when it is sent on. The schema runs no predicate, so it may keep a
    // member that the compiled writer drops.
    CHECK(json.encode(json.decode(hex(again))) == sent_on(again));
    if (written != hex(packet)) CHECK(sent_on(from_hex(written)) == sent_on(again));
    return fault;
  }

  compiled_codec compiled_;
  random_bits random_{8};
};

template <class T, class Dialect = bitflect::native>
agreement agreement_of() {
  return {bitflect::schema_json<T, Dialect>(), &through_compiled<T, Dialect>};
}

}  // namespace support
