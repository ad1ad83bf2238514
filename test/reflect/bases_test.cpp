// Class hierarchies: annotated bases, bases that cannot be edited, and types that cannot be made.
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/bitflect.hpp>

#include "support/wire.hpp"

namespace {

using support::check_bytes;
using support::from_hex;
using support::hex_of;
using u8 = std::uint8_t;

struct Root {
  u8 id = 0;
  bool alive = false;
  bool operator==(const Root&) const = default;
};
BITFLECT_STRUCT(Root, id, alive);

struct Middle : Root {
  u8 id = 0;
  bool operator==(const Middle&) const = default;
};
BITFLECT_STRUCT((Middle, base<Root>), id);

class Leaf : private Middle {
 public:
  Leaf() = default;
  Leaf(const Middle& middle, u8 armour) : Middle(middle), armour_(armour) {}
  bool operator==(const Leaf&) const = default;

 private:
  std::optional<u8> armour_;
  BITFLECT_CLASS((Leaf, base<Middle>), (armour_, when("alive")));
};

TEST_CASE("bases come first and share the flag word, through private and several levels") {
  check_bytes(Leaf({{1, true}, 2}, 3), "03 01 02 03");
  CHECK(bitflect::flag_index<Leaf, "armour_"> == 1);
}

TEST_CASE("a base and a derived class may each have a member of one name") {
  const auto got = bitflect::decode<Middle>(from_hex("00 01 02"));
  REQUIRE(got);
  CHECK(got.value().Root::id == 1);
  CHECK(got.value().id == 2);
}

struct Marker {};
struct Point {
  u8 x, y;
};

struct Flattened : Marker, Point {
  u8 z;
};
BITFLECT_STRUCT(Flattened, z, y, x);

struct Segment : Point, Marker {
  Point end;
};
BITFLECT_STRUCT((Segment, base<Point>, base<Marker>), end);

struct FlatSegment : Point {
  Point end;
};
BITFLECT_STRUCT(FlatSegment, x, y, end);

struct SkipsALevel : Middle {
  u8 own;
};
BITFLECT_STRUCT((SkipsALevel, base<Root>), id, own);

TEST_CASE("an aggregate may list a base's members itself, and need not list an empty base") {
  CHECK(hex_of(Flattened{{}, {1, 2}, 3}) == "030201");
  CHECK(bitflect::max_bytes<Segment> == 4);
  CHECK(bitflect::max_bytes<FlatSegment> == 4);
  CHECK(bitflect::max_bytes<SkipsALevel> == 4);
}

class Shape {
 public:
  virtual ~Shape() = default;
  [[nodiscard]] virtual int corners() const = 0;
  u8 layer = 1;
  BITFLECT_CLASS(Shape, (layer, omit_if([](u8 number) { return number == 0; })));
};

struct Square final : Shape {
  Square() { layer = 4; }
  [[nodiscard]] int corners() const override { return 4; }
};
BITFLECT_STRUCT((Square, base<Shape>));

TEST_CASE("the default is that of the most-derived type") {
  Square square;
  square.layer = 0;
  REQUIRE(bitflect::decode(from_hex("00"), square));
  CHECK(square.layer == 4);
}

struct NoDefault {
  explicit NoDefault(u8 fill) : cell{fill, fill} {}
  bool known = true;
  u8 cell[2];
  std::string name = "x";
  BITFLECT_CLASS(NoDefault, known, (cell, gated_by("known")), (name, when("known")));
};

TEST_CASE("a type without a default constructor gets value-initialised members") {
  NoDefault value(7);
  CHECK(hex_of(value) == "0107070178");
  REQUIRE(bitflect::decode(from_hex("00"), value));
  CHECK(value.cell[1] == 0);
  CHECK(value.name.empty());
}

struct Actor {
  bool alive = true;
};

struct Reference {
  [[nodiscard]] bool is_alive() const { return actor != nullptr && actor->alive; }
  Actor* actor = nullptr;
};

struct PackageMap {
  Actor actors[4];
  int loads = 0;
};

}  // namespace

