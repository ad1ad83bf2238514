// The compiled path: one loop that writes any struct by its table, and one that reads it.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>

#include <bitflect/codec/struct/make_table.hpp>
#include <bitflect/codec/struct/step_table.hpp>
#include <bitflect/core/scratch.hpp>
#include <bitflect/core/word_cursor.hpp>

namespace bitflect::detail {
namespace {

using kind = plain_member::kind;

/// A string's codec is the same in each dialect that has it, and needs no context.
using text_mode = mode<void, false, no_context, path::compiled>;

/// A struct's flags, all clear at first. `flags[n]` can be assigned to.
class flag_storage {
 public:
  struct reference {
    explicit operator bool() const { return (*word >> shift & 1U) != 0; }
    reference& operator=(bool is_set) {
      *word = (*word & ~(std::uint64_t{1} << shift)) | std::uint64_t{is_set} << shift;
      return *this;
    }

    std::uint64_t* word;
    std::size_t shift;
  };

  explicit flag_storage(std::size_t count) {
    words_.reset(count / 64 + 1);
    words()[0] = 0;
    if (count >= 64) std::ranges::fill(words_.items(), 0);
  }

  [[nodiscard]] std::uint64_t* words() const { return words_.items().data(); }
  reference operator[](std::size_t flag) const { return {words() + flag / 64, flag % 64}; }

 private:
  scratch<std::uint64_t, 8> words_;
};

/// Numbers have a size that the compiler can move without a call.
inline void copy_bytes(void* to, const void* from, std::size_t size) {
  if (size == 4)
    std::memcpy(to, from, 4);
  else
    std::memcpy(to, from, size);
}

/// The kind that the loop may take a member for, here and now.
template <class Window>
kind usable_kind(const plain_member& plain, const member_place& place, const any_cursor<Window>& any) {
  if (!place.is_laid_out) return kind::other;
  if (plain.type == kind::boolean) return kind::boolean;
  const bool has_room = any.window != nullptr && any.window->end - any.window->at >= plain.size;
  return has_room && any.state->depth_left >= plain.depth ? plain.type : kind::other;
}

bool blame(call& state, const char* name) {
  if (name != nullptr) state.failure.add_step(name, 0);
  return false;
}

bool is_present(const member_writer& code, const member_place& place, void* cursor, const std::byte* subject) {
  if (place.is_laid_out && (code.plain.type == kind::boolean || code.plain.type == kind::optional_bytes))
    return subject[code.plain.size] != std::byte{0};
  return code.is_present(cursor, subject);
}

void compute_flags(const struct_table<member_writer>& table, const member_place* places, void* cursor,
                   const std::byte* object, flag_storage& flags) {
  const std::span steps(table.layout->steps, table.layout->step_count);
  const auto wants = [&](std::size_t i) {
    return is_present(*table.members[i], places[i], cursor, object + places[i].offset);
  };
  bool has_gated = false;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].owns_flag()) flags.words()[steps[i].flag / 64] |= std::uint64_t{wants(i)} << steps[i].flag % 64U;
    has_gated = has_gated || steps[i].presence == rule::gated;
  }
  // A gated member's predicates clear the flag that it shares.
  for (std::size_t i = 0; has_gated && i < steps.size(); ++i)
    if (steps[i].presence == rule::gated && !wants(i)) flags[steps[i].flag] = false;
  if (!table.layout->has_conditions) return;
  const flag_storage wanted(table.layout->flag_count);
  std::copy_n(flags.words(), table.layout->flag_count / 64 + 1, wanted.words());
  clear_blocked_flags(steps, flag_view{wanted.words()}, flags);
}

bool write_flags(const struct_table<member_writer>& table, const any_cursor<write_window>& out, const step& info,
                 std::uint64_t* flags) {
  if (!info.conditions.hold(flag_view{flags})) return true;
  const auto size = bytes_for<std::ptrdiff_t>(info.bits);
  if (out.window == nullptr || out.window->end - out.window->at < size)
    return table.cursor->move_flags(out.cursor, info, 0, flags);
  store(out.window->at, flag_code(info, flag_view{flags}), narrow<std::size_t>(size));
  out.window->at += size;
  return true;
}

bool read_flags(const struct_table<member_reader>& table, const any_cursor<read_window>& in, const step& info,
                std::uint64_t* flags) {
  if (!info.conditions.hold(flag_view{flags})) return true;
  if (const auto size = bytes_for<std::ptrdiff_t>(info.bits);
      in.window != nullptr && in.window->end - in.window->at >= size) {
    word_reader trial{{.is_strict = true}, 0};
    if (store_flags(trial, info, load(in.window->at, narrow<std::size_t>(size)), 0, flags)) {
      in.window->at += size;
      return true;
    }
  }
  return table.cursor->move_flags(in.cursor, info, table.layout->word_flags, flags);
}

