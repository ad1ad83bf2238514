// Makes a random packet by a schema: a random JSON value, which the schema's writer then encodes.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "../schema/sizes.hpp"
#include "../schema/values.hpp"
#include "random_leaves.hpp"

namespace bitflect::detail {
namespace {

class value_maker {
 public:
  /// With `is_modest`, no container is large, and none has keys whose order only the program knows.
  value_maker(const schema& source, std::uint64_t seed, bool is_modest)
      : schema_(&source), random_(seed), sizes_(source), is_modest_(is_modest) {}

  datum make(const node& type, std::uint64_t least_size = 0) {
    values_left_ -= lesser<std::uint64_t>(values_left_, 1);
    if (type.is_whole() || type.type == kind::enumerator) return random_whole(random_, type);
    if (type.is_numeric()) return random_real(random_, type);
    if (type.is_check() || type.type == kind::placed || type.type == kind::padded) return make(*type.value, least_size);
    if (type.element_form != nullptr) return make_delta_list(*type.list, least_size);
    if (type.is_record()) return make_record(type);
    if (is_text(type)) return make_text(type, least_size);
    if (type.is_container()) return make_container(type, least_size);
    switch (type.type) {
      case kind::net_token:
        return make_token();
      case kind::scaled:
        return datum::of(make(*type.value).number() / type.factor);
      case kind::forms:
        return type.direct != 0 && random_.one_in(2) ? datum::of(random_.favouring_ends(type.direct - 1))
                                                     : make(*random_.among(type.alternatives));
      case kind::optional:
        return wants_more() ? make_present(*type.value) : datum{};
      case kind::choice:
        return make_choice(type);
      default:
        return {};
    }
  }

 private:
  /// A struct that is being made, and its members so far.
  struct open_struct {
    const node* type;
    const datum* members;
  };

  /// How often a struct that holds itself may be inside itself.
  static constexpr std::ptrdiff_t most_recursion = 4;

  [[nodiscard]] bool must_end() const { return values_left_ == 0 || is_deep_; }
  bool wants_more() { return !must_end() && random_.one_in(2); }

  datum make_present(const node& type, std::uint64_t least_size = 0) {
    datum value = make(type, least_size);
    return needs_wrapping(type) ? datum{datum::form::list, 0, {}, {std::move(value)}} : value;
  }

  datum make_token() {
    datum token;
    token.add("value", datum::of(random_.favouring_ends(low_bits(20))));
    token.add("authority", datum::of(random_.one_in(2)));
    return token;
  }

  datum make_choice(const node& type) {
    auto index = narrow<std::size_t>(random_.up_to(type.alternatives.size() - 1));
    for (std::size_t i = 0; i < type.alternatives.size() && must_end(); ++i)
      if (sizes_.of(*type.alternatives[i], true).most < sizes_.of(*type.alternatives[index], true).most) index = i;
    datum value;
    value.add("type", datum::of(index));
    value.add("value", make(*type.alternatives[index]));
    return value;
  }

  /// Mostly a few, and sometimes as many as the limit allows, if that is not too many.
  std::uint64_t make_size(const node& type, std::uint64_t least, std::uint64_t usual) {
    std::uint64_t most = type.limit;
    if (type.count != nullptr && type.count->type == kind::placed) most = lesser(most, low_bits(type.count->bits));
    if (type.count != nullptr && type.count->type == kind::ending && type.count->ends_at == list_end::last_element)
      least = 1;
    if (type.count != nullptr) most = lesser(most, largest_count(*type.count));
    if (type.count != nullptr && type.count->unchecked().type == kind::range)
      least = greater(least, type.count->unchecked().lo);
    if (type.key != nullptr && type.order == key_order::own) most = lesser<std::uint64_t>(most, is_modest_ ? 1 : 3);
    least = lesser(least, most);
    if (must_end()) return least;
    if (most <= values_left_ && !is_modest_ && random_.one_in(most <= 256 ? 8 : 32)) return most;
    if (type.count != nullptr && type.count->type == kind::forms && !is_modest_ && random_.one_in(8)) {
      if (const std::uint64_t size = size_at_change_of_form(*type.count); size <= lesser(most, values_left_))
        return greater(size, least);
    }
    return least + random_.up_to(lesser(most - least, usual));
  }

  static std::uint64_t largest_count(const node& count) {
    if (count.type == kind::ending || count.type == kind::placed) return unbounded;
    if (count.type != kind::forms) return bounds_of(count.unchecked()).second.bits;
    std::uint64_t most = count.direct != 0 ? count.direct - 1 : 0;
    for (const node* form : count.alternatives) most = greater(most, largest_count(*form));
    return most;
  }

