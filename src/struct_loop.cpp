// The compiled path: one loop that writes any struct by its table, and one that reads it.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>

#include <bitflect/codec/fast/plain_members.hpp>
#include <bitflect/codec/fast/run_cursor.hpp>
#include <bitflect/codec/struct/step_table.hpp>
#include <bitflect/core/scratch.hpp>
#include <bitflect/core/word_cursor.hpp>

namespace bitflect::detail {
namespace {

using table_kind = member_place::kind;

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

  explicit flag_storage(std::size_t word_count) {
    words_.reset(word_count);
    words()[0] = 0;
    if (word_count > 1) std::ranges::fill(words_.items(), 0);
  }

  [[nodiscard]] std::uint64_t* words() const { return words_.items().data(); }
  reference operator[](std::size_t flag) const { return {words() + flag / 64, flag % 64}; }

 private:
  scratch<std::uint64_t, 8> words_;
};

/// The common sizes move without a call.
inline void copy_bytes(void* to, const void* from, std::size_t size) {
  if (size == 4)
    std::memcpy(to, from, 4);
  else if (size == 8)
    std::memcpy(to, from, 8);
  else if (size == 12)
    std::memcpy(to, from, 12);
  else
    std::memcpy(to, from, size);
}

/// Turns a number of `size` bytes into what is stored lowest byte first, and back.
std::uint64_t in_byte_order(const step_table& walk, std::uint64_t value, std::size_t size) {
  return walk.is_big_endian ? swap_bytes(value, narrow<unsigned>(size)) : value;
}

template <class Number>
void copy_reversed(void* to, const void* from) {
  Number value = 0;
  std::memcpy(&value, from, sizeof value);
  value = narrow<Number>(swap_bytes(value, sizeof value));
  std::memcpy(to, &value, sizeof value);
}

/// Moves a member whose memory is its encoding. In a big-endian dialect that is a number, with its bytes reversed.
inline void copy_member(const step_table& walk, void* to, const void* from, std::size_t size) {
  if (!walk.is_big_endian || size == 1)
    copy_bytes(to, from, size);
  else if (size == 4)
    copy_reversed<std::uint32_t>(to, from);
  else if (size == 2)
    copy_reversed<std::uint16_t>(to, from);
  else
    copy_reversed<std::uint64_t>(to, from);
}

template <class Window>
std::size_t room_in(const Window& window) {
  return static_cast<std::size_t>(window.end - window.at);
}

bool blame(call& state, const char* name) {
  if (name != nullptr) state.failure.add_step(name, 0);
  return false;
}

void compute_flags(const struct_table<member_writer>& table, const member_place* places, void* cursor,
                   const std::byte* object, flag_storage& flags) {
  const std::span steps(table.walk->steps, table.walk->step_count);
  const auto is_present = [&](std::size_t i) -> std::uint64_t {
    const std::byte* const subject = object + places[i].offset;
    if (places[i].type == table_kind::other) return table.members[i]->is_present(cursor, subject) ? 1 : 0;
    if (places[i].type == table_kind::list) return table.members[i]->list->look(subject).size != 0 ? 1 : 0;
    return load<1>(subject + places[i].size);
  };
  std::uint64_t* const words = flags.words();
  for (std::size_t i = 0; i < steps.size(); ++i)
    if (steps[i].owns_flag()) words[steps[i].flag / 64] |= is_present(i) << steps[i].flag % 64U;
  // A gated member's predicates clear the flag that it shares.
  for (std::size_t i = 0; table.walk->has_gates && i < steps.size(); ++i)
    if (steps[i].presence == rule::gated && is_present(i) == 0) flags[steps[i].flag] = false;
  if (!table.walk->clears_blocked_flags) return;
  const flag_storage wanted(table.walk->state_words);
  std::copy_n(words, table.walk->state_words, wanted.words());
  clear_blocked_flags(steps, flag_view{wanted.words()}, flags);
}

bool write_flags(const struct_table<member_writer>& table, const any_cursor<write_window>& out, const step& info,
                 std::uint64_t* flags) {
  if (!info.conditions.hold(flag_view{flags})) return true;
  const auto size = bytes_for<std::ptrdiff_t>(info.bits);
  if (out.window == nullptr || out.window->end - out.window->at < size)
    return table.cursor->move_flags(out.cursor, info, 0, flags);
  const std::uint64_t code = flag_code(info, flag_view{flags});
  store(out.window->at, in_byte_order(*table.walk, code, narrow<std::size_t>(size)), narrow<std::size_t>(size));
  out.window->at += size;
  return true;
}

bool read_flags(const struct_table<member_reader>& table, const any_cursor<read_window>& in, const step& info,
                std::uint64_t* flags) {
  if (!info.conditions.hold(flag_view{flags})) return true;
  if (const auto size = bytes_for<std::ptrdiff_t>(info.bits);
      in.window != nullptr && in.window->end - in.window->at >= size) {
    word_reader trial{{.is_strict = true}, 0};
    const std::uint64_t stored = load(in.window->at, narrow<std::size_t>(size));
    if (store_flags(trial, info, in_byte_order(*table.walk, stored, narrow<std::size_t>(size)), 0, flags)) {
      in.window->at += size;
      return true;
    }
  }
  return table.cursor->move_flags(in.cursor, info, table.walk->word_flags, flags);
}

// The next four move a `plain_member`. Where anything is amiss they return false with the cursor where it was, and the
// member's own code then does it and names the cause. `present` is 0 or 1.

bool write_list(const step_table& walk, const list_code& code, std::size_t element_size, const void* subject,
                write_window& out) {
  const auto [data, count] = code.look(subject);
  const std::size_t head = code.count_bytes != 0 ? code.count_bytes : varint_bits(count) / 8;
  if (count > code.limit || head + count * element_size > room_in(out)) return false;
  if (code.count_bytes != 0) store(out.at, in_byte_order(walk, count, head), head);
  for (std::size_t i = 0; code.count_bytes == 0 && i < head; ++i)
    store<1>(out.at + i, (count >> (7 * i) & 0x7fU) | (i + 1 < head ? 0x80U : 0U));
  if (count != 0) std::memcpy(out.at + head, data, count * element_size);
  out.at += head + count * element_size;
  return true;
}

bool write_plain(const step_table& walk, const member_writer& code, member_place place, const std::byte* subject,
                 std::size_t present, write_window& out) {
  if (place.type == table_kind::list) return present == 0 || write_list(walk, *code.list, place.size, subject, out);
  if (place.size > room_in(out)) return false;
  copy_member(walk, out.at, select(present, subject, zeros.data()), place.size);
  out.at += present * place.size;
  return true;
}

bool read_list(const step_table& walk, const list_code& code, std::size_t element_size, void* subject, bool has_flag,
               std::size_t present, const any_cursor<read_window>& in) {
  read_window rest = *in.window;
  std::uint64_t count = 0;
  if (present != 0) {
    // A varint of more than a byte is left to the list's own code, whose cost is small beside so many elements.
    const std::size_t head = greater<std::size_t>(code.count_bytes, 1);
    if (head > room_in(rest)) return false;
    count = in_byte_order(walk, load(rest.at, head), head);
    rest.at += head;
    if ((code.count_bytes == 0 && count >= 0x80) || count > code.limit || (has_flag && count == 0)) return false;
  }
  const std::uint64_t bytes = saturating_multiply(count, element_size);
  const std::uint64_t cost = count != 0 ? greater<std::uint64_t>(bytes, least_allocation) : 0;
  call& state = *in.state;
  if (bytes > room_in(rest) || cost + state.spare_bytes > state.bytes_left) return false;
  const auto [data, spare] = code.resize(subject, narrow<std::size_t>(count));
  if (cost + state.spare_bytes + spare > state.bytes_left) return false;
  if (count != 0) std::memcpy(const_cast<void*>(data), rest.at, narrow<std::size_t>(bytes));
  state.bytes_left -= narrow<std::size_t>(cost);
  state.spare_bytes += spare;
  in.window->at = rest.at + bytes;
  return true;
}

bool read_plain(const step_table& walk, const member_reader& code, member_place place, std::byte* subject,
                bool has_flag, std::size_t present, const any_cursor<read_window>& in) {
  if (place.type == table_kind::list) return read_list(walk, *code.list, place.size, subject, has_flag, present, in);
  if (present * place.size > room_in(*in.window)) return false;
  copy_member(walk, subject, select(present, in.window->at, zeros.data()), place.size);
  if (has_flag) store<1>(subject + place.size, present);
  in.window->at += present * place.size;
  return true;
}

template <class Window>
bool may_move_plain(member_place place, const any_cursor<Window>& any) {
  return place.type != table_kind::other && any.window != nullptr && any.state->depth_left >= place.depth;
}

bool write_from(const struct_table<member_writer>& table, const member_place* places,
                const any_cursor<write_window>& out, const std::byte* object, std::size_t first, std::uint64_t* flags) {
  const step_table walk = *table.walk;
  for (std::size_t i = first; i < walk.step_count; ++i) {
    const step& info = walk.steps[i];
    const member_place place = places[i];
    if (place.type == table_kind::boolean) continue;
    if (info.is_flags()) {
      if (!write_flags(table, out, info, flags)) return blame(*out.state, walk.names[i]);
      continue;
    }
    const member_writer& code = *table.members[i];
    const std::byte* const subject = object + place.offset;
    const std::size_t present = info.has_flag() ? flag_view{flags}[info.flag] : 1;
    if (place.type == table_kind::optional_struct) {
      if (present != 0 && !write_struct(*code.held, out, subject)) return blame(*out.state, walk.names[i]);
    } else if (!(may_move_plain(place, out) && write_plain(walk, code, place, subject, present, *out.window)) &&
               !code.encode(out.cursor, subject, {flags}, info.flag, walk.names[i])) {
      return false;
    }
  }
  return true;
}

}  // namespace

