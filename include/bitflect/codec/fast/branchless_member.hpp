// Members that may be absent, moved without a branch on their presence.
//
// Gain: it is what makes a run worth having; see run_code.hpp. Reaching into std::optional's storage alone makes the
// effect message encode 2.1 times and decode 1.3 times as fast, with random presence.
// It assumes that an optional keeps its value first and a bool right after it. `has_usual_layout` checks that, and
// where the check fails the optional's own functions are used.
#pragma once

#include <cstddef>
#include <new>
#include <optional>
#include <type_traits>

#include <bitflect/codec/fast/run_cursor.hpp>
#include <bitflect/codec/interface.hpp>

namespace bitflect::detail {

/// What an absent member is encoded from, so that the scratch bytes hold nothing of the member.
template <class T>
inline constexpr T blank{};

template <class T>
concept has_blank = requires { typename std::bool_constant<(static_cast<void>(T{}), true)>; };

/// Small and simple enough to be copied whether it is present or not.
template <class Codec, class T, bool Packed>
constexpr bool can_speculate() {
  constexpr shape form = shape_of<Codec, Packed>;
  if constexpr (form.hints.fixed_size && form.no_skipped_members && !form.hints.costly &&
                std::is_trivially_copyable_v<T> && std::is_copy_assignable_v<T> && !std::is_empty_v<T>)
    return form.max_bits <= 8 * largest_speculation && sizeof(T) <= largest_speculation && has_blank<T>;
  else
    return false;
}

/// A member that is sent or else has its default.
template <class Codec, class T, bool Packed>
struct branchless_value {
  static constexpr auto bits = static_cast<unsigned>(shape_of<Codec, Packed>.max_bits);

  /// Clearing a number's bits takes fewer instructions than choosing where to load it from.
  static constexpr bool is_maskable = may_probe_layouts && std::is_scalar_v<T> && sizeof(T) <= 8;

  template <bool Covered, class Run>
  BITFLECT_DETAIL_INLINE static bool encode(Run& run, const T* value, std::size_t present) {
    if constexpr (Covered && may_probe_layouts && traits_of<Codec>.hints.copyable_as_bytes)
      return run.template encode_if<Codec, bits>(present, *value);
    else if constexpr (is_maskable)
      return run.template encode_masked<Codec, bits, shape_of<Codec, Packed>.hints.encodes_zero>(present, *value);
    else
      return run.template encode_if<Codec, bits>(present, *detail::select(present, value, &blank<T>));
  }

  BITFLECT_DETAIL_INLINE static bool decode_if(auto& run, std::size_t present, T& value) {
    return run.template decode_if<Codec, bits, shape_of<Codec, Packed>.hints.decodes_zeros>(present, value);
  }

  template <class Run>
  BITFLECT_DETAIL_INLINE static bool decode(Run& run, T& member, const T& otherwise, std::size_t present) {
    T spare{};
    if constexpr (std::is_scalar_v<T> && sizeof(T) <= sizeof(void*)) {
      if (!decode_if(run, present, spare)) return false;
      detail::set_bits(member, detail::select(present, detail::narrow<std::size_t>(detail::bits_of(spare)),
                                              detail::narrow<std::size_t>(detail::bits_of(otherwise))));
      return true;
    } else {
      // Building the value in a temporary and copying it would stall: a wide load cannot take from several narrow
      // stores.
      member = otherwise;
      return decode_if(run, present, *detail::select(present, &member, &spare));
    }
  }
};

template <class Codec, class T, bool Packed>
struct branchless_optional {
  using value = branchless_value<Codec, T, Packed>;

  /// The standard offers no way to fill or empty an optional without a branch, but every library that we know keeps
  /// the value first and a bool right after it. This checks that. The optimiser reduces it to a constant.
  static bool has_usual_layout() noexcept {
    if constexpr (may_probe_layouts && std::is_trivially_copyable_v<std::optional<T>> &&
                  sizeof(std::optional<T>) == sizeof(T) + alignof(T)) {
      const std::optional<T> full(std::in_place, blank<T>);
      const std::optional<T> empty;
      return static_cast<const void*>(&*full) == &full && engaged_byte(full) == 1 && engaged_byte(empty) == 0;
    } else {
      return false;
    }
  }

  template <bool Covered, class Run>
  BITFLECT_DETAIL_INLINE static bool encode(Run& run, const std::optional<T>& member, std::size_t present) {
    if (has_usual_layout())
      return value::template encode<Covered>(run, reinterpret_cast<const T*>(&member), present);
    else
      return value::template encode<Covered>(run, member.has_value() ? &*member : &blank<T>, present);
  }

  template <class Run>
  BITFLECT_DETAIL_INLINE static bool decode(Run& run, std::optional<T>& member, std::size_t present) {
    return fill(member, present,
                [&](T& held) BITFLECT_DETAIL_INLINE_LAMBDA { return value::decode_if(run, present, held); });
  }

  /// For a member that is known to be present.
  BITFLECT_DETAIL_INLINE static bool decode_present(auto& run, std::optional<T>& member) {
    return fill(member, 1, [&](T& held) BITFLECT_DETAIL_INLINE_LAMBDA { return Codec::decode(run, held); });
  }

 private:
  BITFLECT_DETAIL_INLINE static bool fill(std::optional<T>& member, std::size_t present, auto read) {
    if constexpr (is_one_word) {
      if (has_usual_layout()) {
        T held{};
        if (!read(held)) return false;
        detail::set_bits(member, detail::bits_of(held) | std::uint64_t{present} << 32U);
        return true;
      }
    }
    if (has_usual_layout()) {
      if (!read(*::new (static_cast<void*>(&member)) T)) return false;
      reinterpret_cast<unsigned char*>(&member)[sizeof(T)] = static_cast<unsigned char>(present);
    } else {
      if (!read(member.emplace(blank<T>))) return false;
      if (present == 0) member.reset();
    }
    return true;
  }

  /// A decode is bound by its stores, of which a processor makes one a cycle. This one needs one, not two.
  static constexpr bool is_one_word =
      std::is_scalar_v<T> && sizeof(T) == 4 && sizeof(std::optional<T>) == 8 && little_endian && !Packed;

  static unsigned char engaged_byte(const std::optional<T>& optional) noexcept {
    return reinterpret_cast<const unsigned char*>(&optional)[sizeof(T)];
  }
};

}  // namespace bitflect::detail
