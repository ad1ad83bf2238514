// Decodes by a schema. A property test holds it to the compiled codecs.
#include <string>
#include <utility>
#include <vector>

#include "sizes.hpp"
#include "text.hpp"
#include "values.hpp"

namespace bitflect::detail {
namespace {

using form = datum::form;

class reader {
 public:
  reader(const schema& source, std::span<const std::byte> input, std::uint64_t end, observer* watcher,
         const void* options)
      : in(input, end),
        schema_(&source),
        watcher_(watcher),
        options_(options),
        values_left_(most_free_values + 2 * end) {}

  bool read_packet(datum& value) {
    if (schema_->messages.empty()) return in.refuse(errc::unknown_type, schema_->name);
    if (!schema_->is_set) {
      if (!read_message(schema_->messages[0], in.bit, value)) return false;
      in.point_at(in.bit);
      in.path = {{&schema_->name}};
      return in.expect(in.bit == in.end, errc::trailing_data, "{} bytes are left over after the message",
                       in.remaining_bits() / 8);
    }
    for (value = {form::list}; in.bit != in.end;) {
      const std::uint64_t start = in.bit;
      datum id;
      if (!read_whole(in, varint_node(), id) ||
          !in.expect(id.bits < schema_->messages.size(), errc::unknown_type,
                     "message id {} is unknown; the last in the set is {}", id.bits, schema_->messages.size() - 1))
        return false;
      const message_node& message = schema_->messages[narrow<std::size_t>(id.bits)];
      datum& item = value.push({});
      item.add("type", datum::of(message.name));
      datum held;
      if (!read_message(message, start, held)) return false;
      item.add("value", std::move(held));
    }
    return true;
  }

  bool read(const node& type, datum& value) {
    in.point_at(in.bit);
    return in.expect(values_left_-- != 0, errc::too_large, "the message has too many values that take no bits") &&
           in.nested(type,
                     [&] { return type.type >= kind::optional ? read_parts(type, value) : read_one(type, value); });
  }

  schema_input in;

 private:
  static constexpr std::uint64_t most_free_values = 1 << 19;

  /// Tells the watcher of the bits from `start` on.
  bool show(role what, std::uint64_t start, const datum& value) {
    if (watcher_ != nullptr && (in.bit != start || what == role::value))
      watcher_->field(in.path, what, start, in.bit - start, value);
    return true;
  }

  bool unseen(auto work) {
    observer* const watcher = std::exchange(watcher_, nullptr);
    const bool ok = work();
    watcher_ = watcher;
    return ok;
  }

  /// `work` fills `value`, and may clear `is_present`.
  bool inside(const step& next, const datum& value, auto work) {
    in.path.push_back(next);
    if (watcher_ != nullptr) watcher_->enter(next);
    bool is_present = true;
    if (!work(is_present)) return false;
    if (watcher_ != nullptr) watcher_->leave(is_present ? &value : nullptr);
    in.path.pop_back();
    return true;
  }

  bool read_element(std::size_t index, const node& type, datum& value) {
    return inside({.index = index}, value, [&](bool& /*is_present*/) { return read(type, value); });
  }

  bool read_message(const message_node& message, std::uint64_t start, datum& value) {
    return inside({&message.name}, value, [&](bool& /*is_present*/) {
      show(role::type, start, datum::of(message.name));
      in.is_packed = message.packed;
      return read(*message.value, value) && read_padding();
    });
  }

  bool read_padding() {
    const std::uint64_t start = in.bit;
    std::uint64_t padding = 0;
    return in.in_bits([&] { return in.read(padding, narrow<unsigned>((0 - start) % 8)); }) &&
           in.expect(padding == 0, errc::stray_bits, "a padding bit is set") && show(role::padding, start, {});
  }

  /// A run of single bits, which in an aligned message rounds up as a whole.
  bool read_bit_run(auto work) { return in.in_bits(work) && (in.is_packed || read_padding()); }

