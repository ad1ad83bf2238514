// The profile of the snapshots in a capture. commands.sh tests those of version 1.
#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <bitflect/inspect.hpp>
#include <bitflect/snapshot.hpp>

#include "support/wire.hpp"
#include "tool/deltas/model_schema.hpp"
#include "tool/html/html.hpp"

namespace {

using namespace support;
namespace tool = bitflect::tool;

struct ship {
  std::int32_t position = 0;
  std::uint8_t flag = 0;
  std::string log;
};
BITFLECT_STRUCT(ship, position, flag, (log, omit_empty));

struct sea {
  std::uint32_t time = 0;
  std::map<std::uint16_t, ship> ships;
};
BITFLECT_STRUCT(sea, (time, bitflect::snapshot_time), ships);

/// Packets with their links.
class listed_packets final : public tool::packet_source {
 public:
  bool next() override { return ++place_ <= all.size(); }
  [[nodiscard]] std::span<const std::byte> packet() const override { return all[place_ - 1].second; }
  [[nodiscard]] std::optional<double> time() const override { return static_cast<double>(place_); }
  [[nodiscard]] std::string place() const override { return "frame " + std::to_string(place_); }
  [[nodiscard]] std::string link() const override { return all[place_ - 1].first; }
  [[nodiscard]] std::uint64_t bytes_read() const override { return 0; }
  [[nodiscard]] std::string left_out() const override { return ""; }

  std::vector<std::pair<std::string, bytes>> all;

