// Replication as Quake does it: quantise what has changed once, and write each client a delta from its acknowledged
// frame. It has no limit on a packet, and checks neither packets nor acknowledgements.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "game.hpp"

namespace bench::by_hand {

inline constexpr std::size_t field_count = 12;
inline constexpr unsigned widths[field_count] = {17, 17, 17, 9, 9, 9, 10, 8, 7, 8, 8, 1};
using state = std::array<int, field_count>;

inline state quantise(const creature& c) {
  // The numbers are never negative, and lround would slow this server down.
  // NOLINTNEXTLINE(bugprone-incorrect-roundings)
  const auto round = [](float x) { return static_cast<int>(static_cast<double>(x) + 0.5); };
  return {round(c.position.x * 64),
          round(c.position.y * 64),
          round(c.position.z * 64),
          round(c.velocity.x * 16 + 240),
          round(c.velocity.y * 16 + 240),
          round(c.velocity.z * 16 + 240),
          round(c.yaw * (1024 / 360.F)) & 1023,
          round(c.pitch + 90),
          c.health,
          c.kind,
          c.animation,
          c.is_firing};
}

inline creature restore(const state& s) {
  const auto at = [&](std::size_t i, int zero, float step) { return static_cast<float>(s[i] - zero) * step; };
  return {{at(0, 0, 1 / 64.F), at(1, 0, 1 / 64.F), at(2, 0, 1 / 64.F)},
          {at(3, 240, 1 / 16.F), at(4, 240, 1 / 16.F), at(5, 240, 1 / 16.F)},
          at(6, 0, 360 / 1024.F),
          at(7, 90, 1),
          s[8],
          static_cast<std::uint8_t>(s[9]),
          static_cast<std::uint8_t>(s[10]),
          s[11] != 0};
}

/// Both need 8 spare bytes after the packet.
struct bit_writer {
  void put(std::uint64_t value, unsigned bits) {
    word |= value << used;
    used += bits;
    std::memcpy(at, &word, 8);
    at += used / 8;
    word >>= used & ~7U;
    used %= 8;
  }
  std::byte* at;
  std::uint64_t word = 0;
  unsigned used = 0;
};

struct bit_reader {
  std::uint32_t take(unsigned bits) {
    std::uint64_t word;
    std::memcpy(&word, data + position / 8, 8);
    word = word >> position % 8 & ((std::uint64_t{1} << bits) - 1);
    position += bits;
    return static_cast<std::uint32_t>(word);
  }
  const std::byte* data;
  std::size_t position = 0;
};

/// Two bits choose among 3, 6, 9 and `most` bits.
inline void put_small(bit_writer& out, std::uint32_t value, unsigned most) {
  const unsigned size = static_cast<unsigned>(value >= 8) + (value >= 64) + (value >= 512);
  out.put(std::uint64_t{value} << 2 | size, 2 + (size == 3 ? most : 3 * size + 3));
}
inline std::uint32_t take_small(bit_reader& in, unsigned most) {
  const unsigned size = in.take(2);
  return in.take(size == 3 ? most : 3 * size + 3);
}

enum operation : std::uint32_t { update, add, remove, end };
inline constexpr unsigned id_bits = 17;
inline constexpr std::uint32_t window = 32;

class replicator {
 public:
  using ack_type = std::uint32_t;

  explicit replicator(const game& play) : senders(play.setup.clients), receivers(play.setup.clients) {
    history->newest.resize(play.setup.entities, none);
  }

  void push(const game& play) {
    shared& all = *history;
    ids& retired = all.retired[play.world.tick % window];
    all.unused.insert(all.unused.end(), retired.begin(), retired.end());
    retired.clear();
    for (const std::uint32_t id : play.removed) retired.push_back(std::exchange(all.newest[id], none));
    for (const std::uint32_t id : play.changed) {
      const state now = quantise(*play.by_id[id]);
      std::uint32_t& index = all.newest[id];
      if (index != none && all.states[index] == now) continue;
      if (index != none) retired.push_back(index);
      if (all.unused.empty()) {
        all.unused.push_back(static_cast<std::uint32_t>(all.states.size()));
        all.states.emplace_back();
      }
      index = all.unused.back();
      all.unused.pop_back();
      all.states[index] = now;
    }
  }

  void acknowledge(std::size_t c, ack_type tick) { senders[c].acked = std::max(senders[c].acked, tick); }

