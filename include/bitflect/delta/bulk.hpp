// Which values a delta may compare and copy as plain bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <bitflect/codec/parts.hpp>
#include <bitflect/codec/value/components.hpp>
#include <bitflect/plan/rule.hpp>

namespace bitflect::detail {

/// It is numbers and nothing else, so it refers to no other object.
template <class T>
constexpr bool is_only_numbers() {
  if constexpr (std::is_class_v<T> && !std::is_trivially_copyable_v<T>)
    return false;
  else if constexpr (requires { components<T>::size; })
    return sizeof(T) == components<T>::size * sizeof(typename components<T>::scalar);
  else
    return integer_or_enum<T> || real<T> || std::is_same_v<T, bool>;
}

/// Calls `holds(tag<Member>{})` for each member of a struct's codec.
template <class Codec>
constexpr bool all_members(auto holds) {
  using walk = typename Codec::template steps<>;
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return (holds(tag<typename walk::members::template at<I>>{}) && ...);
  }(std::make_index_sequence<walk::plan_type::member_count>{});
}

/// A struct without hooks, whose members all travel, each on its own.
template <class Codec, class T>
constexpr bool is_plain_struct() {
  if constexpr (requires { requires Codec::template is_for<T>; } && is_plain_data<Codec, T> &&
                traits_of<Codec>.memory == 0) {
    return !traits_of<Codec>.has_hook && detail::all_members<Codec>([]<class Member>(tag<Member>) {
      return Member::info.is_plain() && (Member::info.presence == rule::always || Member::info.type.is_bool);
    });
  } else {
    return false;
  }
}

/// How many of a value's first bytes are all that its encoding depends on, with no padding among them; or 0.
template <class Codec, class T>
constexpr std::size_t dense_bytes() {
  if constexpr (traits_of<Codec>.hints.copyable_as_bytes || (!has_members<Codec> && is_only_numbers<T>())) {
    return sizeof(T);
  } else if constexpr (is_plain_struct<Codec, T>()) {
    std::size_t sum = 0;
    std::size_t end = 0;
    const bool is_dense = detail::all_members<Codec>([&]<class Member>(tag<Member>) {
      sum += sizeof(typename Member::type);
      end = Member::offset == none ? sizeof(T) : detail::greater(end, Member::offset + sizeof(typename Member::type));
      return dense_bytes<typename Member::codec, typename Member::type>() == sizeof(typename Member::type);
    });
    return is_dense && sum == end ? sum : 0;
  } else {
    return 0;
  }
}

/// Without a branch.
template <std::size_t Size>
BITFLECT_DETAIL_INLINE bool same_bytes(const std::byte* a, const std::byte* b) noexcept {
  if constexpr (Size > 128) {
    return std::memcmp(a, b, Size) == 0;
#if BITFLECT_DETAIL_SSE2
  } else if constexpr (Size >= 16) {
    const auto equal_at = [&](std::size_t at) BITFLECT_DETAIL_INLINE_LAMBDA {
      return _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(a + at)),
                            _mm_loadu_si128(reinterpret_cast<const __m128i*>(b + at)));
    };
    __m128i equal = equal_at(Size - 16);
    BITFLECT_DETAIL_UNROLL
    for (std::size_t at = 0; at + 16 < Size; at += 16) equal = _mm_and_si128(equal, equal_at(at));
    return _mm_movemask_epi8(equal) == 0xffff;
#endif
  } else if constexpr (Size > 8) {
    return detail::both(same_bytes<8>(a, b), same_bytes<Size - 8>(a + 8, b + 8));
  } else {
    return load<Size>(a) == load<Size>(b);
  }
}

/// Whether a reader keeps a value of its baseline by copying its bytes, with no rounding, check or hook.
template <class Codec, class T>
constexpr bool is_kept_as_it_is() {
  if constexpr (!is_plain_data<Codec, T> || !std::is_copy_assignable_v<T>)
    return false;
  else if constexpr (traits_of<Codec>.exact && traits_of<Codec>.is_simple())
    return true;
  else if constexpr (is_plain_struct<Codec, T>())
    return detail::all_members<Codec>(
        []<class Member>(tag<Member>) { return is_kept_as_it_is<typename Member::codec, typename Member::type>(); });
  else
    return !has_members<Codec> && !traits_of<Codec>.no_user_code && is_only_numbers<T>() && !fixed_array<T>;
}

/// Whether a value that has been decoded is the same after another encode and decode, whatever the context.
template <class Codec>
inline constexpr bool may_be_trusted =
    traits_of<Codec>.is_simple() && !traits_of<Codec>.writer_decides && !requires { Codec::checks_type; };

}  // namespace bitflect::detail
