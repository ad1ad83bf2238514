// Deltas of pointers, variants and types that hold themselves, and what they leave alone.
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "support/delta.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct item {
  float weight = 0;
  local cache;
  bool operator==(const item&) const = default;
  void stir(stirrer& random) {
    if (random.now()) weight = static_cast<float>(random.below(100)) / 11;
  }
};
BITFLECT_STRUCT(item, (weight, quantize(0, 10, 0.25)), (cache, skip));

struct effect {
  virtual ~effect() = default;
  [[nodiscard]] virtual int duration() const { return -1; }
  std::uint8_t level = 0;
};
BITFLECT_STRUCT(effect, level);

struct burn : effect {
  [[nodiscard]] int duration() const override { return seconds; }
  std::uint8_t seconds = 3;
};
BITFLECT_STRUCT((burn, base<effect>), seconds);

bool operator==(const effect& a, const effect& b) { return a.level == b.level && a.duration() == b.duration(); }

bool same_pointee(const auto& a, const auto& b) { return a && b ? *a == *b : !a && !b; }

struct node {
  item own;
  std::shared_ptr<item> shared;
  std::shared_ptr<const item> constant;
  std::shared_ptr<effect> aura;
  std::variant<bool, item, std::optional<item>> choice;
  std::unique_ptr<node> next;
  std::vector<node> children;

  bool operator==(const node& other) const {
    return own == other.own && same_pointee(shared, other.shared) && same_pointee(constant, other.constant) &&
           same_pointee(aura, other.aura) && choice == other.choice && same_pointee(next, other.next) &&
           children == other.children;
  }

  void stir(stirrer& random, int depth = 2) {
    own.stir(random);
    if (random.toggle(shared, std::make_shared<item>())) shared->stir(random);
    if (random.now()) constant = random.coin() ? shared : std::make_shared<item>(own);
    if (random.toggle(aura, random.coin() ? std::make_shared<burn>() : std::make_shared<effect>()))
      random.move(aura->level, 0, 9);
    if (random.now()) choice = random.coin();
    if (random.now()) choice = own;
    if (random.now()) choice = random.coin() ? std::optional(own) : std::nullopt;
    if (depth == 0) return;
    if (random.toggle(next, std::make_unique<node>())) next->stir(random, depth - 1);
    if (random.now()) children.emplace(random.coin() ? children.begin() : children.end());
    if (children.size() > (random.now() ? 1U : 3U)) children.erase(children.begin());
    for (node& child : children) child.stir(random, depth - 1);
  }
};
BITFLECT_STRUCT(node, own, shared, constant, (aura, one_of<effect, burn>), choice, next, children);

node with_weights(float weight) {
  node result;
  result.own = {weight, {7}};
  result.shared = std::make_shared<item>(result.own);
  result.children.emplace_back().own = result.own;
  return result;
}

}  // namespace

TEST_CASE("a delta of a tree gives what a full message gives") { delta_check<node>().pairs(400); }

TEST_CASE("the schema reads and writes deltas of a tree") { delta_check<node>().by_schema(200); }

TEST_CASE("a chain of deltas of a tree does not drift") { delta_check<node>().chain(300); }

TEST_CASE("a damaged delta of a tree is refused, or gives a valid value") { delta_check<node>().damage(40); }

TEST_CASE("a delta keeps the local members of its target, and takes none from the baseline") {
  for (const float weight : {1.0F, 2.0F}) {
    node target = with_weights(1);
    const bytes wire = delta_of(target, with_weights(weight));
    node fresh;
    REQUIRE(bitflect::decode_delta(wire, target, fresh));
    REQUIRE(bitflect::decode_delta(wire, target, target));
    for (const auto& [got, cache] : {std::pair{&target, 7}, std::pair{&fresh, 0}}) {
      CHECK(got->own.cache.value == cache);
      CHECK(got->shared->cache.value == 0);
      CHECK(got->children.at(0).own.cache.value == cache);
    }
  }
}

TEST_CASE("a delta does not write through a pointer that has another owner") {
  const node baseline = with_weights(1);
  const bytes wire = delta_of(baseline, with_weights(2));
  for (const bool in_place : {false, true}) {
    node target = with_weights(1);
    target.shared = baseline.shared;
    REQUIRE(bitflect::decode_delta(wire, in_place ? target : baseline, target));
    CHECK(target.shared->weight == 2);
    CHECK(baseline.shared->weight == 1);
  }
}

TEST_CASE("the limits hold for what a delta takes from its baseline") {
  node deep;
  deep.children.resize(50);
  deep.children[0].children.resize(1);
  const bytes unchanged = delta_of(deep, deep);
  const bitflect::limits shallow{.max_depth = 2};
  node target;
  CHECK(bitflect::measure_delta(deep, deep, shallow).error().code == errc::too_deep);
  CHECK(bitflect::decode_delta(unchanged, deep, target, shallow).error().code == errc::too_deep);
  CHECK(bitflect::decode_delta(unchanged, deep, target, bitflect::limits{.max_decoded_bytes = 1000}).error().code ==
        errc::too_large);
}
