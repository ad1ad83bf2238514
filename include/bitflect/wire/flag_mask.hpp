// An array of optionals as a mask with a bit for each, and then the values that are present.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/wire/head.hpp>
#include <bitflect/wire/options.hpp>

namespace bitflect {
namespace detail {

struct flag_mask_option : row_value_option {};

/// `Element` is an `optional_codec`.
template <class T, class Mask, class Element, bool HighestFirst>
struct flag_mask_codec : array_codec<T, Element> {
  using selector = Mask;
  using engaged_element = typename Element::engaged;
  static constexpr std::size_t size = array_traits<T>::size;

  static constexpr bool is_sent_whole() { return true; }

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape_of<Mask, Packed>.then(shape_of<engaged_element, Packed, Seen>.repeated(0, size));
    result.has_rows = true;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "array", "size", size);
    sink.template part<Mask>("selector");
    sink.template part<Element>("element");
  }

  static bool find_head(auto& /*out*/, const T& array, head_bits /*given*/, std::uint64_t& mask) {
    mask = 0;
    for (std::size_t i = 0; i < size; ++i)
      mask |= std::uint64_t{Element::traits::has_value(array[i])} << bit_in_mask(i, size, HighestFirst);
    return true;
  }

  static bool encode(auto& out, const T& array) {
    std::uint64_t mask = 0;
    if (!find_head(out, array, {}, mask) || !Mask::encode(out, mask)) return false;
    for (std::size_t i = 0; i < size; ++i)
      if (Element::traits::has_value(array[i]) && !engaged_element::encode(out, array[i])) return out.blame_element(i);
    return true;
  }

  static bool decode(auto& in, T& array) {
    std::uint64_t mask = 0;
    if (!Mask::decode(in, mask) || !detail::expect_mask_within(in, mask, size)) return false;
    for (std::size_t i = 0; i < size; ++i) {
      if ((mask >> bit_in_mask(i, size, HighestFirst) & 1U) == 0)
        Element::traits::reset(array[i]);
      else if (!engaged_element::decode(in, array[i]))
        return in.blame_element(i);
    }
    return true;
  }
};

template <class T>
concept array_of_optionals =
    fixed_array<T> && optional_like<typename array_traits<T>::element> && array_traits<T>::size - 1 < 64;

template <>
struct option_traits<flag_mask_option> {
  template <class T>
  static constexpr bool fits = array_of_optionals<T>;

  template <class T, auto Option, class Dialect, class Others, unsigned Size = array_traits<T>::size,
            class Mask = selector_for<Dialect, Others, Size>>
  using codec = codec_or_error<
      selector_holds<Mask>(low_bits(Size)), problem::range_wider_than_bits,
      flag_mask_codec<
          T, Mask, optional_for<typename array_traits<T>::element, Dialect, element_options<without_selector<Others>>>,
          format_of<Dialect>.is_highest_first()>>;
};

}  // namespace detail

namespace option {

/// An array of up to 64 optionals travels as a mask, which is its selector, and then the values that are present.
inline constexpr detail::flag_mask_option flag_mask;

}  // namespace option
}  // namespace bitflect
