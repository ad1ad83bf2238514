// A bounded vector with `omit_empty`, written without a branch on whether it has no, one or a few elements.
//
// Gain: with random presence, the effect message encodes 1.3 times as fast. It assumes that the writer may store
// scratch bytes in the buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include <bitflect/codec/fast/run_cursor.hpp>
#include <bitflect/codec/fast/short_copy.hpp>
#include <bitflect/codec/interface.hpp>

namespace bitflect::detail {

/// The cursor is of a small message in whole bytes, so its room has been checked ahead.
template <class Codec, class Cursor>
concept is_short_list = !Cursor::counts && !Cursor::packed && Cursor::has_usual_order && requires(Cursor& out) {
  out.window();
  requires std::is_same_v<typename Codec::container, std::vector<typename Codec::value_type>>;
  requires std::is_scalar_v<typename Codec::value_type> && sizeof(typename Codec::value_type) >= 2;
  requires shape_of<typename Codec::element, false>.hints.copyable_as_bytes;
  requires Codec::count::code::largest <= 0xff && Codec::count::largest > few_elements;
  requires shape_of<typename Codec::count::code, false>.min_bits == 8;
  requires !sent_whole<Codec>;
};

template <class Codec>
BITFLECT_DETAIL_INLINE bool encode_short_list(auto& out, const typename Codec::container& list) {
  constexpr std::size_t element = sizeof(typename Codec::value_type);
  const auto* const from = reinterpret_cast<const std::byte*>(list.data());
  const std::size_t size = list.size();
  const std::size_t present = opaque(std::size_t{size != 0});
  std::byte*& at = out.window()->at;
  *at = static_cast<std::byte>(size);
  if (size <= few_elements) {
    copy_few<element>(at + 1, select(present, from, zeros.data()), size - present);
  } else {
    if (size > Codec::count::largest) return false;
    copy_in_pieces<few_elements * element>(at + 1, from, size * element);
  }
  at += present + size * element;
  return true;
}

}  // namespace bitflect::detail
