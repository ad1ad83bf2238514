// Chains of deltas between the writer's own values, each compared with a full message, while the context changes.
#include <cmath>
#include <random>

#include <bitflect/model.hpp>

#include "harness/editor.hpp"
#include "harness/target.hpp"
#include "harness/unusual_types.hpp"

namespace fuzz {

void edit(editor& script, unaligned& value) {
  value = {value.kind, static_cast<std::uint32_t>(script.choose(8)), {value.cells[1], value.kind++}};
}

}  // namespace fuzz

namespace support {

/// It has no `erase`, and its `insert` adds at the end.
void edit(fuzz::editor& script, insertion_map<std::uint8_t, std::uint8_t>& map) {
  const auto key = static_cast<std::uint8_t>(script.choose(8));
  const auto value = static_cast<std::uint8_t>(script.choose(4));
  const auto before = std::exchange(map, {});
  if (value == 1) map.insert({key, value});
  for (const auto& entry : before)
    if (entry.first != key || value == 2)
      map.insert({entry.first, entry.first == key ? entry.second + 1 : entry.second});
  if (value != 0) map.insert({key, value});
}

}  // namespace support

namespace fuzz {
namespace {

struct actor {
  std::uint8_t id = 0;
};
using cast = std::array<actor, 4>;
constexpr cast everyone{{{1}, {2}, {3}, {4}}};

/// The context of both ends. The writer's values point into `everyone`, and the reader's into `actors`.
struct scene {
  void change(editor& script) {
    const std::size_t choice = script.choose(16);
    if (choice >= 12) viewer = choice % 4;
    // The reader's baseline then points to objects that are gone.
    if (choice == 10 || choice == 11) actors = std::make_unique<cast>(everyone);
    if (choice == 9) last_id = 7 - last_id;
  }

  std::size_t viewer = 0;
  std::size_t last_id = 4;
  std::unique_ptr<cast> actors = std::make_unique<cast>(everyone);
  bool has_hook_written = false;  ///< To a member that travels.
};

void edit(editor& script, const actor*& target) {
  const std::size_t id = script.choose(everyone.size() + 1);
  target = id == 0 ? nullptr : &everyone[id - 1];
}

struct as_id {
  using type = std::uint8_t;
  static type to_wire(const actor* target) { return target != nullptr ? target->id : type{0}; }
  static bool from_wire(type id, const actor*& target, const scene& world) {
    target = id != 0 && id <= world.last_id ? &(*world.actors)[id - 1U] : nullptr;
    return id <= world.last_id;
  }
};

struct id_codec {
  static bool encode(auto& out, const actor* target) { return out.write(as_id::to_wire(target), 3); }
  static bool decode(auto& in, const actor*& target) {
    std::uint64_t id = 0;
    return in.read(id, 3) && as_id::from_wire(static_cast<std::uint8_t>(id), target, in.context());
  }
};

struct turn {
  float x = 0, y = 0, z = 0, w = 1;
  bool operator==(const turn&) const = default;
};

void edit(editor& script, turn& value) {
  std::array parts{value.x, value.y, value.z, value.w};
  script.change(parts);
  const float length = std::hypot(std::hypot(parts[0], parts[1]), std::hypot(parts[2], parts[3]));
  if (length != 0) value = {parts[0] / length, parts[1] / length, parts[2] / length, parts[3] / length};
}

// clang-format off

/// Members that are rounded, or that keep a value while they do not travel.
struct body {
  float height = 0.3F;
  bool moving = false;
  std::uint8_t speed = 2;
  bool has_tint = false;
  std::uint8_t tint = 0;
  std::optional<float> heading;
  turn rotation;
  std::uint8_t local = 0;
  bool operator==(const body&) const = default;
};
BITFLECT_STRUCT(body,
    (height, omit_default, quantize(-8, 8, 0.25), clamp), moving, (speed, when("moving"), range(0, 200)), has_tint,
    (tint, gated_by("has_tint")), (heading, angle_degrees(7)), (rotation, quaternion(6)), (local, skip));

struct crowd {
  std::vector<body> bodies;
  std::multimap<float, std::uint8_t> marks;
  std::set<float> stops;
  std::array<std::uint8_t, 10> ammo{};
  std::deque<std::optional<bool>> votes;
  std::string name;
  bool operator==(const crowd&) const = default;
};
BITFLECT_STRUCT(crowd,
    bodies, (marks, keys(quantize(-64, 64, 1))), (stops, half), (ammo, range(0, 200)), votes, (name, utf8));

/// What is hidden depends on the context, on another member, or on the value.
struct player {
  std::uint8_t id = 0;
  std::uint8_t role = 0;
  bool is_awake = true;
  std::vector<std::uint8_t> dreams;
  std::uint8_t noise = 3;
  std::uint8_t clue = 0;
  bool operator==(const player&) const = default;
};
BITFLECT_STRUCT(player,
    id, (role, present_if([](const player& self, const scene& world) { return self.id == world.viewer; })), is_awake,
    (dreams, present_if([](const player& self) { return !self.is_awake; })),
    (noise, omit_if([](std::uint8_t noise) { return noise < 2; })), (clue, when("noise")));

/// The same without a context, so that it can count as unchanged.
struct spy {
  std::uint8_t id = 0;
  std::uint8_t cover = 1;
  std::uint8_t alias = 0;
  bool operator==(const spy&) const = default;
};
BITFLECT_STRUCT(spy,
    id, (cover, present_if([](const spy& self) { return self.id % 2 == 0; })), (alias, bitflect::same_as("id")));

struct table {
  std::vector<player> players;
  std::list<spy> spies;
  std::unordered_multimap<std::uint8_t, spy> cells;
  std::unordered_set<spy, by_id> ring;
  spy chief;
  spy deputy;
  bool operator==(const table&) const = default;
};
BITFLECT_STRUCT(table, players, spies, cells, ring, (chief, omit_default), (deputy, bitflect::same_as("chief")));

struct missile {
  const actor* target = nullptr;
  const actor* owner = nullptr;
  const actor* rival = nullptr;
  std::unordered_map<const actor*, std::uint8_t> hits;
  std::vector<const actor*> passed;
  bool operator==(const missile&) const = default;
};
BITFLECT_STRUCT(missile,
    (target, with<as_id>), (owner, with<as_id>, omit_default), (rival, with<id_codec>), (hits, keys(with<as_id>)),
    (passed, each(with<as_id>)));

/// Its hook refuses one value, caps others, and fills in a local member.
struct hero {
  std::uint8_t health = 0;
  std::optional<std::uint8_t> shield;
  std::uint8_t secret = 0;
  std::uint32_t coded = 0;
  bool is_alive = false;

