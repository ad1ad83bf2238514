// The code of the common steps: flags, and a member with no more than a presence rule.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/codec/fast/short_list.hpp>
#include <bitflect/codec/struct/presence_codec.hpp>
#include <bitflect/core/flag_array.hpp>
#include <bitflect/plan/step_list.hpp>

namespace bitflect::detail {

// A step has a `subject`, a function object from the struct to what the step works on, and a class `code` with:
//
//   encode(out, subject, flags, flag, name)              decode(in, subject, flags, flag, name)
//   encode_in_run<Covered>(run, subject, flags, flag)    decode_in_run(run, subject, flags, flag)
//
// That of a member also has:
//
//   is_present(cursor, subject)      same(cursor, a, b, flags, flag)      assign(in, to, from)
//
// The flag's number and the name are arguments so that members can share their code.

struct whole_object {
  template <class T>
  constexpr T& operator()(T& object) const noexcept {
    return object;
  }
};

/// The number that a protocol gives to the lowest of these bits of a word.
constexpr unsigned lowest_bit_number(std::uint64_t some_bits, unsigned word_bits, bool highest_first) noexcept {
  const auto shift = static_cast<unsigned>(std::countr_zero(some_bits));
  return highest_first && shift < word_bits ? word_bits - 1 - shift : shift;
}

BITFLECT_DETAIL_INLINE bool expect_no_reserved_bit(auto& in, std::uint64_t stray, unsigned word_bits,
                                                   bool highest_first) {
  return in.expect(stray == 0, errc::stray_bits, "bit {} is reserved, and must be 0",
                   detail::lowest_bit_number(stray, word_bits, highest_first));
}

BITFLECT_DETAIL_INLINE bool expect_only_flags(auto& in, const step& info, std::uint64_t code, std::size_t word_flags) {
  const std::uint64_t stray = code & ~info.reorder(low_bits(info.flag_count));
  if (!info.is_word()) return in.expect(stray == 0, errc::invalid_value, "{} is not a bool", code);
  if (info.has_row()) return detail::expect_no_reserved_bit(in, stray, info.bits, info.is_reversed);
  return in.expect(stray == 0, errc::stray_bits, "flag {} is set, but the type has {} flags",
                   info.flag + std::size_t{detail::lowest_bit_number(stray, info.bits, info.is_reversed)}, word_flags);
}

/// Checks the bits `code` that a step of flags has read, and adds its flags to `words`.
BITFLECT_DETAIL_INLINE bool store_flags(auto& in, const step& info, std::uint64_t code, std::size_t word_flags,
                                        std::uint64_t* words) {
  if (!detail::expect_only_flags(in, info, code, word_flags)) return false;
  if (info.flag_count != 0) words[info.flag / 64] |= info.translate(info.reorder(code)) << (info.flag % 64U);
  return true;
}

/// The bits that a step of flags writes.
BITFLECT_DETAIL_INLINE std::uint64_t flag_code(const step& info, const auto& flags) {
  return info.flag_count != 0 ? info.reorder(info.translate(flags.from(info.flag))) : 0;
}

/// Step `S` of a plan, which is one of flags.
template <class Plan, std::size_t S>
struct flags_step {
  using subject = whole_object;
  using code = flags_step;
  using flags = typename Plan::flags;
  using payload = no_payload;
  static constexpr step info = Plan::steps.items[S];
  static constexpr std::size_t flag = none;
  static constexpr std::size_t offset = 0;
  static constexpr const char* name = Plan::name_of(info);

  template <bool Packed>
  static constexpr bool speculates() {
    return false;
  }

  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const auto& /*from*/, const auto& set, std::size_t /*flag*/,
                                            const char* /*name*/) {
    return !info.conditions.hold(set) || out.template put<info.bits>(detail::flag_code(info, set)) || blame(out);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, auto& /*to*/, flags& set, std::size_t /*flag*/,
                                            const char* /*name*/) {
    std::uint64_t bits = 0;
    return !info.conditions.hold(set) ||
           (in.template take<detail::field_bits(info.bits, In::packed)>(bits) &&
            detail::store_flags(in, info, bits, Plan::table.word_flags, set.words)) ||
           blame(in);
  }

  template <bool Covered>
  BITFLECT_DETAIL_INLINE static bool encode_in_run(auto& run, const auto& from, const flags& set,
                                                   std::size_t /*flag*/) {
    return encode(run, from, set, flag, name);
  }

  BITFLECT_DETAIL_INLINE static bool decode_in_run(auto& run, auto& to, flags& set, std::size_t /*flag*/) {
    return decode(run, to, set, flag, name);
  }

 private:
  BITFLECT_DETAIL_INLINE static bool blame(auto& cursor) {
    return (!info.is_word() || info.has_row()) && cursor.blame_member(name);
  }
};

/// `Default::value` is the member's default, or `no_default`.
template <class Presence, class Default>
struct plain_step {
  using presence_type = Presence;
  using type = typename Presence::type;
  using payload = typename Presence::payload;
  static constexpr bool has_flag = Presence::presence != rule::always;

  BITFLECT_DETAIL_INLINE static bool is_present(auto& cursor, const type& value) {
    return Presence::is_present(cursor, value, Default::value);
  }

  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const type& value, const auto& /*set*/, std::size_t /*flag*/,
                                            const char* name) {
    if constexpr (Presence::presence == rule::non_empty && is_short_list<payload, std::remove_cvref_t<decltype(out)>>)
      return detail::encode_short_list<payload>(out, value);
    else
      return !is_present(out, value) || payload::encode(out, value) || out.blame_member(name);
  }

  BITFLECT_DETAIL_INLINE static bool decode(auto& in, type& value, const auto& set, std::size_t flag,
                                            const char* name) {
    return Presence::read(in, value, has_flag ? set[flag] : 1, Default::value) || in.blame_member(name);
  }

  /// Asking the member again is one load, where taking its flag out of the word is three instructions.
  template <bool Covered>
  BITFLECT_DETAIL_INLINE static bool encode_in_run(auto& run, const type& value, const auto& /*set*/,
                                                   std::size_t /*flag*/) {
    if constexpr (has_flag)
      return Presence::template write_in_run<Covered>(run, value, opaque(std::size_t{is_present(run, value)}));
    else
      return payload::encode(run, value);
  }

  BITFLECT_DETAIL_INLINE static bool decode_in_run(auto& run, type& value, [[maybe_unused]] const auto& set,
                                                   [[maybe_unused]] std::size_t flag) {
    if constexpr (has_flag)
      return Presence::read_in_run(run, value, detail::look_up_flag(set, flag), Default::value);
    else
      return payload::decode(run, value);
  }

  BITFLECT_DETAIL_INLINE static bool same(auto& cursor, const type& a, const type& b, const auto& set,
                                          std::size_t flag) {
    return (has_flag && set[flag] == 0) || payload::same(cursor, a, b);
  }

  static bool assign(auto& in, type& to, const type& from) {
    return detail::assign_value<typename Presence::codec>(in, to, from);
  }
};

}  // namespace bitflect::detail
