// Adds an entry of a map or a set to an error's path. Each function returns false.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include <bitflect/codec/container/sequence.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/core/text.hpp>

namespace bitflect::detail {

template <class Cursor>
bool blame_position([[maybe_unused]] Cursor& cursor, [[maybe_unused]] std::size_t position) {
  if constexpr (Cursor::reports) cursor.state().failure.add_position(position);
  return false;
}

/// By its key if that is a number or a string, and otherwise by its position.
template <class Cursor, class Key>
BITFLECT_DETAIL_COLD bool blame_entry([[maybe_unused]] Cursor& cursor, [[maybe_unused]] const Key& key,
                                      [[maybe_unused]] std::size_t position) {
  if constexpr (Cursor::reports && integer_or_enum<Key>) {
    cursor.state().failure.add_key(argument(detail::widen(key)));
  } else if constexpr (Cursor::reports && real<Key>) {
    cursor.state().failure.add_key(argument(key));
  } else if constexpr (Cursor::reports && text<Key> && contiguous<Key>) {
    std::array<char, shown_key_bytes + 4> start{};
    std::size_t size = 0;
    for (auto unit = key.begin(); unit != key.end() && size <= shown_key_bytes; ++unit) {
      std::array<unsigned char, 4> bytes{detail::narrow<unsigned char>(detail::bits_of(*unit))};
      const std::size_t length =
          sizeof *unit == 1 ? 1 : detail::put_utf8(detail::narrow<char32_t>(detail::bits_of(*unit)), bytes);
      for (std::size_t i = 0; i < length; ++i) start[size++] = static_cast<char>(bytes[i]);
    }
    cursor.state().failure.add_key({start.data(), size}, position);
  } else {
    detail::blame_position(cursor, position);
  }
  return false;
}

}  // namespace bitflect::detail
