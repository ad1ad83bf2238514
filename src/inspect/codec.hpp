// Decodes and encodes by a schema, to and from JSON values. docs/schema.md has their forms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "schema.hpp"

namespace bitflect::detail {

/// True when there is one.
struct failure {
  explicit operator bool() const noexcept { return code != errc::none; }
  /// The path and the cause, printable.
  [[nodiscard]] std::string text() const { return printable(path.empty() ? cause : path + ": " + cause); }
  /// With the bit, as an `error` has it.
  [[nodiscard]] std::string message() const { return text() + " (at bit " + std::to_string(bit) + ')'; }

  errc code = errc::none;
  std::uint64_t bit = 0;
  std::string path{};
  std::string cause{};
};

/// One step of a path: a message, a member, or with an empty name an element.
struct step {
  const std::string* name = nullptr;
  std::size_t index = 0;
  const node* parent = nullptr;
  const member_node* member = nullptr;
};

std::string path_text(std::span<const step> path);

enum class role : std::uint8_t { value, flags, flag, count, type, length, echo, padding, unknown };

/// Follows a decode.
class observer {
 public:
  virtual ~observer() = default;
  virtual void enter(const step& /*next*/) {}
  /// `value` is null for a member that is absent.
  virtual void leave(const datum* /*value*/) {}
  /// For `role::flags`, `value` lists the members that are present or true.
  virtual void field(std::span<const step> path, role what, std::uint64_t first_bit, std::uint64_t bit_count,
                     const datum& value) = 0;
};

/// `options` goes to the opaque readers.
failure decode_packet(const schema& source, std::span<const std::byte> packet, datum& value,
                      observer* watcher = nullptr, const void* options = nullptr);
failure encode_packet(const schema& source, const datum& value, std::vector<std::byte>& packet);

/// One value's bit-packed encoding.
struct packed_value {
  /// Shorter ones first, as `compare_encodings` has it.
  friend auto operator<=>(const packed_value& a, const packed_value& b) {
    return a.bits != b.bits ? a.bits <=> b.bits : a.bytes <=> b.bytes;
  }
  friend bool operator==(const packed_value&, const packed_value&) = default;

  std::vector<std::byte> bytes;
  std::uint64_t bits = 0;
};

/// It fails on reaching more than `most_bits`.
failure pack_value(const schema& source, const node& type, const datum& value, packed_value& code,
                   std::uint64_t most_bits = unbounded);
failure unpack_value(const schema& source, const node& type, const packed_value& code, datum& value);

/// Whether key `a` of a set or map must travel before `b`. Both are as the reader gives them.
bool key_comes_first(const schema& source, const node& container, const datum& a, const datum& b);
/// The same for the values of one key of a map.
bool value_comes_first(const schema& source, const node& map, const datum& a, const datum& b);

}  // namespace bitflect::detail
