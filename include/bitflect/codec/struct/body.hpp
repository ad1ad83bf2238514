// The body of an extensible struct: its length in bits, and then the bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <bitflect/codec/compare.hpp>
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
using body_counter = counter<packed_mode_of<Out>>;

/// Writes the length `bits`, and lets `body(cursor)` write as many.
template <class Out>
bool write_body(Out& out, std::uint64_t bits, auto body) {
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

/// Writes the length, and lets `body(cursor)` write the bits. `MayNest` says that there may be another body in it.
template <bool MayNest, class Out, class Body>
bool encode_body(Out& out, Body body) {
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
  } else if constexpr (MayNest && !counts_bits<Out>) {
    return detail::encode_nested_bodies(out, body);
  } else {
    body_counter<Out> size(out.state());
    size.skip(start);
    return body(size) && detail::write_body(out, size.position() - start, body);
  }
}

/// Reads the length, and gives `body(cursor)` a cursor that ends there. What it leaves is skipped.
template <class In, class Body>
bool decode_body(In& in, Body body) {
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
    return in.expect(bits % 8 == 0 || load<1>(first + bits / 8) >> bits % 8 == 0, errc::stray_bits,
                     "a padding bit after the body is set");
  }
}

}  // namespace bitflect::detail
