// Snapshots and models: untrusted packets, acknowledgements and model files, and scripted sessions.
// Links: bitflect_tool_parts
#include <map>
#include <random>
#include <unordered_map>

#include <bitflect/snapshot.hpp>

#include "harness/editor.hpp"
#include "harness/target.hpp"
#include "snapshot/packet.hpp"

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
    for (std::size_t tick = 0; tick < 20; ++tick) trainer.add(world_at(tick), world_at(tick + 1));
    return trainer.train();
  }();
  return model;
}

struct session {
  bytes write(const world& value, std::size_t room, std::size_t hidden = 9) {
    history.push(value);
    bytes packet(room);
    packet.resize(
        sender
            .write(packet,
                   [&](auto key, const auto& /*entity*/) { return static_cast<std::size_t>(key & 3) != hidden; })
            .bytes());
    return packet;
  }

  void exchange(const world& value) {
    require_success(receiver.read(write(value, 4000)));
    sender.acknowledge(receiver.ack());
  }

  bitflect::snapshot_history<world> history;
  bitflect::snapshot_sender<world> sender{history, trained()};
  bitflect::snapshot_receiver<world> receiver{trained()};
};

/// The input is a packet without its tag and its check, which are then put right.
bitflect::error check_packet(const trial& input) {
  session link;
  link.exchange(world_at(2));
  const std::uint32_t base_check =
      !input.data.empty() && input.data[0] >= std::byte{0x80} ? link.receiver.ack().check : 0;
  bytes packet(detail::packet_head_bytes);
  detail::store<2>(packet.data(), trained().hash());
  detail::store<2>(packet.data() + 2,
                   detail::hash_of_packet(*detail::model_access::tables_of(trained()), input.data, base_check));
  packet.insert(packet.end(), input.data.begin(), input.data.end());
  packet.shrink_to_fit();

  const bitflect::result got =
      link.receiver.read(packet, bitflect::limits{.max_decoded_bytes = 1 << 16, .max_depth = input.limits.max_depth});
  require(got || link.receiver.value() == world_at(2), "a bad packet leaves the world as it was");
  require_success(bitflect::measure(link.receiver.value()));
  if (!got) link.exchange(world_at(3));
  bitflect::error cause = got.error();
  cause.bit_offset -= std::min<std::uint64_t>(cause.bit_offset, 8 * detail::packet_head_bytes);
  return cause;
}

/// The input is a script of changes, losses, delays and forged acknowledgements.
bitflect::error check_session(const trial& input) {
  editor script(input.data);
  session link;
  world value = world_at(2);
  std::vector<bytes> late;
  std::vector<bitflect::snapshot_ack> acks;
  for (std::size_t steps = 0; steps < 24 && !script.rest().empty(); ++steps) {
    for (std::size_t count = script.choose(4); count != 0; --count) script.change(value);
    late.push_back(link.write(value, 30 + 4 * script.choose(64), script.choose(8)));
    const bytes& packet = late[late.size() - 1 - script.choose(4) % late.size()];
    const bitflect::result got = link.receiver.read(packet);
    require(got || packet.empty() || got.error().code == bitflect::errc::out_of_date ||
                got.error().code == bitflect::errc::over_limit || got.error().code == bitflect::errc::rejected,
            "a sender's packet is good or late");
    acks.push_back(link.receiver.ack());
    bitflect::snapshot_ack ack = acks[acks.size() - 1 - script.choose(4) % acks.size()];
    if (script.choose(4) == 3) script.change(ack);
    link.sender.acknowledge(ack);
  }
  if (!bitflect::measure(value) || bitflect::measure(value).bytes() > 2000) return {};
  link.exchange(value);
  require(link.receiver.value() == value, "a packet with room for everything gives the server's world");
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
  bytes file = trained().save();
  for (std::size_t i = 0; i + 3 <= std::min<std::size_t>(input.data.size(), 24); i += 3)
    file[head + detail::load<2>(&input.data[i]) % (file.size() - head)] = input.data[i + 2];
  detail::store<8>(&file[20], detail::hash_of_bytes(std::span(file).subspan(head), bitflect::schema_hash<world>));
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
  return {};
}

}  // namespace

std::vector<subject> subjects() {
  std::vector<subject> all{{check_packet}, {check_session}, {check_delta}, {check_file}};
  std::minstd_rand random;
  for (std::size_t tick = 3; tick < 9; ++tick) {
    session link;
    if (tick % 3 != 0)
      link.exchange(world_at(2));
    else
      link.write(world_at(2), 4000);
    const bytes packet = link.write(world_at(tick), 4000);
    all[0].examples.emplace_back(packet.begin() + detail::packet_head_bytes, packet.end());
    std::ranges::generate(all[1].examples.emplace_back(128), [&] { return static_cast<std::byte>(random() >> 8U); });
    require_success(trained().encode_delta(world_at(2), world_at(tick), all[2].examples.emplace_back()));
    all[3].examples.emplace_back(all[1].examples.back().begin(), all[1].examples.back().begin() + 3);
  }
  return all;
}

}  // namespace fuzz
