// Snapshots and models: untrusted packets, acknowledgements and model files, and scripted sessions.
#include <array>
#include <map>
#include <random>
#include <string_view>
#include <unordered_map>

#include <bitflect/snapshot.hpp>

#include "../support/bad_link.hpp"
#include "../support/forgery.hpp"
#include "harness/editor.hpp"
#include "harness/target.hpp"

namespace fuzz {
namespace {

namespace detail = bitflect::detail;

struct move {
  std::uint8_t step = 0;
  bool fires = false;
  bool operator==(const move&) const = default;
};

struct unit {
  float height = 0;
  std::int32_t speed = 0;
  std::optional<std::int64_t> target;
  std::string name;
  std::vector<move> moves;
  bool operator==(const unit&) const = default;
};
BITFLECT_STRUCT(unit, height, speed, (target, varint), (name, max_size(31)), (moves, bitflect::each_as_delta));

struct rules {
  std::variant<std::uint8_t, std::vector<std::uint16_t>> goal;
  std::uint8_t rounds = 0;
  bool operator==(const rules&) const = default;
};
BITFLECT_STRUCT((rules, extensible), goal, (rounds, omit_default));

struct world {
  std::uint16_t time = 0;
  std::map<std::uint8_t, unit> units;
  std::unordered_map<std::int16_t, std::uint8_t> scores;
  rules match;
  bool operator==(const world&) const = default;
};
BITFLECT_STRUCT((world, after_decode([](const world& self) { return self.scores.size() < 30; })),
                (time, bitflect::snapshot_time), (units, max_size(31)), (scores, omit_empty), match);

world world_at(std::size_t tick) {
  world made{static_cast<std::uint16_t>(50 * tick), {}, {{static_cast<std::int16_t>(tick / 2), 1}}, {}};
  for (std::size_t i = 0; i < 3; ++i) {
    const auto id = static_cast<std::uint8_t>(tick / 3 + i);
    made.units[id] = {static_cast<float>(tick * id) / 4, id, {}, "a", {tick % 3, move{id}}};
  }
  return made;
}

const bitflect::model<world>& trained() {
  static const auto model = [] {
    bitflect::trainer<world> trainer;
    for (std::size_t tick = 0; tick < 20; ++tick) {
      trainer.add(world_at(tick), world_at(tick + 1));
      require_success(trainer.add_next(world_at(tick)));
    }
    return trainer.train();
  }();
  return model;
}

/// Builds a world's maps from a listener's calls alone.
struct mirror {
  auto& map_of(const unit& /*entity*/) { return heard.units; }
  auto& map_of(std::uint8_t /*entity*/) { return heard.scores; }

  void added(auto key, const auto& entity) { require(map_of(entity).emplace(key, entity).second, "it is new"); }
  void changed(auto key, const auto& /*before*/, const auto& after) { map_of(after).at(key) = after; }
  void removed(auto key, const auto& entity) { require(map_of(entity).erase(key) == 1, "it was there"); }

  world heard;
};

/// A hostile packet can bring a NaN, which is not equal to itself.
bytes encoding_of(const world& value) {
  bytes data;
  require_success(bitflect::encode(value, data));
  return data;
}

struct client {
  explicit client(const bitflect::model<world>& model) : receiver(model) {}

  bitflect::result read(const bytes& packet, const bitflect::limits& bounds = {}) {
    return receiver.read(packet, listener, bounds);
  }

  /// Whether it is taken or not, the world stays one that can be sent, and the listener knows it.
  bitflect::result read_hostile(bytes packet, const bitflect::limits& bounds) {
    packet.shrink_to_fit();
    const bytes before = encoding_of(receiver.value());
    const bitflect::result got = read(packet, {.max_decoded_bytes = 1 << 16, .max_depth = bounds.max_depth});
    require(got || encoding_of(receiver.value()) == before, "a bad packet leaves the world as it was");
    check_listener();
    return got;
  }

  void check_listener() {
    listener.heard.time = receiver.value().time;
    listener.heard.match = receiver.value().match;
    require_same(encoding_of(listener.heard), encoding_of(receiver.value()));
    for (const auto& entry : receiver.value().units) static_cast<void>(receiver.time_of(&world::units, entry.first));
  }

  bitflect::snapshot_receiver<world> receiver;
  mirror listener;
};

struct session {
  session(std::size_t link, const bitflect::model<world>& given)
      : model(given), sender(history, given, support::all_links[link]), peer(given), is_reliable(link == 2) {}