template <>
struct bitflect::codec<Reference> {
  static bool encode(auto& out, const Reference& reference) {
    return bitflect::encode_value(out, static_cast<u8>(reference.actor - out.context().actors));
  }
  static bool decode(auto& in, Reference& reference) {
    u8 id = 0;
    if (!bitflect::decode_value(in, id) || id >= 4) return false;
    reference.actor = &in.context().actors[id];
    return true;
  }
};

namespace {

struct Hit {
  bool blocking;
  std::optional<u8> bone;
};

/// Stands for an engine's class, so it has no annotation.
class EngineContext {
 public:
  virtual ~EngineContext() = default;

  void fill(PackageMap& map) {
    instigator_ = {&map.actors[1]};
    ability_ = {&map.actors[2]};
    actors_ = {{&map.actors[3]}};
    hit_ = std::make_shared<Hit>(Hit{true, 9});
    origin_ = {5, 6};
    has_origin_ = replicate_instigator_ = 1;
  }
  [[nodiscard]] bool is_blank() const {
    return cached_ == nullptr && ability_.actor == nullptr && actors_.empty() && !hit_ && has_origin_ == 0 &&
           origin_.x == 0;
  }
  [[nodiscard]] const Actor* cached() const { return cached_; }

  int level = 1;

 protected:
  virtual void derive_cache() { cached_ = instigator_.actor; }

  Reference instigator_, ability_;
  std::vector<Reference> actors_;
  std::shared_ptr<Hit> hit_;
  Point origin_{};
  u8 has_origin_ : 1 = 0;
  u8 replicate_instigator_ : 1 = 0;

 private:
  Actor* cached_ = nullptr;
};

class GameContext : public EngineContext {
 public:
  bool blocked = false;
  bool critical = false;

 private:
  // clang-format off
  BITFLECT_CLASS((GameContext, after_decode([](GameContext& self, PackageMap& map) { self.derive_cache(); ++map.loads; })),
                 (instigator_, present_if([](const GameContext& self) {
                    return self.replicate_instigator_ != 0 && self.instigator_.is_alive();
                  })),
                 (ability_, present_if([](const auto& self) { return self.ability_.is_alive(); })),
                 (actors_, omit_empty, max_size(31)), hit_, (origin_, gated_by("has_origin_")), (has_origin_, flag),
                 (blocked, echo), (critical, echo), (replicate_instigator_, skip), (level, skip));
  // clang-format on
};

TEST_CASE("a derived class lists the protected members and bit-fields of an engine's base") {
  PackageMap map;
  const auto context = bitflect::with_context(map);
  const std::string full =
      "5f"
      "01"
      "02"
      "0103"
      "0309"
      "0506"
      "01";
  GameContext sent;
  sent.fill(map);
  sent.critical = true;
  CHECK(hex_of(sent, context) == full);

  GameContext received;
  received.level = 7;
  REQUIRE(bitflect::decode(from_hex(full), received, context));
  CHECK(received.cached() == &map.actors[1]);
  CHECK(received.critical);
  CHECK(map.loads == 1);

  SUBCASE("predicates read local members, which the reader lacks") {
    CHECK(hex_of(received, context) == "5e" + full.substr(4));
    map.actors[2].alive = false;
    CHECK(hex_of(received, context) == "5c" + full.substr(6));
  }
  SUBCASE("an empty message leaves only the local members") {
    REQUIRE(bitflect::decode(from_hex("00"), received, context));
    CHECK(received.is_blank());
    CHECK_FALSE(received.critical);
    CHECK(received.level == 7);
  }
  SUBCASE("a nested failure names its member, and the hook does not run") {
    const auto got = bitflect::decode(from_hex("02 04"), received, context);
    CHECK(got.error().message().find("GameContext.ability_") != std::string::npos);
    CHECK(map.loads == 1);
  }
}

}  // namespace
