// Finds a number by an entity's key.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include <bitflect/codec/container/key_order.hpp>
#include <bitflect/reflect/misuse.hpp>

namespace bitflect::detail {

/// Keys that the map tells apart just as `==` does, and that `<` orders.
template <class Container, class Key = typename Container::key_type>
constexpr bool has_plain_keys() {
  if constexpr (!integer_or_enum<Key> && !text<Key>)
    return false;
  else if constexpr (keyed<Container>::is_ordered)
    return mp::mp_similar<typename Container::key_compare, std::less<>>::value ||
           mp::mp_similar<typename Container::key_compare, std::greater<>>::value;
  else
    return mp::mp_similar<typename Container::key_equal, std::equal_to<>>::value;
}

template <integer_or_enum T>
constexpr auto number_of_key(T key) noexcept {
  if constexpr (std::is_enum_v<T>)
    return +static_cast<std::underlying_type_t<T>>(key);
  else
    return +key;
}

/// Calls `visit` with `given` as a `Key`. Returns false for a number that no key can have, which must not wrap to
/// another.
template <class Key, class Given>
bool with_key([[maybe_unused]] const Given& given, [[maybe_unused]] auto visit) {
  constexpr bool is_rounded = integer_or_enum<Key> && std::is_floating_point_v<Given>;
  if constexpr (std::is_same_v<Key, Given>) {
    visit(given);
  } else if constexpr (is_rounded || !requires { static_cast<Key>(given); }) {
    static_cast<void>(refuse<problem::bad_key, Given>());
  } else {
    const auto key = static_cast<Key>(given);
    if constexpr (integer_or_enum<Key> && integer_or_enum<Given>) {
      if (!std::cmp_equal(detail::number_of_key(key), detail::number_of_key(given))) return false;
    }
    visit(key);
  }
  return true;
}

/// For whole numbers. The small ones, which most games use, are indices into an array, and the others are hashed.
class number_index {
 public:
  /// 0 if the key is not there.
  [[nodiscard]] std::uint32_t find(std::uint64_t key) const noexcept {
    return key < small_.size() ? small_[narrow<std::size_t>(key)] : items_[place_of(key)].value;
  }

  /// It does not throw if the key is there.
  BITFLECT_EXPORT void set(std::uint64_t key, std::uint32_t value);
  BITFLECT_EXPORT void erase(std::uint64_t key) noexcept;

 private:
  struct item {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    std::uint32_t value = 0;
  };

  static std::uint64_t key_of(const item& held) noexcept { return held.low | std::uint64_t{held.high} << 32U; }

  [[nodiscard]] std::size_t home_of(std::uint64_t key) const noexcept {
    const std::uint64_t mixed = ((key >> 2U) ^ seed_) * 0x9e3779b97f4a7c15;
    return narrow<std::size_t>(((mixed ^ mixed >> 32U) * 0xbf58476d1ce4e5b9 >> 32U << 2U) + (key & 3U)) & mask_;
  }

  [[nodiscard]] std::size_t place_of(std::uint64_t key) const noexcept {
    std::size_t place = home_of(key);
    while (items_[place].value != 0 && key_of(items_[place]) != key) place = (place + 1) & mask_;
    return place;
  }

  void rebuild();

  std::vector<std::uint32_t> small_;
  std::vector<item> items_ = std::vector<item>(8);
  std::size_t mask_ = 7;
  std::size_t size_ = 0;  // Of the hashed keys.
  std::size_t small_count_ = 0;
  std::uint64_t seed_ = 0;  // A sender who knew it could make keys collide.
};

template <class Container, class Key = typename Container::key_type>
constexpr auto choose_key_table() {
  if constexpr (has_plain_keys<Container>() && requires(const Key& key) { std::hash<Key>{}(key); })
    return tag<std::unordered_map<Key, std::uint32_t>>{};
  else if constexpr (keyed<Container>::is_ordered)
    return tag<std::map<Key, std::uint32_t, typename Container::key_compare>>{};
  else
    return tag<std::unordered_map<Key, std::uint32_t, typename Container::hasher, typename Container::key_equal>>{};
}

/// It tells keys apart as a `Container` does. It has the members of a `number_index`.
template <class Container, class Key = typename Container::key_type>
class key_index {
 public:
  explicit key_index(const Container& like) : table_(table_like(like)) {}

  [[nodiscard]] std::uint32_t find(const Key& key) const {
    const auto found = table_.find(key);
    return found != table_.end() ? found->second : 0;
  }
  /// A NaN could never be found again.
  [[nodiscard]] bool can_hold([[maybe_unused]] const Key& key) const {
    if constexpr (requires { table_.key_eq(); })
      return table_.key_eq()(key, key);
    else if constexpr (std::is_floating_point_v<Key>)
      return !std::isnan(key);
    else
      return true;
  }
  void set(const Key& key, std::uint32_t value) { table_[key] = value; }
  void erase(const Key& key) { table_.erase(key); }

 private:
  using table = typename decltype(choose_key_table<Container>())::type;

  static table table_like([[maybe_unused]] const Container& like) {
    if constexpr (std::is_same_v<table, std::unordered_map<Key, std::uint32_t>>)
      return {};
    else if constexpr (keyed<Container>::is_ordered)
      return table(like.key_comp());
    else
      return table(0, like.hash_function(), like.key_eq());
  }

  table table_;
};

template <class Container, integer_or_enum Key>
  requires(has_plain_keys<Container>())
class key_index<Container, Key> {
 public:
  explicit key_index(const Container& /*like*/) {}

  [[nodiscard]] std::uint32_t find(Key key) const noexcept { return table_.find(detail::bits_of(key)); }
  static bool can_hold(Key /*key*/) noexcept { return true; }
  void set(Key key, std::uint32_t value) { table_.set(detail::bits_of(key), value); }
  void erase(Key key) noexcept { table_.erase(detail::bits_of(key)); }

 private:
  number_index table_;
};

}  // namespace bitflect::detail
