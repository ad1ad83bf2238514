// A game's server and clients on bitflect.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "worlds.hpp"

namespace bench {

/// With `UsesLists` the game says what has changed and who sees what. Without, it pushes its world and has an interest.
template <class Kind, bool UsesLists = true>
class with_bitflect {
 public:
  using world = typename Kind::world;
  using entity_map = decltype(world::creatures);
  using ack_type = bitflect::snapshot_ack;

  with_bitflect(const game& play, const bitflect::model<world>& model, bitflect::snapshot_link link = {})
      : entities_(play.setup.entities), lists_(play.setup.clients) {
    for (std::uint32_t id = 0; id < play.setup.entities; ++id) keys_.push_back(Kind::key_of(id));
    for (std::uint32_t c = 0; c < play.setup.clients; ++c) {
      senders.emplace_back(*history, model, link);
      receivers.emplace_back(model);
    }
  }

  /// The game's own work, which is not timed.
  void prepare(const game& play) {
    for (const std::uint32_t id : play.changed) Kind::fill(entities_[id], id, *play.by_id[id]);
    for (std::size_t c = 0; has_string_keys && c < lists_.size(); ++c) {
      lists_[c].resize(play.viewers[c].visible.size());
      std::ranges::transform(play.viewers[c].visible, lists_[c].begin(), [&](std::uint32_t id) { return keys_[id]; });
    }
  }

  void push(const game& play) {
    if constexpr (UsesLists) {
      for (const std::uint32_t id : play.removed) history->remove(&world::creatures, keys_[id]);
      for (const std::uint32_t id : play.changed) history->update(&world::creatures, keys_[id], entities_[id]);
      history->push(world{play.world.tick, {}}, bitflect::only_updates);
    } else {
      history->push(play.world);
    }
  }

  void acknowledge(std::size_t c, const ack_type& given) { senders[c].acknowledge(given); }

  std::size_t write(std::size_t c, const game& play, std::span<std::byte> buffer) {
    const viewer& who = play.viewers[c];
    if constexpr (!UsesLists) {
      const auto interest = [&](std::uint32_t /*id*/, const creature& one) { return play.sees(who, one) ? 1.F : 0.F; };
      return senders[c].write(buffer, interest).bytes();
    } else if constexpr (has_string_keys) {
      return senders[c].write(buffer, bitflect::visible(&world::creatures, lists_[c])).bytes();
    } else if constexpr (std::is_same_v<Kind, owner_kind>) {
      return senders[c]
          .write(buffer, bitflect::visible(&world::creatures, who.visible), bitflect::with_context(who))
          .bytes();
    } else {
      return senders[c].write(buffer, bitflect::visible(&world::creatures, who.visible)).bytes();
    }
  }

  bool read(std::size_t c, std::span<const std::byte> packet) {
    return static_cast<bool>(receivers[c].read(packet, events));
  }

  [[nodiscard]] ack_type ack(std::size_t c) const { return receivers[c].ack(); }
  [[nodiscard]] std::size_t shown(std::size_t c) const { return receivers[c].value().creatures.size(); }
  [[nodiscard]] const creature* find(std::size_t c, std::uint32_t id) const {
    const entity_map& all = receivers[c].value().creatures;
    const auto found = all.find(keys_[id]);
    return found != all.end() ? &found->second : nullptr;
  }

  struct event_counter {
    void added(const auto& /*key*/, const auto& /*entity*/) { ++count; }
    void changed(const auto& /*key*/, const auto& /*before*/, const auto& /*after*/) { ++count; }
    static void removed(const auto& /*key*/, const auto& /*entity*/) {}

    std::size_t count = 0;
  };

  std::unique_ptr<bitflect::snapshot_history<world>> history = std::make_unique<bitflect::snapshot_history<world>>();
  std::vector<bitflect::snapshot_sender<world>> senders;
  std::vector<bitflect::snapshot_receiver<world>> receivers;
  event_counter events;

 private:
  using key_type = typename entity_map::key_type;
  static constexpr bool has_string_keys = !std::is_integral_v<key_type>;

  std::vector<key_type> keys_;
  std::vector<typename entity_map::mapped_type> entities_;
  std::vector<std::vector<key_type>> lists_;
};

/// A model of what a few clients see of another game on the same map.
template <class Kind>
bitflect::model<typename Kind::world> train(scene setup) {
  setup.clients = setup.cells == 1 ? 1 : 8;
  game play(setup, 99);
  std::vector<std::vector<typename Kind::world>> views(setup.clients);
  for (std::uint32_t tick = 0; tick < 200; ++tick, play.step()) {
    for (std::uint32_t c = 0; c < setup.clients; ++c) {
      auto& view = views[c].emplace_back();
      view.tick = tick;
      for (const std::uint32_t id : play.viewers[c].visible)
        Kind::fill(view.creatures[Kind::key_of(id)], id, *play.by_id[id]);
    }
  }
  bitflect::trainer<typename Kind::world> trainer;
  for (std::uint32_t c = 0; c < setup.clients; ++c) {
    trainer.start_match();
    for (const auto& view : views[c])
      if (!trainer.add_next(view, bitflect::with_context(play.viewers[c])))
        throw std::runtime_error("a view cannot be encoded");
  }
  return trainer.train();
}

}  // namespace bench
