// visible: the lists of the entities that a client sees.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/snapshot/entity_store.hpp>

namespace bitflect {

/// In place of a list for `visible`: every entity of the map.
struct all_t {};
inline constexpr all_t all;

namespace detail {

/// Pairs of a member pointer and a list. A list that was a temporary is held by value.
template <class... Arguments>
struct visible_lists {
  mutable std::tuple<Arguments...> arguments;
};

template <class T>
inline constexpr bool is_visible_lists = false;
template <class... Arguments>
inline constexpr bool is_visible_lists<visible_lists<Arguments...>> = true;

template <class Pointer>
struct member_type_of : tag<void> {};
template <class Member, class Owner>
struct member_type_of<Member Owner::*> : tag<Member> {};

/// The type of the map that list `I` is for.
template <class Lists, std::size_t I>
using listed_map = typename member_type_of<std::remove_cvref_t<mp::mp_at_c<Lists, 2 * I>>>::type;

template <class List>
inline constexpr bool is_list =
    std::is_same_v<std::remove_cvref_t<List>, all_t> || requires(List& list) { std::begin(list); };

/// Whether the lists are for maps of just the types that the world's maps of entities have.
template <class World, class Lists>
struct lists_finding {
  template <class Container>
  static constexpr bool is_listed_as_often =
      []<std::size_t... I, class... Maps>(std::index_sequence<I...>, mp::mp_list<Maps...>) {
        return (0 + ... + int{std::is_same_v<listed_map<Lists, I>, Container>}) ==
               (0 + ... + int{Maps::has_entities && std::is_same_v<typename Maps::container, Container>});
      }(std::make_index_sequence<mp::mp_size<Lists>::value / 2>{}, entity_maps<World>{});

  static constexpr fault value = []<std::size_t... I, class... Maps>(std::index_sequence<I...>, mp::mp_list<Maps...>) {
    for (const fault& found :
         {fault{is_listed_as_often<typename Maps::container> ? problem::none : problem::bad_visible,
                Maps::member::name}...,
          fault{}})
      if (found.what != problem::none) return found;
    const bool is_sound = mp::mp_size<Lists>::value % 2 == 0 &&
                          ((is_listed_as_often<listed_map<Lists, I>> && is_list<mp::mp_at_c<Lists, 2 * I + 1>>) && ...);
    return fault{is_sound ? problem::none : problem::bad_visible};
  }(std::make_index_sequence<mp::mp_size<Lists>::value / 2>{}, entity_maps<World>{});
};

/// A client's last list for one map. The next is mostly the same, so only the keys that differ are looked up.
template <class Map>
class last_list {
 public:
  using key_type = typename Map::key_type;
  static constexpr bool is_possible = has_plain_keys<typename Map::container>();

  /// Until `commit`, it says nothing of the sender's slots.
  bool forget() noexcept { return std::exchange(is_valid_, false); }
  void commit() noexcept { is_valid_ = true; }

  /// `was_valid` is what `forget` gave, unless the whole list is needed anyway.
  template <class List>
  void compare(List& list, bool was_valid, const entity_store<Map>& store, view_change& view) {
    const std::span<const key_type> keys = span_of(list);
    view.how = view_change::kind::difference;
    view.listed = keys.size();
    if (was_valid && std::ranges::equal(keys, keys_)) return;
    const bool was_rising = is_rising_;
    is_rising_ = rises(keys);
    if (was_valid && was_rising && is_rising_) {
      add_differences(keys, store, view);
    } else {
      view.how = view_change::kind::whole;
      for (const key_type& key : keys) add_entered(store.find(key), view);
    }
    if (keys.size() > keys_.capacity()) keys_.reserve(keys.size() + keys.size() / 16);
    keys_.assign(keys.begin(), keys.end());
  }

 private:
  static void add_entered(entity_index entity, view_change& view) {
    if (entity != 0) view.entered.push_back({entity, 1});
  }

  /// It has no branch, so that the compiler can compare several numbers at once.
  static bool rises(std::span<const key_type> keys) {
    unsigned falls = 0;
    for (std::size_t i = 1; i < keys.size(); ++i) falls |= unsigned{!(keys[i - 1] < keys[i])};
    return falls == 0;
  }

  template <class List>
  std::span<const key_type> span_of(List& list) {
    if constexpr (std::is_convertible_v<List&, std::span<const key_type>>) {
      return list;
    } else {
      converted_.clear();
      for (const auto& given : list)
        detail::with_key<key_type>(given, [&](const key_type& key) { converted_.push_back(key); });
      return converted_;
    }
  }

  void add_differences(std::span<const key_type> keys, const entity_store<Map>& store, view_change& view) const {
    auto next = keys.begin();
    auto old = keys_.begin();
    while (true) {
      std::tie(next, old) = std::mismatch(next, keys.end(), old, keys_.end());
      if (next == keys.end() && old == keys_.end()) return;
      if (old == keys_.end() || (next != keys.end() && *next < *old)) {
        add_entered(store.find(*next++), view);
      } else if (const entity_index entity = store.find(*old++); entity != 0) {
        view.left.push_back(entity);
      }
    }
  }

  std::vector<key_type> keys_;
  std::vector<key_type> converted_;
  bool is_valid_ = false;
  bool is_rising_ = false;
};

}  // namespace detail

/// For `snapshot_sender::write`: each map of entities as `&World::tanks`, and after it a range of keys or `all`.
/// The keys may come in any order, may repeat and may be unknown. Rising order is the fastest.
template <class... Arguments>
[[nodiscard]] detail::visible_lists<Arguments...> visible(Arguments&&... maps_and_keys) {
  return {{std::forward<Arguments>(maps_and_keys)...}};
}

}  // namespace bitflect
