// Turns flat values into the tree of the schema's writer, and encodes them.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <bitflect/dialect/unity/zero.hpp>

#include "../schema/writer.hpp"
#include "flat_values.hpp"

namespace bitflect::detail {
namespace {

class unflattener {
 public:
  unflattener(std::span<const flat_value> values, predicate_answers answers)
      : rest_(values), answers_(answers), steps_left_(spare_steps + 8 * values.size()) {}

  bool take(const node& type, datum& value) {
    return cursor.expect(steps_left_-- != 0, errc::too_large, "the message has too many values that take no bits") &&
           cursor.nested(type, [&] { return take_unchecked(type, value); });
  }

  bool take_packet(const schema& source, datum& value) {
    if (!source.is_set) return take_message(source.messages[0], value);
    value.type = datum::form::list;
    flat_value count = 0;
    if (!take_one(count)) return false;
    for (flat_value id = 0; count != 0; --count) {
      if (!take_one(id) ||
          !cursor.expect(id < source.messages.size(), errc::unknown_type,
                         "message id {} is unknown; the last in the set is {}", id, source.messages.size() - 1))
        return false;
      const message_node& message = source.messages[narrow<std::size_t>(id)];
      datum held;
      if (!take_message(message, held)) return false;
      datum& item = value.push({});
      item.add("type", datum::of(message.name));
      item.add("value", std::move(held));
    }
    return true;
  }

  bool expect_end() {
    return cursor.expect(rest_.empty(), errc::trailing_data, "{} values are left over", rest_.size()) &&
           cursor.expect(answers_.given.empty(), errc::trailing_data, "{} answers of predicates are left over",
                         answers_.given.size());
  }

  schema_cursor cursor;

 private:
  static constexpr std::size_t spare_steps = std::size_t{1} << 19U;

  bool take_message(const message_node& message, datum& value) {
    return cursor.inside({&message.name}, [&] { return take(*message.value, value); });
  }

  bool need(std::uint64_t count) { return cursor.expect(count <= rest_.size(), errc::truncated, "the values end"); }

  bool take_one(flat_value& value) {
    if (!need(1)) return false;
    value = rest_[0];
    rest_ = rest_.subspan(1);
    return true;
  }

  /// `make` turns the next value into a datum.
  bool take_as(datum& value, auto make) {
    flat_value next = 0;
    if (!take_one(next)) return false;
    value = make(next);
    return true;
  }

  bool take_bool(datum& value) {
    return take_as(value, [](flat_value next) { return datum::of(next != 0); });
  }
  bool take_real(datum& value) {
    return take_as(value, [](flat_value next) { return datum::of(std::bit_cast<double>(next)); });
  }
  bool take_whole(datum& value, bool is_signed) {
    return take_as(value, [=](flat_value next) { return number_of(next, is_signed); });
  }

  bool take_unchecked(const node& type, datum& value) {
    const node& plain = type.unchecked();
    if (plain.is(kind::boolean)) return take_bool(value);
    // A negative number that is given for a narrow unsigned member is shown, and clamped, as one.
    if (plain.is_whole())
      return take_whole(value, !plain.is(kind::flags) && (has_negative_values(type) || !is_wide_whole(type)));
    if (plain.is_real() || plain.is(kind::scaled)) return take_real(value);
    if (is_text(plain)) return take_text(value, unit_bits_of(plain));
    if (plain.is_record()) return take_members(plain, value);
    if (plain.is_container()) return take_elements(plain, value);
    if (plain.is(kind::optional)) return take_optional(*plain.value, value);
    if (plain.is(kind::choice)) return take_choice(plain, value);
    if (datum id, authority; plain.is(kind::net_token)) {
      if (!take_whole(id, false) || !take_bool(authority)) return false;
      value.add("value", std::move(id));
      value.add("authority", std::move(authority));
    }
    for (std::size_t i = 0; plain.is(family::vector) && i < plain.limit; ++i)
      if (!take_real(value.push({}))) return false;
    return true;
  }

  bool take_present(const node& type, datum& value) {
    return take(type, needs_wrapping(type) ? value.push({}) : value);
  }

  bool take_optional(const node& type, datum& value) {
    flat_value is_present = 0;
    return take_one(is_present) && (is_present == 0 || take_present(type, value));
  }

  bool take_choice(const node& type, datum& value) {
    flat_value index = 0;
    datum held;
    if (!take_one(index) ||
        !cursor.expect(index < type.alternatives.size(), errc::unknown_type,
                       "type {} is not one of the {} that are listed", index, type.alternatives.size()) ||
        !take(*type.alternatives[narrow<std::size_t>(index)], held))
      return false;
    value.add("type", datum::of(index));
    value.add("value", std::move(held));
    return true;
  }

