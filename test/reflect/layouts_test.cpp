// Classes with constructors whose lists are complete, however the compiler lays them out.
#include <cstdint>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>
#include <doctest/doctest.h>

#include <bitflect/bitflect.hpp>

#include "support/wire.hpp"

namespace {

using u8 = std::uint8_t;

template <class... T>
const bool are_accepted =
    (bitflect::detail::members_of<T>::is_sound() && ...) && !(bitflect::detail::find_unlisted_data<T>() || ...);

struct Empty {};
struct AlsoEmpty : Empty {};
struct Listener {
  virtual ~Listener() = default;
};
class Engine {
 public:
  virtual ~Engine() = default;

 protected:
  int frame = 0;
  double clock = 0;
  u8 state = 0;
};
struct Padded {
  Padded() : wide(1) {}
  double wide;
  u8 narrow = 0;
};
BITFLECT_STRUCT(Padded, narrow, wide);

struct Abstract {
  virtual ~Abstract() = default;
  virtual void tick() = 0;
  u8 id = 0;
};
BITFLECT_STRUCT(Abstract, id);

struct InPadding : Padded {
  InPadding() : next(1) {}
  u8 next;
};
BITFLECT_STRUCT((InPadding, base<Padded>), next);

struct GainsTable : Padded {
  virtual ~GainsTable() = default;
  int next = 0;
};
BITFLECT_STRUCT((GainsTable, base<Padded>), next);

struct TwoBases : Padded, Listener {
  int next = 0;
};
BITFLECT_STRUCT((TwoBases, base<Padded>), next);

struct OnEngine : Engine {
  [[no_unique_address]] Empty policy;
  int health = 0;
  BITFLECT_CLASS(OnEngine, health, frame, (policy, skip));
};

struct Shares : virtual Engine {
  int health = 0;
};
BITFLECT_STRUCT(Shares, health);

struct SharesAtLast final : Shares {
  int armour = 0;
};
BITFLECT_STRUCT((SharesAtLast, base<Shares>), armour);

struct SharesListed : virtual Padded {
  u8 health = 0;
  BITFLECT_CLASS(SharesListed, health, wide, narrow);
};

struct Dense {
  u8 a, b, c, d, e, f, g, h, i, j, k, l;
};
struct SharesBesidePadding : virtual Dense {
  u8 id = 0;
  int health = 0;
};
BITFLECT_STRUCT(SharesBesidePadding, id, health);

struct AfterDense : Listener, Padded, Dense {
  u8 id = 0;
  double time = 0;
};
BITFLECT_STRUCT((AfterDense, base<Padded>), id, time);

TEST_CASE("virtual tables, bases without a list and virtual bases are not taken for forgotten members") {
  CHECK(are_accepted<Padded, Abstract, InPadding, GainsTable, TwoBases, OnEngine, Shares, SharesAtLast, SharesListed>);
  CHECK(are_accepted<SharesBesidePadding, AfterDense>);
}

class alignas(64) Aligned {
  u8 first_ = 0;
  alignas(16) u8 second_ = 0;
  BITFLECT_CLASS(Aligned, second_, first_);
};

struct Tagged : Empty {
  u8 id;
};
class Clashes : Empty {
  Tagged first_{};
  BITFLECT_CLASS(Clashes, (first_, skip));
};

class Overlaid {
  [[no_unique_address]] Padded first_;
  u8 second_ = 0;
  [[no_unique_address]] Empty third_;
  [[no_unique_address]] AlsoEmpty fourth_;
  BITFLECT_CLASS(Overlaid, first_, second_, third_, (fourth_, skip));
};

struct Undefined;
class Mixed {
 public:
  explicit Mixed(Undefined& world) : world_(world) {}

 private:
  u8 id_ = 0;
  Undefined& world_;
  unsigned team_ : 3 = 0;
  unsigned : 0;
  std::uint64_t score_ : 40 = 0;
  double time_ = 0;
  bool alive_ : 1 = false;
  BITFLECT_CLASS(Mixed, id_, (world_, skip), (team_, range(0, 7)), (score_, skip), time_, alive_);
};

struct WithUnion {
  WithUnion() : wide(0) {}
  u8 tag = 0;
  union {
    u8 narrow[5];
    int wide;
  };
};
BITFLECT_STRUCT(WithUnion, tag, narrow, (wide, skip));

class Described : public Listener {
 public:
  u8 last_listed = 0;
  alignas(8) u8 aligned = 0;

 private:
  std::string name_;
  BOOST_DESCRIBE_CLASS(Described, (), (aligned, last_listed), (), (name_))
};

TEST_CASE("alignas, empty members, references and bit-fields are not taken for forgotten members") {
  CHECK(are_accepted<Aligned, Clashes, Overlaid, Mixed, WithUnion, Described>);
}

struct Partial {
  u8 id = 0;
  u8 cache = 0;
};
BITFLECT_STRUCT((Partial, bitflect::partial), id);

struct Holder {
  Partial part;
};
BITFLECT_STRUCT(Holder, (part, omit_default));

TEST_CASE("what a partial list leaves out stays local") {
  Holder holder{{1, 9}};
  CHECK(support::hex_of(holder) == "0101");
  REQUIRE(bitflect::decode(support::from_hex("00"), holder));
  CHECK(holder.part.id == 0);
  CHECK(holder.part.cache == 9);
}

}  // namespace
