// What the inspection calls return: rows for a program, and text for a person.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/core/error.hpp>

namespace bitflect {

enum class style : std::uint8_t { plain, colour };

struct type_layout {
  /// A member. Those of a nested struct follow it, with longer paths.
  struct row {
    std::string path;
    std::optional<std::size_t> flag;
    std::string presence;
    std::string encoding;
    std::uint64_t least_bits;  ///< Without its bit of the flag word.
    std::uint64_t most_bits;   ///< Or `unbounded`.
  };

  [[nodiscard]] BITFLECT_EXPORT std::string text(style look = style::plain) const;

  std::string title;
  std::vector<row> rows;
};

/// True when the packet is good.
struct explanation {
  struct range {
    std::uint64_t first_bit;
    std::uint64_t bit_count;
    std::string path;   ///< Such as "Action.targets[1]".
    std::string role;   ///< Empty for a value; or such as "flags", "count" and "padding".
    std::string value;  ///< As JSON.
  };

  explicit operator bool() const noexcept { return code == errc::none; }
  [[nodiscard]] BITFLECT_EXPORT std::string text(style look = style::plain) const;

  std::string title;
  std::vector<range> ranges;  ///< In order. For a good packet they cover every bit.
  errc code = errc::none;
  std::uint64_t bit_offset = 0;
  std::string message;
};

struct bandwidth_profile {
  struct row {
    std::string path;
    std::size_t depth;            ///< 0 for a message, 1 for its members, and so on.
    std::uint64_t bits;           ///< In all packets, with those of the rows inside it.
    std::uint64_t own_bits;       ///< Without those: a number, a flag word, a count. These add up to the total.
    std::uint64_t chances;        ///< Times that it could have travelled.
    std::uint64_t present;        ///< Times that it did, or that a bool was true.
    std::string least, greatest;  ///< Of a number, or of a container's size.
  };

  struct suggestion {
    std::string path;
    std::string text;
    double saved_bytes;  ///< For each packet, had the option been there.
  };

  [[nodiscard]] BITFLECT_EXPORT std::string text(style look = style::plain) const;

  std::string title;
  std::uint64_t packets = 0;  ///< The good ones, which are all that the rows count.
  std::uint64_t bytes = 0;
  std::uint64_t bad_packets = 0;
  std::string first_error;
  std::vector<row> rows;
  std::vector<suggestion> advice;  ///< The largest saving first.
};

}  // namespace bitflect