  /// No hook runs on an absent hero, so a used object keeps its `is_alive`.
  bool operator==(const hero& other) const {
    return health == other.health && shield == other.shield && secret == other.secret && coded == other.coded &&
           (health == 0 || is_alive == other.is_alive);
  }
};

bool settle(hero& self, scene& world) {
  for (std::uint8_t* number : {&self.health, &self.secret}) {
    world.has_hook_written = world.has_hook_written || *number > 5;
    if (*number > 5) --*number;
  }
  if (self.coded == 6) world.has_hook_written = true, self.coded = 1;
  self.is_alive = self.health != 0;
  return self.shield != 7;
}
BITFLECT_STRUCT((hero, after_decode(settle)),
    health, shield, (secret, omit_if([](std::uint8_t secret) { return secret == 1; })), (coded, with<escaped>),
    (is_alive, skip));

/// Its hook can change what is inside its containers.
struct camp {
  std::vector<spy> spies;
  std::map<std::uint8_t, std::uint8_t> stores;
  float fire = 0.3F;
  bool operator==(const camp&) const = default;
};

void tend(camp& self, scene& world) {
  const auto before = self;
  if (self.spies.size() > 2) self.spies[1].id = self.spies[0].alias, self.spies[0].cover = 4;
  self.stores.erase(3);
  if (self.fire > 7) self.fire -= 0.01F;
  world.has_hook_written = world.has_hook_written || self != before;
}
BITFLECT_STRUCT((camp, extensible, after_decode(tend)), spies, stores, (fire, omit_default, half));

struct party {
  std::vector<hero> heroes;
  std::map<std::uint8_t, shared<hero>> reserves;
  hero leader;
  std::variant<std::uint8_t, camp> guest;
  bool operator==(const party&) const = default;
};
BITFLECT_STRUCT(party, heroes, reserves, (leader, omit_default), guest);

// clang-format on

/// What `send` writes into a buffer that is large enough, or why it fails.
bitflect::result written(bytes& wire, auto send) {
  static std::array<std::byte, 1 << 16> buffer;
  const bitflect::result sent = send(buffer);
  wire.assign(buffer.data(), buffer.data() + sent.bytes());
  return sent;
}

/// A writer, and a reader that gets only deltas.
template <class T>
class session {
 public:
  session() {
    require_success(encode(baseline_, wire_));
    require_success(decode(received_));
    client_ = received_;
  }