/// Runs `work` on a cursor of the library's own that stands where the caller's does.
template <class Cursor, class Window>
bool with_own_cursor(const any_cursor<Window>& any, auto work) {
  Cursor own(*any.state, {}, 0);
  *own.window() = *any.window;
  if (!work(own)) return false;
  *any.window = *own.window();
  return true;
}

bool write_from(const struct_table<member_writer>& table, const member_place* places,
                const any_cursor<write_window>& out, const std::byte* object, std::size_t first, std::uint64_t* flags) {
  for (std::size_t i = first; i < table.layout->step_count; ++i) {
    const step& info = table.layout->steps[i];
    const char* const name = table.layout->names[i];
    if (!info.is_payload()) {
      if (!write_flags(table, out, info, flags)) return blame(*out.state, name);
      continue;
    }
    const member_writer& code = *table.members[i];
    const std::byte* const subject = object + places[i].offset;
    const kind form = usable_kind(code.plain, places[i], out);
    if (form == kind::boolean || !info.travels(flag_view{flags})) continue;
    if (form == kind::bytes || form == kind::optional_bytes) {
      copy_bytes(out.window->at, subject, code.plain.size);
      out.window->at += code.plain.size;
    } else if (form == kind::text) {
      const auto& text = *reinterpret_cast<const std::string*>(subject);
      if (!with_own_cursor<byte_writer<text_mode>>(out, [&](auto& own) { return plain_text_codec::encode(own, text); }))
        return blame(*out.state, name);
    } else if (!code.encode(out.cursor, subject, {flags}, info.flag, name)) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool write_struct(const struct_table<member_writer>& table, const any_cursor<write_window>& out, const void* object) {
  if (out.state->depth_left == 0) return table.cursor->refuse_depth(out.cursor);
  --out.state->depth_left;
  const member_place* const places = table.layout->places(object);
  flag_storage flags(table.layout->flag_count);
  compute_flags(table, places, out.cursor, static_cast<const std::byte*>(object), flags);
  if (!write_from(table, places, out, static_cast<const std::byte*>(object), 0, flags.words())) return false;
  ++out.state->depth_left;
  return true;
}

bool write_steps(const struct_table<member_writer>& table, const any_cursor<write_window>& out, const void* object,
                 std::size_t first, std::uint64_t* flags) {
  return write_from(table, table.layout->places(object), out, static_cast<const std::byte*>(object), first, flags);
}

bool read_struct(const struct_table<member_reader>& table, const any_cursor<read_window>& in, void* object) {
  if (in.state->depth_left == 0) return table.cursor->refuse_depth(in.cursor);
  --in.state->depth_left;
  const flag_storage flags(table.layout->flag_count);
  if (!read_steps(table, in, object, 0, flags.words())) return false;
  ++in.state->depth_left;
  return true;
}

bool read_steps(const struct_table<member_reader>& table, const any_cursor<read_window>& in, void* object,
                std::size_t first, std::uint64_t* flags) {
  const member_place* const places = table.layout->places(object);
  for (std::size_t i = first; i < table.layout->step_count; ++i) {
    const step& info = table.layout->steps[i];
    const char* const name = table.layout->names[i];
    if (!info.is_payload()) {
      if (!read_flags(table, in, info, flags)) return blame(*in.state, name);
      continue;
    }
    const member_reader& code = *table.members[i];
    std::byte* const subject = static_cast<std::byte*>(object) + places[i].offset;
    const bool travels = info.travels(flag_view{flags});
    kind form = usable_kind(code.plain, places[i], in);
    if (!travels && places[i].is_laid_out) form = kind::boolean;  // An absent optional needs only its bool.
    if (form == kind::boolean || form == kind::optional_bytes) subject[code.plain.size] = std::byte{travels};
    if (form == kind::bytes || form == kind::optional_bytes) {
      copy_bytes(subject, in.window->at, code.plain.size);
      in.window->at += code.plain.size;
    } else if (form == kind::text) {
      auto& text = *reinterpret_cast<std::string*>(subject);
      if (!with_own_cursor<byte_reader<text_mode>>(in, [&](auto& own) { return plain_text_codec::decode(own, text); }))
        return blame(*in.state, name);
    } else if (form == kind::other && !code.decode(in.cursor, subject, {flags}, info.flag, name)) {
      return false;
    }
  }
  return true;
}

}  // namespace bitflect::detail
