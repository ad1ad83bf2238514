// Encodes by a schema. A property test holds it to the compiled codecs.
#include <algorithm>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "sizes.hpp"
#include "values.hpp"

namespace bitflect::detail {
namespace {

using form = datum::form;

class writer {
 public:
  explicit writer(const schema& source) : schema_(&source) {}

  bool write_packet(const datum& value) {
    if (!schema_->is_set) return write_message(schema_->messages[0], value);
    if (value.type == form::object) return write_listed(value);
    if (value.type != form::list) return refuse_form(out, "a list of messages", value);
    for (std::size_t i = 0; i < value.items.size(); ++i)
      if (!inside({.index = i}, [&] { return write_listed(value.items[i]); })) return false;
    return true;
  }

  bool write(const node& type, const datum& value) {
    return out.nested(type, [&] {
      if (type.type <= kind::net_guid) return write_whole(out, type, value);
      if (type.type <= kind::net_quat) return write_real(out, type, value);
      if (type.is_check()) return write_checked(type, value);
      if (type.type == kind::opaque)
        return out.refuse(errc::unknown_type, "only compiled code can write the codec of " + type.name);
      return type.type < kind::optional ? write_engine_value(out, type, value) : write_parts(type, value);
    });
  }

  schema_output out;

 private:
  bool inside(const step& next, auto work) {
    out.path.push_back(next);
    if (!work()) return false;
    out.path.pop_back();
    return true;
  }

  bool write_message(const message_node& message, const datum& value) {
    out.is_packed = message.packed;
    if (!inside({&message.name}, [&] { return write(*message.value, value); })) return false;
    out.is_packed = false;
    out.pad();
    return true;
  }

  /// Calls `take(type, value)` with the two members of a message of a set, or of a choice.
  bool with_type(const datum& item, auto take) {
    const datum* const type = item.find("type");
    const datum* const value = item.find("value");
    if (type == nullptr || value == nullptr || item.items.size() != 2)
      return refuse_form(out, R"(an object of "type" and "value")", item);
    return take(*type, *value);
  }

  bool write_listed(const datum& item) {
    return with_type(item, [&](const datum& type, const datum& value) {
      const auto& all = schema_->messages;
      const auto found =
          std::ranges::find_if(all, [&](const message_node& next) { return datum::of(next.name) == type; });
      if (found == all.end()) return refuse_form(out, "the name of a message of the set", type);
      return write_whole(out, varint_node(), datum::of(found - all.begin())) && write_message(*found, value);
    });
  }

  /// What the reader would make of a value.
  bool as_read(const node& type, const datum& value, datum& result) {
    packed_value before = std::exchange(out.code, {});
    const std::uint64_t most_bits = std::exchange(out.most_bits, unbounded);
    const bool ok = out.in_bits([&] { return write(type, value); });
    const failure problem = ok ? unpack_value(*schema_, type, out.code, result) : failure{};
    out.code = std::move(before);
    out.most_bits = most_bits;
    return ok && (!problem || out.refuse(problem.code, problem.cause));
  }

  bool write_checked(const node& type, const datum& value) {
    datum checked = value;
    if (type.type == kind::enumerator && !whole_from(out, type, value, checked)) return false;
    if (type.type == kind::finite && !real_from(out, value, false, checked)) return false;
    if (type.type == kind::utf8 && checked.type == form::list) show_as_text(checked, 8);
    const datum plain = type.type == kind::enumerator ? checked : value;
    return passes_check(out, type, checked) && write(*type.value, plain);
  }

  bool write_present(const node& type, const datum& value) {
    if (!needs_wrapping(type)) return write(type, value);
    if (value.type != form::list || value.items.size() != 1)
      return refuse_form(out, "null, or a list of one value that may be null,", value);
    return write(type, value.items[0]);
  }

  bool write_parts(const node& type, const datum& value) {
    switch (type.type) {
      case kind::optional:
        return out.append(value.is_null() ? 0 : 1, 1) && (value.is_null() || write_present(*type.value, value));
      case kind::choice:
        return with_type(value, [&](const datum& index, const datum& held) {
          if (index.type != form::natural || index.bits >= type.alternatives.size())
            return refuse_form(out, ("a type from 0 to " + std::to_string(type.alternatives.size() - 1)).c_str(),
                               index);
          return out.append(index.bits, type.bits) && write(*type.alternatives[narrow<std::size_t>(index.bits)], held);
        });
      case kind::memcpy:
      case kind::structure:
        return write_object(type, value);
      default:
        return type.is_text ? write_container(type, units_of(value, type.value->bits)) : write_container(type, value);
    }
  }

