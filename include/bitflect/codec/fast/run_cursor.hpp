// Cursors for a run of small members, with no bounds check and no branch. run_code.hpp gives the gain.
//
// They assume that the room for the whole run has been checked.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <bitflect/core/reader.hpp>
#include <bitflect/core/word_cursor.hpp>
#include <bitflect/core/writer.hpp>

namespace bitflect::detail {

/// The largest member that is copied even when it is absent. Beyond it, a mispredicted branch is cheaper.
inline constexpr std::size_t largest_speculation = 64;

/// What an absent member is read from.
alignas(64) inline constexpr std::array<std::byte, largest_speculation> zeros{};

/// All that a run in whole bytes needs to know of its dialect. Dialects of one order share their code.
template <bool BigEndian, bool HighestFirst>
struct run_order {
  static constexpr bool highest_first = HighestFirst;
  static constexpr bool is_usual = !BigEndian && !HighestFirst;

  BITFLECT_DETAIL_INLINE static std::uint64_t in_byte_order(std::uint64_t value,
                                                            [[maybe_unused]] unsigned bits) noexcept {
    if constexpr (BigEndian)
      return swap_bytes(value, bytes_for(bits));
    else
      return value;
  }
};

template <class Mode>
using order_of_run = run_order<Mode::big_endian, Mode::highest_first>;

/// It is never strict: a run that stopped short could leave an absent member's bytes in the buffer. See `is_covered`.
template <class Order>
struct run_byte_writer : run_cursor<false> {
  using mode_type = Order;
  static constexpr bool has_usual_order = Order::is_usual;

  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool put(std::uint64_t value) noexcept {
    detail::store<bytes_for(Bits)>(at, Order::in_byte_order(value, Bits));
    at += bytes_for(Bits);
    return true;
  }

  /// In another order, a bitset moves a byte at a time.
  BITFLECT_DETAIL_INLINE bool append(std::uint64_t byte, unsigned /*bits*/) noexcept { return put<8>(byte); }

  BITFLECT_DETAIL_INLINE bool write_bytes(const void* data, std::size_t size) noexcept {
    std::memcpy(at, data, size);
    at += size;
    return true;
  }

  /// Writes `value` in any case, and keeps it if `present` is 1.
  template <class Codec, unsigned Bits, class T>
  BITFLECT_DETAIL_INLINE bool encode_if(std::size_t present, const T& value) noexcept {
    run_byte_writer trial{{}, at};
    Codec::encode(trial, value);
    at += present * (Bits / 8);
    return passes(trial.ok, present);
  }

  /// The same for a number that may hold anything when it is absent: it is cleared first.
  template <class Codec, unsigned Bits, bool TakesZero, class T>
  BITFLECT_DETAIL_INLINE bool encode_masked(std::size_t present, const T& value) noexcept {
    run_byte_writer trial{{}, at};
    at += present * (Bits / 8);
    Codec::encode(trial, detail::masked(value, 0 - std::uint64_t{after(at, present)}));
    return passes(trial.ok, present);
  }

  std::byte* at;
};

template <class Order>
struct run_byte_reader : run_cursor<false> {
  using mode_type = Order;
  static constexpr bool has_usual_order = Order::is_usual;

  /// In another order, a bitset moves a byte at a time.
  BITFLECT_DETAIL_INLINE bool read(std::uint64_t& byte, unsigned /*bits*/) noexcept { return take<8>(byte); }

  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) noexcept {
    value = Order::in_byte_order(load<bytes_for(Bits)>(at), Bits);
    at += bytes_for(Bits);
    least_behind += bytes_for(Bits);
    return Bits % 8 == 0 || expect(value <= low_bits(Bits), errc::none, "");
  }

  BITFLECT_DETAIL_INLINE bool read_bytes(void* data, std::size_t size) noexcept {
    std::memcpy(data, at, size);
    at += size;
    least_behind += size;
    return true;
  }

  /// Decodes `value` from the input if `present` is 1. Otherwise it comes from the bytes before, if there are surely
  /// enough of them, which saves choosing a source; or from zeros.
  template <class Codec, unsigned Bits, bool TakesZeros, class T>
  BITFLECT_DETAIL_INLINE bool decode_if(std::size_t present, T& value) noexcept {
    const std::byte* const start = at;
    at += present * (Bits / 8);
    const bool looks_back = least_behind >= Bits / 8;
    run_byte_reader trial{{.is_strict = TakesZeros && !looks_back},
                          looks_back ? at - Bits / 8 : select(present, start, zeros.data())};
    return Codec::decode(trial, value) && (trial.is_strict || passes(trial.ok, present));
  }

