// The body of an extensible struct: its length in bits, and then the bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/fast/run_cursor.hpp>
#include <bitflect/codec/value/varint.hpp>
#include <bitflect/core/reader.hpp>
#include <bitflect/core/scratch.hpp>
#include <bitflect/core/writer.hpp>

namespace bitflect::detail {

using body_length = varint_codec<std::uint64_t>;

/// A cursor inside a body, with the lengths of the bodies in that one, in the order that they start. The outermost body
/// measures them all. If each measured its own, the work would grow with the square of the depth.
template <class Cursor>
struct with_lengths : Cursor {
  std::span<std::uint64_t> lengths;
  std::size_t next = 0;
};

template <class Out>
concept counts_bits = requires(Out& out) { out.skip(0U); };

template <class Out>
using body_counter =
    std::conditional_t<Out::reports, counter<packed_mode_of<Out>>, run_counter<typename Out::mode_type::in_bits>>;

/// Writes the length `bits`, and lets `body(cursor)` write as many.
template <class Out>
BITFLECT_DETAIL_LAYER bool write_body(Out& out, std::uint64_t bits, auto body) {
  if (!body_length::encode(out, bits)) return false;
  if constexpr (counts_bits<Out>) {
    out.skip(8 * bytes_for(bits));
    return true;
  } else if constexpr (Out::packed) {
    return body(out);
  } else {
    return out.in_bits(body);
  }
}

/// For the outermost of several bodies.
template <class Out>
bool encode_nested_bodies(Out& out, auto body) {
  scratch<std::uint64_t, 64> lengths;
  with_lengths<body_counter<Out>> size{body_counter<Out>(out.state()), lengths.reset(64)};
  size.skip(out.position());
  auto again = size;
  if (!body(size)) return false;
  if (size.next > size.lengths.size()) {
    again.lengths = lengths.reset(size.next);
    if (!body(again)) return false;
  }
  return detail::write_body(out, size.position() - out.position(), [&]<class Writer>(Writer& writer) {
    with_lengths<Writer> inner{writer, lengths.items().first(size.next)};
    const bool ok = body(inner);
    writer = inner;
    return ok;
  });
}

enum class body_kind : std::uint8_t {
  may_nest,          ///< There may be another body in it.
  flat,              ///< There is none.
  exactly_measured,  ///< Nor does it run the user's code, so writing it takes just what measuring it has found.
};

/// For the end of a buffer.
template <class Out>
BITFLECT_DETAIL_NOINLINE bool write_tight_body(Out& out, std::uint64_t bits, auto body) {
  return detail::write_body(out, bits, body);
}

/// Checks the room once, for a cursor in whole bytes that does not report.
template <class Out>
BITFLECT_DETAIL_LAYER bool write_measured_body(Out& out, std::uint64_t bits, auto body) {
  using unchecked = mode<typename Out::dialect, true, typename Out::context_type, path::inlined, tracking::nothing,
                         Out::mode_type::serves>;
  if constexpr (Out::counts) {
    if (!out.has_room(varint_bits(unbounded) + bits + 64)) [[unlikely]] {
      Out copy = out;  // Only the copy has its address taken, so `out` can stay in registers.
      const bool is_written = detail::write_tight_body(copy, bits, body);
      out = copy;
      return is_written;
    }
  }
  if (!body_length::encode(out, bits)) return false;
  std::byte*& at = out.window()->at;
  bit_writer<unchecked> inner(out.state(), {at, out.window()->end}, 0);
  if (!body(inner)) return false;
  inner.finish();
  at += bytes_for(bits);
  return true;
}

/// Writes the length, and lets `body(cursor)` write the bits.
template <body_kind Kind, class Out, class Body>
BITFLECT_DETAIL_LAYER bool encode_body(Out& out, Body body) {
  const std::uint64_t start = out.position();
  if constexpr (counts_bits<Out> && Out::packed) {
    [[maybe_unused]] std::size_t index = 0;
    if constexpr (requires { out.lengths; }) index = out.next++;
    if (!body(out)) return false;
    if constexpr (requires { out.lengths; }) {
      if (index < out.lengths.size()) out.lengths[index] = out.position() - start;
    }
    return body_length::encode(out, out.position() - start);
  } else if constexpr (requires { out.lengths; }) {
    if (out.next == out.lengths.size())
      return out.fail(errc::invalid_value, "the value has changed since it was measured");
    return detail::write_body(out, out.lengths[out.next++], body);
  } else if constexpr (Kind == body_kind::may_nest && !counts_bits<Out>) {
    return detail::encode_nested_bodies(out, body);
  } else {
    body_counter<Out> size(out.state());
    size.skip(start);
    if (!body(size)) return false;
    if constexpr (Kind == body_kind::exactly_measured && !Out::reports && requires { out.window(); })
      return detail::write_measured_body(out, size.position() - start, body);
    else
      return detail::write_body(out, size.position() - start, body);
  }
}

/// Reads the length, and gives `body(cursor)` a cursor that ends there. What it leaves is skipped.
template <class In, class Body>
BITFLECT_DETAIL_LAYER bool decode_body(In& in, Body body) {
  std::uint64_t bits = 0;
  if (!body_length::decode(in, bits) ||
      !in.expect(bits <= in.remaining_bits(), errc::truncated, "the input ends: {} bits are needed and {} are left",
                 bits, in.remaining_bits()))
    return false;
  if constexpr (In::packed) {
    In inner = in.split(bits);
    return body(inner);
  } else {
    word_padding padding;
    bit_reader<typename In::mode_type::in_bits> inner(in.state(), padding.pad(in.input()), in.position(),
                                                      in.position() + bits);
    if (!body(inner)) return false;
    in.point_at(in.position() + bits);
    const std::byte* const first = in.skip_bytes(narrow<std::size_t>(bytes_for(bits)));
    const std::uint64_t spare = In::mode_type::highest_first ? 0xffU >> bits % 8 : 0xffU << bits % 8;
    return in.expect(bits % 8 == 0 || (load<1>(first + bits / 8) & spare) == 0, errc::stray_bits,
                     "a padding bit after the body is set");
  }
}

}  // namespace bitflect::detail
