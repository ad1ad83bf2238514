// Snapshots of 1,000 units of plain numbers, of which 30% walk, each as a delta against the one before.
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include <bitflect/delta.hpp>

#include "codecs/bytes.hpp"
#include "harness/registry.hpp"
#include "workloads/dice.hpp"

namespace bench {
namespace {

constexpr group plain_deltas{8, "plain_deltas", "Deltas of plain numbers, for each snapshot"};

struct walker {
  std::uint32_t id;
  float x, y, z, yaw;
  std::uint32_t target, health, ammo;
  bool operator==(const walker&) const = default;
};

using walkers = std::vector<walker>;

const std::vector<walkers>& ticks() {
  static const std::vector<walkers> all = [] {
    std::vector<walkers> made(121, walkers(1000));
    dice roll;
    for (std::size_t tick = 1; tick < made.size(); ++tick) {
      made[tick] = made[tick - 1];
      dice who;
      for (walker& next : made[tick]) {
        if (!who.chance(0.3)) continue;
        next.x += roll.between(-4, 4), next.y += roll.between(-4, 4);
        if (roll.chance(0.2)) next.yaw = roll.between(-4, 4);
        if (roll.chance(0.2)) --next.health;
      }
    }
    return made;
  }();
  return all;
}

/// A packet is a byte that names its baseline, and then the delta.
struct snapshot {
  std::uint8_t baseline = 0;
  walkers state;
  bool operator==(const snapshot& other) const { return state == other.state; }
};

struct library_delta {
  [[gnu::noinline]] static input encode(const snapshot& now, output out) {
    out[0] = std::byte{now.baseline};
    const auto result = bitflect::encode_delta(bitflect::trusted(ticks()[now.baseline]), now.state, out.subspan(1));
    return result ? out.first(1 + result.bytes()) : input{};
  }
  [[gnu::noinline]] static bool decode(input in, snapshot& now) {
    return static_cast<bool>(
        bitflect::decode_delta(in.subspan(1), ticks()[std::to_integer<std::size_t>(in[0])], now.state));
  }
};

/// For each unit that has changed: its index, a mask, and the members that have.
struct hand_written_delta {
  using words = std::array<std::uint32_t, 8>;

  [[gnu::noinline]] static input encode(const snapshot& now, output out) {
    const walkers& base = ticks()[now.baseline];
    if (out.size() < 1 + 35 * base.size() || now.state.size() != base.size()) return {};
    std::byte* at = out.data();
    *at++ = std::byte{now.baseline};
    for (std::size_t i = 0; i < base.size(); ++i) {
      const auto from = std::bit_cast<words>(base[i]);
      const auto to = std::bit_cast<words>(now.state[i]);
      if (from == to) continue;
      auto head = static_cast<std::uint32_t>(i << 8);
      std::byte* const start = std::exchange(at, at + 3);
      for (unsigned k = 0; k < 8; ++k) {
        if (from[k] == to[k]) continue;
        head |= 1U << k;
        std::memcpy(std::exchange(at, at + 4), &to[k], 4);
      }
      std::memcpy(start, &head, 3);
    }
    return {out.data(), at};
  }

  [[gnu::noinline]] static bool decode(input in, snapshot& now) {
    now.state = ticks()[std::to_integer<std::size_t>(in[0])];
    for (in = in.subspan(1); in.size() >= 3;) {
      std::uint32_t head = 0;
      std::memcpy(&head, in.data(), 3);
      in = in.subspan(3);
      if (head >> 8 >= now.state.size()) return false;
      for (std::uint32_t rest = head & 0xff; rest != 0; rest &= rest - 1, in = in.subspan(4)) {
        if (in.size() < 4) return false;
        std::memcpy(reinterpret_cast<char*>(&now.state[head >> 8]) + 4 * std::countr_zero(rest), in.data(), 4);
      }
    }
    return in.empty();
  }
};

const registration rows([] {
  const lazy_corpus<snapshot> snapshots([] {
    corpus<snapshot> set;
    for (std::size_t tick = 1; tick < ticks().size(); ++tick)
      set.messages.push_back({static_cast<std::uint8_t>(tick - 1), ticks()[tick]});
    return set;
  });
  add<library_delta>(plain_deltas, "30% moving", ours, snapshots);
  add<hand_written_delta>(plain_deltas, "30% moving", "hand-written", snapshots);
});

}  // namespace
}  // namespace bench