  bool write_container(const node& type, const datum& value) {
    const std::vector<datum>& items = value.items;
    if (value.type != form::list) return refuse_form(out, type.is_text ? "a string" : "a list", value);
    if (type.count == nullptr ? !out.expect(items.size() == type.limit, errc::invalid_value,
                                            "{} elements are needed, not {}", type.limit, items.size())
                              : !out.expect(items.size() <= type.limit, errc::over_limit,
                                            "count {} is over the limit of {}", items.size(), type.limit) ||
                                    !write_whole(out, *type.count, datum::of(items.size())))
      return false;
    if (type.key != nullptr) return write_entries(type, items);
    const auto write_all = [&] {
      for (std::size_t i = 0; i < items.size(); ++i)
        if (!inside({.index = i}, [&] { return write(*type.value, items[i]); })) return false;
      return true;
    };
    if (!(is_bit_run(type) ? out.in_bits(write_all) : write_all())) return false;
    out.pad();
    return true;
  }

  /// They may be given in any order, unless the container has one of its own.
  bool write_entries(const node& type, const std::vector<datum>& items) {
    const auto key_of = [&](std::size_t i) -> const datum& {
      return type.value != nullptr ? items[i].items[0] : items[i];
    };
    // A list's sort is stable, and safe although values that cannot be encoded have no order.
    std::list<std::pair<datum, std::size_t>> keys;
    for (std::size_t i = 0; i < items.size(); ++i) {
      datum& key = keys.emplace_back(datum{}, i).first;
      const auto read_key = [&] {
        if (type.value != nullptr && (items[i].type != form::list || items[i].items.size() != 2))
          return refuse_form(out, "a list of a key and a value", items[i]);
        if (type.order == key_order::own) return true;
        return as_read(*type.key, key_of(i), key) &&
               out.expect(type.order == key_order::encoding || !is_nan(key.number()), errc::invalid_value,
                          "NaN has no place in the order of the keys");
      };
      if (!inside({.index = i}, read_key)) return false;
    }
    const auto precedes = [&](const auto& a, const auto& b) {
      if (type.repeats && type.value != nullptr && a.first == b.first)
        return value_comes_first(*schema_, type, items[a.second].items[1], items[b.second].items[1]);
      return key_comes_first(*schema_, type, a.first, b.first);
    };
    if (type.order != key_order::own) keys.sort(precedes);
    for (auto next = keys.begin(); next != keys.end(); ++next) {
      const std::size_t i = next->second;
      const auto write_entry = [&] {
        return out.expect(next == keys.begin() || type.repeats || type.order == key_order::own ||
                              precedes(*std::prev(next), *next),
                          errc::invalid_value, "the key is there twice") &&
               write(*type.key, key_of(i)) && (type.value == nullptr || write(*type.value, items[i].items[1]));
      };
      if (!inside({.index = i}, write_entry)) return false;
    }
    return true;
  }

  bool write_object(const node& type, const datum& value) {
    if (value.type != form::object) return refuse_form(out, "an object", value);
    std::vector<const datum*> given(type.members.size());
    for (const datum& item : value.items) {
      const auto found =
          std::ranges::find_if(type.members, [&](const member_node& member) { return member.name == item.key; });
      if (found == type.members.end())
        return out.refuse(errc::invalid_value, "there is no member called \"" + item.key + '"');
      // A member that is always sent may hold a value that is null.
      if (!item.is_null() || (!found->has_flag() && found->value->type == kind::optional))
        given[static_cast<std::size_t>(found - type.members.begin())] = &item;
    }
    std::vector<bool> flags(type.owners.size());
    for (std::size_t i = 0; i < given.size(); ++i)
      if (given[i] != nullptr &&
          !inside({&type.members[i].name}, [&] { return raise_flag(type, type.members[i], given, *given[i], flags); }))
        return false;
    if (type.type == kind::memcpy) {
      for (std::size_t i = 0; i < given.size(); ++i)
        if (!out.append(0, type.members[i].padding) || !write_member(type.members[i], given[i], flags)) return false;
      return out.append(0, type.extra_bits);
    }
    return type.extensible ? write_extensible(type, given, flags) : write_struct(type, given, flags);
  }