  bool take_text(datum& value, unsigned bits) {
    flat_value count = 0;
    if (!take_one(count)) return false;
    const std::size_t unit = bits / 8;
    const std::uint64_t size = saturating_add(saturating_multiply(count, unit), 7) / 8;
    if (!need(size)) return false;
    const std::span<const std::byte> bytes = std::as_bytes(rest_);
    std::u32string units;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t code = load(&bytes[i * unit], unit);
      units += narrow<char32_t>(little_endian ? code : swap_bytes(code, bits / 8));
    }
    rest_ = rest_.subspan(narrow<std::size_t>(size));
    value = text_value(units, bits, keeping::tree);
    return true;
  }

  bool take_elements(const node& type, datum& value) {
    flat_value count = type.limit;
    if (type.count != nullptr && !take_one(count)) return false;
    value.type = datum::form::list;
    const auto take_item = [&](datum& item) {
      if (type.key == nullptr || type.value == nullptr)
        return take(type.key != nullptr ? *type.key : *type.value, item);
      return take(*type.key, item.push({})) && take(*type.value, item.push({}));
    };
    for (std::size_t i = 0; i < count; ++i)
      if (!cursor.inside({.index = i, .is_entry = type.key != nullptr}, [&] { return take_item(value.push({})); }))
        return false;
    return true;
  }

  bool take_member(const member_node& member, datum& value) {
    if (member.value == nullptr) return take_bool(value);
    if (member.presence == rule::engaged) return take_optional(*member.value, value);
    return member.has_flag() ? take_present(*member.value, value) : take(*member.value, value);
  }

  bool take_answer(const member_node& member, bool& is_wanted) {
    if (answers_.sends_all || !member.has_users_predicate()) return true;
    if (answers_.given.empty())
      return cursor.fail(errc::invalid_value, "it has a C++ predicate, so it needs an answer to be encoded");
    is_wanted = answers_.given[0] != 0;
    answers_.given = answers_.given.subspan(1);
    return true;
  }

  bool take_members(const node& type, datum& object) {
    object.type = datum::form::list;
    object.items.resize(type.members.size());
    std::vector<std::span<const flat_value>> given(type.members.size());
    std::vector<bool> is_cleared(type.flags.size());
    for (std::size_t i = 0; i < given.size(); ++i) {
      const member_node& member = type.members[i];
      const std::span<const flat_value> before = rest_;
      bool is_wanted = true;
      if (!cursor.inside({&member.name},
                         [&] { return take_answer(member, is_wanted) && take_member(member, object.items[i]); }))
        return false;
      given[i] = before.first(before.size() - rest_.size());
      if (member.has_flag() && (!is_wanted || is_zero(member, object.items[i]))) is_cleared[member.flag] = true;
      if (is_copy(type, member, given, i)) object.items[i] = {};
    }
    // A predicate that leaves out a gated member clears the flag of its gate, and so leaves out all that share it.
    for (std::size_t i = 0; i < given.size(); ++i)
      if (type.members[i].has_flag() && is_cleared[type.members[i].flag]) object.items[i] = {};
    return true;
  }

  /// A source that travels in another way may not arrive as this member would.
  static bool is_copy(const node& type, const member_node& member, std::span<const std::span<const flat_value>> given,
                      std::size_t index) {
    if (member.same_as >= index || member.value == nullptr) return false;
    const member_node& source = type.members[member.same_as];
    if (source.value == nullptr || source.conditions.size() != 0 || source.presence == rule::gated) return false;
    const bool is_exact = source.value->unchecked().is_whole() && !source.value->unchecked().clamps;
    return (is_exact || *source.value->json == *member.value->json) &&
           std::ranges::equal(given[member.same_as], given[index]);
  }

  /// Whether one of Unity's two tests leaves the member out.
  static bool is_zero(const member_node& member, const datum& value) {
    if (value.is_number()) return std::ranges::count(member.predicates, "is_zero") != 0 && value.number() == 0;
    std::array<float, 4> vector{};
    if (std::ranges::count(member.predicates, "is_near_zero") == 0 || value.items.size() > vector.size()) return false;
    std::ranges::transform(value.items, vector.begin(),
                           [](const datum& part) { return static_cast<float>(part.number()); });
    return unity::is_near_zero(vector);
  }

  std::span<const flat_value> rest_;
  predicate_answers answers_;
  std::size_t steps_left_;
};

}  // namespace

failure encode_flat(const schema& source, std::span<const flat_value> values, predicate_answers answers,
                    std::vector<std::byte>& packet) {
  unflattener walk(values, answers);
  datum value;
  if (!walk.take_packet(source, value) || !walk.expect_end()) return walk.cursor.problem;
  schema_writer writer(source);
  writer.out.source = origin::cpp_type;
  writer.out.is_for_sending = true;
  if (writer.write_packet(value)) packet = std::move(writer.out.code.bytes);
  return writer.out.problem;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
