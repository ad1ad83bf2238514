// The order in which the entries of a set or a map travel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include <bitflect/codec/container/encoding_order.hpp>
#include <bitflect/codec/container/sequence.hpp>
#include <bitflect/codec/fast/sort_by_key.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/core/scratch.hpp>

namespace bitflect::detail {

template <class T>
concept associative = requires(T& container) {
  typename T::key_type;
  container.begin();
  container.clear();
} && (requires(T& container) { container.key_comp(); } || requires(T& container) { container.hash_function(); });

/// A map that stores no `value_type`, such as `std::flat_map`. Its iterators give a pair of references by value.
template <class T>
concept gives_proxies = requires(const T& map) {
  typename T::mapped_type;
  requires !std::is_reference_v<decltype(*map.begin())>;
};

/// Stands for a pointer to an entry of such a map.
template <class Key, class Mapped>
class proxy_pointer {
 public:
  proxy_pointer(std::nullptr_t /*null*/ = nullptr) noexcept {}  // NOLINT(google-explicit-constructor)
  proxy_pointer(const Key& key, const Mapped& value) noexcept
      : key_(std::addressof(key)), value_(std::addressof(value)) {}

  std::pair<const Key&, const Mapped&> operator*() const noexcept { return {*key_, *value_}; }
  bool operator==(std::nullptr_t /*null*/) const noexcept { return key_ == nullptr; }

 private:
  const Key* key_ = nullptr;
  const Mapped* value_ = nullptr;
};

template <class T>
struct entry_pointer_of : tag<const typename T::value_type*> {};
template <gives_proxies T>
struct entry_pointer_of<T> : tag<proxy_pointer<typename T::key_type, typename T::mapped_type>> {};

/// What sets and maps have in common.
template <associative T>
struct keyed {
  using key_type = typename T::key_type;
  using entry = typename T::value_type;
  using entry_pointer = typename entry_pointer_of<T>::type;

  static constexpr bool is_map = requires { typename T::mapped_type; };
  static constexpr bool is_ordered = requires(T& container) { container.key_comp(); };
  static constexpr bool is_unique = requires(T& container, entry&& next) { container.insert(std::move(next)).second; };

  /// A hash table that can also be read as a list has an order of its own, such as that of insertion. One that hands
  /// its list over with `extract()`, or whose iterators give proxies, as EnTT's do, only stores its entries that way.
  static constexpr bool keeps_order = !is_ordered && !requires(T& table) { std::move(table).extract(); } &&
      (requires(T& table) { table.front(); } || requires(T& table) { table.rbegin(); } || (!gives_proxies<T> && requires(T& table) { table.begin() + 1; }));

  /// Its own order is by chance, so its entries are sorted before they travel.
  static constexpr bool is_sorted_to_send = !is_ordered && !keeps_order;
  static constexpr bool sorts_by_encoding = is_sorted_to_send && !integer_or_enum<key_type> && !text<key_type>;
  static constexpr bool sorts_values = is_sorted_to_send && is_map && !is_unique;

  template <class Entry>
  static auto& mapped_of(Entry&& item) {
    if constexpr (is_map)
      return item.second;
    else
      return item;
  }

  template <class Entry>
  static const key_type& key_of(const Entry& item) {
    if constexpr (is_map)
      return item.first;
    else
      return item;
  }

