// Versions: reserve_bits, a codec that writes nothing at the end of a body, and bodies inside one another.
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;
using bitflect::flag_set;
using u8 = std::uint8_t;

template <class T>
struct save {
  T kind{};
  u8 after = 9;
  bool operator==(const save&) const = default;
};
BITFLECT_STRUCT((save, extensible), (kind, bitflect::reserve_bits(4)), after);

BOOST_DEFINE_FIXED_ENUM_CLASS(old_team, u8, red, blue)
BOOST_DEFINE_FIXED_ENUM_CLASS(new_team, u8, red, blue, green)
enum class old_gait : u8 { walk = 1, swim = 4 };
BOOST_DESCRIBE_ENUM(old_gait, walk, swim)
enum class new_gait : u8 { walk = 1, swim = 4, fly = 16 };
BOOST_DESCRIBE_ENUM(new_gait, walk, swim, fly)

template <class Old, class New>
void check_growth(const Old& old_value, const New& same, const New& added, errc refusal) {
  CHECK(check_wire(save<Old>{old_value}, many_spellings) == hex_of(save<New>{same}));
  const bitflect::error error = decode_error<save<Old>>(hex_of(save<New>{added}));
  CHECK(error.code == refusal);
  CHECK(error.path().ends_with(".kind"));

  bytes delta;
  save<New> mirror{same};
  REQUIRE(bitflect::encode_delta(mirror, save<New>{added}, delta));
  REQUIRE(bitflect::decode_delta(delta, mirror, mirror));
  CHECK(mirror.kind == added);
}

TEST_CASE("with reserve_bits, an old reader reads the old alternatives and refuses a new one by name") {
  using grown = std::variant<u8, bool, int>;
  check_growth(std::variant<u8, bool>(u8{5}), grown(u8{5}), grown(7), errc::unknown_type);
  check_growth(old_team::blue, new_team::blue, new_team::green, errc::invalid_value);
  check_growth(flag_set(old_gait::swim), flag_set(new_gait::swim), flag_set(new_gait::fly), errc::invalid_value);
  CHECK(hex_of(save<std::variant<u8, bool>>{u8{5}}) == "14509000");
}

struct shape {
  virtual ~shape() = default;
};
struct disc : shape {
  u8 radius = 3;
  BITFLECT_CLASS(disc, radius);
};

struct drawing {
  std::unique_ptr<shape> figure;
  std::unique_ptr<old_team> team;
  std::vector<old_gait> gaits;
};
BITFLECT_STRUCT(drawing, (figure, one_of<disc>, bitflect::reserve_bits(9)), (team, bitflect::reserve_bits(9)),
                (gaits, max_size(1), as_flags, bitflect::reserve_bits(8)));

TEST_CASE("reserve_bits fits a one_of, reaches into pointers and containers, and counts in sizes and hashes") {
  check_bytes(drawing{std::make_unique<disc>(), std::make_unique<old_team>(), {old_gait::swim}},
              "03 0000 03 0000 01 02");
  static_assert(bitflect::max_bytes<drawing> == 8);
  CHECK(hex_of<bitflect::unity::ngo>(save<old_team>{old_team::blue}) == "0109");
}

/// Writes a byte, or nothing for 0 if the context says so.
struct terse {
  static bool encode(auto& out, const u8& value) { return out.context() || out.write(value, 8); }
  static bool decode(auto& in, u8& value) {
    std::uint64_t code = 0;
    const bool ok = in.context() || in.read(code, 8);
    value = static_cast<u8>(code);
    return ok;
  }
};

struct ending {
  u8 last = 7;
};
BITFLECT_STRUCT((ending, extensible), (last, with<terse>));

TEST_CASE("a codec at the end of a body is missing only if it asks for bits") {
  bool is_terse = true;
  CHECK(hex_of(ending{0}, bitflect::with_context(is_terse)) == "00");
  CHECK(bitflect::decode<ending>(from_hex("00"), bitflect::with_context(is_terse))->last == 0);
  is_terse = false;
  const auto older = bitflect::decode<std::vector<ending>>(from_hex("03 00 00 00"),
                                                           bitflect::with_context(is_terse, {.max_depth = 2}));
  REQUIRE(older);
  CHECK(older->back().last == 7);
}

struct counted {
  static bool encode(auto& out, const u8& value) { return ++out.context(), out.write(value, 8); }
  static bool decode(auto& in, u8& value) { return bitflect::decode_value(in, value); }
};

struct chain {
  u8 value = 0;
  std::vector<chain> rest;
  bool operator==(const chain&) const = default;
};
BITFLECT_STRUCT((chain, extensible), (value, with<counted>), rest);

TEST_CASE("bodies inside one another are encoded in time that is linear in their depth") {
  for (const int depth : {10, 100}) {
    chain head;
    for (int i = 1; i < depth; ++i) head = chain{static_cast<u8>(i), {head}};
    int calls = 0;
    bytes wire;
    REQUIRE(bitflect::encode(head, wire, bitflect::with_context(calls)));
    CHECK(calls <= 4 * depth);
    CHECK(*bitflect::decode<chain>(wire) == head);
  }
}

class id {
 public:
  explicit id(u8 value) : value_(value) {}

 private:
  u8 value_;
  BITFLECT_CLASS(id, value_);
};

struct selection {
  std::variant<id, u8> first;
  std::optional<id> second;
  id third;
};
BITFLECT_STRUCT(selection, first, second, (third, when("second")));

TEST_CASE("a variant or an optional of a type without a default constructor can be encoded and hashed") {
  CHECK(hex_of(selection{id(1), id(2), id(3)}) == "0100010203");
  static_assert(bitflect::schema_hash<selection> != 0);
}

}  // namespace
