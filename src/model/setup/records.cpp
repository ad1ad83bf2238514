// Lays a schema out as records.
#include <bitflect/core/hide_macros.inc>

#include "../records.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include <bitflect/wire/steps/state.hpp>

#include "../../schema/sizes.hpp"

namespace bitflect::detail {
namespace {

class record_maker {
 public:
  explicit record_maker(record_layout& layout) : layout_(&layout), sizes_(*layout.source) {}

  void make_all() {
    const message_node& message = layout_->source->messages.at(0);
    root_ = message.value;
    layout_->entry_records.assign(root_->members.size(), none);
    layout_->entry_parts = layout_->entry_records;
    record_for({nullptr, root_, message.packed, false}, "");
    // A record may ask for further ones.
    for (std::size_t index = 0; index < wanted_.size(); ++index) make(index);
    if (layout_->time_number != none) {
      layout_->time_record = layout_->records.size();
      layout_->records.push_back({{layout_->records[0].numbers[layout_->time_number]}, {}, {}});
    }
    for (const record_type& record : layout_->records)
      layout_->largest_record = greater(layout_->largest_record, record.size());
    layout_->zeros.resize(layout_->largest_record + 2);
    if (time_type_ != nullptr && time_type_->unchecked().is_scalar()) make_clock();
  }

 private:
  using op = record_op::kind;

  /// An array of more numbers, and a struct in a record that has more already, get records of their own.
  static constexpr std::size_t most_array_numbers = 64;
  static constexpr std::size_t most_record_numbers = 1024;

  struct element {
    const node* key;
    const node* value;
    bool is_packed;
    bool keys_ascend;
  };

  /// Each place in the schema has its own record, and so its own statistics, until a type repeats too often.
  std::size_t record_for(const element& wanted, const std::string& path) {
    auto& [uses, index] = known_[{wanted.key, wanted.value, wanted.is_packed}];
    const bool is_recursive = uses != 0 && std::ranges::count(open_, wanted.value) != 0;
    if (uses++ >= 8 || is_recursive) return index;
    wanted_.emplace_back(wanted, path);
    return index = wanted_.size() - 1;
  }

  void make(std::size_t index) {
    const auto [wanted, path] = wanted_[index];
    record_ = {};
    last_target_ = 0;
    is_packed_ = wanted.is_packed;
    is_root_ = index == 0;
    if (wanted.key != nullptr) add(*wanted.key, path + "(key)");
    record_.key_numbers = record_.numbers.size();
    record_.key_parts = record_.parts.size();
    record_.key_ops = record_.ops.size();
    record_.keys_ascend =
        wanted.key != nullptr && wanted.keys_ascend && record_.key_numbers == 1 && record_.key_parts == 0 &&
        !record_.numbers[0].is_float &&
        (wanted.key->unchecked().is_integer() || wanted.key->unchecked().is(kind::boolean, kind::enumeration));
    if (wanted.value != nullptr) add(*wanted.value, path);
    record_.has_gaps =
        std::ranges::any_of(record_.ops, [](const record_op& next) { return next.what == op::skip_unless; });
    layout_->records.push_back(std::move(record_));
  }

  void make_clock() {
    record_ = {};
    is_packed_ = true;
    add(*time_type_, layout_->records[0].numbers[layout_->time_number].path);
    if (record_.parts.empty() && record_.numbers.size() <= 2) layout_->clock = std::move(record_);
    layout_->has_double_time = time_type_->unchecked().type == kind::floating && time_type_->unchecked().bits == 64;
  }

  void add(const node& type, const std::string& path) {
    if (type.is_check() || type.type == kind::scaled) return add(*type.value, path);
    if (type.selector != nullptr || type.has_tied_rows) return add_bits(op::other, type, path);
    switch (type.type) {
      case kind::structure:
        return add_struct(type, path);
      case kind::optional:
        return add_alternatives(1, std::array<const node*, 2>{nullptr, type.value}, path);
      case kind::choice:
        return add_alternatives(type.bits, type.alternatives, path);
      case kind::array:
        return add_array(type, path);
      case kind::list:
      case kind::set:
      case kind::map:
        return add_container(type, path);
      case kind::varint:
        return add_varint(type, path);
      default:
        return add_leaf(type, path);
    }
  }

