// The call that replaces a NetSerialize body, against stand-ins for the engine.
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "support/archive.hpp"
#include "support/wire.hpp"

namespace {

using namespace stand_in;
using namespace support::archive;
using bitflect::unreal::via_members;
using bitflect::unreal::via_net_serialize;
using bitflect::unreal::via_operator;

/// Each route gives other bits: 2 through `NetSerialize`, 3 through `<<`, 8 through the member, 4 through a codec.
template <int Kind>
struct Dial {
  bool NetSerialize(FArchive& archive, UPackageMap* map, bool& success)
    requires(Kind != 0)
  {
    archive.SerializeBits(&turn, 2);
    success = map == &objects && turn != 3;
    return turn != 2;
  }
  friend FArchive& operator<<(FArchive& archive, Dial& dial) {
    archive.SerializeBits(&dial.turn, 3);
    return archive;
  }
  bool operator==(const Dial&) const = default;

  std::uint8_t turn = 0;
};
BITFLECT_STRUCT(Dial, turn);
using ShiftOnly = Dial<0>;
using Both = Dial<1>;
using Coded = Dial<2>;

}  // namespace

template <>
struct bitflect::codec<Coded> {
  static bool encode(auto& out, const Coded& dial) { return out.write(dial.turn, 4); }
  static bool decode(auto& in, Coded& dial) {
    std::uint64_t turn = 0;
    const bool is_read = in.read(turn, 4);
    dial.turn = static_cast<std::uint8_t>(turn);
    return is_read;
  }
};

namespace {

struct Routes {
  Both own;
  ShiftOnly shifted;
  Both chosen_shift;
  Both chosen_members;
  Coded coded;
  Coded chosen_own;
  FGameplayTag tag;
  TArray<Both> whole;
  TArray<Both> bounded;
  TArray<Both> bounded_shift;
  std::vector<TWeakObjectPtr<UObject>> references;
  std::string text;
  TOptional<Both> engine_optional;
  std::optional<Both> std_optional;
  TSharedPtr<Both> shared;
  TWeakObjectPtr<UObject> weak;
  Both unless_default;
};
BITFLECT_STRUCT(Routes, own, shifted, (chosen_shift, via_operator), (chosen_members, via_members), coded,
                (chosen_own, via_net_serialize), tag, whole, (bounded, max_size(4)),
                (bounded_shift, max_size(4), via_operator), references, text, engine_optional,
                (std_optional, via_operator), (shared, via_members), (weak, via_operator),
                (unless_default, omit_default));

TEST_CASE("each member takes the route that the table of precedence gives") {
  Routes routes;
  const std::string empty = std::string(5 + 2 + 3 + 3 + 8 + 4 + 2 + 5 + 16 + 3 + 3 + 32 + 32, '0');
  CHECK(save(routes).bits == empty);

  routes.own.turn = routes.shifted.turn = routes.chosen_shift.turn = routes.chosen_members.turn = 1;
  routes.coded.turn = routes.chosen_own.turn = routes.unless_default.turn = routes.engine_optional.Emplace().turn = 1;
  routes.tag.Index = 21;
  routes.whole = routes.bounded = routes.bounded_shift = {Both{1}};
  routes.references = {objects.Find(2), nullptr};
  routes.text = "a";
  routes.std_optional = Both{1};
  routes.shared = TSharedPtr<Both>(new Both{1});
  routes.weak = objects.Find(3);
  const std::string own = field(1, 2);
  const std::string shift = field(1, 3);
  const std::string members = field(1, 8);
  const std::string full = "11111" + own + shift + shift + members + field(1, 4) + own + field(21, 5) +  // to the tag
                           field(1, 16) + shift + field(1, 3) + own + field(1, 3) + shift +              // arrays
                           field(2, 32) + field(2, 8) + field(0, 8) + field(2, 32) + field('a', 16) +    // std types
                           own + shift + members + field(3, 8) + own;                                    // flagged
  CHECK(save(routes).bits == full);

  Routes received;
  for (const std::string& bits : {full, empty, full}) {
    CHECK(load(received, bits).success);
    CHECK(save(received).bits == bits);
  }
}

enum class Stance : std::uint8_t { standing, prone };

FArchive& operator<<(FArchive& archive, Stance& stance) {
  archive.SerializeBits(&stance, 1);
  return archive;
}

struct Scalars {
  Stance stance = Stance::standing;
  Stance as_number = Stance::standing;
  UObject* object = nullptr;
  std::int16_t number = 0;
};
BITFLECT_STRUCT(Scalars, stance, (as_number, via_members), object, number);

TEST_CASE("an enum or a raw pointer that has a << is handed to it") {
  Scalars sent{Stance::prone, Stance::prone, objects.Find(2), -2};
  const std::string bits = "1" + field(1, 8) + field(2, 8) + field(0xfffe, 16);
  CHECK(save(sent).bits == bits);
  Scalars received;
  CHECK(load(received, bits).success);
  CHECK(save(received).bits == bits);
}

/// Its `<<` alone would make it look like a weak pointer.
struct SoleOwner {
  explicit SoleOwner(Both* owned = nullptr) : object(owned) {}
  [[nodiscard]] bool IsValid() const { return object != nullptr; }
  [[nodiscard]] Both* Get() const { return object.get(); }
  [[maybe_unused]] Both* Release() { return object.release(); }
  void Reset() { object.reset(); }
  [[maybe_unused]] friend FArchive& operator<<(FArchive& archive, SoleOwner& /*owner*/) { return archive; }

