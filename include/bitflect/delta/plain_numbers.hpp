// The changes of a struct of nothing but small numbers that travel whole, moved without a branch on each.
//
// Each number takes whole bytes, so all of them start at the same bit of a byte. It assumes that
// the writer may store scratch bytes in its buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/core/reader.hpp>
#include <bitflect/core/writer.hpp>
#include <bitflect/delta/difference.hpp>

namespace bitflect::detail {

/// `Part` is a `member_delta`.
template <class Part>
constexpr bool is_plain_number() {
  using type = typename Part::type;
  if constexpr (Part::info.is_plain() && Part::info.presence == rule::always && std::is_arithmetic_v<type>)
    return sizeof(type) <= 4 && traits_of<typename Part::payload>.hints.copyable_as_bytes &&
           !has_difference_code<typename Part::payload>;
  else
    return false;
}

/// The room has been checked ahead. Bit `i` of `changed` belongs to part `i`.
template <class... Parts>
BITFLECT_DETAIL_INLINE void write_plain_numbers(bit_head& to, const auto& object, std::uint64_t changed) {
  bit_head head = to;
  const auto write = [&](const auto& number) BITFLECT_DETAIL_INLINE_LAMBDA {
    const auto is_changed = narrow<std::size_t>(changed % 2);
    const std::uint64_t shifted = detail::bits_of(number) << head.used;
    store<8>(head.at, head.pending | shifted);
    head.at += sizeof number * is_changed;
    head.pending = detail::select(is_changed, narrow<std::size_t>(shifted >> 8 * sizeof number),
                                  narrow<std::size_t>(head.pending));
    changed /= 2;
  };
  (write(typename Parts::access{}(object)), ...);
  store<8>(head.at, head.pending);  // It covers a number that has not changed.
  to = head;
}

/// The input has all the numbers, and 8 bytes more.
template <class... Parts>
BITFLECT_DETAIL_INLINE void read_plain_numbers(auto& in, auto& object, std::uint64_t changed) {
  const std::byte* const first = in.source().data + in.position() / 8;
  const std::uint64_t shift = in.position() % 8;
  const std::byte* at = first;
  const auto read = [&](auto& number) BITFLECT_DETAIL_INLINE_LAMBDA {
    const auto is_changed = narrow<std::size_t>(changed % 2);
    detail::set_bits(number, detail::select(is_changed, detail::narrow<std::size_t>(load<8>(at) >> shift),
                                            detail::narrow<std::size_t>(detail::bits_of(number))));
    at += sizeof number * is_changed;
    changed /= 2;
  };
  (read(typename Parts::access{}(object)), ...);
  in.pass_units(8 * static_cast<std::size_t>(at - first));
}

}  // namespace bitflect::detail