  std::uint32_t new_number(number_field field) {
    record_.numbers.push_back(std::move(field));
    return narrow<std::uint32_t>(record_.numbers.size() - 1);
  }

  std::uint32_t new_part(part_field field) {
    record_.parts.push_back(std::move(field));
    return narrow<std::uint32_t>(record_.parts.size() - 1);
  }

  /// `ends_value` says that an aligned message is padded after it.
  void add_number(const number_field& field, bool ends_value) {
    const std::uint32_t index = new_number(field);
    if (is_packed_ || field.width != 32 || !little_endian)
      record_.ops.push_back({op::number, is_packed_ || !ends_value, index, field.width});
    else if (record_.ops.size() > last_target_ && record_.ops.back().what == op::words &&
             record_.ops.back().index + record_.ops.back().count == index)
      ++record_.ops.back().count;
    else
      record_.ops.push_back({op::words, true, index, 1});
  }

  void add_numbers(number_field field, std::uint64_t bits) {
    for (; bits != 0; bits -= field.width) {
      field.width = narrow<unsigned>(lesser<std::uint64_t>(bits, 32));
      add_number(field, bits == field.width);
    }
  }

  void add_leaf(const node& type, const std::string& path) {
    const size_range size = sizes_.of(type, true);
    if (type.type == kind::opaque && type.json->find("digits") == nullptr) return add_bits(op::codec, type, path);
    if (size.least != size.most || size.most > 128 || type.is(family::form) || type.has_parts())
      return add_bits(op::other, type, path);
    if (type.type == kind::quaternion || type.type == kind::unit_vector) {
      if (type.type == kind::quaternion) add_number({path, 2}, false);
      for (int part = type.type == kind::quaternion ? 3 : 2; part != 0; --part)
        add_number({path, type.bits}, part == 1);
    } else {
      const bool is_signed = type.is_signed && (type.type == kind::integer || type.full_width);
      add_numbers({path, 0, is_signed, type.type == kind::floating && type.bits == 32}, size.most);
    }
  }

  void add_varint(const node& type, const std::string& path) {
    const std::uint32_t index = new_number({path, lesser(type.bits, 32U), type.is_signed});
    if (type.bits > 32) new_number({path, 32, type.is_signed});
    record_.ops.push_back({op::varint, true, index, type.bits > 32 ? 2U : 1U, 0, &type});
  }

  void add_bits(op how, const node& type, const std::string& path) {
    record_.ops.push_back({how, is_packed_, new_part({path}), 0, 0, &type});
  }

  void add_array(const node& type, const std::string& path) {
    if (is_bit_run(type)) return add_numbers({path, 0}, type.limit);
    if (saturating_multiply(type.limit, greater<std::uint64_t>(sizes_.of(*type.value, true).most, 32)) >
            32 * most_array_numbers ||
        record_.numbers.size() > most_record_numbers)
      return add_list({nullptr, type.value, is_packed_, false}, nullptr, type.limit, path);
    for (std::size_t i = 0; i < type.limit; ++i) add(*type.value, path + '[' + std::to_string(i) + ']');
  }

  void add_container(const node& type, const std::string& path) {
    const bool has_usual_count = type.count->type == kind::integer || type.count->type == kind::varint;
    const std::size_t member = std::exchange(member_, none);
    const bool holds_entities = type.type == kind::map && member != none;
    if (holds_entities) layout_->entry_records[member] = record_for(element_of(type), path + "[]");
    if (!has_usual_count) return add_bits(op::other, type, path);
    if (holds_entities) layout_->entry_parts[member] = record_.parts.size();
    if (type.is_text || is_bit_run(type))
      record_.ops.push_back({op::text, is_packed_, new_part({path}), type.value->bits, 0, type.count});
    else if (holds_entities)
      record_.ops.push_back({op::list, is_packed_, new_part({path, layout_->entry_records[member]}), 0, 0, type.count});
    else
      add_list(element_of(type), type.count, 0, path);
  }

  [[nodiscard]] element element_of(const node& type) const {
    return {type.key, type.value, is_packed_, type.order == key_order::ascending};
  }