  std::unique_ptr<Both> object;
};

struct Owned {
  SoleOwner dial;
};
BITFLECT_STRUCT(Owned, (dial, via_operator));

TEST_CASE("a sole owner is allocated and dereferenced, and outside the engine a route option does nothing") {
  Owned owned;
  CHECK(load(owned, "1" + field(5, 3)).success);
  CHECK(support::hex_of<bitflect::unreal::ue5>(owned) == "0b00");  // The flag, then 5 in 8 bits.
  CHECK(load(owned, "0").success);
  CHECK(!owned.dial.IsValid());
}

struct Pair {
  Both first;
  Both second;
};

TEST_CASE("a later success overwrites neither a nested failure nor a nested false") {
  Pair pair;
  const Outcome failed = load(pair, field(3, 2) + field(1, 2));
  CHECK((failed.returned && !failed.success && pair.second.turn == 1));
  const Outcome unmapped = load(pair, field(2, 2) + field(0, 2));
  CHECK((!unmapped.returned && unmapped.success && !unmapped.archive_failed && pair.second.turn == 0));
}

struct Lists {
  TArray<FVector> points;
  std::vector<std::uint32_t> numbers;
};
BITFLECT_STRUCT(Lists, (points, via_net_serialize), numbers);

TEST_CASE("a huge count allocates little") {
  Lists lists;
  const std::string million = field(1'000'000, 32) + field(0, 48);
  check_refused(load(lists, million), errc::truncated, "Lists.points[2]");
  CHECK(lists.points.Max() <= 8);
  check_refused(load(lists, field(0x7fffffff, 32)), errc::too_large, "Lists.points");
  check_refused(load(lists, field(0xffffffff, 32)), errc::over_limit, "Lists.points");

  const std::string numbers = field(0, 32) + million;
  check_refused(load(lists, numbers, bitflect::limits{.max_decoded_bytes = 4096}), errc::too_large, "Lists.numbers");
  FBitReader knows_its_size(objects, numbers);
  check_refused(call(lists, knows_its_size), errc::truncated, "Lists.numbers");
  CHECK(lists.numbers.capacity() == 0);
}

struct Rules {
  std::uint8_t secret = 0;
  int loads = 0;
};

struct Score {
  std::uint8_t points = 0;
};
BITFLECT_STRUCT((Score, after_decode([](const Score& score, Rules& rules) {
                   ++rules.loads;
                   return score.points <= 100;
                 })),
                (points, omit_if([](std::uint8_t points, const Rules& rules) { return points == rules.secret; })));

TEST_CASE("predicates and hooks get the user's context, and a hook can reject") {
  Rules rules{.secret = 7};
  const auto options = bitflect::with_context(rules);
  Score score{7};
  CHECK(save(score, options).bits == "0");
  CHECK(load(score, "1" + field(9, 8), options).success);
  CHECK(score.points == 9);
  check_refused(load(score, "1" + field(101, 8), options), errc::rejected, "Score");
  CHECK(rules.loads == 2);
}

struct Chain {
  bool NetSerialize(FArchive& archive, UPackageMap* map, bool& success);
  TSharedPtr<Chain> next;
};
BITFLECT_STRUCT(Chain, (next, via_members));

bool Chain::NetSerialize(FArchive& archive, UPackageMap* map, bool& success) {
  return bitflect::unreal::net_serialize(*this, archive, map, success, bitflect::limits{.max_depth = 4});
}

TEST_CASE("via_members keeps a recursive type under the depth limit") {
  for (const std::string bits : {"1110", "11110"}) {
    Chain chain;
    bool success = false;
    FBitReader reader(objects, bits);
    chain.NetSerialize(reader, &objects, success);
    CHECK(success == (bits.size() <= 4));
  }
}

}  // namespace
