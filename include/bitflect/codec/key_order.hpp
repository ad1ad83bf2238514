// The order in which the entries of a set or a map travel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>

#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/number.hpp>
#include <bitflect/codec/sequence.hpp>
#include <bitflect/core/scratch.hpp>

namespace bitflect::detail {

template <class T>
concept associative = requires(T& container) {
  typename T::key_type;
  container.begin();
  container.clear();
} && (requires(T& container) { container.key_comp(); } || requires(T& container) { container.hash_function(); });

/// What sets and maps have in common.
template <associative T>
struct keyed {
  using key_type = typename T::key_type;
  using entry = typename T::value_type;

  static constexpr bool is_map = requires { typename T::mapped_type; };
  static constexpr bool is_ordered = requires(T& container) { container.key_comp(); };
  static constexpr bool is_unique = requires(T& container, entry&& next) { container.insert(std::move(next)).second; };

  template <class Entry>
  static const key_type& key_of(const Entry& item) {
    if constexpr (is_map)
      return item.first;
    else
      return item;
  }
};

/// An ordered container's own order. Otherwise integers, enums and strings by value, and other keys by their encoding,
/// which is the same in every process where their `<` need not be.
template <class T, class Key, class Cursor>
bool key_precedes([[maybe_unused]] Cursor& cursor, [[maybe_unused]] const T& container, const typename T::key_type& a,
                  const typename T::key_type& b) {
  using key_type = typename T::key_type;
  if constexpr (keyed<T>::is_ordered)
    return container.key_comp()(a, b);
  else if constexpr (std::is_same_v<key_type, char>)
    return bits_of(a) < bits_of(b);
  else if constexpr (integer_or_enum<key_type>)
    return widen(a) < widen(b);
  else if constexpr (text<key_type>)
    return a.compare(b) < 0;
  else
    return compare_encodings<Key>(cursor, a, b) < 0;
}

/// For a description: the order of `key_precedes`, if a program without the type can tell it.
template <class T>
constexpr const char* key_order_of() {
  using key_type = typename T::key_type;
  constexpr bool is_plain = integer_or_enum<key_type> || text<key_type>;
  if constexpr (!keyed<T>::is_ordered)
    return is_plain ? "ascending" : "encoding";
  else if constexpr (std::is_same_v<key_type, char>)
    return "own";  // Its sign depends on the platform.
  else if constexpr (mp::mp_similar<typename T::key_compare, std::less<>>::value)
    return is_plain || real<key_type> ? "ascending" : "own";
  else
    return mp::mp_similar<typename T::key_compare, std::greater<>>::value && (is_plain || real<key_type>) ? "descending"
                                                                                                          : "own";
}

/// Whether entry `a` must travel before `b`. Where keys may repeat and the container has no order, the values decide.
template <class T, class Key, class Mapped, class Cursor, class Entry>
bool entry_precedes(Cursor& cursor, const T& container, const Entry& a, const Entry& b) {
  if (key_precedes<T, Key>(cursor, container, keyed<T>::key_of(a), keyed<T>::key_of(b))) return true;
  if constexpr (keyed<T>::is_map && !keyed<T>::is_unique && !keyed<T>::is_ordered)
    return !key_precedes<T, Key>(cursor, container, b.first, a.first) &&
           compare_encodings<Mapped>(cursor, a.second, b.second) < 0;
  else
    return false;
}

/// An unordered container with more entries than this takes one allocation to encode or decode.
inline constexpr std::size_t entries_on_stack = 128;

/// A container's entries in wire order. `*iterator` is an entry.
template <class T, class Key, class Mapped, bool = keyed<T>::is_ordered>
class in_wire_order {
 public:
  in_wire_order(auto& /*cursor*/, const T& container) : container_(&container) {}
  [[nodiscard]] auto begin() const { return container_->begin(); }
  [[nodiscard]] auto end() const { return container_->end(); }

 private:
  const T* container_;
};

template <class T, class Key, class Mapped>
class in_wire_order<T, Key, Mapped, false> {
 public:
  using entry = typename T::value_type;

  struct iterator {
    const entry& operator*() const { return **at; }
    void operator++() { ++at; }
    bool operator==(const iterator&) const = default;
    const entry* const* at;
  };

  in_wire_order(auto& cursor, const T& container) {
    const std::span<const entry*> sorted = pointers_.reset(container.size());
    std::transform(container.begin(), container.end(), sorted.begin(),
                   [](const entry& item) { return std::addressof(item); });
    std::sort(sorted.begin(), sorted.end(), [&](const entry* a, const entry* b) {
      return entry_precedes<T, Key, Mapped>(cursor, container, *a, *b);
    });
  }
  [[nodiscard]] iterator begin() const { return {pointers_.items().data()}; }
  [[nodiscard]] iterator end() const { return {pointers_.items().data() + pointers_.items().size()}; }

 private:
  /// A type that contains itself has these on the stack once or twice at each level.
  scratch<const entry*, traits_of<Mapped>.depth == unbounded ? entries_on_stack / 8 : entries_on_stack> pointers_;
};

}  // namespace bitflect::detail
