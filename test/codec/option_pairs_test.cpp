// Options in pairs: a presence rule must not change what an encoding delivers or refuses.
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/unity.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;
namespace option = bitflect::option;

constexpr float infinity = std::numeric_limits<float>::infinity();

// Each kind has values to try. The first is the default, and is beyond the ends of the encodings below.

struct whole {
  using type = int;
  static constexpr std::array<int, 7> values{-9, -20, -8, 0, 3, 7, 1000};
};

struct real {
  using type = float;
  static constexpr std::array<float, 9> values{1e9F, 2e9F, 65504, 100, 0, -0.0F, 0.25F, 7.5F, infinity};
};

struct pair {
  using type = std::array<float, 2>;
  static constexpr std::array<type, 4> values{{{1e9F, 0}, {100, 0}, {200, 0}, {0, 0.25F}}};
};

struct maybe {
  using type = std::optional<int>;
  static constexpr std::array<type, 5> values{-9, std::nullopt, 0, -20, 1000};
};

/// What each member arrives as, bit for bit, or the error.
template <class T>
std::string outcome(const T& baseline, const T& value) {
  bytes wire;
  bytes delta;
  T whole_copy = baseline;
  T delta_copy;
  const bitflect::result sent = bitflect::encode(value, wire);
  if (!sent)
    return std::to_string(static_cast<int>(sent.error().code)) +
           sent.error().path().substr(sent.error().path().find('.'));
  REQUIRE(bitflect::decode(wire, whole_copy));
  if (bitflect::measure(baseline)) {
    REQUIRE(bitflect::encode_delta(baseline, value, delta));
    REQUIRE(bitflect::decode_delta(delta, baseline, delta_copy));
    CHECK(hex_of(delta_copy.value) == hex_of(whole_copy.value));
  }
  return hex_of(whole_copy.value);
}

template <class Kind, auto... Encoding>
struct pairs {
  using type = typename Kind::type;

  struct alone {
    type source = Kind::values[0], value = Kind::values[0];
    BITFLECT_CLASS(alone, (source, skip), (value, Encoding...));
  };
  struct omitted {
    type source = Kind::values[0], value = Kind::values[0];
    BITFLECT_CLASS(omitted, (source, skip), (value, omit_default, Encoding...));
  };
  struct copied {
    type source = Kind::values[0], value = Kind::values[0];
    BITFLECT_CLASS(copied, source, (value, bitflect::same_as("source"), Encoding...));
  };

  static void check() {
    random_bits random{Kind::values.size()};
    const auto pick = [&] { return Kind::values[random.below(Kind::values.size())]; };
    for (int round = 0; round < 100; ++round) {
      const type before = pick();
      const type value = pick();
      const type source = random.coin() ? value : pick();
      const std::string exact = hex_of(value);
      const std::string encoded = outcome(alone{before, before}, alone{source, value});
      CAPTURE(exact);
      const bool is_default = exact == hex_of(Kind::values[0]);
      CHECK(outcome(omitted{before, before}, omitted{source, value}) == (is_default ? exact : encoded));
      // A copy may be more exact than the encoding, but only where the encoding holds the value.
      const std::string copy = outcome(copied{before, before}, copied{source, value});
      CHECK((copy == encoded || (copy == exact && exact == hex_of(source) && is_fine(value))));
    }
  }

  static bool is_fine(const type& value) {
    if constexpr (std::is_same_v<Kind, real>) return value == 0 || value == 0.25F;
    if constexpr (std::is_same_v<Kind, pair>) return value[0] == 0;
    return false;
  }
};

TEST_CASE("omit_default and same_as deliver what each encoding delivers alone, also in a delta") {
  pairs<whole, option::range(0, 7)>::check();
  pairs<whole, option::range(0, 7), option::clamp>::check();
  pairs<whole, option::bits(4), option::clamp>::check();
  pairs<real, option::finite>::check();
  pairs<real, option::half, option::clamp>::check();
  pairs<real, option::quantize(0, 100, 0.5), option::clamp>::check();
  pairs<pair, option::quantize(0, 100, 0.5), option::clamp>::check();
  pairs<maybe, option::range(0, 7), option::clamp>::check();
}

