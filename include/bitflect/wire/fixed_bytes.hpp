// A field of one width at any offset: a value, and zeros up to so many bytes.
#pragma once

#include <cstdint>

#include <bitflect/wire/open_list.hpp>
#include <bitflect/wire/padding.hpp>

namespace bitflect {
namespace detail {

struct fixed_bytes_option : value_option {
  unsigned size;
};

template <class Inner, unsigned Size, bool IgnoresReserved>
struct fixed_bytes_codec : padded_codec<Inner, 0, 0, IgnoresReserved> {
  static constexpr std::uint64_t bits = std::uint64_t{8} * Size;

  static constexpr bool is_sent_whole() { return true; }

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape_of<Inner, Packed, Seen>;
    if (result.misuse == problem::none && (result.min_bits > bits || result.takes_rest))
      result.misuse = problem::bad_fixed_bytes;
    result.min_bits = result.max_bits = bits;
    result.unbounded_member = "";
    result.canonical = result.canonical && !IgnoresReserved;
    result.hints.fixed_size = result.hints.copyable_as_bytes = false;
    return result;
  }

  static constexpr void describe(auto& sink) {
    fixed_bytes_codec::padded_codec::describe(sink);
    sink.facts("fixed_bytes", Size);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const auto& value) {
    const std::uint64_t start = out.position();
    if constexpr (!Out::counts && !counts_bits<Out> && shape_of<Inner, Out::packed>.max_bits > bits) {
      // Such a writer checks no room, and has only as much as the field takes.
      run_counter<typename Out::mode_type> ahead(out.state());
      ahead.skip(start);
      if (!Inner::encode(ahead, value) || ahead.position() - start > bits) return false;
    }
    return Inner::encode(out, value) && detail::fill_field(out, start, Size);
  }

  BITFLECT_DETAIL_INLINE static bool decode(auto& in, auto& value) {
    return detail::read_field(in, Size, IgnoresReserved,
                              [&]() BITFLECT_DETAIL_INLINE_LAMBDA { return Inner::decode(in, value); });
  }
};

template <class T, unsigned Size, class Others>
constexpr auto options_in_field() {
  using own = without_option<Others, ignore_reserved_option>;
  constexpr bool has_count = has_option<own, list_end_option> || has_option<own, count_bits_option> ||
                             mp::mp_any_of_q<own, aims_at<aim::count>>::value;
  if constexpr (text<T> && !has_count) {
    constexpr std::uint64_t limit =
        detail::lesser<std::uint64_t>(size_limit<own>, Size / sizeof(typename T::value_type));
    return mp::mp_push_back<without_option<own, max_size_option>, constant<max_size_option{{}, limit}>,
                            constant<list_end_option{{}, list_end::zero}>>{};
  } else {
    return own{};
  }
}

template <>
struct option_traits<fixed_bytes_option> {
  static constexpr bool wraps = true;

  template <class T>
  static constexpr bool fits = !optional_like<T>;

  template <class T, fixed_bytes_option Option, class Dialect, class Others>
  using codec =
      codec_or_error<Option.size - 1 < most_fixed_bytes, problem::bad_fixed_bytes,
                     fixed_bytes_codec<codec_for<T, Dialect, decltype(options_in_field<T, Option.size, Others>())>,
                                       Option.size, has_option<Others, ignore_reserved_option>>>;
};

}  // namespace detail

namespace option {

/// The value takes exactly so many bytes wherever it starts, with zeros after it. A string that has no `count` option
/// sends no count: it ends at its first zero, or fills the field.
inline constexpr auto fixed_bytes = [](unsigned size) { return detail::fixed_bytes_option{{}, size}; };

}  // namespace option
}  // namespace bitflect
