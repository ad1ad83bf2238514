// What the library's compiled loop knows of a struct, and the loop's entry points.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/core/flag_array.hpp>
#include <bitflect/core/reader.hpp>
#include <bitflect/core/writer.hpp>
#include <bitflect/plan/step_list.hpp>

namespace bitflect::detail {

/// Where a member is in its struct, and whether it is of a common kind that the loop can move without calling the
/// member's own code. See codec/fast/plain_members.hpp.
struct member_place {
  enum class kind : std::uint8_t {
    other,
    boolean,
    bytes,            ///< Its memory is its encoding.
    optional_bytes,   ///< A std::optional of that, which keeps its bool right after its value.
    optional_struct,  ///< The same around a small struct that has a table.
    list,             ///< A vector or string whose elements are bytes.
  };

  std::int32_t offset = 0;
  kind type = kind::other;
  std::uint8_t depth = 0;
  std::uint16_t size = 0;  ///< Of the value, or of a list's element.
};

/// For `kind::list`.
struct list_code {
  struct contents {
    const void* data;
    std::size_t size;
  };

  contents (*look)(const void* list);
  /// Returns the elements, and the bytes of capacity beyond them.
  contents (*resize)(void* list, std::size_t size);
  std::uint64_t limit;
  std::uint8_t count_bytes;  ///< 0 for a varint.
};

template <class MemberCode>
struct struct_table;

/// Members of one type and rule share these. `cursor` is of the type that the table was made for.
struct member_writer {
  bool (*is_present)(void* cursor, const void* subject);
  bool (*encode)(void* cursor, const void* subject, flag_view flags, std::size_t flag, const char* name);
  const list_code* list;
  const struct_table<member_writer>* held;  ///< For `kind::optional_struct`.
};

struct member_reader {
  bool (*decode)(void* cursor, void* subject, flag_view flags, std::size_t flag, const char* name);
  const list_code* list;
  const struct_table<member_reader>* held;
};

/// All tables for one type of cursor share these.
struct cursor_code {
  /// Writes or reads a step of flags.
  bool (*move_flags)(void* cursor, const step& info, std::size_t word_flags, std::uint64_t* words);
  /// Fails, as the depth is used up.
  bool (*refuse_depth)(void* cursor);
};

/// The part of a table that is the same in both directions. Each array has an item for each step.
struct step_table {
  [[nodiscard]] const member_place* places(const void* object) const {
    return measure_places != nullptr ? measure_places(object) : known_places;
  }

  const step* steps;
  const char* const* names;
  const member_place* known_places;
  const member_place* (*measure_places)(const void* object);  ///< Null if the known ones are right.
  step_index step_count;
  step_index state_words;  ///< The size of its `flag_words`.
  step_index word_flags;
  bool clears_blocked_flags;
  bool has_gates;
  bool is_big_endian;
};

template <class MemberCode>
struct struct_table {
  const step_table* walk;
  const MemberCode* const* members;  ///< Null for a step of flags.
  const cursor_code* cursor;
  /// A walk's `prepare`. It is null for a reader, and if the plan does not need it.
  bool (*prepare)(void* cursor, const void* object, flag_view flags);
};

/// A cursor of any type. `window` is null unless it is in a byte-aligned buffer.
template <class Window>
struct any_cursor {
  void* cursor;
  call* state;
  Window* window;
};

/// Each moves a whole struct, one level deeper. After a failure the error names the member.
BITFLECT_EXPORT bool write_struct(const struct_table<member_writer>& table, const any_cursor<write_window>& out,
                                  const void* object);
BITFLECT_EXPORT bool read_struct(const struct_table<member_reader>& table, const any_cursor<read_window>& in,
                                 void* object);

/// Each takes over from the inline path at step `first`. `flags` holds the flags that are known by then.
BITFLECT_EXPORT bool write_steps(const struct_table<member_writer>& table, const any_cursor<write_window>& out,
                                 const void* object, std::size_t first, std::uint64_t* flags);
BITFLECT_EXPORT bool read_steps(const struct_table<member_reader>& table, const any_cursor<read_window>& in,
                                void* object, std::size_t first, std::uint64_t* flags);

}  // namespace bitflect::detail
