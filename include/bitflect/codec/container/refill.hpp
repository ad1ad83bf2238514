// Gives a set or a map new contents in key order, keeping the entries whose keys stay, with their local members.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include <bitflect/codec/container/collisions.hpp>
#include <bitflect/codec/container/key_order.hpp>

namespace bitflect::detail {

/// A new object that uses the allocator of `container`, if it has one.
template <class T, class Container, class... Arguments>
T make_like([[maybe_unused]] const Container& container, const Arguments&... arguments) {
  if constexpr (requires { container.get_allocator(); })
    return std::make_obj_using_allocator<T>(container.get_allocator(), arguments...);
  else
    return T(arguments...);
}

/// Runs `work` without counting what it allocates, for memory that is temporary or has been counted already.
bool without_charge(auto& in, auto work) {
  const std::size_t left = std::exchange(in.state().bytes_left, ~std::size_t{0});
  const bool ok = work();
  in.state().bytes_left = left;
  return ok;
}

/// Adds an entry for `key`, which may be moved from, with a default value.
template <class T>
typename T::iterator add_entry(T& container, const typename T::iterator& hint, typename T::key_type& key) {
  if constexpr (!requires { container.emplace_hint(hint); }) {
    const auto insert = [&](auto&& entry) -> typename T::iterator {
      if constexpr (requires { container.insert(hint, std::forward<decltype(entry)>(entry)); })
        return container.insert(hint, std::forward<decltype(entry)>(entry));
      else
        return container.insert(std::forward<decltype(entry)>(entry)).first;
    };
    if constexpr (keyed<T>::is_map)
      return insert(typename T::value_type(std::move(key), typename T::mapped_type()));
    else
      return insert(std::move(key));
  } else if constexpr (keyed<T>::is_map) {
    return container.emplace_hint(hint, std::piecewise_construct, std::forward_as_tuple(std::move(key)),
                                  std::tuple<>());
  } else {
    return container.emplace_hint(hint, std::move(key));
  }
}

template <class T, class Key>
class refill {
 public:
  using kind = keyed<T>;
  using key_type = typename T::key_type;
  using iterator = typename T::iterator;

  /// Erasing from the middle of a flat container would take quadratic time, and repeated keys cannot be told apart.
  static constexpr bool keeps_entries = requires(T& container) {
    container.extract(container.begin());
  } && !gives_proxies<T> && !kind::keeps_order && (kind::is_ordered || kind::is_unique) && traits_of<Key>.canonical;

  /// `count` entries will follow.
  refill(T& container, std::size_t count) : container_(&container), count_(count), budget_(count) {
    if constexpr (!keeps_entries) container.clear();
    if constexpr (!kind::is_ordered) {
      if (!container.empty()) placed_.reset(count);
    }
    if constexpr (requires { container.reserve(count); }) {
      if (lacks_room()) container.reserve(count);
    }
    next_ = container.begin();
    may_collide_much_ = count + container.size() > collision_budget::steps_a_key / 2;
  }

  /// An empty key that uses the container's allocator.
  [[nodiscard]] key_type new_key() const { return detail::make_like<key_type>(*container_); }

  /// Finds or adds the entry for `key`, which follows all keys placed so far and may be moved from.
  template <class In>
  bool place(In& in, key_type& key, iterator& entry) {
    if constexpr (kind::is_ordered)
      return place_in_order(in, key, entry);
    else
      return place_by_hash(in, key, entry);
  }

  /// Erases the entries that were not placed. It is called after a failure too, or bad packets would add up.
  void finish(auto& in) {
    if constexpr (keeps_entries && kind::is_ordered) {
      container_->erase(next_, container_->end());
    } else if constexpr (keeps_entries) {
      if (container_->size() != placed_count_) erase_unplaced();
    }
    detail::limit_spare(in, *container_);
  }

 private:
  [[nodiscard]] bool lacks_room() const {
    if constexpr (requires { container_->bucket_count(), container_->max_load_factor(); })
      return static_cast<float>(count_) >
             static_cast<float>(container_->bucket_count()) * container_->max_load_factor();
    else
      return true;
  }

  void erase_unplaced() {
    const auto kept = placed_.items().first(detail::lesser(placed_count_, placed_.items().size()));
    std::sort(kept.begin(), kept.end(), std::less<>());
    for (auto at = container_->begin(); at != container_->end();) {
      // The erase of an open-addressing table returns no iterator.
      const auto entry = at++;
      if (!std::binary_search(kept.begin(), kept.end(), std::addressof(*entry), std::less<>()))
        container_->erase(entry);
    }
  }

