// C arrays and std::array: the elements, with no count.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/codec/container/elements.hpp>
#include <bitflect/codec/initial_heap.hpp>
#include <bitflect/codec/interface.hpp>

namespace bitflect::detail {

template <class T>
struct array_traits;

template <class T, std::size_t N>
struct array_traits<T[N]> {  // NOLINT(modernize-avoid-c-arrays)
  using element = T;
  static constexpr std::size_t size = N;
};

template <class T, std::size_t N>
struct array_traits<std::array<T, N>> : array_traits<T[N == 0 ? 1 : N]> {  // NOLINT(modernize-avoid-c-arrays)
  static constexpr std::size_t size = N;
};

template <class T>
concept fixed_array = requires { array_traits<T>::size; };

template <class T, class Element>
struct array_codec {
  using element = Element;
  using items = elements<Element>;
  static constexpr std::size_t size = array_traits<T>::size;

  /// A run's cursor places its loads and stores at compile time, which it cannot do in a loop.
  static constexpr std::size_t most_unrolled = 4;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = items::template round_run<Packed>(shape_of<Element, Packed, Seen>.repeated(size, size), size, size);
    result.hints.copyable_as_bytes = result.hints.copyable_as_bytes && size != 0;
    result.hints.fixed_size = result.hints.fixed_size && !items::are_bits &&
                              (size <= most_unrolled || (result.hints.copyable_as_bytes && !Packed));
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "array", "size", size);
    sink.template part<Element>("element");
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& array) {
    if constexpr (Out::is_in_run && size <= most_unrolled)
      return encode_each(out, array, std::make_index_sequence<size>{});
    else
      return items::encode(out, array, size);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& array) {
    if constexpr (In::is_in_run && size <= most_unrolled)
      return decode_each(in, array, std::make_index_sequence<size>{});
    else
      return items::decode(in, array, size);
  }

  static bool same(auto& cursor, const T& a, const T& b) { return items::same(cursor, a, b); }
  static bool assign(auto& in, T& to, const T& from) { return items::assign(in, to, from); }
  static std::size_t heap_behind(const T& array) {
    std::size_t bytes = 0;
    for (const auto& item : array) bytes += detail::heap_held<Element>(item);
    return bytes;
  }
  BITFLECT_DETAIL_INLINE static bool is_laid_out(const T& array) { return detail::is_laid_out<Element>(array[0]); }

 private:
  template <std::size_t... I>
  BITFLECT_DETAIL_INLINE static bool encode_each(auto& out, const T& array, std::index_sequence<I...> /*indices*/) {
    return (Element::encode(out, array[I]) && ...);
  }
  template <std::size_t... I>
  BITFLECT_DETAIL_INLINE static bool decode_each(auto& in, T& array, std::index_sequence<I...> /*indices*/) {
    return (Element::decode(in, array[I]) && ...);
  }
};

}  // namespace bitflect::detail
