// What BITFLECT_STRUCT and BITFLECT_CLASS take, and where they may stand.
#include <any>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include <doctest/doctest.h>

#include <bitflect/bitflect.hpp>

#include "reflect/many_names.hpp"
#include "support/wire.hpp"

namespace {
namespace vendor {
struct Colour {
  std::uint8_t red, green;
};
}  // namespace vendor
}  // namespace

namespace bitflect::adapt {
BITFLECT_STRUCT(vendor::Colour, green, red);
}  // namespace bitflect::adapt

namespace {

using support::check_bytes;
using support::from_hex;
using support::hex_of;
using u8 = std::uint8_t;

TEST_CASE("another library's type is adapted from outside its namespace") {
  CHECK(hex_of(vendor::Colour{1, 2}) == "0201");
}

struct Nothing {};
BITFLECT_STRUCT(Nothing);

class NothingInside {
  BITFLECT_CLASS(NothingInside);
};

TEST_CASE("a list may be empty") {
  CHECK(bitflect::max_bytes<Nothing> == 0);
  CHECK(hex_of(NothingInside{}).empty());
}

struct Wide {
  bool BITFLECT_TEST_128(m);
  BITFLECT_CLASS(Wide, BITFLECT_TEST_128(m));
};

struct Widest {
  bool BITFLECT_TEST_256(m);
};
BITFLECT_STRUCT(Widest, BITFLECT_TEST_256(m));

TEST_CASE("a list takes 128 members, and up to 256") {
  Wide wide{};
  wide.m00001 = wide.m11133 = true;
  CHECK(hex_of(wide) == "02000000000000000000000000000080");
  CHECK(bitflect::max_bytes<Widest> == 32);
  CHECK(bitflect::flag_index<Widest, "m111133"> == 255);
}

struct Arrays {
  u8 xyz[3];
  u8 grid[2][2];
  vendor::Colour colours[1];
  std::optional<u8> slots[2];
};
BITFLECT_STRUCT(Arrays, xyz, grid, colours, slots);

struct Image {
  char pixels[1024][1024];
  std::uint16_t id;
  bool dirty;
};
BITFLECT_STRUCT(Image, pixels, id, dirty);

TEST_CASE("a C array is one member, whatever its size and rank") {
  check_bytes(Arrays{{1, 2, 3}, {{4, 5}, {6, 7}}, {{9, 8}}, {std::nullopt, 10}}, "010203 04050607 0809 00 010a");
  CHECK(bitflect::max_bytes<Image> == 1 + 1024 * 1024 + 2);
}

template <class T, class U>
struct Pair {
  T first;
  U second;
};
BITFLECT_STRUCT(Pair, second, first);

template <class T, std::size_t N>
struct Row {
  T cells[N];
};
BITFLECT_STRUCT(Row, cells);

template <int Top, class T>
struct Gauge {
  T level;
  BITFLECT_CLASS(Gauge, (level, range(0, Top)));
};

template <class T>
struct Tagged : T {
  u8 tag;
  BITFLECT_CLASS((Tagged, base<T>), tag);
};

TEST_CASE("one annotation serves every instance of a class template") {
  CHECK(hex_of(Pair<u8, Row<u8, 2>>{1, {{2, 3}}}) == "020301");
  CHECK(bitflect::max_bytes<Row<float, 3>> == 12);
  CHECK(hex_of(Tagged<vendor::Colour>{{1, 2}, 3}) == "020103");
}

TEST_CASE("an option may use a template's parameters") {
  CHECK(bitflect::measure(Gauge<7, int>{5}).bits() == 3);
  CHECK(bitflect::max_bytes<Gauge<256, int>> == 2);
}

struct Bits {
  bool alive : 1;
  u8 fire : 1;
  unsigned team : 3;
  int lean : 4;
  unsigned cached : 5;
  bool operator==(const Bits&) const = default;
};
BITFLECT_STRUCT(Bits, alive, (fire, flag), (team, range(0, 7)), (lean, range(-8, 7)), (cached, skip));

struct TooNarrow {
  u8 team : 2;
  BITFLECT_CLASS(TooNarrow, (team, range(0, 7)));
};

TEST_CASE("a bit-field is a flag or a range, and is decoded in place") {
  check_bytes(Bits{true, 0, 5, -7, 0}, "35 00");  // 1, 0, 101, 0001
  check_bytes(Bits{false, 1, 0, 7, 0}, "e2 01");  // 0, 1, 000, 1111
}

TEST_CASE("a value that its bit-field cannot hold is refused") {
  CHECK(support::decode_error<TooNarrow>("03").code == bitflect::errc::none);
  CHECK(support::decode_error<TooNarrow>("04").code == bitflect::errc::out_of_range);
}

struct Undefined;

struct Locals {
  std::any anything;
  std::function<int()> callback;
  std::mutex lock;
  std::atomic<int> users;
  std::unique_ptr<int> cache;
  Undefined* owner;
  const int version = 3;
  u8 id;
};
BITFLECT_STRUCT(Locals, (anything, skip), (callback, skip), (lock, skip), (users, skip), (cache, skip), (owner, skip),
                (version, skip), id);

struct Borrower {
  u8 id;
  Undefined& world;
};
BITFLECT_STRUCT(Borrower, id, (world, skip));

TEST_CASE("a skipped member may be of any type, and is left alone") {
  Locals value{};
  value.anything = 5;
  value.callback = [] { return 6; };
  REQUIRE(bitflect::decode(from_hex("07"), value));
  CHECK(value.id == 7);
  CHECK(std::any_cast<int>(value.anything) == 5);
  CHECK(value.callback() == 6);
  CHECK(bitflect::max_bytes<Borrower> == 1);
}

struct LikeOptions {
  u8 range, flag, skip, base;
  BITFLECT_CLASS(LikeOptions, (range, range(0, 15)), (flag, flag), (skip, skip), (base, when("flag")));
};

TEST_CASE("a member may share an option's name") {
  CHECK(hex_of(LikeOptions{3, 1, 9, 0xff}) == "e71f");  // 1, 0011, 11111111
}

class Outer {
  struct Inner {
    u8 level = 4;
    BITFLECT_CLASS(Inner, (level, omit_default));
  };
  BITFLECT_CLASS(Outer, inner_, later_, sibling);
  std::optional<Inner> inner_ = Inner{5};
  u8 later_ = 6;

 public:
  struct Sibling {
    u8 a, b;
  } sibling{8, 7};
};
BITFLECT_STRUCT(Outer::Sibling, b, a);

TEST_CASE("nested classes take either macro, and a list may stand before its members") {
  check_bytes(Outer{}, "01 0105 06 0708");
}

TEST_CASE("a local class takes BITFLECT_CLASS") {
  class Local {
    u8 first_ = 1, second_ = 2;
    BITFLECT_CLASS(Local, second_, first_);
  };
  CHECK(hex_of(Local{}) == "0201");
}

template <class T>
concept shows_later = requires(T value) { value.later_; };

struct StaysPublic {
  BITFLECT_CLASS(StaysPublic, later_);
  u8 later_;
};

TEST_CASE("BITFLECT_CLASS leaves the access level alone") {
  CHECK(shows_later<StaysPublic>);
  CHECK_FALSE(shows_later<Outer>);
}

class Pinned {
  std::uint16_t id_ = 0;
  BITFLECT_CLASS((Pinned, expect_sizeof(2)), id_);
};

TEST_CASE("expect_sizeof is quiet while the size holds") { CHECK(bitflect::max_bytes<Pinned> == 2); }

}  // namespace