  bool read_bool(role what, unsigned bits, bool& truth) {
    const std::uint64_t start = in.bit;
    datum value;
    if (!read_whole(in, {.bits = bits}, value)) return false;
    truth = value.bits != 0;
    return show(what, start, value);
  }

  bool read_one(const node& type, datum& value) {
    const std::uint64_t start = in.bit;
    bool ok = false;
    if (type.is_check()) {
      ok = unseen([&] { return read(*type.value, value); });
      in.point_at(start);
      ok = ok && passes_check(in, type, value);
    } else if (type.type == kind::opaque) {
      ok = read_opaque(type, value);
    } else if (type.type <= kind::net_guid) {
      ok = read_whole(in, type, value);
    } else {
      ok = type.type <= kind::net_quat ? read_real(in, type, value) : read_engine_value(in, type, value);
    }
    return ok && show(role::value, start, value);
  }

  bool read_opaque(const node& type, datum& value) {
    if (type.reader == nullptr)
      return in.refuse(errc::unknown_type, "only compiled code can read the codec of " + type.name);
    const result got = type.reader(in.bytes, in.bit, in.end, in.is_packed, options_);
    if (!got) {
      const std::string message = got.error().message();
      in.point_at(got.error().bit_offset);
      return in.refuse(got.error().code, message.substr(0, message.rfind(" (at bit")));
    }
    std::string digits;
    for (std::uint64_t left = got.bits(), byte = 0; left != 0; left -= lesser<std::uint64_t>(left, 8)) {
      in.in_bits([&] { return in.read(byte, narrow<unsigned>(lesser<std::uint64_t>(left, 8))); });
      digits += hex_digits(byte, 2);
    }
    value = datum::of(type.name + ": " + digits);
    return true;
  }

  bool read_present(const node& type, datum& value) {
    return read(type, needs_wrapping(type) ? value.push({}) : value);
  }

  bool read_choice(const node& type, datum& value) {
    const std::uint64_t start = in.bit;
    std::uint64_t code = 0;
    datum held;
    if (!in.read(code, type.bits) ||
        !in.expect(code < type.alternatives.size(), errc::unknown_type, "type {} is not one of the {} that are listed",
                   code, type.alternatives.size()) ||
        !show(role::type, start, value.add("type", datum::of(code))) ||
        !read(*type.alternatives[narrow<std::size_t>(code)], held))
      return false;
    value.add("value", std::move(held));
    return true;
  }

  bool read_parts(const node& type, datum& value) {
    switch (type.type) {
      case kind::optional: {
        bool is_present = false;
        return read_bool(role::flag, 1, is_present) && (!is_present || read_present(*type.value, value));
      }
      case kind::choice:
        return read_choice(type, value);
      case kind::memcpy:
        return read_memcpy(type, value);
      case kind::structure:
        value = {form::object};
        for (const member_node& member : type.members) value.add(member.name, {});
        return type.extensible ? read_extensible(type, value) : read_struct(type, value);
      default:
        return read_container(type, value);
    }
  }

  bool read_container(const node& type, datum& value) {
    std::uint64_t start = in.bit;
    datum count = datum::of(type.limit);
    if (type.count != nullptr &&
        (!read_whole(in, *type.count, count) || !in.expect(count.bits <= type.limit, errc::over_limit,
                                                           "count {} is over the limit of {}", count.bits, type.limit)))
      return false;
    show(role::count, start, count);
    start = in.bit;
    value.type = form::list;
    const auto read_all = [&] {
      for (std::uint64_t i = 0; i < count.bits; ++i)
        if (!(type.key != nullptr ? read_entry(type, value)
                                  : read_element(narrow<std::size_t>(i), *type.value, value.push({}))))
          return false;
      return true;
    };
    if (!type.is_text) return is_bit_run(type) ? read_bit_run(read_all) : read_all();
    if (!unseen(read_all)) return false;
    show_as_text(value, type.value->bits);
    return show(role::value, start, value);
  }

