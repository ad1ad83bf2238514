// The check that keeps from an unscoped enum without a fixed type any value that it cannot hold.
#pragma once

#include <cstdint>

#include <bitflect/codec/interface.hpp>
#include <bitflect/reflect/enum_range.hpp>
#include <bitflect/reflect/enumerators.hpp>

namespace bitflect::detail {

/// A described enum is checked against its enumerators instead.
template <class T>
inline constexpr int magnitude_of = full_magnitude<T>;
template <unfixed_enum T>
  requires(!described_enum<T>)
inline constexpr int magnitude_of<T> = find_magnitude<T>();

/// The numbers that a `T` can hold. For any type but such an enum, that is all of them and there is no check.
template <class T>
struct holdable {
  static constexpr bool is_known = magnitude_of<T> != unknown_magnitude;
  static constexpr bool is_checked = is_known && magnitude_of<T> != full_magnitude<T>;
  static constexpr auto most =
      static_cast<widened<T>>(low_bits(is_checked ? static_cast<unsigned>(magnitude_of<T>) : 0));
  static constexpr widened<T> least = has_sign<T> ? ~most : 0;

  /// `form`, with what the check changes.
  static constexpr shape limit(shape form) {
    form.hints.copyable_as_bytes = form.hints.copyable_as_bytes && !is_checked;
    if (!is_known) form.misuse = problem::enum_without_range;
    return form;
  }

  static constexpr void describe([[maybe_unused]] auto& sink) {
    if constexpr (is_checked) sink.notes("least", least, "most", most);
  }

  static constexpr bool holds(widened<T> number) noexcept { return !is_checked || (least <= number && number <= most); }

  BITFLECT_DETAIL_INLINE static bool expect([[maybe_unused]] auto& cursor, [[maybe_unused]] widened<T> number) {
    if constexpr (is_checked)
      return cursor.expect(holds(number), errc::out_of_range, "{} is outside the range {} to {}", number, least, most);
    else
      return true;
  }

  /// Gives `value` the low bits of `code`. A run's cursor goes on after a failed check, so it then stores zero.
  BITFLECT_DETAIL_INLINE static bool store([[maybe_unused]] auto& in, T& value, std::uint64_t code) {
    if constexpr (is_checked) {
      const auto number =
          static_cast<widened<T>>(has_sign<T> ? static_cast<std::uint64_t>(sign_extend(code, 8 * sizeof(T))) : code);
      detail::set_bits(value, holds(number) ? code : 0);
      return expect(in, number);
    } else {
      detail::set_bits(value, code);
      return true;
    }
  }
};

}  // namespace bitflect::detail