struct gun {
  int ammo = -1;
  bool operator==(const gun&) const = default;
};
BITFLECT_STRUCT(gun, (ammo, range(0, 100), clamp));

struct holster {
  gun held;
  bool operator==(const holster&) const = default;
};
BITFLECT_STRUCT(holster, (held, omit_default));

TEST_CASE("a clamped default inside a nested struct does not stand for the end of the range") {
  check_bytes(holster{}, "00");
  check_bytes(holster{{0}}, "01");
}

struct scout {
  int ammo = -1;
  int note = 0;
};
BITFLECT_STRUCT(scout, (ammo, omit_default, range(0, 100), clamp), (note, omit_if([](int note) { return note == 0; })));

TEST_CASE("a delta tells a clamped default from the end of the range beside a predicate") {
  for (const scout baseline : {scout{-1, 0}, scout{0, 0}, scout{0, 1}})
    for (const scout value : {scout{-1, 0}, scout{0, 2}, scout{5, 0}}) {
      bytes delta;
      scout got = baseline;
      REQUIRE(bitflect::encode_delta(baseline, value, delta));
      REQUIRE(bitflect::decode_delta(delta, got, got));
      CHECK(got.ammo == value.ammo);
    }
}

struct item {
  int id = 0, count = 0;
  bool operator==(const item& other) const { return id == other.id; }
};

struct trade {
  item give, take;
  float x = 0, y = 0, rough = 0, fine = 0;
  int on = 0, level = 0;
};
BITFLECT_STRUCT(trade, give, (take, bitflect::same_as("give")), x, (y, bitflect::same_as("x")),
                (rough, quantize(0, 8, 1)), (fine, bitflect::same_as("rough")), (on, flag),
                (level, bitflect::same_as("on")));

TEST_CASE("same_as sends what == overlooks, and what the source would lose on its way") {
  const auto got = bitflect::decode<trade>(from_hex(hex_of(trade{{1, 5}, {1, 99}, 0, -0.0F, 2.25F, 2.25F, 5, 5})));
  REQUIRE(got);
  CHECK(got->take.count == 99);
  CHECK(std::signbit(got->y));
  CHECK(got->fine == 2.25F);
  CHECK(got->level == 5);
  CHECK(bitflect::flag_word(trade{{1, 5}, {1, 5}, 1, 1, 2, 2, 0, 0}).none());
}

struct pick {
  std::string account, name;
};
BITFLECT_STRUCT(pick, account, (name, max_size(2), utf8, bitflect::same_as("account")));

TEST_CASE("the reader holds a same_as copy to the member's own checks") {
  CHECK(decode_error<pick>("00 02 6162").code == errc::none);
  CHECK(decode_error<pick>("00 03 616263").message() == "pick.name: count 3 is over the limit of 2 (at bit 40)");
  CHECK(decode_error<pick>("00 01 ff").code == errc::invalid_value);
  CHECK(encode_error(pick{"abc", "abc"}).path() == "pick.name");
}

struct slot {
  std::uint8_t index = 0;
};
BITFLECT_STRUCT((slot, after_decode([](const slot& self) { return self.index < 8; })), index);

struct belt {
  std::array<slot, 2> slots;
};
BITFLECT_STRUCT((belt, bitflect::unity::by_memcpy,
                 after_decode([](const belt& self) { return self.slots[0].index != 0; })),
                slots);

TEST_CASE("by_memcpy runs the hooks of its struct and of those inside it") {
  using bitflect::unity::ngo;
  CHECK(decode_error<belt, ngo>("01 02").code == errc::none);
  CHECK(decode_error<belt, ngo>("00 02").code == errc::rejected);
  CHECK(decode_error<belt, ngo>("01 c8").message() ==
        "belt.slots[1]: the after_decode hook rejected the value (at bit 8)");
}

}  // namespace
