// In an extensible struct, reads a member whose memory is its encoding as words that are shifted from its bit. Only the
// flags between such members change the shift, so the compiler usually knows it.
//
// Gain: an extensible struct of twelve decodes 1.7 times as fast with random members, and 1.1 times with steady ones.
// It assumes nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/codec/fast/known_member.hpp>
#include <bitflect/codec/fast/run_cursor.hpp>
#include <bitflect/codec/struct/member.hpp>

namespace bitflect::detail {

/// It touches no byte beyond the one that holds a value's last bit.
struct shifted_reader : run_cursor<false> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) noexcept {
    const std::uint64_t last = load<1>(at + (shift + Bits - 1) / 8);
    value = (load<Bits / 8>(at) >> shift | last << 1U << (Bits - 1 - shift)) & low_bits(Bits);
    at += Bits / 8;
    return true;
  }

  /// `size` is a constant once it is inlined.
  BITFLECT_DETAIL_INLINE bool read_bytes(void* data, std::size_t size) noexcept {
    auto* to = static_cast<std::byte*>(data);
    BITFLECT_DETAIL_UNROLL
    for (; size >= 8; size -= 8) to = copy<8>(to);
    if ((size & 4U) != 0) to = copy<4>(to);
    if ((size & 2U) != 0) to = copy<2>(to);
    if ((size & 1U) != 0) copy<1>(to);
    return true;
  }

  template <unsigned Size>
  BITFLECT_DETAIL_INLINE std::byte* copy(std::byte* to) noexcept {
    std::uint64_t piece = 0;
    take<8 * Size>(piece);
    store<Size>(to, piece);
    return to + Size;
  }

  const std::byte* at;
  unsigned shift;
};

/// `Step` is a `member` or a `flags_step`.
template <class Step>
constexpr bool can_shift() {
  if constexpr (requires { requires Step::is_plain; }) {
    constexpr shape form = traits_of<typename Step::payload>;
    const bool is_small = form.max_bits != 0 && form.max_bits <= 8 * largest_speculation / 2;
    if constexpr (Step::presence_type::is_std_optional)
      return is_small && Step::template speculates<false>() &&
             traits_of<typename Step::payload::inner>.hints.copyable_as_bytes;
    else
      return is_small && form.hints.copyable_as_bytes && (!Step::info.has_flag() || Step::template speculates<false>());
  } else {
    return false;
  }
}

/// For a cursor that does not report.
template <class Member>
BITFLECT_DETAIL_INLINE bool decode_shifted(auto& in, auto& to, const auto& set) {
  constexpr shape form = traits_of<typename Member::payload>;
  auto& value = typename Member::subject{}(to);
  shifted_reader run{
      {.is_strict = true}, in.source().data + in.position() / 8, detail::narrow<unsigned>(in.position() % 8)};
  if constexpr (Member::info.has_flag()) {
    if (set[Member::flag] == 0) return known_member<Member, false>::decode_in_run(run, value, set, Member::flag);
  }
  if (!in.has_units(form.max_bits) || !in.has_depth(form.depth)) [[unlikely]]
    return false;
  in.pass_units(form.max_bits);
  if constexpr (Member::info.has_flag())
    return known_member<Member, true>::decode_in_run(run, value, set, Member::flag);
  else
    return Member::payload::decode(run, value);
}

}  // namespace bitflect::detail
