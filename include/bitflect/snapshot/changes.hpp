// The changes of one packet to one map of entities: decoded first, and then made or undone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <bitflect/snapshot/runtime.hpp>
#include <bitflect/snapshot/world.hpp>

namespace bitflect::detail {

template <class World, class Map>
class map_changes {
 public:
  using container = typename Map::container;
  using key_type = typename Map::key_type;
  using mapped_type = typename Map::mapped_type;

  /// Forgets the last packet. What its entities held is kept for this one's, up to `most_memory`.
  void start(std::size_t most_memory) {
    if (memory_ > most_memory) drop();
    used_ = made_ = 0;
    removals_.clear();
  }

  void drop() {
    updates_.clear();
    memory_ = 0;
  }

  template <class Context>
  result decode(const container& current, slot_update& update, std::size_t& memory_left,
                call_options<Context> settings) {
    if (used_ == updates_.size()) updates_.emplace_back();
    change& next = updates_[used_++];
    next.update = &update;
    next.current = &current;
    const std::size_t before = memory_left;
    settings.shared_bytes = &memory_left;
    const result outcome = decode_at<change_message, ending::with_input>(update.value->message(), 0, next, settings);
    if (!outcome) return outcome;
    if (next.own_memory > memory_left) {
      idle_cursor cursor(settings);
      cursor.in.fail(errc::too_large, "the decoded data is larger than the limit of {} bytes",
                     settings.limits.max_decoded_bytes);
      Map::blame(cursor.in, next.key);
      return cursor.state.failure.finish(signature_of<World>());
    }
    memory_left -= next.own_memory;
    update.memory = before - memory_left;
    memory_ += update.memory - lesser(update.memory, next.most_memory);
    next.most_memory = greater(next.most_memory, update.memory);
    return outcome;
  }

  void remove(const void* key) { removals_.push_back({*static_cast<const key_type*>(key), mapped_type()}); }

  /// `count` is the size that the map must then have. After a failure, call `undo`.
  bool make(auto& in, container& map, std::size_t count) {
    if (!Map::map_codec::count::expect_within(in, count) || !expect_size_taken(in, can_have_size(map, count), count))
      return in.blame_member(Map::member::name);
    for (; made_ < removals_.size() + used_; ++made_) {
      change& next = at(made_);
      if (!collision_budget(1).pay_for(in, map, next.key) || !make_one(in, map, next, made_ < removals_.size(), count))
        return Map::blame(in, next.key);
    }
    return in.expect(map.size() == count, errc::not_canonical, "two keys are the same") ||
           in.blame_member(Map::member::name);
  }

  void undo(container& map) {
    while (made_ != 0) {
      change& last = at(--made_);
      if (made_ < removals_.size())
        exchange(add(map, last.key), last);
      else if (last.is_added)
        map.erase(map.find(last.key));
      else
        exchange(map.find(last.key), last);
    }
  }

  void tell(const container& map, auto& listener) const {
    for (const change& gone : removals_) listener.removed(gone.key, gone.value);
    for (const change& next : std::span(updates_).first(used_)) {
      if (next.is_added)
        listener.added(next.key, map.find(next.key)->second);
      else if (next.update->is_news)
        listener.changed(next.key, next.value, map.find(next.key)->second);
    }
  }

 private:
  struct change {
    key_type key = key_type();
    mapped_type value = mapped_type();  ///< The new one, and once the change is made the old one.
    slot_update* update = nullptr;
    const container* current = nullptr;
    std::size_t own_memory = 0;
    std::size_t most_memory = 0;
    bool is_added = false;
  };

  struct change_codec : Map::entry_codec {
    using key = typename Map::map_codec::key;
    using mapped = typename Map::map_codec::mapped;

    static bool decode(auto& in, change& to) {
      to.own_memory = Map::map_codec::entry_cost(in);
      if (!in.enter() || !key::decode(in, to.key)) return in.blame_member(Map::member::name);
      to.update->key_bits = in.position();
      if constexpr (!traits_of<mapped>.no_skipped_members) take_local_members(to, in.state().options.limits);
      return mapped::decode(in, to.value) || Map::blame(in, to.key);
    }

    static void take_local_members(change& to, const limits& bounds) {
      idle_cursor copier(options_from(bounds));
      const auto found = to.current->find(to.key);
      if (found == to.current->end() || !assign_value<mapped>(copier.in, to.value, found->second))
        to.value = mapped_type();
    }
  };

  using change_message = message_of<change, change_codec, native, Map::is_packed, World>;

  change& at(std::size_t index) {
    return index < removals_.size() ? removals_[index] : updates_[index - removals_.size()];
  }

  static typename container::iterator add(container& map, key_type key) { return add_entry(map, map.end(), key); }

  static void exchange(typename container::iterator entry, change& other) {
    using std::swap;
    swap(Map::map_codec::value_at(entry), other.value);
  }

  static bool make_one(auto& in, container& map, change& next, bool is_removal, std::size_t count) {
    auto entry = map.find(next.key);
    next.is_added = entry == map.end();
    if (next.is_added) {
      if (is_removal || map.size() >= count) return in.fail(errc::not_canonical, "the key is not the one that it was");
      entry = add(map, next.key);
      if (entry == map.end() || map.find(next.key) != entry) {
        if (entry != map.end()) map.erase(entry);
        return in.fail(errc::invalid_value, "the map cannot hold the key");
      }
    }
    exchange(entry, next);
    if (is_removal)
      map.erase(entry);
    else if (next.update->has_new_key)
      next.update->key = std::make_shared<key_type>(next.key);
    return true;
  }

  std::vector<change> removals_;
  std::vector<change> updates_;
  std::size_t used_ = 0;  // Of `updates_`.
  std::size_t made_ = 0;  // The removals come first.
  std::size_t memory_ = 0;
};

}  // namespace bitflect::detail
