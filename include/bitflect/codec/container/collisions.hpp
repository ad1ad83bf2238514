// Bounds the work of filling a hash table. A sender who knows the hash function could put every key in one bucket, and
// make the decode take quadratic time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <bitflect/codec/container/key_order.hpp>

namespace bitflect::detail {

/// A table with open addressing does not show which keys collide.
template <class T>
concept shows_buckets = requires(const T& table, const typename T::key_type& key) { table.begin(table.bucket(key)); };

/// What one table may spend: some steps for each of its keys, and after those the call's own allowance.
class collision_budget {
 public:
  /// Enough for a grid of 256 by 256 cells under the hash `x ^ y`.
  static constexpr std::size_t steps_a_key = 320;

  explicit collision_budget(std::size_t keys) noexcept : left_(saturating_multiply(keys, steps_a_key)) {}

  /// Pays for passing over the other keys in the bucket of `key`, `weight` times.
  template <class T>
  bool pay_for(auto& cursor, [[maybe_unused]] const T& table, [[maybe_unused]] const typename T::key_type& key,
               std::size_t weight = 1) {
    std::size_t passed = 0;
    if constexpr (shows_buckets<T>) {
      if (table.bucket_count() == 0) return true;
      const std::size_t bucket = table.bucket(key);
      for (auto at = table.begin(bucket); at != table.end(bucket) && !table.key_eq()(keyed<T>::key_of(*at), key); ++at)
        ++passed;
    }
    return pay(cursor, passed * weight);
  }

  bool pay(auto& cursor, std::size_t steps) {
    const auto own = narrow<std::size_t>(lesser<std::uint64_t>(steps, left_));
    left_ -= own;
    std::size_t& shared = cursor.state().collisions_left;
    shared -= lesser(steps - own, shared);
    return cursor.expect(shared != 0, errc::too_large, "too many keys have the same hash");
  }

 private:
  std::uint64_t left_;
};

/// The writer refuses a table that the reader would. It counts each step twice, since the reader's table may have fewer
/// buckets, or keys from an earlier message.
template <class T>
bool expect_readable_table([[maybe_unused]] auto& out, [[maybe_unused]] const T& table) {
  if constexpr (shows_buckets<T>) {
    if (table.size() <= collision_budget::steps_a_key) return true;
    collision_budget budget(table.size());
    const typename T::key_type* previous = nullptr;
    for (const auto& item : table) {
      const auto& key = keyed<T>::key_of(item);
      // Equal keys are adjacent, and the reader finds all but the first of them at once.
      if ((keyed<T>::is_unique || previous == nullptr || !table.key_eq()(*previous, key)) &&
          !budget.pay_for(out, table, key, 2))
        return false;
      previous = std::addressof(key);
    }
  }
  return true;
}

}  // namespace bitflect::detail