  const std::byte* at;
  std::size_t least_behind = 0;  // A constant at each call once the run is inlined.
};

struct run_bit_writer : run_cursor<true> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool put(std::uint64_t value) noexcept {
    if constexpr (Bits > bits_per_load) {
      return put<32>(value & low_bits(32)) && put<Bits - 32>(value >> 32U);
    } else {
      if (most_used + Bits > 63) {
        head.flush();
        most_used = 7;
      }
      head.pending |= (value & gate) << head.used;
      head.used += Bits & static_cast<unsigned>(gate);
      most_used += Bits;
      return true;
    }
  }

  /// Writes `value` if `present` is 1, and otherwise no bits. `IsValid` says that an absent value passes the checks.
  template <class Codec, unsigned Bits, bool IsValid = false, class T>
  BITFLECT_DETAIL_INLINE bool encode_if(std::size_t present, const T& value) noexcept {
    run_bit_writer trial{{.is_strict = IsValid}, head, most_used, opaque(0 - std::uint64_t{present})};
    if (!Codec::encode(trial, value)) return false;
    head = trial.head;
    most_used = trial.most_used;
    return IsValid || passes(trial.ok, present);
  }

  /// The same for a number that may hold anything when it is absent: it is cleared first.
  template <class Codec, unsigned Bits, bool TakesZero, class T>
  BITFLECT_DETAIL_INLINE bool encode_masked(std::size_t present, const T& value) noexcept {
    return encode_if<Codec, Bits, TakesZero>(present, detail::masked(value, opaque(0 - std::uint64_t{present})));
  }

  bit_head head;
  unsigned most_used = 7;  // A constant at each call once the run is inlined, so the flushes are placed ahead.
  std::uint64_t gate = unbounded;
};

struct run_bit_reader : run_cursor<true> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) noexcept {
    if constexpr (Bits > bits_per_load) {
      std::uint64_t high = 0;
      take<32>(value);
      take<Bits - 32>(high);
      value |= high << 32U;
    } else {
      if (least_held < Bits) {
        window = source.peek(bit);
        least_held = bits_per_load;
      }
      const unsigned taken = Bits & static_cast<unsigned>(gate);
      value = window & low_bits(Bits) & gate;
      window >>= taken;
      bit += taken;
      least_held -= Bits;
    }
    return true;
  }

  /// Decodes `value` from the input if `present` is 1, and otherwise from zeros.
  template <class Codec, unsigned Bits, bool TakesZeros, class T>
  BITFLECT_DETAIL_INLINE bool decode_if(std::size_t present, T& value) noexcept {
    is_strict = TakesZeros;
    gate = opaque(0 - std::uint64_t{present});
    if (!Codec::decode(*this, value)) return false;
    gate = unbounded;
    is_strict = true;
    return TakesZeros || passes(std::exchange(ok, true), present);
  }

  bit_source source;
  std::uint64_t bit;
  std::uint64_t window = 0;
  unsigned least_held = 0;  // A constant at each call once the run is inlined, so the loads are placed ahead.
  std::uint64_t gate = unbounded;
};

/// Makes a run's checks and adds up its size. The optimiser drops the values, since nothing stores them.
template <bool Packed>
struct run_sizer : run_cursor<Packed> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool put(std::uint64_t /*value*/) noexcept {
    bits += field_bits(Bits, Packed);
    return true;
  }

  BITFLECT_DETAIL_INLINE bool write_bytes(const void* /*data*/, std::size_t size) noexcept {
    bits += std::uint64_t{8} * size;
    return true;
  }

  template <class Codec, unsigned Bits, class T>
  BITFLECT_DETAIL_INLINE bool encode_if(std::size_t present, const T& value) noexcept {
    run_sizer trial;
    Codec::encode(trial, value);
    bits += present * Bits;
    return this->passes(trial.ok, present);
  }

  template <class Codec, unsigned Bits, bool TakesZero, class T>
  BITFLECT_DETAIL_INLINE bool encode_masked(std::size_t present, const T& value) noexcept {
    return encode_if<Codec, Bits>(present, detail::masked(value, 0 - std::uint64_t{present}));
  }

  std::uint64_t bits = 0;
};

