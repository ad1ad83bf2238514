// String views and spans: sent as a sequence is, and received as a view of the packet.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>

#include <bitflect/codec/container/count.hpp>
#include <bitflect/codec/container/elements.hpp>
#include <bitflect/codec/container/sequence.hpp>

namespace bitflect::detail {

template <class T>
inline constexpr bool is_view = false;
template <class T>
inline constexpr bool is_view<std::span<T>> = true;
template <class Char, class Traits>
inline constexpr bool is_view<std::basic_string_view<Char, Traits>> = true;

template <class T, class Element, class Count>
struct view_codec {
  using element = Element;
  using count = Count;
  using items = elements<Element>;
  using pointer = decltype(std::declval<T>().data());

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = items::template round_run<Packed>(
        Count::template shape_with<Packed>(held_shape<view_codec, Element, Packed, Seen>(), 0), 0, Count::limit);
    result.has_view = true;
    return result;
  }

  static constexpr void describe(auto& sink) { detail::describe_list<T, Element, Count>(sink); }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& view) {
    return Count::encode(out, view.size()) && items::encode(out, view, view.size());
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode([[maybe_unused]] In& in, [[maybe_unused]] T& view) {
    if constexpr (!In::packed && sizeof(*view.data()) == 1 && std::is_const_v<std::remove_pointer_t<pointer>> &&
                  traits_of<Element>.hints.copyable_as_bytes) {
      std::size_t size = 0;
      if (!Count::decode(in, size, 8, 0)) return false;
      view = T(reinterpret_cast<pointer>(in.skip_bytes(size)), size);
      return true;
    } else {
      return refuse<problem::cannot_view, T>();
    }
  }

  static bool same(auto& cursor, const T& a, const T& b) { return a.size() == b.size() && items::same(cursor, a, b); }
};

template <class T, class Dialect, class Options>
using view_for = view_codec<T, element_for<T, Dialect, Options>, count_for<Dialect, Options>>;

}  // namespace bitflect::detail
