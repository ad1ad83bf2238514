// Gives a set or a map new contents in key order, keeping the entries whose keys stay, with their local members.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <tuple>
#include <utility>

#include <bitflect/codec/key_order.hpp>

namespace bitflect::detail {

template <class T, class Key>
class refill {
 public:
  using kind = keyed<T>;
  using key_type = typename T::key_type;
  using iterator = typename T::iterator;

  /// Erasing from the middle of a flat container would take quadratic time, and repeated keys cannot be told apart.
  static constexpr bool keeps_entries =
      requires { typename T::node_type; } && (kind::is_ordered || kind::is_unique) && traits_of<Key>.canonical;

  /// `count` entries will follow.
  refill(T& container, std::size_t count) : container_(&container), work_left_(16 * count) {
    if constexpr (!keeps_entries) container.clear();
    if constexpr (!kind::is_ordered) {
      if (!container.empty()) placed_.reset(count);
      if (static_cast<float>(count) > static_cast<float>(container.bucket_count()) * container.max_load_factor())
        container.reserve(count);
    } else if constexpr (requires { container.reserve(count); }) {
      container.reserve(count);
    }
    next_ = container.begin();
  }

  /// An empty key that uses the container's allocator.
  [[nodiscard]] key_type new_key() const {
    return std::make_obj_using_allocator<key_type>(container_->get_allocator());
  }

  /// Finds or adds the entry for `key`, which follows all keys placed so far and may be moved from.
  template <class In>
  bool place(In& in, key_type& key, iterator& entry) {
    if constexpr (kind::is_ordered)
      return place_in_order(in, key, entry);
    else
      return place_by_hash(in, key, entry);
  }

  /// Erases the entries that were not placed.
  void finish() {
    if constexpr (kind::is_ordered) {
      if constexpr (keeps_entries) container_->erase(next_, container_->end());
    } else if (container_->size() != count_) {
      const auto kept = placed_.items().first(count_);
      std::sort(kept.begin(), kept.end(), std::less<>());
      for (auto at = container_->begin(); at != container_->end();) {
        // The erase of an open-addressing table returns no iterator.
        const auto entry = at++;
        if (!std::binary_search(kept.begin(), kept.end(), std::addressof(*entry), std::less<>()))
          container_->erase(entry);
      }
    }
  }

 private:
  iterator add(const iterator& hint, key_type& key) {
    if constexpr (kind::is_map)
      return container_->emplace_hint(hint, std::piecewise_construct, std::forward_as_tuple(std::move(key)),
                                      std::tuple<>());
    else
      return container_->emplace_hint(hint, std::move(key));
  }

  template <class In>
  bool place_in_order([[maybe_unused]] In& in, key_type& key, iterator& entry) {
    if constexpr (keeps_entries) {
      // Keys that compare equal may still differ, as under a comparison that ignores case. An old key may also
      // have the same encoding and yet be smaller, as it was never rounded.
      while (next_ != container_->end() && !container_->key_comp()(key, kind::key_of(*next_))) {
        if (Key::same(in, kind::key_of(*next_), key) &&
            (traits_of<Key>.exact || !container_->key_comp()(kind::key_of(*next_), key))) {
          entry = next_++;
          return true;
        }
        next_ = container_->erase(next_);
      }
      entry = add(next_, key);
    } else {
      entry = add(container_->end(), key);
    }
    return true;
  }

  template <class In>
  bool place_by_hash(In& in, key_type& key, iterator& entry) {
    if (!is_affordable(in, key)) return in.fail(errc::too_large, "too many keys have the same hash");
    entry = kind::is_unique ? container_->find(key) : container_->end();
    if (entry != container_->end() && !is_stale_twin(in, *entry, key))
      return in.fail(errc::not_canonical, "the key is equal to an earlier one");
    if constexpr (keeps_entries) {
      if (entry != container_->end() && !Key::same(in, kind::key_of(*entry), key)) {
        container_->erase(entry);
        entry = container_->end();
      }
    }
    if (entry == container_->end()) entry = add(entry, key);
    if (!placed_.items().empty()) placed_.items()[count_] = std::addressof(*entry);
    ++count_;
    return true;
  }

  /// Whether `found` is from before this decode. Keys arrive in strict order, so one that is the same cannot be new;
  /// one that is only equal is rare enough to be searched for.
  template <class In>
  bool is_stale_twin([[maybe_unused]] In& in, [[maybe_unused]] const typename T::value_type& found,
                     [[maybe_unused]] const key_type& key) {
    if constexpr (keeps_entries) {
      if (placed_.items().empty()) return false;
      if (Key::same(in, kind::key_of(found), key)) return true;
      const auto earlier = placed_.items().first(count_);
      return spend(in, count_) && std::find(earlier.begin(), earlier.end(), std::addressof(found)) == earlier.end();
    } else {
      return false;
    }
  }

  /// A sender who knows the hash function can put every key in one bucket, and make the decode take quadratic time.
  bool is_affordable([[maybe_unused]] auto& in, [[maybe_unused]] const key_type& key) {
    if constexpr (requires { container_->bucket_size(container_->bucket(key)); }) {
      if (container_->bucket_count() == 0) return true;
      const std::size_t bucket = container_->bucket(key);
      std::size_t passed = 0;
      for (auto at = container_->begin(bucket);
           at != container_->end(bucket) && !container_->key_eq()(kind::key_of(*at), key); ++at)
        ++passed;
      return spend(in, passed);
    } else {
      return true;
    }
  }

  /// From this table's allowance, and then from the call's.
  bool spend(auto& in, std::size_t work) {
    const std::size_t own = lesser(work, work_left_);
    work_left_ -= own;
    std::size_t& shared = in.state().collisions_left;
    shared -= lesser(work - own, shared);
    return shared != 0;
  }

  T* container_;
  iterator next_;
  std::size_t count_ = 0;
  std::size_t work_left_;
  scratch<const typename T::value_type*, kind::is_ordered ? 1 : entries_on_stack> placed_;
};

}  // namespace bitflect::detail