  bool read_entry(const node& type, datum& entries) {
    const std::size_t index = entries.items.size();
    datum& entry = entries.push({});
    const auto key_of = [&](const datum& item) -> const datum& { return type.value != nullptr ? item.items[0] : item; };
    return inside({.index = index}, entry, [&](bool& /*is_present*/) {
      const std::uint64_t start = in.bit;
      if (!read(*type.key, type.value != nullptr ? entry.push({}) : entry)) return false;
      in.point_at(start);
      if (index != 0 && type.order != key_order::own) {
        const datum& before = key_of(entries.items[index - 1]);
        if (type.repeats ? key_comes_first(*schema_, type, key_of(entry), before)
                         : !key_comes_first(*schema_, type, before, key_of(entry)))
          return in.fail(errc::not_canonical, "the key is a duplicate or out of order");
      }
      return type.value == nullptr || read(*type.value, entry.push({}));
    });
  }

  bool skip(role what, std::uint64_t bits) {
    if (!in.need(bits)) return false;
    in.bit += bits;
    return show(what, in.bit - bits, {});
  }

  bool read_memcpy(const node& type, datum& value) {
    value.type = form::object;
    for (const member_node& member : type.members) {
      datum held;
      if (!skip(role::padding, member.padding) ||
          !inside({&member.name, 0, &type, &member}, held,
                  [&](bool& /*is_present*/) { return read(*member.value, held); }))
        return false;
      value.add(member.name, std::move(held));
    }
    return skip(role::padding, type.extra_bits);
  }

  bool read_flag(const node& type, std::size_t flag, std::vector<bool>& flags) {
    bool bit = false;
    if (!read_bool(role::flag, 1, bit)) return false;
    flags[flag] = bit != type.members[type.owners[flag]].inverted;
    return true;
  }

  bool read_word(const node& type, std::vector<bool>& flags) {
    const std::uint64_t start = in.bit;
    const std::size_t size = in.is_packed ? type.flag_bits : 8 * bytes_for(type.flag_bits);
    datum names{form::list};
    if (!in.need(size)) return false;
    for (std::size_t flag = 0; flag < size; ++flag) {
      std::uint64_t bit = 0;
      in.in_bits([&] { return in.read(bit, 1); });
      in.point_at(start);
      if (flag >= type.word_flags) {
        if (bit != 0)
          return in.fail(errc::stray_bits, "flag {} is set, but the type has {} flags", flag, type.word_flags);
      } else if (const member_node& owner = type.members[type.owners[flag]]; (bit != 0) != owner.inverted) {
        flags[flag] = true;
        if (watcher_ != nullptr) names.push(datum::of(owner.name));
      }
    }
    show(role::flags, start, names);
    for (std::size_t flag = type.word_flags; flag < flags.size(); ++flag)
      if (const member_node& owner = type.members[type.owners[flag]];
          owner.is_leading && owner.is_allowed(flags) && !read_flag(type, flag, flags))
        return false;
    return true;
  }

  /// `read_flags(is_known)` reads those that travel at the member's place.
  bool read_member(const node& type, std::size_t index, const std::vector<bool>& flags, datum& object,
                   auto read_flags) {
    const member_node& member = type.members[index];
    datum value;
    const bool ok = inside({&member.name, 0, &type, &member}, value, [&](bool& is_present) {
      bool is_known = true;
      if (!read_flags(is_known)) return false;
      is_present = is_known && member.travels(flags);
      if (!is_known && member.default_value && member.presence != rule::differs) {
        const bool wraps = member.has_flag() && member.value != nullptr && needs_wrapping(*member.value);
        (wraps ? value.push({}) : value) = *member.default_value;
      } else if (member.value == nullptr) {
        value = datum::of(is_present);
      }
      return !is_known || read_payload(member, flags, value);
    });
    value.key = member.name;
    object.items[index] = std::move(value);
    return ok;
  }

