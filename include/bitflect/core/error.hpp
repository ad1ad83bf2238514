// What went wrong, in which member and at which bit.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <bitflect/core/compiler.hpp>

namespace bitflect {

enum class errc : std::uint8_t {
  none,
  buffer_too_small,  ///< The message does not fit the buffer.
  truncated,         ///< The input ends inside the message.
  trailing_data,     ///< The input goes on after the message.
  over_limit,        ///< A container has more elements than its limit.
  out_of_range,      ///< A number is outside what its encoding or its member holds.
  invalid_value,     ///< A value that its type or encoding does not have.
  stray_bits,        ///< An unused flag or a padding bit is set.
  not_canonical,     ///< The value has another encoding, which is the only one accepted.
  too_deep,          ///< The nesting is deeper than `limits::max_depth`.
  too_large,         ///< The decoded data is larger than `limits::max_decoded_bytes`.
  rejected,          ///< An `after_decode` hook returned false.
  unknown_type,      ///< A type, or a type's id, that is not in the declared list.
  other_schema,      ///< A snapshot or a model file was made for another schema, or with another model.
  out_of_date,       ///< A snapshot is no newer than the last one, or its baseline is no longer held.
};

namespace detail {

/// A string constant. An error keeps the pointer, so nothing that could dangle is accepted.
struct literal {
  consteval literal(const char* constant) : text(constant) {}  // NOLINT(google-explicit-constructor)
  const char* text;
};

/// A name with static storage, as a value for an error's text.
struct static_text {
  const char* text;
  bool is_signature = false;  ///< From `signature_of`.
};

template <class T>
constexpr static_text name_of_type() noexcept {
  return {signature_of<T>(), true};
}

/// A value for one `{}` of an error's text.
struct argument {
  enum class kind : std::uint8_t { natural, integer, single, real, text, type };

  constexpr argument() = default;
  constexpr explicit argument(static_text value)
      : type(value.is_signature ? kind::type : kind::text), text(value.text) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  constexpr explicit argument(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      type = std::is_same_v<T, float> ? kind::single : kind::real;
      bits = std::bit_cast<std::uint64_t>(static_cast<double>(value));
    } else {
      type = std::is_signed_v<T> ? kind::integer : kind::natural;
      bits = static_cast<std::uint64_t>(+value);
    }
  }

  kind type = kind::natural;
  union {
    std::uint64_t bits = 0;
    const char* text;
  };
};

/// The unqualified name of the type in a text from `signature_of`.
BITFLECT_EXPORT std::string type_name(const char* signature);

/// `cause` with its values in place.
BITFLECT_EXPORT std::string cause_text(const char* cause, const std::array<argument, 3>& values);

/// The most bytes of a key that an error shows.
inline constexpr std::size_t shown_key_bytes = 24;

/// A key in quotes, cut short if it is long. Quotes, control characters and bytes that are not UTF-8 are escaped.
BITFLECT_EXPORT std::string quoted_key(std::string_view key);

class report;

}  // namespace detail

/// A failed call's cause and place. It owns no memory, so a bad packet allocates nothing until its text is asked for.
class error {
 public:
  errc code = errc::none;
  std::uint64_t bit_offset = 0;  ///< From the start of the buffer.

  /// For example "Action.targets: count 200 is over the limit of 31 (at bit 40)".
  [[nodiscard]] BITFLECT_EXPORT std::string message() const;

  /// For example "Squad.units[3].health". An entry of a map or a set shows its key, as in `units["bob"]`, or its
  /// position, as in `units[#3]`.
  [[nodiscard]] BITFLECT_EXPORT std::string path() const;

 private:
  friend class detail::report;

  struct step {
    enum class kind : std::uint8_t { member, number, position, text };

    kind type = kind::member;
    detail::argument value;  // The name, the index or key, the position, or where the key starts in `key_texts_`.
  };

  const char* cause_ = "no error";
  std::array<detail::argument, 3> arguments_{};
  const char* root_ = nullptr;
  std::size_t depth_ = 0;  // Steps taken. Those beyond `steps_` are dropped from the middle of the path.
  std::array<step, 16> steps_{};
  std::array<char, 80> key_texts_{};  // Each is a byte of length, and then the start of the key.
  std::size_t key_texts_size_ = 0;
};

}  // namespace bitflect
