// Members that may be absent, moved without a branch on their presence.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <type_traits>

#include <bitflect/codec/interface.hpp>
#include <bitflect/core/flat_cursor.hpp>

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
  if constexpr (form.flat && form.whole && std::is_trivially_copyable_v<T> && !std::is_array_v<T>)
    return form.max_bits <= 8 * largest_speculation && sizeof(T) <= largest_speculation && has_blank<T>;
  else
    return false;
}

/// A member that is sent or else has its default.
template <class Codec, class T, bool Packed>
struct flat_value {
  static constexpr auto bits = static_cast<unsigned>(shape_of<Codec, Packed>.max_bits);

  template <class Run>
  BITFLECT_DETAIL_INLINE static void encode(Run& run, const T* value, std::size_t present) {
    run.template encode_if<Codec, bits>(present, *select(present, value, &blank<T>));
  }

  template <class Run>
  BITFLECT_DETAIL_INLINE static T decode(Run& run, std::size_t present) {
    T value{};
    run.template decode_if<Codec, bits>(present, value);
    return value;
  }

  BITFLECT_DETAIL_INLINE static void store(T& member, const T& value, const T& otherwise, std::size_t present) {
    if constexpr (std::is_scalar_v<T> && sizeof(T) <= sizeof(void*)) {
      set_bits(member, select(present, narrow<std::size_t>(bits_of(value)), narrow<std::size_t>(bits_of(otherwise))));
    } else {
      std::memcpy(static_cast<void*>(&member), select(present, &value, &otherwise), sizeof(T));
    }
  }
};

template <class Codec, class T, bool Packed>
struct flat_optional {
  using value = flat_value<Codec, T, Packed>;

  /// The standard offers no way to fill or empty an optional without a branch, but every library that we know keeps
  /// the value first and a bool right after it. This verifies that, and folds to a constant.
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

  template <class Run>
  BITFLECT_DETAIL_INLINE static void encode(Run& run, const std::optional<T>& member, std::size_t present) {
    if (has_usual_layout())
      value::encode(run, reinterpret_cast<const T*>(&member), present);
    else
      value::encode(run, member.has_value() ? &*member : nullptr, present);
  }

  template <class Run>
  BITFLECT_DETAIL_INLINE static void decode(Run& run, std::optional<T>& member, std::size_t present) {
    const T decoded = value::decode(run, present);
    if (has_usual_layout()) {
      std::memcpy(static_cast<void*>(&member), &decoded, sizeof(T));
      reinterpret_cast<unsigned char*>(&member)[sizeof(T)] = static_cast<unsigned char>(present);
    } else if (present != 0) {
      member.emplace(decoded);
    } else {
      member.reset();
    }
  }

 private:
  static unsigned char engaged_byte(const std::optional<T>& optional) noexcept {
    return reinterpret_cast<const unsigned char*>(&optional)[sizeof(T)];
  }
};

}  // namespace bitflect::detail