  static entry_pointer pointer_to(const auto& item) {
    if constexpr (gives_proxies<T>)
      return {item.first, item.second};
    else
      return std::addressof(item);
  }
};

/// An unsigned number that is in the order of the keys. A `char` counts as unsigned, as its sign depends on the
/// platform.
template <integer_or_enum T>
std::uint64_t ordinal_of(const T& key) {
  if constexpr (std::is_signed_v<decltype(detail::widen(key))> && !std::is_same_v<T, char>)
    return static_cast<std::uint64_t>(detail::widen(key)) ^ std::uint64_t{1} << 63U;
  else
    return detail::bits_of(key);
}

/// An ordered container's own order. Otherwise integers, enums and strings by value, and other keys by their encoding,
/// which is the same in every process where their `<` need not be.
template <class T, class Key, class Cursor>
bool key_precedes([[maybe_unused]] Cursor& cursor, [[maybe_unused]] const T& container, const typename T::key_type& a,
                  const typename T::key_type& b) {
  using key_type = typename T::key_type;
  if constexpr (keyed<T>::is_ordered)
    return container.key_comp()(a, b);
  else if constexpr (integer_or_enum<key_type>)
    return detail::ordinal_of(a) < detail::ordinal_of(b);
  else if constexpr (text<key_type>)
    return a.compare(b) < 0;
  else
    return memo_for<Key>{}.compare(cursor, a, {}, b) < 0;
}

/// For a description: the order of `key_precedes`, if a program without the type can tell it.
template <class T>
constexpr const char* key_order_of() {
  using key_type = typename T::key_type;
  constexpr bool is_plain = integer_or_enum<key_type> || text<key_type>;
  if constexpr (keyed<T>::keeps_order)
    return "own";
  else if constexpr (!keyed<T>::is_ordered)
    return is_plain ? "ascending" : "encoding";
  else if constexpr (std::is_same_v<key_type, char>)
    return "own";  // Its sign depends on the platform.
  else if constexpr (mp::mp_similar<typename T::key_compare, std::less<>>::value)
    return is_plain || real<key_type> ? "ascending" : "own";
  else
    return mp::mp_similar<typename T::key_compare, std::greater<>>::value && (is_plain || real<key_type>) ? "descending"
                                                                                                          : "own";
}

/// An unordered container with more entries than this takes one allocation to encode or decode.
inline constexpr std::size_t entries_on_stack = 128;

/// Room for a number for each entry. A type that contains itself has it on the stack once or twice at each level.
template <class Key, class Mapped>
inline constexpr std::size_t sorted_on_stack =
    traits_of<Key>.then(traits_of<Mapped>).depth == unbounded ? entries_on_stack / 8 : entries_on_stack;

enum class sorting : std::uint8_t { as_held, by_number, by_comparison };

template <class T>
constexpr sorting sorting_of() {
  if (!keyed<T>::is_sorted_to_send) return sorting::as_held;
  const bool has_numbers = integer_or_enum<typename T::key_type> && !keyed<T>::sorts_values && !gives_proxies<T>;
  return has_numbers ? sorting::by_number : sorting::by_comparison;
}

/// A container's entries in wire order. `*iterator` is an entry.
template <class T, class Key, class Mapped, sorting = sorting_of<T>()>
class in_wire_order {
 public:
  in_wire_order(auto& /*cursor*/, const T& container, bool /*is_wanted*/ = true) : container_(&container) {}
  [[nodiscard]] auto begin() const { return container_->begin(); }
  [[nodiscard]] auto end() const { return container_->end(); }

  static bool encode_key(auto& out, const auto& at) { return Key::encode(out, keyed<T>::key_of(*at)); }
  static bool encode_value(auto& out, const auto& at) { return Mapped::encode(out, keyed<T>::mapped_of(*at)); }

  /// Whether the keys at two iterators have one encoding.
  static bool same_key(auto& cursor, const auto& a, const auto& b) {
    return Key::same(cursor, keyed<T>::key_of(*a), keyed<T>::key_of(*b));
  }

 private:
  const T* container_;
};

template <class T, class Key, class Mapped>
class in_wire_order<T, Key, Mapped, sorting::by_number> : public in_wire_order<T, Key, Mapped, sorting::as_held> {
 public:
  struct iterator {
    const typename T::value_type& operator*() const { return *static_cast<const typename T::value_type*>(at->entry); }
    void operator++() { ++at; }
    bool operator==(const iterator&) const = default;

    const numbered_entry* at;
  };