  /// The last count that one of its forms holds, or the first that needs the next.
  std::uint64_t size_at_change_of_form(const node& count) {
    const std::uint64_t last =
        count.direct != 0 && random_.one_in(2) ? count.direct - 1 : largest_count(*random_.among(count.alternatives));
    return saturating_add(last, random_.up_to(1));
  }

  datum make_text(const node& type, std::uint64_t least_size) {
    const std::uint64_t size = make_size(type, least_size, 12);
    values_left_ -= lesser(values_left_, size / 8);
    return random_text(random_, size, type.is_text ? type.value->bits : type.unit_bits);
  }

  datum make_container(const node& type, std::uint64_t least_size) {
    const std::uint64_t size = type.count == nullptr ? type.limit : make_size(type, least_size, 4);
    datum list{datum::form::list};
    std::set<packed_value> keys;
    // A key may have fewer values than there are entries to make.
    for (std::uint64_t tries = 0; list.items.size() < size && tries < 16 * size; ++tries) {
      datum item = make(type.key != nullptr ? *type.key : *type.value);
      if (type.key != nullptr ? !type.repeats && !keys.insert(encoding_of(*type.key, item)).second
                              : is_terminator(type, item))
        continue;
      if (type.key != nullptr && type.value != nullptr)
        item = {datum::form::list, 0, {}, {std::move(item), make(*type.value)}};
      list.push(std::move(item));
    }
    return list;
  }

  /// Some elements repeat the one before, as such a list is meant for that.
  datum make_delta_list(const node& type, std::uint64_t least_size) {
    datum list = make_container(type, least_size);
    for (std::size_t i = 1; i < list.items.size(); ++i)
      if (sizes_.of(*type.value, true).most != unbounded && random_.one_in(4)) list.items[i] = list.items[i - 1];
    return list;
  }

  [[nodiscard]] bool is_terminator(const node& list, const datum& item) const {
    if (const std::optional<packed_value>& terminator = list.terminator_code[1]) {
      const packed_value code = encoding_of(*list.value, item);
      schema_cursor order;
      order.take_order_of(schema_->format);
      return terminator->bits <= code.bits && order.has_at(code.bytes, 0, *terminator);
    }
    return list.count != nullptr && list.count->type == kind::ending && list.count->ends_at >= list_end::terminator &&
           number_in(*list.value, item) == list.count->terminator;
  }

  packed_value encoding_of(const node& type, const datum& value) const {
    packed_value code;
    pack_value(*schema_, type, value, code, origin::cpp_type);
    return code;
  }

  /// A list of the members. The writer drops those that a condition leaves out.
  datum make_record(const node& type) {
    datum members{datum::form::list};
    open_.push_back({&type, &members});
    const bool was_deep =
        std::exchange(is_deep_, is_deep_ || std::ranges::count(open_, &type, &open_struct::type) >= most_recursion);
    for (std::size_t i = 0; i < type.members.size(); ++i) members.push(make_member(type, i));
    if (type.has_rows && type.outer_rows == 0 && !type.members.empty()) mend_rows(type, members);
    is_deep_ = was_deep;
    open_.pop_back();
    return members;
  }

  datum make_member(const node& parent, std::size_t index) {
    constexpr int most_tries = 8;
    const member_node& member = parent.members[index];
    const std::optional<bool> required = required_presence(index);
    const bool is_wanted = required ? *required : wants_more();
    if (member.value == nullptr) return datum::of(is_wanted);
    if (member.owns_flag() && !is_wanted) return {};
    if (const std::vector<std::uint64_t> tested = tested_values(parent, index);
        !tested.empty() && !random_.one_in(4) && member.value->unchecked().is_whole() &&
        member.value->type != kind::boolean && member.value->type != kind::flags)
      return number_of(random_.among(tested), member.value->unchecked().is_signed);
    for (int i = 1;; ++i) {
      datum value = make_payload(member);
      // A member that has its default would be absent after all.
      if (member.presence != rule::differs || i == most_tries || needs_wrapping(*member.value) ||
          member.default_code[1] != encoding_of(*member.value, value))
        return value;
    }
  }

  /// Whether a member must be present, if it shares a flag that has been chosen in the struct around this one.
  [[nodiscard]] std::optional<bool> required_presence(std::size_t member) const {
    const node& type = *open_.back().type;
    const auto own = std::ranges::find(type.row_nodes, member, &row_node::member);
    if (type.outer_rows == 0 || open_.size() < 2 || own == type.row_nodes.end()) return std::nullopt;
    const row& info = type.rows[static_cast<std::size_t>(own - type.row_nodes.begin())];
    const auto is_local = [](const row_test& test) {
      return test.use == row_test::kind::present_with && !test.operands[0].is_outer;
    };
    if (info.flag_at != row::flag_kind::shared || std::any_of(info.tests, info.tests + info.test_count, is_local))
      return std::nullopt;

    const std::vector<std::uint64_t> outer = cells_of(open_[open_.size() - 2], type.outer_rows);
    struct_flags flags(type, outer.data());
    for (const step& next : type.steps) {
      if (next.type == step::kind::test) flags.state().run_test(next, type.details_of(next));
      if (next.type == step::kind::shared_flag && next.flag == type.members[member].flag)
        return flags.state().holds(type.details_of(next).test);
    }
    return std::nullopt;
  }

