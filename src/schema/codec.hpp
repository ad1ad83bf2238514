// Decodes and encodes by a schema, to and from JSON values. docs/formats/schema.md has their forms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "schema.hpp"

namespace bitflect::detail {

/// An error with its place. It converts to true if there is one.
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
struct path_step {
  const std::string* name = nullptr;
  std::size_t index = 0;
  const node* parent = nullptr;
  const member_node* member = nullptr;
  bool is_entry = false;  ///< Of a set or a map.
  std::string key{};      ///< The entry's `key_text`, once it is known.
};

/// The middle of a deep path is left out.
std::string path_text(std::span<const path_step> path);

/// The same, cut as an `error` cuts its path.
std::string path_in_error(std::span<const path_step> path);

enum class role : std::uint8_t { value, flags, flag, count, type, length, echo, constant, padding, unknown };

/// Follows a decode.
class observer {
 public:
  virtual ~observer() = default;
  virtual void enter(const path_step& /*next*/) {}
  /// `value` is null for a member that is absent, and may lack its parts.
  virtual void leave(const datum* /*value*/, bool /*is_default*/) {}
  /// After a sequence with `each_as_delta` that is not inside another.
  virtual void delta_list(std::uint64_t /*bit_count*/) {}
  /// For `role::flags`, `value` lists the members that are present or true.
  virtual void field(std::span<const path_step> path, role what, std::uint64_t first_bit, std::uint64_t bit_count,
                     const datum& value) = 0;
};

/// What a decode keeps of the values that it reads. A tree takes hundreds of times the memory of its packet. An
/// outline is a tree whose lists are folded, as list_builder.hpp describes.
enum class keeping : std::uint8_t { nothing, text, tree, outline };

/// The text of such a member's datum, which is null or a bool and so has no other.
inline constexpr const char* left_out_mark = "left out";
inline bool is_left_out(const datum& member) {
  return (member.is_null() || member.type == datum::form::boolean) && !member.text.empty();
}

failure decode_packet(const schema& source, std::span<const std::byte> packet, datum& value,
                      keeping kept = keeping::tree, observer* watcher = nullptr, const reading_options& options = {});
failure encode_packet(const schema& source, const datum& value, std::vector<std::byte>& packet);

/// For a schema that describes its deltas. `value` is the baseline, as the tree that `decode_packet` gives, and gets
/// the new state. The caller compares the delta's check.
failure decode_delta_packet(const schema& source, std::span<const std::byte> packet, datum& value,
                            observer* watcher = nullptr);
/// The check with which a delta against such a tree starts.
std::uint64_t check_of_baseline(const schema& source, const datum& baseline);
/// The delta between two such trees.
failure pack_delta(const schema& source, const datum& baseline, const datum& value, packed_value& code);

/// Where a value that is to be encoded comes from.
enum class origin : std::uint8_t {
  user,
  reader,    ///< It is in order, and what is absent is null, so nothing is sorted or compared.
  cpp_type,  ///< It is a default or a copy. It is never clamped, and a struct may be a list of its members.
};

/// One value's encoding. It fails on reaching more than `most_bits`.
failure pack_value(const schema& source, const node& type, const datum& value, packed_value& code, origin from,
                   bool packed = true, std::uint64_t most_bits = unbounded);
failure unpack_value(const schema& source, const node& type, const packed_value& code, datum& value);

/// The code of the first form that holds a value, as the reader gives it.
std::uint64_t first_code_for(const schema& source, const node& forms, const datum& value);
/// The bits of a datum that is `encoded`.
packed_value code_of(const datum& encoded);

/// A key as what it is ordered by: a number, or a list of code units.
datum sort_value(const node& type, const datum& key);
/// A key as a path shows it, or nothing if it has no such form.
std::string key_text(const node& type, const datum& key);
/// Whether key `a` of a set or map must travel before `b`. Both are as the reader gives them.
bool key_comes_first(const schema& source, const node& container, const datum& a, const datum& b);
/// The same for the values of one key of a map.
bool value_comes_first(const schema& source, const node& map, const datum& a, const datum& b);

}  // namespace bitflect::detail
