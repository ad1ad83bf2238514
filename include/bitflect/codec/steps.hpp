// The common steps of the walk: the flag word, and a member with no more than a presence rule.
#pragma once

#include <cstddef>

#include <bitflect/codec/carrier.hpp>
#include <bitflect/core/flag_array.hpp>

namespace bitflect::detail {

// A step has a `subject`, a function object from the struct to what the step works on, and a class `code` with:
//
//   is_present(cursor, subject)
//   encode(out, subject, flags, flag, name)        decode(in, subject, flags, flag, name)
//   encode_in_run<Covered>(run, subject, flags, flag)       decode_in_run(run, subject, flags, flag)
//   same(cursor, a, b, flags, flag)                assign(in, to, from)
//
// The flag's number and the name are arguments so that members can share their code.

struct whole_object {
  template <class T>
  constexpr T& operator()(T& object) const noexcept {
    return object;
  }
};

template <class Plan>
struct word_step_code {
  using flags = typename Plan::flags;
  using codec = flag_word_codec<Plan::table.word_flags, Plan::word_bits>;
  static constexpr const auto& table = Plan::table;

  static constexpr const slot& owner(std::size_t flag) { return table.members[table.owners[flag]]; }

  BITFLECT_DETAIL_INLINE static bool encode([[maybe_unused]] auto& out, const auto& /*from*/,
                                            [[maybe_unused]] const flags& set, std::size_t /*flag*/,
                                            const char* /*name*/) {
    if constexpr (Plan::word_bits != 0) {
      if (!codec::encode(out, set, Plan::inverted)) return false;
    }
    if constexpr (table.leading_flags != 0) {
      for (std::size_t flag = table.word_flags; flag < table.word_flags + table.leading_flags; ++flag)
        if (owner(flag).is_allowed(set) && !bool_codec<1>::encode(out, set[flag] != Plan::inverted[flag]))
          return out.blame_member(owner(flag).name);
    }
    return true;
  }
  BITFLECT_DETAIL_INLINE static bool decode([[maybe_unused]] auto& in, auto& /*to*/, [[maybe_unused]] flags& set,
                                            std::size_t /*flag*/, const char* /*name*/) {
    if constexpr (Plan::word_bits != 0) {
      if (!codec::decode(in, set, Plan::inverted)) return false;
    }
    if constexpr (table.leading_flags != 0) {
      for (std::size_t flag = table.word_flags; flag < table.word_flags + table.leading_flags; ++flag) {
        bool bit = false;
        if (!owner(flag).is_allowed(set)) continue;
        if (!bool_codec<1>::decode(in, bit)) return in.blame_member(owner(flag).name);
        set.raise_if(flag, bit != (Plan::inverted[flag] != 0));
      }
    }
    return true;
  }
  template <bool Covered>
  BITFLECT_DETAIL_INLINE static bool encode_in_run(auto& run, const auto& from, const flags& set, std::size_t flag) {
    return encode(run, from, set, flag, nullptr);
  }
  BITFLECT_DETAIL_INLINE static bool decode_in_run(auto& run, auto& to, flags& set, std::size_t flag) {
    return decode(run, to, set, flag, nullptr);
  }
  static constexpr bool same(auto& /*cursor*/, const auto& /*a*/, const auto& /*b*/, const flags& /*set*/,
                             std::size_t /*flag*/) {
    return true;
  }
  static constexpr bool assign(auto& /*in*/, auto& /*to*/, const auto& /*from*/) { return true; }
};

/// The flag word, and the inline flags that `flag_order` has put behind it.
template <std::size_t N>
constexpr shape word_shape(const layout<N>& table, std::size_t bits, bool packed) {
  shape result = bits == 0 ? shape{} : shape::fixed(packed ? bits : 8 * bytes_for(bits));
  result.decodes_zeros = true;
  for (std::size_t flag = table.word_flags; flag < table.word_flags + table.leading_flags; ++flag) {
    const unsigned size = field_bits(1, packed);
    result = result.then(shape::varying(table.members[table.owners[flag]].has_conditions() ? 0 : size, size));
  }
  return result;
}

template <class Plan>
struct word_member {
  using subject = whole_object;
  using code = word_step_code<Plan>;
  using carrier_type = carrier<bool, no_payload, typename Plan::dialect, rule::truth, false>;
  using payload = no_payload;
  static constexpr std::size_t flag = none;
  static constexpr const char* name = nullptr;
};

/// `Default::value` is the member's default, or `no_default`.
template <class Carrier, class Default>
struct plain_step {
  using type = typename Carrier::type;
  using payload = typename Carrier::payload;
  static constexpr bool has_flag = Carrier::presence != rule::always;