template list_code::contents look_at_list<std::string>(const void*);
template list_code::contents resize_list<std::string>(void*, std::size_t);

bool write_struct(const struct_table<member_writer>& table, const any_cursor<write_window>& out, const void* object) {
  if (out.state->depth_left == 0) return table.cursor->refuse_depth(out.cursor);
  --out.state->depth_left;
  const member_place* const places = table.walk->places(object);
  flag_storage flags(table.walk->state_words);
  compute_flags(table, places, out.cursor, static_cast<const std::byte*>(object), flags);
  if (table.prepare != nullptr && !table.prepare(out.cursor, object, {flags.words()})) return false;
  if (!write_from(table, places, out, static_cast<const std::byte*>(object), 0, flags.words())) return false;
  ++out.state->depth_left;
  return true;
}

bool write_steps(const struct_table<member_writer>& table, const any_cursor<write_window>& out, const void* object,
                 std::size_t first, std::uint64_t* flags) {
  return write_from(table, table.walk->places(object), out, static_cast<const std::byte*>(object), first, flags);
}

bool read_struct(const struct_table<member_reader>& table, const any_cursor<read_window>& in, void* object) {
  if (in.state->depth_left == 0) return table.cursor->refuse_depth(in.cursor);
  --in.state->depth_left;
  const flag_storage flags(table.walk->state_words);
  if (!read_steps(table, in, object, 0, flags.words())) return false;
  ++in.state->depth_left;
  return true;
}

