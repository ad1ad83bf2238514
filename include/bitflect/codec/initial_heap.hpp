// The memory that a new object's constructor allocates, which counts against the limit on decoded data.
#pragma once

#include <cstddef>
#include <type_traits>

#include <bitflect/codec/interface.hpp>
#include <bitflect/core/bits.hpp>
#include <bitflect/plan/defaults.hpp>

namespace bitflect::detail {

/// The heap spends about this much on any allocation, so many tiny ones cannot slip under the limit.
inline constexpr std::size_t least_allocation = 32;

/// What a list, a tree or a hash table spends on an entry beyond its value, the heap's share included.
inline constexpr std::size_t node_overhead = 32;

template <class T>
concept deque_like = requires(T& list) {
  list.pop_front();
  list[0];
};

/// Even an empty std::deque may hold a block and a table of blocks.
template <class T>
inline constexpr std::size_t empty_heap = deque_like<T> ? 640 : 0;

template <class T>
concept heap_container = requires(const T& container) {
  typename T::allocator_type;
  sizeof(typename T::value_type);
  container.size();
  container.begin();
};

/// Without what the elements hold in turn.
template <heap_container T>
std::size_t storage_of(const T& container) {
  constexpr std::size_t size = sizeof(typename T::value_type);
  if constexpr (requires { container.capacity(); }) {
    const std::size_t bytes = detail::narrow<std::size_t>(container.capacity()) * size;
    return bytes <= sizeof(T) ? 0 : bytes;  // A short string is inside its object.
  } else {
    return empty_heap<T> + detail::narrow<std::size_t>(container.size()) * (size + node_overhead);
  }
}

template <class Codec, class T>
concept sees_heap = !std::is_trivially_destructible_v<T> && requires(const T& value) { Codec::heap_behind(value); };

/// The heap behind `value`, as far as it can be seen. `Codec` is void for a value that does not travel.
template <class Codec, class T>
std::size_t heap_held([[maybe_unused]] const T& value) {
  if constexpr (sees_heap<Codec, T>) {
    return Codec::heap_behind(value);
  } else if constexpr (heap_container<T>) {
    std::size_t bytes = detail::storage_of(value);
    for (const auto& element : value) {
      if constexpr (codec_form::has_elements<Codec>)
        bytes += detail::heap_held<typename Codec::element>(element);
      else if constexpr (requires {
                           typename Codec::mapped;
                           typename T::mapped_type;
                         })
        bytes += detail::heap_held<typename Codec::key>(element.first) +
                 detail::heap_held<typename Codec::mapped>(element.second);
      else
        bytes += detail::heap_held<void>(element);
    }
    return bytes;
  } else {
    return 0;
  }
}

/// What each new `T` holds before anything is decoded into it. A decode may never touch that memory, or may keep it as
/// spare capacity.
template <class Codec, class T, class In>
BITFLECT_DETAIL_INLINE std::size_t initial_heap(const In& /*in*/) {
  if constexpr (In::counts && sees_heap<Codec, T>) {
    static const std::size_t bytes = Codec::heap_behind(default_object<T>());
    return bytes;
  } else {
    return empty_heap<T>;
  }
}

}  // namespace bitflect::detail