  BITFLECT_DETAIL_INLINE static bool is_present(auto& cursor, const type& value) {
    return Carrier::is_present(cursor, value, Default::value);
  }

  template <class Out, class Flags>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const type& value, const Flags& /*set*/, std::size_t /*flag*/,
                                            const char* name) {
    if constexpr (Carrier::template is_short_list<Out>()) {
      if (short_list<payload>::template encode<has_flag>(out, value)) [[likely]]
        return true;
      Out aside = out.copy_aside();
      const bool ok = write_apart(aside, value);
      out.catch_up(aside);
      return ok || out.blame_member(name);
    } else {
      return !is_present(out, value) || payload::encode(out, value) || out.blame_member(name);
    }
  }

  template <class In, class Flags>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, type& value, Flags& set, std::size_t flag, const char* name) {
    if constexpr (Carrier::template is_short_list<In>()) {
      const std::size_t present = has_flag ? set.look_up(flag) : 1;
      if (short_list<payload>::template decode<has_flag>(in, value, present)) [[likely]]
        return true;
      In aside = in.copy_aside();
      const bool ok = read_apart(aside, value, present);
      in.catch_up(aside);
      return ok || in.blame_member(name);
    } else {
      return Carrier::read(in, value, has_flag ? set[flag] : 1, Default::value) || in.blame_member(name);
    }
  }

  /// Asking the member again is one load, where taking its flag out of the word is three instructions.
  template <bool Covered, class Run, class Flags>
  BITFLECT_DETAIL_INLINE static bool encode_in_run(Run& run, const type& value, const Flags& /*set*/,
                                                   std::size_t /*flag*/) {
    if constexpr (has_flag)
      return Carrier::template write_in_run<Covered>(run, value, opaque(std::size_t{is_present(run, value)}));
    else
      return payload::encode(run, value);
  }

  template <class Run, class Flags>
  BITFLECT_DETAIL_INLINE static bool decode_in_run(Run& run, type& value, [[maybe_unused]] Flags& set,
                                                   [[maybe_unused]] std::size_t flag) {
    if constexpr (has_flag)
      return Carrier::read_in_run(run, value, set.look_up(flag), Default::value);
    else
      return payload::decode(run, value);
  }

  template <class Cursor, class Flags>
  BITFLECT_DETAIL_INLINE static bool same(Cursor& cursor, const type& a, const type& b, const Flags& set,
                                          std::size_t flag) {
    return (has_flag && set[flag] == 0) || payload::same(cursor, a, b);
  }

  static bool assign(auto& in, type& to, const type& from) {
    return assign_value<typename Carrier::codec>(in, to, from);
  }

 private:
  // A list that is not short takes a call, with a copy of the cursor, so that the short one's code keeps its registers.

  BITFLECT_DETAIL_NOINLINE static bool write_apart(auto& out, const type& value) {
    return !is_present(out, value) || payload::encode(out, value);
  }
  BITFLECT_DETAIL_NOINLINE static bool read_apart(auto& in, type& value, std::size_t present) {
    return Carrier::read(in, value, present, Default::value);
  }
};

template <class Code>
BITFLECT_DETAIL_NOINLINE bool encode_apart(auto& out, const auto& subject, const auto& set, std::size_t flag,
                                           const char* name) {
  return Code::encode(out, subject, set, flag, name);
}

template <class Code>
BITFLECT_DETAIL_NOINLINE bool decode_apart(auto& in, auto& subject, auto& set, std::size_t flag, const char* name) {
  return Code::decode(in, subject, set, flag, name);
}

}  // namespace bitflect::detail