// A run's cursor starts where the message's cursor stands, and gives its position back if the run succeeds.

template <class Mode>
BITFLECT_DETAIL_INLINE run_byte_writer<order_of_run<Mode>> open_run(byte_writer<Mode>& out) noexcept {
  return {{}, out.window()->at};
}
template <class Mode>
BITFLECT_DETAIL_INLINE void close_run(byte_writer<Mode>& out, const run_byte_writer<order_of_run<Mode>>& run) noexcept {
  out.window()->at = run.at;
}

template <class Mode>
BITFLECT_DETAIL_INLINE run_bit_writer open_run(bit_writer<Mode>& out) noexcept {
  return {{.is_strict = true}, out.head()};
}
template <class Mode>
BITFLECT_DETAIL_INLINE void close_run(bit_writer<Mode>& out, const run_bit_writer& run) noexcept {
  out.head() = run.head;
  out.head().flush();
}

/// Near the end of the buffer, such a cursor writes a run on the stack, and copies what it really takes. Giving up
/// would send a large message through the compiled path from its start.
template <class Out>
concept finishes_tight_runs = Out::counts && !Out::reports && requires(Out& out) { out.finish(); };

template <class Order>
BITFLECT_DETAIL_INLINE void move_run(run_byte_writer<Order>& run, std::byte* stack) noexcept {
  run.at = stack;
}
BITFLECT_DETAIL_INLINE void move_run(run_bit_writer& run, std::byte* stack) noexcept { run.head.at = stack; }

template <class Mode>
BITFLECT_DETAIL_INLINE bool close_moved_run(byte_writer<Mode>& out, const run_byte_writer<order_of_run<Mode>>& run,
                                            const std::byte* stack) {
  return out.write_bytes(stack, opaque(static_cast<std::size_t>(run.at - stack)));
}

template <class Mode>
BITFLECT_DETAIL_INLINE bool close_moved_run(bit_writer<Mode>& out, run_bit_writer& run, const std::byte* stack) {
  run.head.flush();
  const std::size_t bytes = opaque(static_cast<std::size_t>(run.head.at - stack));
  if (!out.has_room(std::uint64_t{8} * bytes + run.head.used - out.head().used)) return false;
  if (bytes != 0) std::memcpy(out.head().at, stack, bytes);
  out.head() = {out.head().at + bytes, run.head.pending, run.head.used};
  return true;
}

/// Measures on the inline path.
template <class Mode>
struct run_counter : counter<Mode> {
  using counter<Mode>::counter;
  static constexpr bool has_room(std::uint64_t /*bits*/) noexcept { return true; }
};

template <class Mode>
BITFLECT_DETAIL_INLINE run_sizer<Mode::packed> open_run(run_counter<Mode>& /*out*/) noexcept {
  return {};
}
template <class Mode>
BITFLECT_DETAIL_INLINE void close_run(run_counter<Mode>& out, const run_sizer<Mode::packed>& run) noexcept {
  out.skip(run.bits);
}

/// At least `bits_behind` of the input have been read.
template <class Mode>
BITFLECT_DETAIL_INLINE run_byte_reader<order_of_run<Mode>> open_run(byte_reader<Mode>& in,
                                                                    std::size_t bits_behind) noexcept {
  return {{.is_strict = true}, in.window()->at, bits_behind / 8};
}
template <class Mode>
BITFLECT_DETAIL_INLINE void close_run(byte_reader<Mode>& in, const run_byte_reader<order_of_run<Mode>>& run) noexcept {
  in.window()->at = run.at;
}

template <class Mode>
BITFLECT_DETAIL_INLINE run_bit_reader open_run(bit_reader<Mode>& in, std::size_t /*bits_behind*/) noexcept {
  return {{.is_strict = true}, in.source(), in.position()};
}
template <class Mode>
BITFLECT_DETAIL_INLINE void close_run(bit_reader<Mode>& in, const run_bit_reader& run) noexcept {
  in.pass_units(detail::narrow<std::size_t>(run.bit - in.position()));
}

}  // namespace bitflect::detail