  std::size_t write(std::size_t c, const game& play, std::span<std::byte> buffer) {
    sender& to = senders[c];
    const std::uint32_t tick = play.world.tick,
                        age = to.acked != 0 && tick + 1 - to.acked < window ? tick + 1 - to.acked : 0;
    std::vector<seen>& frame = to.frames.start(tick + 1, age != 0 ? to.acked : tick + 2 - std::min(tick + 2, window));
    for (const std::uint32_t id : play.viewers[c].visible) frame.push_back({id, history->newest[id]});
    frame.push_back({none, 0});

    bit_writer out{buffer.data()};
    out.put(tick & 0xffff, 16);
    out.put(age, 5);
    std::uint32_t next_id = 0;
    const auto start = [&](operation what, std::uint32_t id) {
      out.put(what, 2);
      put_small(out, id - std::exchange(next_id, id + 1), id_bits);
    };
    const seen nothing{none, 0};
    const seen* old = age != 0 ? to.frames.find(to.acked).data() : &nothing;
    for (const seen& now : frame) {
      for (; old->id < now.id; ++old) start(remove, old->id);
      if (now.id == none) break;
      const state& after = history->states[now.index];
      if (old->id != now.id) {
        start(add, now.id);
        for (std::size_t i = 0; i < field_count; ++i) out.put(static_cast<std::uint32_t>(after[i]), widths[i]);
      } else if (const std::uint32_t index = old++->index; index != now.index) {
        start(update, now.id);
        const state& before = history->states[index];
        std::uint32_t mask = 0;
        for (std::size_t i = 0; i < field_count; ++i) mask |= std::uint32_t{before[i] != after[i]} << i;
        out.put(mask, field_count);
        for (mask &= 0x7ff; mask != 0; mask &= mask - 1) {
          const auto i = static_cast<std::size_t>(std::countr_zero(mask));
          const int change = after[i] - before[i];
          put_small(out, (static_cast<std::uint32_t>(change) << 1 ^ static_cast<std::uint32_t>(change >> 31)) - 1,
                    widths[i] + 1);
        }
      }
    }
    out.put(end, 2);
    return static_cast<std::size_t>(out.at - buffer.data()) + (out.used != 0);
  }

  /// It trusts its input, which favours it.
  bool read(std::size_t c, std::span<const std::byte> packet) {
    receiver& me = receivers[c];
    bit_reader in{packet.data()};
    const std::uint32_t number = in.take(16) + 1, age = in.take(5);
    std::vector<held>& frame = me.frames.start(number, age != 0 ? number - age : 0);
    const held nothing{none, {}};
    const held* old = age != 0 ? me.frames.find(number - age).data() : &nothing;
    for (std::uint32_t next_id = 0, what; (what = in.take(2)) != end;) {
      const std::uint32_t id = next_id + take_small(in, id_bits);
      for (next_id = id + 1; old->id < id; ++old) frame.push_back(*old);
      if (what == add) {
        state& now = frame.emplace_back(held{id, {}}).value;
        for (std::size_t i = 0; i < field_count; ++i) now[i] = static_cast<int>(in.take(widths[i]));
      } else if (const held& before = *old++; what == update) {
        state& now = frame.emplace_back(before).value;
        std::uint32_t mask = in.take(field_count);
        now[11] ^= static_cast<int>(mask >> 11);
        for (mask &= 0x7ff; mask != 0; mask &= mask - 1) {
          const auto i = static_cast<std::size_t>(std::countr_zero(mask));
          const std::uint32_t folded = take_small(in, widths[i] + 1) + 1;
          now[i] += static_cast<int>(folded >> 1) ^ -static_cast<int>(folded & 1);
        }
      }
    }
    do frame.push_back(*old);
    while (old++->id != none);

    const held* shown = me.newest != 0 ? me.frames.find(me.newest).data() : &nothing;
    for (const held& now : frame) {
      for (; shown->id < now.id; ++shown) me.world.erase(shown->id);
      if (now.id != none && (shown->id != now.id || shown++->value != now.value)) me.world[now.id] = restore(now.value);
    }
    me.newest = number;
    return true;
  }

  [[nodiscard]] ack_type ack(std::size_t c) const { return receivers[c].newest; }
  [[nodiscard]] std::size_t shown(std::size_t c) const { return receivers[c].world.size(); }
  [[nodiscard]] const creature* find(std::size_t c, std::uint32_t id) const {
    const auto found = receivers[c].world.find(id);
    return found != receivers[c].world.end() ? &found->second : nullptr;
  }
  static void prepare(const game& /*play*/) {}

 private:
  static constexpr std::uint32_t none = ~0U;

  /// The frames that can still be a baseline. Each ends with the id `none`.
  template <class Item>
  struct frame_list {
    std::vector<Item>& start(std::uint32_t number, std::uint32_t oldest_needed) {
      std::vector<Item> room;
      for (; !all.empty() && all.front().first < oldest_needed; all.pop_front()) room.swap(all.front().second);
      room.clear();
      return all.emplace_back(number, std::move(room)).second;
    }
    const std::vector<Item>& find(std::uint32_t number) const {
      return std::ranges::find(all, number, &std::pair<std::uint32_t, std::vector<Item>>::first)->second;
    }
    std::deque<std::pair<std::uint32_t, std::vector<Item>>> all;
  };
  struct seen {
    std::uint32_t id, index;
  };
  struct held {
    std::uint32_t id;
    state value;
  };
  struct shared {
    std::vector<state> states;
    ids newest, unused;
    std::array<ids, window> retired;
  };
  struct sender {
    frame_list<seen> frames;
    std::uint32_t acked = 0;
  };
  struct receiver {
    frame_list<held> frames;
    std::uint32_t newest = 0;
    creature_map world;
  };

 public:
  std::unique_ptr<shared> history = std::make_unique<shared>();
  std::vector<sender> senders;
  std::vector<receiver> receivers;
};

}  // namespace bench::by_hand