 private:
  std::size_t place_ = 0;
};

/// Ships come and go. The first one has a log of `log_size` letters.
sea sea_at(int tick, std::size_t log_size = 0) {
  sea world{static_cast<std::uint32_t>(tick), {}};
  for (int id = tick / 10; id < tick / 10 + 6; ++id)
    world.ships[static_cast<std::uint16_t>(id)] = {tick * tick * 977 * id, 1, ""};
  if (tick < 10) world.ships[0].log.assign(log_size, 'a');
  return world;
}

struct voyage_options {
  bitflect::snapshot_link link{};
  bitflect::model<sea> model{};
  std::size_t log_size = 0;
  bool is_at_server = false;  ///< The lost packets are captured too.
};

/// What two clients receive in 100 ticks. Unless the link is reliable, the second loses every fifth packet.
listed_packets voyage(const voyage_options& options = {}) {
  bitflect::snapshot_history<sea> history;
  std::array senders{bitflect::snapshot_sender<sea>(history, options.model, options.link),
                     bitflect::snapshot_sender<sea>(history, options.model, options.link)};
  std::array receivers{bitflect::snapshot_receiver<sea>(options.model),
                       bitflect::snapshot_receiver<sea>(options.model)};
  listed_packets packets;
  for (int tick = 0; tick < 100; ++tick) {
    history.push(sea_at(tick, options.log_size));
    for (std::size_t client = 0; client < 2; ++client) {
      bytes packet(500);
      packet.resize(senders[client].write(packet).bytes());
      const bool is_lost = client == 1 && tick % 5 == 2 && options.link.kind != bitflect::reliable.kind;
      if (!is_lost || options.is_at_server) packets.all.emplace_back(std::to_string(client), packet);
      if (is_lost) continue;
      require_ok(receivers[client].read(packet));
      if (tick % 3 == 0) senders[client].acknowledge(receivers[client].ack());
    }
  }
  return packets;
}

tool::profiled_packets profile_of(listed_packets packets, const bytes& model_file = {}) {
  const auto source = bitflect::detail::schema_of<sea, bitflect::native>();
  const auto layout = tool::snapshot_layout(source);
  const auto model =
      model_file.empty() ? bitflect::detail::untrained_model(layout) : tool::read_model(layout, model_file);
  return tool::profile_packets(packets, source, model, [](bool /*is_good*/) {});
}

std::map<std::string, std::uint64_t> bits_by_path(const bitflect::bandwidth_profile& profile) {
  std::map<std::string, std::uint64_t> bits;
  for (const auto& row : profile.rows) bits[row.path] = row.bits;
  return bits;
}

TEST_CASE("snapshots on each kind of link are profiled by member, with the baselines of each client") {
  for (const bitflect::snapshot_link link : {bitflect::snapshot_link{}, bitflect::send_once, bitflect::reliable}) {
    const listed_packets packets = voyage({link});
    const tool::profiled_packets found = profile_of(packets);
    INFO(found.profile.text());
    CHECK((found.profile.packets == packets.all.size() && found.profile.bad_packets == 0));
    auto bits = bits_by_path(found.profile);
    CHECK(bits["sea"] == 8 * found.profile.bytes);
    CHECK(bits["sea (header)"] >= 16 * found.profile.packets);
    CHECK(bits["sea.ships.position"] > bits["sea"] / 2);
    CHECK(bits["sea.ships.flag"] < bits["sea"] / 20);
    CHECK(tool::html_report(found, {}).find("Bandwidth over time") != std::string::npos);
  }
}

TEST_CASE("a capture may hold packets that were lost after it") {
  for (const bitflect::snapshot_link link : {bitflect::snapshot_link{}, bitflect::send_once})
    for (const std::size_t log_size : {0U, 1500U}) {
      const auto profile = profile_of(voyage({.link = link, .log_size = log_size, .is_at_server = true})).profile;
      INFO(profile.text());
      CHECK((profile.packets == 200 && profile.bad_packets == 0));
      CHECK(bits_by_path(profile)["sea"] == 8 * profile.bytes);
    }
}

TEST_CASE("a later connection between the same two ends is followed too") {
  listed_packets packets = voyage();
  const std::multimap<std::string, std::vector<std::byte>> by_link(packets.all.begin(), packets.all.end());
  packets.all.assign(by_link.begin(), by_link.end());
  for (auto& [link, packet] : packets.all) link = "one";
  const bitflect::bandwidth_profile profile = profile_of(packets).profile;
  CHECK((profile.packets == 180 && profile.bad_packets == 0));
  CHECK(bits_by_path(profile) == bits_by_path(profile_of(voyage()).profile));
}

TEST_CASE("an entity that travels in parts counts as its map's own") {
  const bitflect::bandwidth_profile profile = profile_of(voyage({.log_size = 1500})).profile;
  INFO(profile.text());
  CHECK(profile.bad_packets == 0);
  auto bits = bits_by_path(profile);
  CHECK(bits["sea"] == 8 * profile.bytes);
  CHECK(bits["sea.ships"] - bits["sea.ships.position"] > 2 * 8 * 1500);
}

TEST_CASE("a bad packet is counted, and leaves no trace in the figures") {
  const listed_packets clean = voyage();
  listed_packets packets = clean;
  packets.all.emplace(packets.all.begin(), "0", from_hex("01"));
  CHECK(profile_of(packets).profile.first_error.starts_with("frame 1: it is not the first snapshot"));

  auto damaged = packets.all[30];
  damaged.second.back() ^= std::byte{0x80};
  packets.all.insert(packets.all.begin() + 30, damaged);
  const bitflect::bandwidth_profile profile = profile_of(packets).profile;
  CHECK((profile.packets == clean.all.size() && profile.bad_packets == 2));
  CHECK(profile.first_error.starts_with("frame 31: the snapshot"));
  CHECK(bits_by_path(profile) == bits_by_path(profile_of(clean).profile));
}

TEST_CASE("snapshots whose baselines are not in the capture are never misread") {
  listed_packets packets = voyage();
  packets.all.erase(packets.all.begin(), packets.all.begin() + 20);
  CHECK_FALSE(profile_of(packets).are_snapshots);

  packets.all.insert(packets.all.begin(), voyage().all[0]);
  const bitflect::bandwidth_profile profile = profile_of(packets).profile;
  CHECK((profile.packets == 1 && profile.bad_packets == 160));
  CHECK(profile.first_error.find("the snapshot's baseline is not held") != std::string::npos);
}

TEST_CASE("the snapshots of a trained model are read with that model, and only with it") {
  bitflect::trainer<sea> trainer;
  for (int tick = 0; tick < 40; ++tick) require_ok(trainer.add_next(sea_at(tick)));
  const bitflect::model<sea> model = trainer.train();
  const listed_packets packets = voyage({.model = model});
  const bitflect::bandwidth_profile profile = profile_of(packets, model.save()).profile;
  CHECK(profile.packets == packets.all.size());
  CHECK(bits_by_path(profile)["sea.ships.position"] > 0);
  CHECK_FALSE(profile_of(packets).are_snapshots);
}

}  // namespace
