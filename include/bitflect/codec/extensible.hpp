// An extensible struct: the length of its body in bits, then the body, which is bit-packed and has no flag word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/codec/body.hpp>
#include <bitflect/codec/walk.hpp>
#include <bitflect/plan/flag_schedule.hpp>

namespace bitflect::detail {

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
    return encode_body<!shape_of<plain, true>.pure>(
        out, [&](auto& body) { return (encode_step<S>(body, from, set) && ...); });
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
      bool ok = false;
      if (code::info.has_flag() && schedule.position[code::info.has_flag() ? code::flag : 0] >= read.flags_read)
        ok = code::store_default(in, to);
      else if (read.flags_read == flags_before && code::travels(read.set) != 0 && !in.has_units(1))
        ok = decode_at_end<code>(in, to, read.set);
      else
        ok = code::decode_payload(in, to, read.set);
      return ok || in.blame_member(code::info.name);
    }
  }

  /// The body ends where the payload would start. One that can take no bits is missing only if it asks for some.
  template <class Code>
  static bool decode_at_end(auto& in, object& to, [[maybe_unused]] const flags& set) {
    if constexpr (shape_of<typename Code::payload, true>.min_bits == 0) {
      const auto before = in.state();
      if (Code::decode_payload(in, to, set)) return true;
      if (report(in.state().failure).finish(nullptr).error().code != errc::truncated) return false;
      in.state() = before;
    }
    return Code::store_default(in, to);
  }
};

}  // namespace bitflect::detail
