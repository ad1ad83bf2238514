// Members that the fast path moves whether they are present or not.
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;

struct lamp {
  bool on = false;
  bool blinking = false;
  std::uint8_t hue = 0;
  bool operator==(const lamp&) const = default;
};
BITFLECT_STRUCT(lamp, on, (blinking, inline_flag), hue);

struct nothing {
  bool operator==(const nothing&) const = default;
};

/// The blank that stands in for an absent member is outside these ranges.
struct awkward {
  std::optional<int> die{};
  int rank = -1;
  std::optional<int> constant{};
  std::optional<lamp> light{};
  std::optional<nothing> mark{};
  std::vector<int> never{};
  bool operator==(const awkward&) const = default;
};
BITFLECT_STRUCT(awkward, (die, range(1, 6)), (rank, omit_default, range(10, 13)), (constant, range(7, 7)), light, mark,
                (never, max_size(0)));

struct secretive {
  bool open = false;
  std::uint64_t held = 0;
  std::uint64_t gated = 0;
  std::optional<std::uint64_t> hidden{};
  std::vector<std::uint32_t> list{};
};
BITFLECT_STRUCT(secretive, open, (held, when("open")), (gated, gated_by("open")),
                (hidden, present_if(&secretive::open)), (list, when("open"), max_size(8)));

struct packed_secretive {
  secretive inner;
};
BITFLECT_STRUCT((packed_secretive, bit_packed), inner);

/// All of a zeroed buffer after `value` is encoded into it.
template <class T>
std::string buffer_after(const T& value, std::size_t size) {
  bytes buffer(size);
  REQUIRE(bitflect::encode(value, std::span(buffer)));
  return hex(buffer);
}

}  // namespace

TEST_CASE("an absent member is never checked against its range") {
  check_bytes(awkward{}, "00");
  check_bytes(awkward{.die = 6}, "a1");
  check_bytes(awkward{.rank = 13}, "62");
  CHECK(encode_error(awkward{.rank = 0}).path() == "awkward.rank");
}

TEST_CASE("a payload may have no bits, or flags of its own") {
  check_bytes(awkward{.constant = 7, .mark = nothing{}}, "14");
  check_bytes(awkward{.light = lamp{false, true, 0xff}}, "c8 7f");
  check_bytes(nothing{}, "");
}

TEST_CASE("scratch bytes hold nothing of a member that is held back") {
  const secretive secret{false, ~std::uint64_t{0}, ~std::uint64_t{0}, ~std::uint64_t{0}, {~0U, ~0U}};
  for (const std::size_t size : {1U, 30U, 200U}) {
    CHECK(buffer_after(secret, size) == std::string(2 * size, '0'));
    CHECK(buffer_after(packed_secretive{secret}, size) == std::string(2 * size, '0'));
  }
}
