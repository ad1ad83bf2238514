// The two kinds of cursor for which `clamp` does not apply.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/codec/compare.hpp>
#include <bitflect/core/writer.hpp>

namespace bitflect::detail {

/// For `same(cursor, value, default)`. The reader stores a default as it is, so one that is beyond an end of the range
/// cannot stand for that end.
template <class Cursor>
struct default_comparison : Cursor {
  static constexpr bool compares_with_default = true;
};

template <class Cursor>
concept compares_with_default = Cursor::compares_with_default;

/// Whether `value` is the same as `otherwise`, which the reader would store in its place.
template <class Codec, class Cursor, class T>
BITFLECT_DETAIL_INLINE bool is_default(Cursor& cursor, const T& value, const T& otherwise) {
  if constexpr (traits_of<Codec>.exact || compares_with_default<Cursor>) {
    return Codec::same(cursor, value, otherwise);
  } else {
    default_comparison<Cursor> comparison{cursor};
    return Codec::same(comparison, value, otherwise);
  }
}

/// The base of a float's codec, which may clamp. Its `is_beyond_ends(value)` folds for a constant default.
template <class Codec, bool Clamps>
struct by_clamped_code {
  template <class Cursor, class T>
  BITFLECT_DETAIL_INLINE static bool same(Cursor& cursor, const T& a, const T& b) {
    if constexpr (compares_with_default<Cursor> && Clamps) {
      if (Codec::is_beyond_ends(b)) return detail::bits_of(a) == detail::bits_of(b);
    }
    return by_code<Codec>::same(cursor, a, b);
  }
};

/// A writer that writes nothing, and so only makes a codec's checks. It is for a value that the reader copies instead
/// of decoding it. It runs no predicate, as the reader may lack their context.
template <class Mode>
class value_checker : public output_cursor<value_checker<Mode>, Mode> {
 public:
  static constexpr bool only_checks = true;

  /// Errors point at `place`.
  value_checker(call& shared, std::uint64_t place) noexcept : value_checker::output_cursor(shared), place_(place) {}

  template <unsigned Bits>
  bool put(std::uint64_t value) noexcept {
    return append(value, Bits);
  }
  bool append(std::uint64_t /*value*/, unsigned bits) noexcept { return skip(bits), true; }
  bool write_bytes(const void* /*data*/, std::size_t size) noexcept { return skip(std::uint64_t{8} * size), true; }
  void skip(std::uint64_t bits) noexcept { bits_ += bits; }

  [[nodiscard]] std::uint64_t position() const noexcept { return bits_; }
  [[nodiscard]] std::uint64_t error_position() const noexcept { return place_; }

 private:
  std::uint64_t place_;
  std::uint64_t bits_ = 0;
};

template <class Cursor>
concept only_checks = Cursor::only_checks;

}  // namespace bitflect::detail
