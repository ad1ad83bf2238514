// A JSON value, for schemas and for messages whose C++ type is not at hand.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/core/compiler.hpp>

namespace bitflect::detail {

struct datum {
  /// An `integer` is negative. The last three are not JSON:
  /// - `written` is a list or an object that is kept only as `text`, from `to_json_lines`, or not at all;
  /// - `encoded` is `bits` bits in `text`, until a schema can read them;
  /// - `described` holds a default as a C++ type gave it, and in `bits` how many were given before it.
  // clang-format off
  enum class form : std::uint8_t {
    null, boolean, natural, integer, single, real, text, list, object, written, encoded, described
  };
  // clang-format on

  /// A bool or a number. Passing one takes far less code than building and destroying a `datum`.
  struct scalar {
    form type;
    std::uint64_t bits;
  };

  template <class T>
  static scalar scalar_of(T value) {
    if constexpr (std::is_same_v<T, bool>)
      return {form::boolean, value ? 1U : 0U};
    else if constexpr (std::is_same_v<T, float>)
      return {form::single, std::bit_cast<std::uint32_t>(value)};
    else if constexpr (std::is_floating_point_v<T>)
      return {form::real, std::bit_cast<std::uint64_t>(value)};
    else
      return {std::cmp_less(+value, 0) ? form::integer : form::natural, static_cast<std::uint64_t>(+value)};
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  static datum of(T value) {
    const scalar plain = scalar_of(value);
    return {plain.type, plain.bits};
  }
  static datum of(std::string characters) { return {form::text, 0, std::move(characters)}; }

  /// Makes a null value a number or a bool, at less cost than an assignment.
  template <class T>
  void set(T value) noexcept {
    const scalar plain = scalar_of(value);
    type = plain.type;
    bits = plain.bits;
  }

  [[nodiscard]] bool is_null() const noexcept { return type == form::null; }
  [[nodiscard]] bool is_whole() const noexcept { return type == form::natural || type == form::integer; }
  [[nodiscard]] bool is_number() const noexcept { return type >= form::natural && type <= form::real; }
  [[nodiscard]] bool has_parts() const noexcept { return type >= form::list; }
  /// For a number.
  [[nodiscard]] BITFLECT_EXPORT double number() const noexcept;

  /// An object's member, or null.
  [[nodiscard]] BITFLECT_EXPORT const datum* find(std::string_view name) const noexcept;
  /// Makes it an object, and appends a member.
  BITFLECT_EXPORT datum& add(std::string name, datum value);
  /// Makes it a list, and appends an element.
  BITFLECT_EXPORT datum& push(datum value);

  BITFLECT_EXPORT bool operator==(const datum& other) const noexcept;
  /// For numbers, and lists of them.
  BITFLECT_EXPORT bool operator<(const datum& other) const noexcept;

  form type = form::null;
  std::uint64_t bits = 0;
  std::string text{};  ///< Also the spelling of a number, if that is not the usual one.
  std::vector<datum> items{};
  std::string key{};  ///< As a member of an object.
};

/// Indented, with what is short on one line. A number that JSON lacks is a string: "Infinity", "-Infinity", "NaN", or
/// "NaN:" and the bits in hex.
BITFLECT_EXPORT std::string to_json(const datum& value);
BITFLECT_EXPORT std::string to_json_line(const datum& value);
/// With the line breaks of `to_json`, and without its indentation.
BITFLECT_EXPORT std::string to_json_lines(const datum& value);

/// Text that cannot steer a terminal: control and direction characters become `\u` escapes, and bad bytes U+FFFD.
BITFLECT_EXPORT std::string printable(std::string_view text);

}  // namespace bitflect::detail