  /// What a child sees of the first `count` rows of a struct that is being made.
  static std::vector<std::uint64_t> cells_of(const open_struct& parent, std::size_t count) {
    std::vector<std::uint64_t> cells(cell_word::count * count);
    for (std::size_t r = 0; r < lesser(count, parent.type->rows.size()); ++r) {
      const std::size_t place = parent.type->row_nodes[r].member;
      if (place >= parent.members->items.size() || parent.members->items[place].is_null()) continue;
      const datum& made = parent.members->items[place];
      const node* const held = parent.type->members[place].value;
      cells[cell_word::count * r + cell_word::value] = held != nullptr ? number_in(*held, made) : made.bits;
      cells[cell_word::count * r + cell_word::presence] = held != nullptr ? 1 : made.bits;
    }
    return cells;
  }

  datum make_payload(const member_node& member) {
    if (member.field_range && member.value->is_whole()) return random_whole(random_, *member.value, member.field_range);
    return member.has_flag() ? make_present(*member.value, member.presence == rule::non_empty ? 1 : 0)
                             : make(*member.value);
  }

  /// The values of a member that the conditions and selectors of other rows look for.
  static std::vector<std::uint64_t> tested_values(const node& parent, std::size_t member) {
    std::vector<std::uint64_t> values;
    const auto names_it = [&](const row_bits& bits) {
      return !bits.is_outer && bits.from == row_bits::kind::value && bits.shift == 0 &&
             parent.row_nodes[bits.row].member == member;
    };
    for (std::size_t r = 0; r < parent.rows.size(); ++r) {
      const row& info = parent.rows[r];
      for (const row_test& test : std::span(info.tests, info.test_count))
        if (std::any_of(test.operands, test.operands + test.operand_count, names_it))
          values.insert(values.end(), test.values, test.values + test.value_count);
      const std::size_t place = parent.row_nodes[r].member;
      if (info.head_count == 1 && names_it(info.head[0]) && place != none && parent.members[place].value != nullptr)
        values.insert(values.end(), parent.members[place].value->codes.begin(),
                      parent.members[place].value->codes.end());
    }
    return values;
  }

  /// Rows may share a flag, or need one another's values. It makes the member that the writer refuses again, and
  /// sometimes another one, until all agree.
  void mend_rows(const node& type, datum& members) {
    constexpr int most_rounds = 200;
    for (int round = 0; round < most_rounds; ++round) {
      packed_value code;
      const failure problem = pack_value(*schema_, type, members, code, origin::cpp_type, schema_->messages[0].packed);
      if (!problem) return;
      const std::string name = problem.path.substr(0, problem.path.find_first_of(".["));
      auto index =
          static_cast<std::size_t>(std::ranges::find(type.members, name, &member_node::name) - type.members.begin());
      if (index == type.members.size() || random_.one_in(8))
        index = narrow<std::size_t>(random_.up_to(type.members.size() - 1));
      members.items[index] = make_member(type, index);
    }
  }

  const schema* schema_;
  random_source random_;
  size_finder sizes_;
  bool is_modest_;
  std::vector<open_struct> open_;
  bool is_deep_ = false;
  std::uint64_t values_left_ = 1U << 17U;
};

}  // namespace

/// The output function of SplitMix64.
std::uint64_t mixed_seed(std::uint64_t seed, std::uint64_t number) noexcept {
  std::uint64_t mixed = seed + (number + 1) * 0x9e3779b97f4a7c15U;
  mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111ebU;
  return mixed ^ mixed >> 31U;
}

std::string make_random_packet(const schema& source, std::uint64_t seed, unsigned attempt,
                               std::vector<std::byte>& packet) {
  constexpr unsigned bold_attempts = 16;
  if (source.messages.empty()) return source.name;
  const message_node& message = source.messages[0];
  const datum value = value_maker(source, mixed_seed(seed, attempt), attempt >= bold_attempts).make(*message.value);
  packed_value code;
  const failure problem = pack_value(source, *message.value, value, code, origin::cpp_type, message.packed);
  packet = std::move(code.bytes);
  return problem ? message.name + '.' + problem.text() : "";
}

void give_up_on_random_value(const schema& source, const std::string& cause) {
  const std::string text =
      printable("bitflect: random_value cannot make a " + source.name + "; the last try gave: " + cause) + '\n';
  static_cast<void>(std::fputs(text.c_str(), stderr));
  std::abort();
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