  template <class... Arguments>
  bytes write(std::size_t room, const Arguments&... arguments) {
    bytes packet(room);
    const bitflect::write_result sent = sender.write(packet, arguments...);
    require(sent || room < 48, "a sender always has a packet for a buffer of 48 bytes");
    packet.resize(sent.bytes());
    return packet;
  }

  void exchange(const world& value, std::size_t room = 4000) {
    history.push(value);
    require_success(peer.read(write(room)));
    sender.acknowledge(peer.receiver.ack());
  }

  /// From now on the link is perfect, so the client must come to hold `value`.
  void require_arrival(const world& value, std::size_t most_packets) {
    history.push(value);
    const bytes expected = encoding_of(value);
    bool is_answered = false;
    while (!is_answered || encoding_of(peer.receiver.value()) != expected) {
      require(most_packets-- != 0, "the client comes to hold the server's world");
      static_cast<void>(peer.read(write(4000)));
      is_answered = sender.acknowledge(peer.receiver.ack()) || is_reliable;
    }
    peer.check_listener();
  }

  bitflect::model<world> model;
  bitflect::snapshot_history<world> history;
  bitflect::snapshot_sender<world> sender;
  client peer;
  bool is_reliable;
};

/// With a small buffer, its first unit travels in parts.
world large_world_at(std::size_t tick) {
  world made = world_at(tick);
  for (std::uint8_t step = 0; step < 60; ++step)
    made.units[0].moves.push_back({static_cast<std::uint8_t>(step * step)});
  return made;
}

/// The kinds of link, of model, and of packet that came before.
constexpr std::size_t stage_count = 3 * 2 * 5;

/// Brings a connection to one of `stage_count` stages, and leaves the next tick pushed.
session session_at(std::size_t stage) {
  session link(stage % 3, stage / 3 % 2 == 0 ? trained() : bitflect::model<world>());
  const std::size_t ticks = stage / 6;
  const auto at = ticks == 4 ? large_world_at : world_at;
  for (std::size_t tick = 0; tick < ticks; ++tick) link.exchange(at(tick + 1), ticks == 4 ? 48 : 4000);
  link.history.push(at(ticks + 1));
  return link;
}

/// The input is a stage, and then packets, each after its size and without its check, which is put right.
bitflect::error check_packets(const trial& input) {
  editor script(input.data);
  session link = session_at(script.choose(stage_count));
  std::span<const std::byte> rest = script.rest();
  bool is_any_taken = false;
  for (int count = 0; count < 4 && !rest.empty(); ++count) {
    const auto body = rest.subspan(1).first(std::min(std::to_integer<std::size_t>(rest[0]), rest.size() - 1));
    rest = rest.subspan(1 + body.size());
    bytes packet(detail::check_bytes);
    packet.insert(packet.end(), body.begin(), body.end());
    const bool has_baseline = !body.empty() && body[0] >= std::byte{0x40};
    support::mend_check(packet, link.model, has_baseline ? link.peer.receiver.ack().check : 0);
    is_any_taken = link.peer.read_hostile(packet, input.limits) || is_any_taken;
  }
  // A reliable stream has no way back from a packet that its sender never wrote.
  if (!is_any_taken || (is_thorough() && !link.is_reliable)) link.require_arrival(world_at(7), 2000);
  return {};
}

/// From the release 0.2 with no model: `world_at(2)`, and four packets that could come next.
constexpr std::array<std::string_view, 5> version_1_packets{
    "bbf9cf5c00000001d0ff601418049584328ffec561ab1e7afd9c5db34d5829d3d86c35b1e372fce249d7f18d5d43966e5a40",
    "bbf9e20780409e72c0507c25e1600021d14c25e1600021d14b0d796cd5180bddd7c561d3ea80",
    "bbf9f1118040a1fec0383e130ec00008b403e84261d800011680f54fc35e5b35460bf60f714c77face16e746",
    "bbf92bb88040a58ac00807fc261d801e20e83ff0d796cd5186bcee7c4e1d3eae1b0632c5b08fc6fac2aea51fb74140",
    "bbf9f51a00000002d432b40201ff86b6546a8c23ea587ea8d0e641dfc35e5b35461f7306b13277face161b0632c5b0a7cac2c26eab28798d"
    "d050"};
/// The low bits of the model's hash, and the check.
constexpr std::size_t version_1_head = 4;

bytes from_hex(std::string_view digits) {
  bytes data;
  for (; !digits.empty(); digits.remove_prefix(2))
    data.push_back(static_cast<std::byte>(std::stoi(std::string(digits.substr(0, 2)), nullptr, 16)));
  return data;
}

/// The input is a packet of version 1 without its head, which is put right.
bitflect::error check_version_1(const trial& input) {
  const bitflect::model<world> model;
  client peer(model);
  require_success(peer.read(from_hex(version_1_packets[0])));
  require(peer.receiver.value() == world_at(2), "a released packet gives its world");
  const bool has_baseline = !input.data.empty() && input.data[0] >= std::byte{0x80};
  const std::uint32_t base_check = has_baseline ? peer.receiver.ack().check : 0;
  bytes packet(version_1_head);
  detail::store<2>(packet.data(), model.hash());
  detail::store<2>(packet.data() + 2, detail::hash_of_bytes(input.data, model.hash() + base_check));
  packet.insert(packet.end(), input.data.begin(), input.data.end());

  bitflect::error cause = peer.read_hostile(packet, input.limits).error();
  // A later packet builds on whatever that one has left.
  static_cast<void>(peer.read_hostile(from_hex(version_1_packets[input.data.size() % 5]), input.limits));
  cause.bit_offset -= std::min<std::uint64_t>(cause.bit_offset, 8 * version_1_head);
  return cause;
}

/// Gives the history a world that differs from `last`: whole, or entity by entity.
void push_change(editor& script, session& link, const world& last, const world& value) {
  if (script.choose(2) == 0) {
    link.history.push(value);
    return;
  }
  for (const auto& entry : last.units) link.history.remove(&world::units, entry.first);
  for (const auto& entry : last.scores) link.history.remove(&world::scores, entry.first);
  for (const auto& [key, entity] : value.units) link.history.update(&world::units, key, entity);
  for (const auto& [key, entity] : value.scores) link.history.update(&world::scores, key, entity);
  link.history.push(value, bitflect::only_updates);
}

bytes write_view(editor& script, session& link) {
  const std::size_t room = 3 + 2 * script.choose(128);
  const std::size_t how = script.choose(8);
  if (how < 3) return link.write(room);
  if (how < 7)
    return link.write(room,
                      [&](auto key, const auto& /*entity*/) { return (static_cast<std::size_t>(key) + how) % 4; });
  const std::array keys{script.choose(8), script.choose(8), script.choose(8)};
  return link.write(room, bitflect::visible(&world::units, keys, &world::scores, bitflect::all));
}

/// One of the last few items, or of all if the script says so.
const auto& one_of_last(editor& script, const auto& items) {
  return items[items.size() - 1 - script.choose(script.choose(4) == 0 ? 2 : 64) % items.size()];
}

void check_units(const bitflect::snapshot_receiver<world>& receiver, const std::vector<world>& past) {
  for (const auto& [key, entity] : receiver.value().units) {
    const std::optional<std::uint16_t> time = receiver.time_of(&world::units, key);
    require(time.has_value() && *time < past.size(), "an entity has a time that the server had");
    const auto real = past[*time].units.find(key);
    require(real != past[*time].units.end() && real->second == entity, "the server had the entity at its time");
  }
}

/// The input is a script of changes, views, losses, delays and acknowledgements. With `is_hostile`, those may be
/// damaged, or come from an eavesdropper that has had other packets than the client.
void play_script(const trial& input, bool is_hostile) {
  editor script(input.data);
  session link = session_at(script.choose(6));
  client eavesdropper(link.model);
  std::vector<world> past{world_at(2)};
  past[0].time = 0;
  link.history.push(past[0]);
  // Only an acknowledgement of the client's that comes within 64 packets can expose one of the eavesdropper's.
  const bool may_burst = !is_hostile && !link.is_reliable && is_thorough();
  std::vector<bytes> packets;
  std::vector<bitflect::snapshot_ack> acks{{}};
  while (past.size() < 32 && !script.rest().empty()) {
    world value = past.back();
    for (std::size_t count = script.choose(4); count != 0; --count) script.change(value);
    value.time = static_cast<std::uint16_t>(past.size());
    push_change(script, link, past.back(), value);
    past.push_back(std::move(value));

    // A burst of packets that are lost takes the sender to the ends of its windows.
    if (const std::size_t burst = script.choose(256); burst > 250 && may_burst)
      for (std::size_t count = std::array{30U, 62U, 64U, 125U, 127U}[burst - 251]; count != 0; --count) link.write(60);
    bytes packet = write_view(script, link);
    if (packet.empty()) continue;
    packets.push_back(std::move(packet));
    const bitflect::result got = link.peer.read(link.is_reliable ? packets.back() : one_of_last(script, packets));
    acks.push_back(link.peer.receiver.ack());
    if (is_hostile) {
      static_cast<void>(eavesdropper.read(one_of_last(script, packets)));
      acks.push_back(eavesdropper.receiver.ack());
      if (script.choose(4) == 3) script.change(acks.back());
    } else {
      // The client can still hold entities whose removal has had no room, and so come to have too many.
      require(got || got.error().code == bitflect::errc::out_of_date ||
                  got.error().code == bitflect::errc::over_limit || got.error().code == bitflect::errc::rejected,
              "a sender's packet is good or late");
      check_units(link.peer.receiver, past);
    }
    if (!got && link.is_reliable) return;
    link.sender.acknowledge(one_of_last(script, acks));
  }
  if (bitflect::measure(past.back())) link.require_arrival(past.back(), is_hostile ? 2000 : 20);
}

bitflect::error check_session(const trial& input) {
  play_script(input, false);
  return {};
}

bitflect::error check_acknowledgements(const trial& input) {
  play_script(input, true);
  return {};
}

bitflect::error check_delta(const trial& input) {
  world value;
  const bitflect::result got =
      trained().decode_delta(input.data, world_at(2), value, bitflect::limits{.max_decoded_bytes = 1 << 16});
  if (got) require_success(bitflect::measure(value));
  return got.error();
}

/// The input is pairs of a place and a byte, which change a good file. Its hash is then put right.
bitflect::error check_file(const trial& input) {
  constexpr std::size_t head = 28;
  // The untrained model is of version 1.
  bytes file = input.data.size() % 4 == 0 ? bitflect::model<world>().save() : trained().save();
  for (std::size_t i = 0; i + 3 <= std::min<std::size_t>(input.data.size(), 24); i += 3)
    file[head + detail::load<2>(&input.data[i]) % (file.size() - head)] = input.data[i + 2];
  const std::uint64_t seed = bitflect::schema_hash<world> + detail::load<1>(&file[8]) - 1;
  detail::store<8>(&file[20], detail::hash_of_bytes(std::span(file).subspan(head), seed));
  static_cast<void>(bitflect::model<world>::load(input.data));
  const auto model = bitflect::model<world>::load(file);
  if (!model) return {};
  bytes packet;
  world value;
  require_success(model->encode_delta(world_at(2), world_at(4), packet));
  require_success(model->decode_delta(packet, world_at(2), value));
  require(value == world_at(4), "any model that loads loses nothing");
  static_cast<void>(
      model->decode_delta(input.data, world_at(2), value, bitflect::limits{.max_decoded_bytes = 1 << 16}));
  session link(input.data.size() % 3, *model);
  for (std::size_t tick = 1; tick < 5; ++tick) link.exchange(world_at(tick));
  require(link.peer.receiver.value() == world_at(4), "snapshots lose nothing under any model that loads");
  return {};
}

/// The next two packets of a stage, as `check_packets` takes them.
bytes packets_after(std::size_t stage) {
  session link = session_at(stage);
  bytes data{static_cast<std::byte>(stage)};
  for (std::size_t tick = 5; tick < 7; ++tick) {
    const bytes packet = link.write(stage / 6 == 4 ? 48 : 100);
    data.push_back(static_cast<std::byte>(packet.size() - detail::check_bytes));
    data.insert(data.end(), packet.begin() + detail::check_bytes, packet.end());
    require_success(link.peer.read(packet));
    link.sender.acknowledge(link.peer.receiver.ack());
    link.history.push(stage / 6 == 4 ? large_world_at(tick) : world_at(tick));
  }
  return data;
}

}  // namespace

std::vector<subject> subjects() {
  subject packets{check_packets};
  for (std::size_t stage = 0; stage < stage_count; ++stage) packets.examples.push_back(packets_after(stage));
  subject old_packets{check_version_1};
  for (const std::string_view digits : version_1_packets)
    old_packets.examples.push_back(from_hex(digits.substr(2 * version_1_head)));

  std::vector<bytes> scripts;
  subject deltas{check_delta};
  subject files{check_file};
  std::minstd_rand random;
  for (std::size_t tick = 3; tick < 15; ++tick) {
    std::ranges::generate(scripts.emplace_back(200), [&] { return static_cast<std::byte>(random() >> 8U); });
    require_success(trained().encode_delta(world_at(2), world_at(tick), deltas.examples.emplace_back()));
    files.examples.emplace_back(scripts.back().begin(), scripts.back().begin() + 3 + tick % 2);
  }
  return {packets, old_packets, {check_session, scripts}, {check_acknowledgements, scripts}, deltas, files};
}

}  // namespace fuzz