  /// A value raises its flag, unless the reader would refuse it as one that is left out.
  bool raise_flag(const node& type, const member_node& member, const std::vector<const datum*>& given,
                  const datum& value, std::vector<bool>& flags) {
    if (!member.has_flag() || (member.presence == rule::gated && given[type.owners[member.flag]] != nullptr))
      return true;
    bool is_set = !is_left_out(member, value);
    if (member.value == nullptr && !bool_from(out, value, is_set)) return false;
    flags[member.flag] = is_set;
    return true;
  }

  [[nodiscard]] bool is_left_out(const member_node& member, const datum& value) const {
    if (!member.refuses_default || member.value == nullptr) return false;
    if (member.presence == rule::non_empty) return value == datum{form::list} || value == datum{form::text};
    const datum& payload = needs_wrapping(*member.value) && value.items.size() == 1 ? value.items[0] : value;
    packed_value usual;
    packed_value code;
    return member.default_value && !pack_value(*schema_, *member.value, *member.default_value, usual) &&
           !pack_value(*schema_, *member.value, payload, code, usual.bits) && code == usual;
  }

  bool write_member(const member_node& member, const datum* value, const std::vector<bool>& flags) {
    return inside({&member.name}, [&] {
      if (!member.travels(flags)) {
        const bool is_lost = member.has_flag() && member.presence != rule::gated
                                 ? flags[member.flag]
                                 : value != nullptr && !value->is_null();
        return out.expect(!is_lost, errc::invalid_value,
                          "it has a value, but the flag that it depends on leaves it out");
      }
      if (member.value == nullptr) return !member.echo || out.append(1, schema_->bool_bits);
      if (value == nullptr) return out.fail(errc::invalid_value, "a value is needed");
      return member.has_flag() ? write_present(*member.value, *value) : write(*member.value, *value);
    });
  }

  bool write_flag(const node& type, std::size_t flag, const std::vector<bool>& flags) {
    return out.append(flag < flags.size() && flags[flag] != type.members[type.owners[flag]].inverted ? 1 : 0, 1);
  }

  bool write_word(const node& type, const std::vector<bool>& flags) {
    for (std::size_t flag = 0; flag < type.flag_bits; ++flag)
      if (!out.in_bits([&] { return write_flag(type, flag < type.word_flags ? flag : none, flags); })) return false;
    out.pad();
    for (std::size_t flag = type.word_flags; flag < flags.size(); ++flag)
      if (const member_node& owner = type.members[type.owners[flag]];
          owner.is_leading && owner.is_allowed(flags) && !write_flag(type, flag, flags))
        return false;
    return true;
  }

  bool write_struct(const node& type, const std::vector<const datum*>& given, const std::vector<bool>& flags) {
    return std::ranges::all_of(type.steps, [&](std::size_t index) {
      if (index == word_step) return write_word(type, flags);
      const member_node& member = type.members[index];
      return (!member.is_inline || !member.is_allowed(flags) || write_flag(type, member.flag, flags)) &&
             write_member(member, given[index], flags);
    });
  }

  bool write_extensible(const node& type, const std::vector<const datum*>& given, const std::vector<bool>& flags) {
    packed_value body = std::exchange(out.code, {});
    std::vector<bool> is_placed(flags.size());
    const auto write_step = [&](std::size_t index) {
      return index == word_step || (each_new_flag(type.members[index], is_placed,
                                                  [&](std::size_t flag) { return write_flag(type, flag, flags); }) &&
                                    write_member(type.members[index], given[index], flags));
    };
    if (!out.in_bits([&] { return std::ranges::all_of(type.steps, write_step); })) return false;
    std::swap(body, out.code);
    if (!write_whole(out, varint_node(), datum::of(body.bits))) return false;
    for (std::size_t i = 0; i < body.bytes.size(); ++i)
      if (!out.append(load<1>(&body.bytes[i]), narrow<unsigned>(lesser<std::uint64_t>(body.bits - 8 * i, 8))))
        return false;
    return true;
  }

  const schema* schema_;
};

}  // namespace

failure encode_packet(const schema& source, const datum& value, std::vector<std::byte>& packet) {
  writer walk(source);
  if (walk.write_packet(value)) packet = std::move(walk.out.code.bytes);
  return walk.out.problem;
}

failure pack_value(const schema& source, const node& type, const datum& value, packed_value& code,
                   std::uint64_t most_bits) {
  writer walk(source);
  walk.out.most_bits = most_bits;
  walk.write(type, value);
  code = std::move(walk.out.code);
  return walk.out.problem;
}

}  // namespace bitflect::detail
