// A member that is forgotten in padding fails the first call. With clang it does not compile: see
// compile_fail/padding.cpp.
#include <array>
#include <map>
#include <memory>
#include <variant>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/snapshot.hpp>

#include "support/archive.hpp"
#include "support/forgetful.hpp"
#include "support/wire.hpp"

namespace {

using bitflect::errc;
using namespace support;

class Whole {
 public:
  virtual ~Whole() = default;
  bool is_alive = true;
  bool is_cached = false;
  unsigned team : 3 = 5;
  unsigned : 2;
  bool is_armed : 1 = true;
  int health = 7;
  std::vector<Whole> followers;
};
BITFLECT_STRUCT(Whole, is_alive, (is_cached, skip), (team, range(0, 7)), is_armed, health, followers);

struct Local {
  virtual ~Local() = default;
  bool is_alive = true;
  bool is_cached = false;
  int health = 7;
};
BITFLECT_STRUCT((Local, bitflect::partial), is_alive, health);

struct Aliased {
  Aliased() : all(3) {}
  union {
    std::uint8_t all;
    std::int8_t with_sign;
  };
  int health = 7;
};
BITFLECT_STRUCT(Aliased, all, health);

TEST_CASE("padding, skipped members, a partial list and a union's other view are no error") {
  CHECK(+bitflect::decode<Whole>(from_hex(hex_of(Whole())))->team == 5);
  CHECK(hex_of(Local()) == "0107000000");
  CHECK(hex_of(Aliased()) == "0307000000");
}

#if defined(BITFLECT_DETAIL_CLEAR_PADDING)

using namespace forgetful;

bool names(const bitflect::error& problem, const std::string& type) {
  return problem.code == errc::invalid_value && problem.message().find(type + " lacks the member") != std::string::npos;
}

template <class T>
bool is_refused_for(const std::string& type) {
  return names(bitflect::measure(T()).error(), type);
}

struct Ammo {
  int count = 0;
  bool is_full = false;
};
struct Gun {
  Gun() {}
  [[no_unique_address]] Ammo ammo;
  bool is_jammed = false;
  int heat = 0;
};  // NOLINT(modernize-use-equals-default)
BITFLECT_STRUCT(Gun, ammo, heat);
struct Rifle {
  Rifle() {}
  [[no_unique_address]] Ammo ammo;
  bool is_jammed = false;
  int heat = 0;
};  // NOLINT(modernize-use-equals-default)
BITFLECT_STRUCT(Rifle, ammo, is_jammed, heat);

TEST_CASE("a member is found in the padding that another lends") {
  CHECK(is_refused_for<Gun>("Gun"));
  CHECK(bitflect::measure(Rifle()).bytes() == 10);
}

TEST_CASE("the error names the class and the byte") {
  CHECK(bitflect::measure(Player()).error().message().find("Player lacks the member at byte 1 ") != std::string::npos);
  CHECK(is_refused_for<Effect>("Effect"));
  CHECK(is_refused_for<Flags>("Flags"));
  CHECK(is_refused_for<Last>("Last"));
  CHECK(is_refused_for<Circle>("Shape"));
  CHECK(is_refused_for<Overlay>("Overlay"));
}

struct Lobby {
  Player host;
};
BITFLECT_STRUCT(Lobby, (host, omit_default));

struct Tree {
  std::vector<Tree> branches;
  std::variant<int, Whole, std::unique_ptr<Player>> leaf;
};

struct by_parts {
  static bool encode(auto& out, const Player& player) { return bitflect::encode_value(out, player); }
  static bool decode(auto& in, Player& player) { return bitflect::decode_value(in, player); }
};

struct Coded {
  Player player;
};
BITFLECT_STRUCT(Coded, (player, with<by_parts>));

TEST_CASE("a message that can hold such a class is refused, even while it holds none") {
  CHECK(is_refused_for<Lobby>("Player"));
  CHECK(is_refused_for<Tree>("Player"));
  CHECK(is_refused_for<Coded>("Player"));
}

struct World {
  std::map<int, Player> players;
};

TEST_CASE("each kind of call refuses it") {
  Player player;
  bytes grown;
  std::array<std::byte, 200> fixed{};
  CHECK(names(bitflect::encode(player, grown).error(), "Player"));
  CHECK(names(bitflect::encode(player, fixed).error(), "Player"));
  CHECK(names(bitflect::decode(from_hex("0107000000"), player).error(), "Player"));
  CHECK(names(bitflect::encode_delta(player, player, fixed).error(), "Player"));
  CHECK(names(bitflect::decode_delta(from_hex("00"), player, player).error(), "Player"));
  CHECK(names(archive::save(player).error, "Player"));
  bitflect::snapshot_history<World> history;
  CHECK(names(history.update(&World::players, 1, player).error(), "Player"));
}

#endif

}  // namespace
