// Snapshots of 901 cubes as deltas against a baseline six ticks old.
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include <bitflect/delta.hpp>

#include "codecs/cube_packer.hpp"
#include "harness/registry.hpp"
#include "harness/report.hpp"
#include "workloads/cubes.hpp"

namespace bench {
namespace {

constexpr group deltas{6, "deltas", "Deltas, for each snapshot"};
constexpr std::size_t baseline_age = 6;

/// The ticks of one simulation as the server has them, and as its client has decoded them.
struct history {
  history(double moving_share, float kick) {
    cube_world world(moving_share, kick);
    for (int i = 0; i < 300; ++i) world.advance();
    for (std::size_t i = 0; i < 120 + baseline_age; ++i) {
      std::vector<std::byte> packet;
      sent.push_back(world.advance());
      if (!bitflect::encode(sent.back(), packet) || !bitflect::decode(packet, received.emplace_back()))
        throw std::runtime_error("a cube has left the world");
    }
  }

  std::vector<cubes> sent, received;
};

struct scene {
  const char* name;
  double moving_share;
  float kick;
};

constexpr std::array scenes{scene{"5% moving", 0.05, 4}, scene{"30% moving", 0.3, 4}, scene{"100% moving", 1, 4},
                            scene{"100% moving, three times as fast", 1, 12}};

const history& history_of(std::size_t index) {
  static std::array<std::unique_ptr<history>, scenes.size()> made;
  if (!made[index]) made[index] = std::make_unique<history>(scenes[index].moving_share, scenes[index].kick);
  return *made[index];
}

struct snapshot {
  std::uint8_t tick = 0;
  cubes state;
};

bool has_arrived(const snapshot& sent, const snapshot& got) {
  return std::equal(
      sent.state.begin(), sent.state.end(), got.state.begin(), got.state.end(), [](const cube& a, const cube& b) {
        const float alike = a.rotation.x * b.rotation.x + a.rotation.y * b.rotation.y + a.rotation.z * b.rotation.z +
                            a.rotation.w * b.rotation.w;
        return std::hypot(a.position.x - b.position.x, a.position.y - b.position.y, a.position.z - b.position.z) <
                   0.002F &&
               std::abs(alike) > 0.9999F && a.touched == b.touched;
      });
}

struct library_packer {
  [[gnu::noinline]] static input encode(const cubes& baseline, const cubes& now, output out) {
    const auto result = bitflect::encode_delta(baseline, now, out);
    return result ? out.first(result.bytes()) : input{};
  }
  [[gnu::noinline]] static bool decode(input in, const cubes& baseline, cubes& now) {
    return static_cast<bool>(bitflect::decode_delta(in, baseline, now));
  }
};

struct trusting_packer {
  [[gnu::noinline]] static input encode(const cubes& baseline, const cubes& now, output out) {
    const auto result = bitflect::encode_delta(bitflect::trusted(baseline), now, out);
    return result ? out.first(result.bytes()) : input{};
  }
  [[gnu::noinline]] static bool decode(input in, const cubes& baseline, cubes& now) {
    return static_cast<bool>(bitflect::decode_delta(in, bitflect::trusted(baseline), now));
  }
};

/// A packet is a byte that names its baseline, and then the delta.
template <class Packer, std::size_t Scene>
struct against_history {
  input encode(const snapshot& now, output out) const {
    out[0] = static_cast<std::byte>(now.tick - baseline_age);
    const input delta = Packer::encode(past->sent[now.tick - baseline_age], now.state, out.subspan(1));
    return delta.data() != nullptr ? out.first(1 + delta.size()) : input{};
  }
  bool decode(input in, snapshot& now) const {
    return Packer::decode(in.subspan(1), past->received[std::to_integer<std::size_t>(in[0])], now.state);
  }

  const history* past = &history_of(Scene);
};

template <std::size_t Scene>
void add_scene() {
  const lazy_corpus<snapshot> snapshots([] {
    corpus<snapshot> set;
    for (std::size_t tick = baseline_age; tick < history_of(Scene).sent.size(); ++tick)
      set.messages.push_back({static_cast<std::uint8_t>(tick), history_of(Scene).sent[tick]});
    return set;
  });
  add<against_history<library_packer, Scene>>(deltas, scenes[Scene].name, ours, snapshots);
  add<against_history<cube_packer, Scene>>(deltas, scenes[Scene].name, "hand-written", snapshots);
  if constexpr (Scene == 0) {
    const std::string row = scenes[Scene].name + std::string(", trusted baseline");
    add<against_history<trusting_packer, Scene>>(deltas, row, ours, snapshots);
    add<against_history<cube_packer, Scene>>(deltas, row, "hand-written", snapshots);
  }
}

std::string bandwidth() {
  std::string text =
      "| Cubes | bitflect, kbit/s at 60 Hz | Hand-written | Share of its bytes | Multiple of its time, both ways "
      "|\n|---|--:|--:|--:|--:|\n";
  for (const auto& [rival, our, their] : comparisons())
    if (rival->table.order == deltas.order)
      text += "| " + rival->row + " | " + fixed(our.bytes * 0.48, 0) + " | " + fixed(their.bytes * 0.48, 0) + " | " +
              fixed(100 * our.bytes / their.bytes, 0) + "% | " +
              fixed((our.encode_ns + our.decode_ns) / (their.encode_ns + their.decode_ns), 2) + " |\n";
  return text;
}

const registration rows([] {
  add_scene<0>();
  add_scene<1>();
  add_scene<2>();
  add_scene<3>();
  appendices().push_back({deltas, bandwidth});
});

}  // namespace
}  // namespace bench
