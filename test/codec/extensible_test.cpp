// Extensible structs: old and new readers of old and new writers.
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>
#include <bitflect/values.hpp>

#include "support/wire.hpp"

namespace {

using bitflect::errc;
using support::check_bytes;
using support::check_wire;
using support::decode_error;
using support::hex_of;
using support::many_spellings;
using u8 = std::uint8_t;

struct Fixed {
  u8 id = 1;
  bool alive = false;
  std::optional<u8> ammo;
  bool operator==(const Fixed&) const = default;
};
BITFLECT_STRUCT(Fixed, id, alive, ammo);

struct Old : Fixed {};
BITFLECT_STRUCT((Old, base<Fixed>, extensible));

struct Point {
  u8 x = 3;
  bool seen = true;
  bool operator==(const Point&) const = default;
};

/// It inherits `extensible`, and is the first to ask for bits.
struct Middle : Old {
  u8 level = 7;
  bool visible = true;
  bool operator==(const Middle&) const = default;
};
BITFLECT_STRUCT((Middle, base<Old>), (level, range(0, 9)), visible);

// As a member's initialiser, the list draws a false -Wmaybe-uninitialized from g++ 12.
std::map<u8, u8> starting_items() { return {{1, 2}}; }

/// Its flags outgrow a byte.
struct New : Middle {
  u8 by_old = 11, if_old = 12, unless_old = 13, by_new = 14, unless_new = 15;
  bool gate = true;
  std::optional<u8> shield = 16;
  u8 speed = 17;
  std::string name = "anon";
  std::map<u8, u8> items = starting_items();
  Point point;
  std::variant<u8, bool> choice = true;
  bool inverted = true, in_place = true, last = true;
  bool operator==(const New&) const = default;
};
BITFLECT_STRUCT((New, base<Middle>), (by_old, gated_by("alive")), (if_old, when("ammo")), (unless_old, unless("ammo")),
                (by_new, gated_by("gate")), (unless_new, unless("gate")), gate, shield, (speed, omit_default),
                (name, omit_empty), items, point, choice, (inverted, bitflect::inverted_flag), (in_place, inline_flag),
                last);

/// What a reader of `New` should make of a writer that knows only `Known`.
template <class Known>
New with_defaults(const Known& known) {
  New value;
  static_cast<Known&>(value) = known;
  return value;
}

template <class From, class To>
To received(const From& from, To used) {
  const auto got = bitflect::decode(support::from_hex(hex_of(from)), used);
  REQUIRE_MESSAGE(static_cast<bool>(got), support::summary(got));
  return used;
}

TEST_CASE("the body follows its length in bits, and each flag is right before its member") {
  check_bytes(Old{{5, true, {}}}, "0a 05 01", many_spellings);
  check_bytes(Old{{5, true, 0xff}}, "12 05 ff 03", many_spellings);
  CHECK(hex_of(Middle{{{5, false, {}}}, 9, true}) == "0f0564");
}

TEST_CASE("each version reads each other, into used objects") {
  support::random_bits random{1};
  for (int round = 0; round < 200; ++round) {
    const New value = bitflect::random_value<New>(random);
    const New used = bitflect::random_value<New>(random);
    const Middle& middle = value;
    const Old& old = value;
    CHECK(received<New, Old>(value, used) == old);
    CHECK(received<New, Middle>(value, used) == middle);
    CHECK(received(old, used) == with_defaults(old));
    CHECK(received(middle, used) == with_defaults(middle));
    if (round < 8) check_wire(value, many_spellings);
  }
}

template <class T>
struct Aligned {
  T one;
  std::array<T, 2> pair;
  std::vector<T> list;
  u8 after = 0;
  bool operator==(const Aligned&) const = default;
};

template <class T>
struct Packed : Aligned<T> {
  bool odd = true;
};
BITFLECT_STRUCT((Packed, bit_packed), odd, one, pair, list, after);

template <class T>
struct Outer : Aligned<T> {};
BITFLECT_STRUCT((Outer, extensible), one, pair, list, after);

template <template <class> class Parent, class T>
Parent<T> parent_of(const T& a, const T& b) {
  Parent<T> parent;
  static_cast<Aligned<T>&>(parent) = {a, {b, a}, {a, b, b}, 0x5a};
  return parent;
}

template <template <class> class Parent>
void check_inside() {
  support::random_bits random{2};
  for (int round = 0; round < 20; ++round) {
    const New a = bitflect::random_value<New>(random);
    const New b = bitflect::random_value<New>(random);
    const auto newer = parent_of<Parent, New>(a, b);
    const auto older = parent_of<Parent, Old>(a, b);
    CHECK(received(newer, parent_of<Parent, Old>(b, a)) == older);
    CHECK(received(older, newer) == parent_of<Parent>(with_defaults<Old>(a), with_defaults<Old>(b)));
    if (round == 0) check_wire(older, many_spellings);
  }
}

TEST_CASE("it holds as a member, in an array and in a list") {
  SUBCASE("of an aligned parent") { check_inside<Aligned>(); }
  SUBCASE("of a bit-packed parent") { check_inside<Packed>(); }
  SUBCASE("of an extensible parent") { check_inside<Outer>(); }
}

template <class T>
struct Sparse {
  T inner;
  u8 after = 0xab;
};
BITFLECT_STRUCT(Sparse, (inner, omit_default), after);

TEST_CASE("a value that differs from its default only in a new member is no error to an old reader") {
  Sparse<Middle> value;
  value.inner.level = 0;
  CHECK(hex_of(value) == "010f0140ab");  // The parent stays aligned, although `level` has a range.
  CHECK(received(value, Sparse<Old>{{{9, true, 9}}, 0}).inner == Old{});
}

struct Blob {
  std::vector<u8> data;
  bool operator==(const Blob&) const = default;
};
BITFLECT_STRUCT((Blob, extensible), (data, max_size(4095)));

TEST_CASE("it costs at most two bytes on a small struct, and max_bytes is reached") {
  static_assert(bitflect::max_bytes<Fixed> == 3 && bitflect::max_bytes<Old> == 4);
  static_assert(bitflect::max_bytes<Blob> == 3 + 2 + 4095);
  CHECK(hex_of(Fixed{5, true, 0xff}) == "0305ff");
  // The count has 12 bits, so the length takes a second byte from 15 elements on, and a third from 2047.
  const auto cost = [](std::size_t size) { return hex_of(Blob{std::vector<u8>(size)}).size() / 2 - (2 + size); };
  CHECK(cost(14) == 1);
  CHECK(cost(15) == 2);
  CHECK(cost(2046) == 2);
  CHECK(cost(4095) == 3);
  check_wire(Blob{std::vector<u8>(15, 0xff)}, many_spellings);
}

TEST_CASE("a bad length is an error") {
  CHECK(decode_error<Old>("11 05 01").code == errc::truncated);
  CHECK(decode_error<Old>("ff ff ff ff ff ff ff ff ff 01").code == errc::truncated);
  CHECK(decode_error<Old>("8a 00 05 01").code == errc::not_canonical);
  CHECK(decode_error<Old>("0a 05 05").code == errc::stray_bits);
  CHECK(decode_error<Old>("08 05 01").code == errc::trailing_data);
  CHECK(decode_error<Old>("07 05").path() == "Old.id");
  CHECK(decode_error<Old>("11 05 ff 01").path() == "Old.ammo");
  CHECK(decode_error<Old>("0a 05 03").code == errc::truncated);  // The flag of `ammo` is set, and the body ends.
  CHECK(decode_error<Old>("00").code == errc::none);
}

TEST_CASE("an error inside the body names its member") {
  CHECK(support::encode_error(Middle{{}, 10, true}).path() == "Middle.level");
  CHECK(decode_error<Middle>("0f 05 7c").path() == "Middle.level");
}

TEST_CASE_TEMPLATE("an engine's dialect ignores it", Dialect, bitflect::unity::ngo, bitflect::unreal::ue4) {
  CHECK(hex_of<Dialect>(Old{{5, true, 6}}) == hex_of<Dialect>(Fixed{5, true, 6}));
}

}  // namespace