bool read_steps(const struct_table<member_reader>& table, const any_cursor<read_window>& in, void* object,
                std::size_t first, std::uint64_t* flags) {
  const step_table walk = *table.walk;
  const member_place* const places = walk.places(object);
  for (std::size_t i = first; i < walk.step_count; ++i) {
    const step& info = walk.steps[i];
    if (info.is_flags()) {
      if (!read_flags(table, in, info, flags)) return blame(*in.state, walk.names[i]);
      continue;
    }
    const member_reader& code = *table.members[i];
    const member_place place = places[i];
    std::byte* const subject = static_cast<std::byte*>(object) + place.offset;
    const std::size_t present = info.has_flag() ? flag_view{flags}[info.flag] : 1;
    if (place.type == table_kind::boolean) {
      store<1>(subject, present);
    } else if (place.type == table_kind::optional_struct) {
      // Every member of such a struct travels, so none keeps what the storage held.
      store<1>(subject + place.size, 0);
      if (present != 0 && !read_struct(*code.held, in, subject)) return blame(*in.state, walk.names[i]);
      store<1>(subject + place.size, present);
    } else if (!(may_move_plain(place, in) && read_plain(walk, code, place, subject, info.has_flag(), present, in)) &&
               !code.decode(in.cursor, subject, {flags}, info.flag, walk.names[i])) {
      return false;
    }
  }
  return true;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