  /// Without `is_wanted` the entries stay in the container's order.
  in_wire_order(auto& cursor, const T& container, bool is_wanted = true)
      : in_wire_order<T, Key, Mapped, sorting::as_held>(cursor, container) {
    const std::span<numbered_entry> sorted = entries_.reset(container.size());
    auto next = sorted.begin();
    for (const auto& item : container) *next++ = {detail::ordinal_of(keyed<T>::key_of(item)), std::addressof(item)};
    if (is_wanted) detail::sort_by_key(sorted);
  }

  [[nodiscard]] iterator begin() const { return {entries_.items().data()}; }
  [[nodiscard]] iterator end() const { return {entries_.items().data() + entries_.items().size()}; }

 private:
  scratch<numbered_entry, sorted_on_stack<Key, Mapped>> entries_;
};

/// Where keys may repeat, the encodings of the values order the entries of one key.
template <class T, class Key, class Mapped>
class in_wire_order<T, Key, Mapped, sorting::by_comparison> {
  using kind = keyed<T>;

  struct sorted_entry {
    typename kind::entry_pointer item;
    BITFLECT_DETAIL_MAY_BE_EMPTY memo_for<Key, kind::sorts_by_encoding> key;
    BITFLECT_DETAIL_MAY_BE_EMPTY memo_for<Mapped, kind::sorts_values> value;
  };

 public:
  struct iterator {
    decltype(auto) operator*() const { return *at->item; }
    void operator++() { ++at; }
    bool operator==(const iterator&) const = default;

    const sorted_entry* at;
  };

  /// Without `is_wanted` the entries stay in the container's order.
  in_wire_order(auto& cursor, const T& container, bool is_wanted = true) {
    const std::span<sorted_entry> sorted = entries_.reset(container.size());
    auto next = sorted.begin();
    for (const auto& item : container) (next++)->item = kind::pointer_to(item);
    if (!is_wanted) return;
    std::sort(sorted.begin(), sorted.end(),
              [&](const sorted_entry& a, const sorted_entry& b) { return precedes(cursor, container, a, b); });
  }

  [[nodiscard]] iterator begin() const { return {entries_.items().data()}; }
  [[nodiscard]] iterator end() const { return {entries_.items().data() + entries_.items().size()}; }

  static bool encode_key(auto& out, iterator place) { return place.at->key.encode(out, kind::key_of(*place)); }
  static bool encode_value(auto& out, iterator place) { return place.at->value.encode(out, kind::mapped_of(*place)); }

  static bool same_key(auto& cursor, iterator a, iterator b) {
    // A key that cannot be encoded has an error of its own.
    if constexpr (kind::sorts_by_encoding && traits_of<Key>.depth == unbounded)
      return a.at->key.compare(cursor, kind::key_of(*a), b.at->key, kind::key_of(*b)) == 0 &&
             detail::packed_size<Key>(cursor, kind::key_of(*a)) != unbounded;
    else
      return Key::same(cursor, kind::key_of(*a), kind::key_of(*b));
  }

 private:
  static bool precedes(auto& cursor, [[maybe_unused]] const T& container, const sorted_entry& a,
                       const sorted_entry& b) {
    const auto& first_entry = *a.item;
    const auto& second_entry = *b.item;
    const auto& first = kind::key_of(first_entry);
    const auto& second = kind::key_of(second_entry);
    int order = 0;
    if constexpr (kind::sorts_by_encoding)
      order = a.key.compare(cursor, first, b.key, second);
    else if (detail::key_precedes<T, Key>(cursor, container, first, second))
      order = -1;
    else
      order = !kind::sorts_values || detail::key_precedes<T, Key>(cursor, container, second, first) ? 1 : 0;
    if constexpr (kind::sorts_values) {
      if (order == 0) order = a.value.compare(cursor, first_entry.second, b.value, second_entry.second);
    }
    return order < 0;
  }

  scratch<sorted_entry, sorted_on_stack<Key, Mapped>> entries_;
};

}  // namespace bitflect::detail
