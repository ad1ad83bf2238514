// The user's own code inside a call: codecs, hooks, predicates and their context.
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct world {
  std::vector<std::string> names{"ann", "bob"};
  bool shares = true;
  std::string log{};
};

struct reference {
  std::string name;
  bool operator==(const reference&) const = default;
};

struct effect {
  std::optional<reference> instigator{};
  std::uint8_t level = 0;
  bool operator==(const effect&) const = default;
};
BITFLECT_STRUCT((effect, after_decode([](effect&, world& place) { place.log += "base "; })),
                (instigator, present_if([](const effect&, const world& place) { return place.shares; })), level);

struct checked_effect : effect {
  bool accept(world& place) {
    place.log += "derived";
    doubled = 2 * level;
    return level != 13;
  }
  int doubled = 0;
};
BITFLECT_STRUCT((checked_effect, base<effect>, after_decode(&checked_effect::accept)), (doubled, skip));

struct tens {
  static constexpr bool bit_packed = true;
  static constexpr std::uint64_t min_bits = 4, max_bits = 4;
  static bool encode(auto& out, const int& value) {
    return value % 10 == 0 && out.write(static_cast<unsigned>(value / 10), 4);
  }
  static bool decode(auto& in, int& value) {
    std::uint64_t code = 0;
    if (!in.read(code, 4)) return false;
    value = 10 * static_cast<int>(code);
    return true;
  }
};

struct score {
  int points = 0;
  std::optional<int> bonus{};
  bool operator==(const score&) const = default;
};
BITFLECT_STRUCT(score, (points, omit_default, with<tens>), (bonus, with<tens>));

/// Declares the byte that its four bits take in an aligned message.
struct low_nibble : tens {
  static constexpr bool bit_packed = false;
  static constexpr std::uint64_t min_bits = 8, max_bits = 8;
};

struct aligned_score {
  int points = 0;
};
BITFLECT_STRUCT(aligned_score, (points, omit_default, with<low_nibble>));

/// Breaks its declared size, and overlooks a failed read.
struct careless {
  static constexpr std::uint64_t max_bits = 8;
  static bool encode(auto& out, const int& /*value*/) { return out.write(0, 16); }
  static bool decode(auto& in, int& /*value*/) {
    std::uint64_t code = 0;
    static_cast<void>(in.read(code, 8));
    return true;
  }
};

struct sloppy {
  int value;
};
BITFLECT_STRUCT(sloppy, (value, with<careless>));

}  // namespace

template <>
struct bitflect::codec<reference> {
  static bool encode(auto& out, const reference& from) {
    const world& place = out.context();
    for (std::size_t id = 0; id < place.names.size(); ++id)
      if (place.names[id] == from.name) return bitflect::encode_value(out, static_cast<std::uint8_t>(id));
    return false;
  }
  static bool decode(auto& in, reference& to) {
    const world& place = in.context();
    std::uint8_t id = 0;
    if (!bitflect::decode_value(in, id)) return false;
    if (id >= place.names.size()) return in.fail(errc::invalid_value, "no object has id {}", id);
    to.name = place.names[id];
    return true;
  }
};

TEST_CASE("the context reaches codecs and predicates") {
  world place;
  const effect sent{reference{"bob"}, 3};
  check_bytes(sent, "01 01 03", bitflect::with_context(place));
  place.shares = false;
  CHECK(hex_of(sent, bitflect::with_context(place)) == "0003");
  CHECK(bitflect::flag_word(sent, bitflect::with_context(place)).none());
}

TEST_CASE("a codec's failure names the member, with or without a cause of its own") {
  world place;
  CHECK(decode_error<effect>("01 09 03", bitflect::with_context(place)).message() ==
        "effect.instigator: no object has id 9 (at bit 8)");
  CHECK(encode_error(effect{reference{"eve"}}, bitflect::with_context(place)).message() ==
        "effect.instigator: the codec refused the value (at bit 8)");
  CHECK(place.log.empty());
}

TEST_CASE("hooks run once after a decode, bases first") {
  world place;
  const auto got = bitflect::decode<checked_effect>(from_hex("00 04"), bitflect::with_context(place));
  REQUIRE(got);
  CHECK(got->doubled == 8);
  CHECK(place.log == "base derived");
}

TEST_CASE("a hook may reject the value") {
  world place;
  const bitflect::error error =
      decode_error<std::vector<checked_effect>>("02 0001 000d", bitflect::with_context(place));
  CHECK(error.code == errc::rejected);
  CHECK(error.message() == "vector[1]: the after_decode hook rejected the value (at bit 24)");
}

TEST_CASE("with sends one member through a codec, which may ask for bits") {
  static_assert(bitflect::max_bytes<score> == 2);
  check_bytes(score{}, "00");
  check_bytes(score{30, 150}, "cf03");
  CHECK(decode_error<score>("01").code == errc::not_canonical);
  CHECK(encode_error(score{5}).path() == "score.points");
}

TEST_CASE("omit_default works on a codec whose declared size holds only in an aligned message") {
  check_bytes(aligned_score{}, "00");
  check_bytes(aligned_score{30}, "01 03");
}

TEST_CASE("a codec is held to its declared size, and cannot hide a failure") {
  CHECK(encode_error(sloppy{}).code == errc::invalid_value);
  CHECK(decode_error<sloppy>("").code == errc::truncated);
}