  bool read_payload(const member_node& member, const std::vector<bool>& flags, datum& value) {
    const std::uint64_t start = in.bit;
    in.point_at(start);
    if (!member.travels(flags))
      return in.expect(
          !schema_->is_native() || !member.has_flag() || member.presence == rule::gated || !flags[member.flag],
          errc::not_canonical, "its flag is set although when or unless leaves it out");
    if (bool again = true; member.value == nullptr)
      return (!member.echo || read_bool(role::echo, schema_->bool_bits, again)) &&
             in.expect(again, errc::not_canonical, "the echo of a true bool is false");
    if (!(member.has_flag() ? read_present(*member.value, value) : read(*member.value, value))) return false;
    in.point_at(start);
    const datum& payload = member.has_flag() && needs_wrapping(*member.value) ? value.items[0] : value;
    return in.expect(
        !member.refuses_default || (member.presence == rule::non_empty ? !payload.items.empty() || !payload.text.empty()
                                                                       : payload != member.default_value),
        errc::not_canonical, "the payload holds a value that the writer leaves out");
  }

  bool read_struct(const node& type, datum& value) {
    std::vector<bool> flags(type.owners.size());
    for (const std::size_t index : type.steps) {
      const auto read_inline = [&](bool& /*is_known*/) {
        const member_node& member = type.members[index];
        return !member.is_inline || !member.is_allowed(flags) || read_flag(type, member.flag, flags);
      };
      if (!(index == word_step ? read_word(type, flags) : read_member(type, index, flags, value, read_inline)))
        return false;
    }
    return true;
  }

  bool read_extensible(const node& type, datum& value) {
    const std::uint64_t start = in.bit;
    datum length;
    if (!read_whole(in, varint_node(), length) || !show(role::length, start, length) || !in.need(length.bits))
      return false;
    const std::uint64_t outer_end = std::exchange(in.end, in.bit + length.bits);
    const bool ok = in.in_bits([&] { return read_body(type, value); }) && skip(role::unknown, in.remaining_bits());
    in.end = outer_end;
    return ok && (in.is_packed || read_padding());
  }

  /// See `extensible_walk::decode_step`.
  bool read_body(const node& type, datum& value) {
    std::vector<bool> flags(type.owners.size());
    std::vector<bool> is_placed(flags.size());
    std::vector<bool> is_read(flags.size());
    for (const std::size_t index : type.steps) {
      if (index == word_step) continue;
      const member_node& member = type.members[index];
      const auto read_flags = [&](bool& is_known) {
        const std::uint64_t start = in.bit;
        each_new_flag(member, is_placed, [&](std::size_t flag) {
          is_read[flag] = in.bit != in.end;
          return !is_read[flag] || read_flag(type, flag, flags);
        });
        is_known = (!member.has_flag() || is_read[member.flag]) &&
                   (start != in.end || !member.travels(flags) || sizes_.of_payload(member, *schema_, true).most == 0);
        return true;
      };
      if (!read_member(type, index, flags, value, read_flags)) return false;
    }
    return true;
  }

  const schema* schema_;
  observer* watcher_;
  const void* options_;
  std::uint64_t values_left_;
  size_finder sizes_;
};

}  // namespace

std::string path_text(std::span<const step> path) {
  std::string text;
  for (const step& next : path)
    text += next.name == nullptr ? '[' + std::to_string(next.index) + ']' : (text.empty() ? "" : ".") + *next.name;
  return text;
}

failure decode_packet(const schema& source, std::span<const std::byte> packet, datum& value, observer* watcher,
                      const void* options) {
  reader walk(source, packet, std::uint64_t{8} * packet.size(), watcher, options);
  walk.read_packet(value = {});
  return walk.in.problem;
}

failure unpack_value(const schema& source, const node& type, const packed_value& code, datum& value) {
  reader walk(source, code.bytes, code.bits, nullptr, nullptr);
  walk.read(type, value = {});
  return walk.in.problem;
}

}  // namespace bitflect::detail