  void add_list(const element& wanted, const node* count, std::uint64_t size, const std::string& path) {
    const std::size_t record = record_for(wanted, count != nullptr || size != 1 ? path + "[]" : path);
    record_.ops.push_back({op::list, is_packed_, new_part({path, record}), 0, size, count});
  }

  /// Adds what `add_steps` does behind a test for each of `conditions`: a word and the value that it must have.
  void add_if(const std::vector<std::pair<std::uint32_t, std::uint64_t>>& conditions, auto add_steps) {
    const std::size_t first = record_.ops.size();
    for (const auto& [index, value] : conditions) record_.ops.push_back({op::skip_unless, true, index, 0, value});
    add_steps();
    for (std::size_t i = 0; i < conditions.size(); ++i)
      record_.ops[first + i].count = narrow<std::uint32_t>(record_.ops.size());
    if (!conditions.empty()) last_target_ = record_.ops.size();
  }

  void add_alternatives(unsigned bits, std::span<const node* const> alternatives, const std::string& path) {
    const std::size_t outer_member = std::exchange(member_, none);
    const auto selector = narrow<std::uint32_t>(record_.numbers.size());
    add_numbers({path, 0}, bits);
    for (std::size_t i = 0; i < alternatives.size(); ++i) {
      if (alternatives[i] == nullptr) continue;
      std::vector<std::pair<std::uint32_t, std::uint64_t>> conditions;
      if (bits != 0) conditions.emplace_back(selector, i);
      add_if(conditions, [&] { add(*alternatives[i], path); });
    }
    member_ = outer_member;
  }

  void add_struct(const node& type, const std::string& path) {
    const bool is_too_large = !open_.empty() && (record_.size() > most_record_numbers ||
                                                 record_.ops.size() > 4 * most_record_numbers || open_.size() > 32);
    if (is_too_large || std::ranges::count(open_, &type) != 0)
      return add_list({nullptr, &type, is_packed_, false}, nullptr, 1, path);
    open_.push_back(&type);
    const std::size_t body = record_.ops.size();
    const bool was_packed = std::exchange(is_packed_, is_packed_ || type.extensible);
    if (type.extensible) record_.ops.push_back({op::body, was_packed});
    const auto first_flag = narrow<std::uint32_t>(record_.numbers.size());
    const std::string prefix = path.empty() ? "" : path + '.';
    for (std::size_t flag = 0; flag < type.flags.size(); ++flag) new_number({prefix + type.name_of_flag(flag), 1});
    for (const step& next : type.steps) add_step(type, next, first_flag, prefix);
    if (type.extensible) last_target_ = record_.ops[body].count = narrow<std::uint32_t>(record_.ops.size());
    is_packed_ = was_packed;
    open_.pop_back();
  }

  void add_step(const node& parent, const step& next, std::uint32_t first_flag, const std::string& prefix) {
    std::vector<std::pair<std::uint32_t, std::uint64_t>> conditions;
    for (std::size_t c = 0; c < next.conditions.size(); ++c)
      conditions.emplace_back(first_flag + next.conditions.flag(c), next.conditions.wanted(c));
    if (next.type == step::kind::test) return add_if(conditions, [&] { add_flag_test(parent, next, first_flag); });
    if (next.type == step::kind::word) return add_word(parent, next, first_flag, prefix);
    if (next.type == step::kind::constant) {
      const std::uint64_t bits = next.bits + 8U * parent.details_of(next).constant.text_size;
      return add_if(conditions, [&] { add_numbers({prefix + parent.row_of(next).name, 0}, bits); });
    }
    if (!next.is_payload()) {
      return add_if(conditions, [&] {
        const bool is_padded = next.bits > next.flag_count;
        record_.ops.push_back(
            {op::flags, is_packed_ || is_padded, first_flag + next.flag, next.flag_count, next.inverted});
        if (is_padded) add_spare_bits(next.bits - next.flag_count, prefix);
      });
    }
    const member_node& member = parent.members[next.member];
    if (member.value == nullptr && !member.echo) return;
    if (next.has_flag()) conditions.emplace_back(first_flag + next.flag, 1);
    const bool is_top = is_root_ && open_.size() == 1 && &parent == root_;
    const std::size_t first = record_.numbers.size();
    const std::vector<const step*> tests = tests_of_value(parent, next);
    // An absent member counts as 0.
    for (const step* test : tests) set_flag(first_flag + test->flag, parent.details_of(*test).test.accepts(0));
    member_ = is_top ? next.member : none;
    add_if(conditions, [&] {
      for (const step* test : tests)
        record_.ops.push_back(
            {op::run_test, is_packed_, first_flag + test->flag, 0, 0, member.value, &parent.details_of(*test).test});
      member.value != nullptr ? add(*member.value, prefix + member.name) : add_numbers({prefix + member.name, 0}, 1);
    });
    member_ = none;
    if (is_top && member.is_time && record_.numbers.size() > first) {
      layout_->time_number = first;
      time_type_ = member.value;
    }
  }

