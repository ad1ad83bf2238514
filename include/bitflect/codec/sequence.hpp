// Strings, vectors and whatever else can be resized: a count, then the elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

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
BITFLECT_DETAIL_INLINE std::size_t size_of(const T& container) {
  if constexpr (requires { container.size(); })
    return narrow<std::size_t>(container.size());
  else
    return static_cast<std::size_t>(std::distance(container.begin(), container.end()));
}

template <class T, class Element, class Count>
struct sequence_codec {
  using container = T;
  using element = Element;
  using count = Count;
  using items = elements<Element>;
  using value_type = typename T::value_type;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return items::template round_run<Packed>(
        Count::template shape_with<Packed>(held_shape<sequence_codec, Element, Packed, Seen>(), sizeof(value_type)), 0,
        Count::limit);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& list) {
    const std::size_t size = size_of(list);
    return Count::encode(out, size) && items::encode(out, list, size);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& list) {
    std::size_t size = 0;
    if (!Count::decode(in, size, items::template least_bits<In::packed>, sizeof(value_type))) return false;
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
    if (!Count::charge(in, size, sizeof(value_type))) return false;
    resize(to, size);
    return items::assign(in, to, from);
  }

  /// Out of line, so that the container's growth code is not inlined into every message.
  BITFLECT_DETAIL_NOINLINE static void resize(T& list, std::size_t size) {
    reserve(list, size);
    list.resize(size);
  }

 private:
  /// An element's constructor may allocate, so no more are built than the input has shown to be good.
  static constexpr bool grows_by_one =
      !std::is_trivially_destructible_v<value_type> && requires(T& list) { list.emplace_back(); };

  /// Reserving keeps the allocation to what was charged; `resize` alone may double it.
  static void reserve([[maybe_unused]] T& list, [[maybe_unused]] std::size_t size) {
    if constexpr (requires { list.reserve(list.capacity()); }) {
      if (size > list.capacity()) list.reserve(size);
    }
  }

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

template <class T, class Dialect, class Options>
using sequence_for = sequence_codec<
    T, codec_for<typename T::value_type, Dialect, element_options<without_option<Options, max_size_option>>>,
    count_for<Dialect, size_limit<Options>>>;

}  // namespace bitflect::detail
