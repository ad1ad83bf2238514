// The speed tricks give what the checked path gives, and leave nothing of an absent member in the buffer.
#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;

struct Point {
  float x, y, z;
};

/// One member for each case of the vector code: symmetric, two step sizes, an origin that is not zero, clamped, the
/// widest and the narrowest code, and structs.
struct Samples {
  std::uint8_t shift = 0;
  std::vector<float> even, uneven, offset, clamped, widest, narrowest;
  std::vector<Point> points;
};
BITFLECT_STRUCT(Samples, (shift, bits(3)), (even, quantize(-512, 512, 0.01)), (uneven, quantize(-3.3, 7.1, 0.07)),
                (offset, quantize(10, 20, 0.003)), (clamped, quantize(-1, 5, 0.01), clamp),
                (widest, quantize_bits(-1, 1, 24)), (narrowest, quantize(0, 1, 1)), (points, quantize(0, 64, 0.01)));

float between(random_bits& random, float lo, float hi) {
  const std::size_t place = random.below(1U << 20U);
  return place % 16 == 0 ? (place % 32 == 0 ? lo : hi) : lo + (hi - lo) * 0x1p-20F * static_cast<float>(place);
}

Samples samples(random_bits& random, std::size_t count) {
  Samples value;
  for (std::size_t i = 0; i < count; ++i) {
    value.even.push_back(i % 9 == 0 ? -0.0F : between(random, -512, 512));
    value.uneven.push_back(between(random, -3.3F, 7.1F));
    value.offset.push_back(between(random, 10, 20));
    value.clamped.push_back(i % 7 == 0 ? -std::numeric_limits<float>::infinity() : between(random, -3, 9));
    value.widest.push_back(between(random, -1, 1));
    value.narrowest.push_back(between(random, 0, 1));
    value.points.push_back({between(random, 0, 64), between(random, 0, 64), between(random, 0, 64)});
  }
  return value;
}

using message = bitflect::detail::message<Samples, bitflect::native>;
constexpr auto checked = bitflect::detail::path::compiled;
constexpr const auto& no_limits = bitflect::detail::default_options;

bitflect::result encode_checked(const Samples& value, bytes& buffer) {
  return bitflect::detail::encode_reporting<message, checked>(value, buffer, 0, no_limits);
}

TEST_CASE("quantised arrays have the codes and values that one float at a time gives") {
  random_bits random{5};
  for (const std::size_t count : {7U, 8U, 17U}) check_wire(samples(random, count), lossy);
  for (const std::size_t count : {383U, 384U, 393U, 3000U}) {
    const Samples value = samples(random, count);
    bytes fast;
    REQUIRE(bitflect::encode(value, fast));
    bytes slow(fast.size());
    REQUIRE(encode_checked(value, slow));
    CHECK(fast == slow);

    Samples expected;
    REQUIRE(bitflect::detail::decode_reporting<message, checked>(fast, 0, bitflect::detail::ending::with_input,
                                                                 expected, no_limits));
    const Samples got = bitflect::decode<Samples>(fast).value();
    for (const auto member :
         {&Samples::even, &Samples::uneven, &Samples::offset, &Samples::clamped, &Samples::widest, &Samples::narrowest})
      CHECK(got.*member == expected.*member);
    CHECK(std::equal(got.points.begin(), got.points.end(), expected.points.begin(), expected.points.end(),
                     [](Point a, Point b) { return a.x == b.x && a.y == b.y && a.z == b.z; }));
  }
}

TEST_CASE("a bad float in a quantised array is named by its index") {
  random_bits random{6};
  bytes buffer(16384);
  const Samples good = samples(random, 400);
  for (const auto member : {&Samples::even, &Samples::uneven, &Samples::offset, &Samples::clamped}) {
    for (const float bad :
         {std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::quiet_NaN(), 513.0F, -513.0F}) {
      Samples value = good;
      (value.*member)[389] = bad;
      const bitflect::result sent = bitflect::encode(value, std::span(buffer));
      CHECK(summary(sent) == summary(encode_checked(value, buffer)));
      CHECK((member == &Samples::clamped && bad == bad ? static_cast<bool>(sent)
                                                       : sent.error().path().ends_with("[389]")));
    }
  }
}

struct Secrets {
  std::optional<std::uint8_t> small;
  std::optional<std::uint64_t> large;
  std::optional<std::uint16_t> middle;
  std::optional<Point> point;
  std::uint32_t plain = 0;
  std::optional<std::uint32_t> word;
  std::optional<std::uint8_t> last;
};

TEST_CASE("what an empty optional once held is nowhere in the buffer") {
  constexpr std::uint64_t secret = 0x5a5a5a5a5a5a5a5a;
  const auto real = std::bit_cast<float>(static_cast<std::uint32_t>(secret));
  for (unsigned present = 0; present < 64; ++present) {
    Secrets value{0x5a, secret, 0x5a5a, Point{real, real, real}, 0, 0x5a5a5a5a, 0x5a};
    const auto keep_if = [present](unsigned bit, auto& member) {
      if ((present >> bit & 1U) != 0)
        member.emplace();
      else
        member.reset();
    };
    keep_if(0, value.small), keep_if(1, value.large), keep_if(2, value.middle);
    keep_if(3, value.point), keep_if(4, value.word), keep_if(5, value.last);
    std::array<std::uint8_t, 64> buffer{};
    REQUIRE(bitflect::encode(value, buffer));
    CHECK(std::count(buffer.begin(), buffer.end(), 0x5a) == 0);
  }
}

struct TwoRuns {
  std::optional<std::uint32_t> a, b;
  std::optional<std::vector<std::uint8_t>> between;
  std::optional<std::uint32_t> c, d;
  bool operator==(const TwoRuns&) const = default;
};

TEST_CASE("two runs whose sizes differ only in the flags that they depend on have a table each") {
  check_bytes(TwoRuns{.a = 1, .b = 2, .between = {}, .c = {}, .d = {}}, "03 01000000 02000000");
  check_bytes(TwoRuns{.a = {}, .b = {}, .between = {}, .c = 3, .d = 4}, "18 03000000 04000000");
}

struct Adjacent {
  std::optional<std::uint8_t> head;
  std::uint64_t a = 1, b = 2;
  std::uint32_t c = 3;
  std::uint8_t d = 4;
  std::uint64_t after_padding = 5, e = 6;
  bool operator==(const Adjacent&) const = default;
};

struct Reordered {
  std::optional<std::uint8_t> head;
  std::uint64_t a = 1, b = 2;
  bool operator==(const Reordered&) const = default;
};
BITFLECT_STRUCT(Reordered, head, b, a);

TEST_CASE("plain members move as one only where their memory is their encoding") {
  check_bytes(Adjacent{}, "00 0100000000000000 0200000000000000 03000000 04 0500000000000000 0600000000000000");
  check_bytes(Reordered{}, "00 0200000000000000 0100000000000000");
}

}  // namespace