  void set_flag(std::uint32_t word, bool is_set) {
    record_.ops.push_back({op::set_flag, true, word, 0, is_set ? 1U : 0U});
  }

  /// The tests that look at the value of a payload. They run right before it, where its bits are at hand.
  static std::vector<const step*> tests_of_value(const node& parent, const step& payload) {
    std::vector<const step*> tests;
    if (!payload.has_details() || parent.members[payload.member].value == nullptr) return tests;
    for (const step& next : parent.steps) {
      if (next.type != step::kind::test) continue;
      const step_test& test = parent.details_of(next).test;
      if (test.operand_count != 0 && !test.operands[0].is_flag &&
          test.operands[0].word == parent.details_of(payload).cell)
        tests.push_back(&next);
    }
    return tests;
  }

  /// Adds a test that looks only at flags.
  void add_flag_test(const node& parent, const step& next, std::uint32_t first_flag) {
    const step_test& test = parent.details_of(next).test;
    if (test.operand_count == 0) set_flag(first_flag + next.flag, true);
    for (const state_bits& operand : std::span(test.operands, test.operand_count))
      for (const std::uint64_t value : {0U, 1U})
        if (operand.is_flag && test.accepts(value))
          add_if({{narrow<std::uint32_t>(first_flag + operand.flag()), value}},
                 [&] { set_flag(first_flag + next.flag, true); });
  }

  /// A word whose flags have gaps between them. What lies in the gaps counts as spare bits.
  void add_word(const node& parent, const step& word, std::uint32_t first_flag, const std::string& prefix) {
    const bool was_packed = std::exchange(is_packed_, true);
    unsigned done = 0;
    for_each_flag_run(parent.details_of(word).word, [&](unsigned shift, unsigned first, unsigned width) {
      add_spare_bits(shift - done, prefix);
      record_.ops.push_back({op::flags, true, first_flag + word.flag + first, width, word.inverted >> first});
      done = shift + width;
    });
    add_spare_bits(field_bits(word.bits, was_packed) - done, prefix);
    is_packed_ = was_packed;
  }

  /// The unused bits of a flag word, which need not start on a byte.
  void add_spare_bits(unsigned bits, const std::string& prefix) {
    for (unsigned width = 0; bits != 0; bits -= width) {
      width = lesser(bits, 32U);
      record_.ops.push_back({op::number, is_packed_ || bits != width, new_number({prefix + "(flags)", width}), width});
    }
  }

  record_layout* layout_;
  size_finder sizes_;
  const node* root_ = nullptr;
  const node* time_type_ = nullptr;
  std::vector<std::pair<element, std::string>> wanted_;
  std::map<std::tuple<const node*, const node*, bool>, std::pair<std::size_t, std::size_t>> known_;

  // These are about the record that is being made.
  record_type record_;
  std::vector<const node*> open_;  // The structs around the next value.
  std::size_t last_target_ = 0;    // No step before this one may grow.
  std::size_t member_ = none;      // The member of the message that the next value is.
  bool is_packed_ = false;
  bool is_root_ = false;
};

}  // namespace

std::shared_ptr<const record_layout> lay_out_records(std::shared_ptr<const schema> source, schema_hashes hashes,
                                                     value_measurer measure) {
  auto layout = std::make_shared<record_layout>();
  layout->source = std::move(source);
  layout->measure = measure;
  layout->hashes = hashes;
  record_maker(*layout).make_all();
  return layout;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
