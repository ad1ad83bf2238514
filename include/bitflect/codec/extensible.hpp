// An extensible struct: the length of its body in bits, then the body, which is bit-packed and has no flag word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/codec/varint.hpp>
#include <bitflect/codec/walk.hpp>
#include <bitflect/core/reader.hpp>
#include <bitflect/core/writer.hpp>
#include <bitflect/plan/flag_schedule.hpp>

namespace bitflect::detail {

using body_length = varint_codec<std::uint64_t>;

/// Writes the length, and lets `body(cursor)` write the bits.
template <class Out, class Body>
bool encode_body(Out& out, Body body) {
  counter<mode<typename Out::dialect, true, typename Out::context_type, path::checked>> size(out.state());
  size.skip(out.position());
  if (!body(size)) return false;
  const std::uint64_t bits = size.position() - out.position();
  if (!body_length::encode(out, bits)) return false;
  if constexpr (requires { out.skip(bits); }) {
    out.skip(Out::packed ? bits : 8 * bytes_for(bits));
    return true;
  } else if constexpr (Out::packed) {
    return body(out);
  } else {
    return out.in_bits(body);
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

template <class Plan, class Extra, class Steps = std::make_index_sequence<Plan::table.step_count>>
struct extensible_walk;

template <class Plan, class Extra, std::size_t... S>
struct extensible_walk<Plan, Extra, std::index_sequence<S...>> : walk<Plan, Extra> {
  using plain = walk<Plan, Extra>;
  using object = typename Plan::type;
  using flags = typename Plan::flags;
  static constexpr const auto& table = Plan::table;
  static constexpr flag_schedule schedule{table};

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape_of<plain, true, Seen>;
    const std::uint64_t body =
        (std::uint64_t{table.all_flags} + ... + lesser(payload_bits<S, Seen>(), unbounded >> 16U));
    if (body < unbounded >> 16U)
      result.max_bits = std::uint64_t{8} * ((bits_for(body | 1U) + 6) / 7) + (Packed ? body : 8 * bytes_for(body));
    result.min_bits = 8;  // An older writer knows fewer members.
    result.asks_for_bits = result.flat = result.raw = result.pure = result.canonical = false;
    return result;
  }

  template <class Out>
  static bool encode(Out& out, const object& from) {
    const flags set = plain::flags_of(out, from);
    return encode_body(out, [&](auto& body) { return (encode_step<S>(body, from, set) && ...); });
  }

  template <class In>
  static bool decode(In& in, object& to) {
    progress read;
    return decode_body(in, [&](auto& body) { return (decode_step<S>(body, to, read) && ...); });
  }

 private:
  struct progress {
    flags set;
    std::size_t flags_read = 0;
  };

  template <std::size_t Step>
  using member_at = typename plain::template step<Step>;

  template <std::size_t Step, class Seen>
  static constexpr std::uint64_t payload_bits() {
    return shape_of<typename member_at<Step>::payload, true, Seen>.max_bits;
  }

  template <std::size_t Step>
  static bool encode_step([[maybe_unused]] auto& out, [[maybe_unused]] const object& from,
                          [[maybe_unused]] const flags& set) {
    if constexpr (table.steps[Step] == word_step) {
      return true;
    } else {
      using code = special_step<member_at<Step>>;
      for (std::size_t i = Step == 0 ? 0 : schedule.end[Step - 1]; i < schedule.end[Step]; ++i)
        if (!out.template put<1>(set[schedule.order[i]] ^ Plan::inverted[schedule.order[i]]))
          return out.blame_member(code::info.name);
      return code::travels(set) == 0 || code::payload::encode(out, typename code::access{}(from)) ||
             out.blame_member(code::info.name);
    }
  }

  /// A member whose flag or payload is beyond the body's end is one that the writer did not know. But a writer
  /// that sent a flag for its sake knew it, and owes the payload.
  template <std::size_t Step>
  static bool decode_step([[maybe_unused]] auto& in, [[maybe_unused]] object& to, [[maybe_unused]] progress& read) {
    if constexpr (table.steps[Step] == word_step) {
      return true;
    } else {
      using code = special_step<member_at<Step>>;
      const std::size_t flags_before = read.flags_read;
      for (std::uint64_t bit = 0; read.flags_read < schedule.end[Step] && in.has_units(1); ++read.flags_read) {
        const std::size_t flag = schedule.order[read.flags_read];
        in.read(bit, 1);
        read.set.raise_if(flag, bit != Plan::inverted[flag]);
      }
      constexpr bool takes_bits = payload_bits<Step, mp::mp_list<>>() != 0;
      const bool is_unknown =
          (code::info.has_flag() && schedule.position[code::info.has_flag() ? code::flag : 0] >= read.flags_read) ||
          (takes_bits && read.flags_read == flags_before && code::travels(read.set) != 0 && !in.has_units(1));
      return (is_unknown ? code::store_default(in, to) : code::decode_payload(in, to, read.set)) ||
             in.blame_member(code::info.name);
    }
  }
};

}  // namespace bitflect::detail