  /// False once the chain has ended, with a value that a full message cannot carry either.
  bool step(editor& script) {
    world_.change(script);
    for (std::size_t count = script.choose(6); count != 0; --count) script.change(value_);
    const bitflect::result sent = encode_delta(baseline_, value_, delta_);
    if (!encode(value_, wire_)) {
      require(!sent, "a value that cannot be encoded has no delta");
      return false;
    }
    require_success(sent);

    const bool may_have_other_baseline = std::exchange(world_.has_hook_written, false);
    T expected = T();
    if (!decode(expected)) {
      require(!decode_delta(delta_, client_, client_), "a delta is refused if the full message is");
      return false;
    }
    const bool is_changed_by_hook = world_.has_hook_written;
    check_secrecy(expected);

    // The reader's baseline may be the writer's own object, which no hook has changed.
    const bool shares_baseline = script.choose(2) == 0;
    if (shares_baseline)
      check_delta(baseline_, used_, expected, false);
    else
      check_delta(client_, used_, expected, may_have_other_baseline);
    check_model(shares_baseline ? baseline_ : client_, expected, may_have_other_baseline && !shares_baseline);
    check_delta(client_, client_, expected, may_have_other_baseline);

    world_.has_hook_written = is_changed_by_hook;
    baseline_ = value_;
    received_ = std::move(expected);
    return true;
  }

  /// The reader's objects have had a history by now, which an untrusted delta must not be able to use.
  void finish(const bytes& untrusted) {
    if (decode_delta(untrusted, client_, used_)) require_success(decode_delta(untrusted, client_, client_));
  }

 private:
  auto options() { return bitflect::with_context(world_, {.max_decoded_bytes = 1 << 20}); }

  bitflect::result encode(const T& value, bytes& wire) {
    return written(wire, [&](auto& buffer) { return bitflect::encode(value, buffer, options()); });
  }
  bitflect::result encode_delta(const T& baseline, const T& value, bytes& delta) {
    return written(delta, [&](auto& buffer) { return bitflect::encode_delta(baseline, value, buffer, options()); });
  }
  bitflect::result decode(T& value) { return bitflect::decode(wire_, value, options()); }
  bitflect::result decode_delta(const bytes& delta, const T& baseline, T& value) {
    return bitflect::decode_delta(delta, baseline, value, options());
  }

  /// A delta may fail only by its check, which is its first 32 bits. The reader then gets the full message.
  void check_delta(const T& baseline, T& value, const T& expected, bool may_have_other_baseline) {
    const bitflect::result got = decode_delta(delta_, baseline, value);
    const bool is_other = got.error().code == bitflect::errc::invalid_value && got.error().bit_offset <= 32;
    require_success(may_have_other_baseline && is_other ? decode(value) : got);
    if (value == expected) return;
    require_success(encode(baseline_, other_));
    show("the baseline", other_);
    show("the value", wire_);
    show("the delta", delta_);
    require_success(encode(value, other_));
    show(&baseline == &value ? "the result in place" : "the result", other_);
    require(false, "a delta gives what the full message gives");
  }

  void check_model(const T& baseline, const T& expected, bool may_have_other_baseline) {
    const bitflect::model<T> model;
    require_success(model.encode_delta(baseline_, value_, other_, options()));
    T value = T();
    const bitflect::result got = model.decode_delta(other_, baseline, value, options());
    if (!may_have_other_baseline) require_success(got);
    require(!got || value == expected, "a model's delta gives what the full message gives");
  }

  /// What the reader has decoded lacks all that did not travel. Where its full messages are those of the writer's
  /// values, its delta must be the writer's too.
  void check_secrecy(const T& expected) {
    const bool was_alike = is_alike_;
    is_alike_ = !world_.has_hook_written && encode(expected, other_) && other_ == wire_;
    if (!was_alike || !is_alike_) return;
    require_success(encode_delta(received_, expected, other_));
    require_same(delta_, other_);
  }

  scene world_;
  T value_ = T(), baseline_ = T();  // The writer's.
  T client_ = T(), used_ = T();     // The reader's.
  T received_ = T();                // What the full message of the baseline gave.
  bool is_alike_ = false;
  bytes wire_, delta_, other_;
};

/// The input is a script of changes, and what is left of it an untrusted delta.
template <class T>
bitflect::error check(const trial& input) {
  editor script(input.data);
  session<T> game;
  for (std::size_t steps = 2 + script.choose(4); steps != 0; --steps)
    if (!game.step(script)) return {};
  game.finish({script.rest().begin(), script.rest().end()});
  return {};
}

template <class T>
subject chain_of() {
  subject result{check<T>};
  std::minstd_rand random;
  for (int count = 0; count < 8; ++count)
    std::ranges::generate(result.examples.emplace_back(64), [&] { return static_cast<std::byte>(random() >> 8U); });
  return result;
}

}  // namespace

std::vector<subject> subjects() {
  return {chain_of<crowd>(),   chain_of<table>(), chain_of<missile>(), chain_of<party>(),
          chain_of<foreign>(), chain_of<node>(),  chain_of<paired>()};
}

}  // namespace fuzz
