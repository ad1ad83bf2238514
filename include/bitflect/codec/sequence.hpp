// Strings, vectors and whatever else can be resized: a count, then the elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include <bitflect/codec/aim.hpp>
#include <bitflect/codec/count.hpp>
#include <bitflect/codec/elements.hpp>
#include <bitflect/codec/interface.hpp>

namespace bitflect::detail {

template <class T>
concept sequence = requires(T& container) {
  typename T::value_type;
  container.begin();
  container.end();
  container.resize(std::size_t{});
};

template <class T>
concept text = requires { typename T::traits_type; };

/// The most that a container without a heap can hold. Boost's small_vector has a `static_capacity` too, but outgrows
/// it.
template <class T>
constexpr std::uint64_t fixed_capacity() {
  if constexpr (requires { typename std::integral_constant<std::size_t, T::capacity()>; })
    return T::capacity();
  else if constexpr (requires { T::static_capacity; } &&
                     (text<T> || requires { requires std::is_pointer_v<decltype(&T::capacity)>; }))
    return T::static_capacity;
  else
    return unbounded;
}

template <class T>
BITFLECT_DETAIL_INLINE std::size_t size_of(const T& container) {
  if constexpr (requires { container.size(); })
    return narrow<std::size_t>(container.size());
  else
    return static_cast<std::size_t>(std::distance(container.begin(), container.end()));
}

template <class T, class Element, class Count>
constexpr void describe_list(auto& sink) {
  sink.facts("kind", "list");
  sink.notes("text", text<T>);
  Count::describe(sink);
  sink.template part<Element>("element");
}

template <class T, class Element, class Count>
struct sequence_codec {
  using container = T;
  using element = Element;
  using count = Count;
  using items = elements<Element>;
  using value_type = typename T::value_type;

  static constexpr bool is_linked = requires(T& list) { list.reverse(); };
  static constexpr std::size_t element_size = sizeof(value_type) + (is_linked ? node_overhead : 0);

  /// What an element counts against the limit on decoded data.
  template <class In>
  BITFLECT_DETAIL_INLINE static std::size_t element_cost(const In& in) {
    constexpr std::size_t fixed_cost = element_size + idle_cost(shape_of<Element, In::packed>);
    return fixed_cost + initial_heap<Element, value_type>(in);
  }

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = items::template round_run<Packed>(
        Count::template shape_with<Packed>(held_shape<sequence_codec, Element, Packed, Seen>(), element_size), 0,
        Count::limit);
    result.memory = saturating_add(result.memory, empty_heap<T>);
    return result;
  }

  static constexpr void describe(auto& sink) { describe_list<T, Element, Count>(sink); }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& list) {
    const std::size_t size = size_of(list);
    return Count::encode(out, size) && items::encode(out, list, size);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& list) {
    std::size_t size = 0;
    if (!Count::decode(in, size, items::template least_bits<In::packed>, element_cost(in))) return false;
    if constexpr (grows_by_one) {
      if (size > size_of(list)) return decode_growing(in, list, size);
    }
    resize(list, size);
    return items::decode(in, list, size);
  }

  static bool same(auto& cursor, const T& a, const T& b) {
    return size_of(a) == size_of(b) && items::same(cursor, a, b);
  }

  static bool assign(auto& in, T& to, const T& from) {
    const std::size_t size = size_of(from);
    if (!charge_elements(in, size, element_cost(in))) return false;
    resize(to, size);
    return items::assign(in, to, from);
  }

  /// Out of line, so that the container's growth code is not inlined into every message.
  BITFLECT_DETAIL_NOINLINE static void resize(T& list, std::size_t size) {
    reserve(list, size);
    list.resize(size);
  }

  /// An element's constructor may allocate, so no more are built than the input has shown to be good.
  static constexpr bool grows_by_one =
      !std::is_trivially_destructible_v<value_type> && requires(T& list) { list.emplace_back(); };

  /// Reserving keeps the allocation to what was charged; `resize` alone may double it.
  static void reserve([[maybe_unused]] T& list, [[maybe_unused]] std::size_t size) {
    if constexpr (requires { list.reserve(list.capacity()); }) {
      if (size > list.capacity()) list.reserve(size);
    }
  }

 private:
  template <class In>
  static bool decode_growing(In& in, T& list, std::size_t size) {
    std::size_t index = size_of(list);
    reserve(list, size);
    if (!items::decode(in, list, index)) return false;
    for (; index < size; ++index) {
      list.emplace_back();
      if (!Element::decode(in, list.back())) return in.blame_element(index);
    }
    return true;
  }
};

/// An option reaches a string's characters only through `each`.
template <class T, class Dialect, class Options, class Inner = without_count_options<Options>>
using element_for =
    provided<!text<T> || mp::mp_empty<not_aimed_at<aim::elements, Inner>>::value, problem::option_fits_nothing,
             codec_for<typename T::value_type, Dialect, element_options<Inner>>>;

template <class T, class Dialect, class Options>
using sequence_for =
    sequence_codec<T, element_for<T, Dialect, Options>, count_for<Dialect, Options, fixed_capacity<T>()>>;

}  // namespace bitflect::detail