  /// A container that is full may add nothing, or drop an earlier entry.
  bool add(auto& in, const iterator& hint, key_type& key, iterator& entry) {
    const std::size_t before = container_->size();
    entry = detail::add_entry(*container_, hint, key);
    return detail::expect_size_taken(in, container_->size() == before + 1, count_);
  }

  /// Keys that compare equal may still differ, as under a comparison that ignores case. An old key is not given to the
  /// user's conversion, as what it refers to may be gone.
  static bool is_same_key([[maybe_unused]] auto& in, [[maybe_unused]] const key_type& old,
                          [[maybe_unused]] const key_type& key) {
    if constexpr (traits_of<Key>.writer_decides)
      return true;
    else
      return Key::same(in, old, key);
  }

  /// An old key with the same encoding may differ in what was rounded or left out, so it is given the new value.
  bool renew_key([[maybe_unused]] auto& in, [[maybe_unused]] iterator& entry, [[maybe_unused]] key_type& key) {
    if constexpr (traits_of<Key>.exact && !traits_of<Key>.has_hook) {
      return true;
    } else {
      const iterator after = std::next(entry);
      auto node = container_->extract(entry);
      key_type& old = key_in(node);
      if constexpr (traits_of<Key>.no_skipped_members || traits_of<Key>.has_hook)
        old = std::move(key);
      else if (!detail::without_charge(in, [&] { return detail::assign_value<Key>(in, old, key); }))
        return false;
      entry = container_->insert(after, std::move(node));
      return true;
    }
  }

  static key_type& key_in(auto& node) {
    if constexpr (kind::is_map)
      return node.key();
    else
      return node.value();
  }

  template <class In>
  bool place_in_order(In& in, key_type& key, iterator& entry) {
    if constexpr (keeps_entries) {
      while (next_ != container_->end() && !container_->key_comp()(key, kind::key_of(*next_))) {
        if (!container_->key_comp()(kind::key_of(*next_), key) && is_same_key(in, kind::key_of(*next_), key)) {
          entry = next_++;
          return renew_key(in, entry, key);
        }
        next_ = container_->erase(next_);
      }
      return add(in, next_, key, entry);
    } else {
      return add(in, container_->end(), key, entry);
    }
  }

  template <class In>
  bool place_by_hash(In& in, key_type& key, iterator& entry) {
    if (may_collide_much_ && !budget_.pay_for(in, *container_, key)) return false;
    entry = kind::is_unique ? container_->find(key) : container_->end();
    if (entry != container_->end() && !is_from_before(in, *entry, key))
      return in.fail(errc::not_canonical, "the key is equal to an earlier one");
    if constexpr (keeps_entries) {
      if (entry != container_->end() && !is_same_key(in, kind::key_of(*entry), key)) {
        container_->erase(entry);
        entry = container_->end();
      }
      if (entry != container_->end() && !renew_key(in, entry, key)) return false;
    }
    if (entry == container_->end() && !add(in, container_->end(), key, entry)) return false;
    if constexpr (keeps_entries) {
      if (!placed_.items().empty()) placed_.items()[placed_count_] = std::addressof(*entry);
    }
    ++placed_count_;
    return true;
  }

  /// Whether `found` is from before this decode. Keys arrive in strict order, so one that is the same cannot be new;
  /// one that is only equal is rare enough to be searched for.
  template <class In>
  bool is_from_before([[maybe_unused]] In& in, [[maybe_unused]] const auto& found,
                      [[maybe_unused]] const key_type& key) {
    if constexpr (keeps_entries) {
      if (placed_.items().empty()) return false;
      if (Key::same(in, kind::key_of(found), key)) return true;
      const auto earlier = placed_.items().first(placed_count_);
      return budget_.pay(in, placed_count_) &&
             std::find(earlier.begin(), earlier.end(), std::addressof(found)) == earlier.end();
    } else {
      return false;
    }
  }

  T* container_;
  iterator next_;
  std::size_t count_;
  std::size_t placed_count_ = 0;
  collision_budget budget_;
  bool may_collide_much_;  // A small table cannot spend its budget.
  scratch<const typename T::value_type*, kind::is_ordered ? 1 : entries_on_stack> placed_;
};

}  // namespace bitflect::detail
