// Rebuilds a value's records from its baseline's and a range coder's stream.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <cstring>
#include <utility>

#include "../changed_numbers.hpp"
#include "../coding.hpp"

namespace bitflect::detail {
namespace {

/// Its functions return the offset of the new record, or 0 after a failure.
class record_decoder {
 public:
  record_decoder(const coding_task& task, const range_decoder& stream, decoding_limits& most, coder_room& room,
                 report& failure)
      : in(stream),
        model_(task.model),
        layout_(task.model->layout.get()),
        store_(&room.store),
        failure_(&failure),
        most_(&most),
        depth_left_(most.depth),
        room_(&room),
        facts_(task.facts) {}

  std::uint32_t read_value(const coding_task& task) {
    const std::uint32_t* const older = task.older != nullptr ? task.older : task.base.numbers;
    if (!task.is_message || layout_->time_number == none) return read(task.record, task.base, none, older);
    const std::uint32_t before = task.base.numbers[layout_->time_number];
    std::uint32_t time = before;
    facts_[question::is_new] = is_new(task.base) ? 1 : 0;
    read_numbers(layout_->time_record, {&before, &time, &before, &before}, &time);
    set_times(*layout_, before, time, facts_);
    const std::uint32_t offset = read(0, task.base, none, older);
    if (offset != 0) store_->words[offset + layout_->time_number] = time;
    return offset;
  }

  bool fail(errc code, literal cause) {
    failure_->start(code, lesser(in.end(), most_->end), cause.text);
    return false;
  }

  bool expect_input() { return in.end() <= most_->end || fail(errc::truncated, "the input ends inside the packet"); }

  range_decoder in;

 private:
  [[nodiscard]] bool is_new(record_ref base) const { return base.numbers == layout_->zeros.data(); }

  /// `previous` is the offset of the element before this one; 0 if this is the first, and `none` outside a list.
  std::uint32_t read(std::size_t record, record_ref base, std::size_t previous, const std::uint32_t* older) {
    const record_type& type = layout_->records[record];
    if (depth_left_ == 0) {
      fail(errc::too_deep, "the nesting is deeper than the limit");
      return 0;
    }
    // A record that changes replaces one of the baseline, which is no more than the baseline has.
    if (!charge(is_new(base) ? type.size() + 4 : 0)) return 0;
    const std::uint32_t offset = store_->add(type.size());
    std::uint32_t* const current = store_->words.data() + offset;
    std::copy_n(base.numbers, type.numbers.size(), current);
    facts_[question::is_new] = is_new(base) ? 1 : 0;
    const std::uint32_t* before = base.numbers;
    if (previous != none) before = previous != 0 ? store_->words.data() + previous : layout_->zeros.data();
    if (!type.numbers.empty()) read_numbers(record, {base.numbers, current, before, older}, current);
    facts_[question::reach] = 0;
    --depth_left_;
    for (std::size_t i = 0; i < type.parts.size(); ++i) {
      if (read_part(record, i, base, offset + type.numbers.size() + 2 * i)) continue;
      if (!std::exchange(has_named_, true) && !type.parts[i].path.empty())
        failure_->add_step(type.parts[i].path.c_str(), 0);
      return 0;
    }
    ++depth_left_;
    return offset;
  }

  bool charge(std::size_t words) {
    if (!expect_input()) return false;
    if (words > most_->memory_left / 4 || store_->size > record_store::most_words)
      return fail(errc::too_large, "the decoded data is larger than the limit");
    most_->memory_left -= 4 * words;
    return true;
  }

  BITFLECT_DETAIL_INLINE static unsigned take(range_decoder& in, const symbol_context& context) {
    const std::uint32_t at = in.peek();
    const std::uint16_t* const starts = context.starts.data();
    unsigned symbol = context.first_in[at / (frequency_total / symbol_context::slices)];
    while (starts[symbol + 1] <= at) ++symbol;
    in.take(starts[symbol], starts[symbol + 1]);
    return symbol;
  }

  /// `current` starts as a copy of the baseline.
  void read_numbers(std::size_t record, const record_numbers& given, std::uint32_t* current) {
    const record_table& table = model_->records[record];
    const record_notes notes(given, facts_, room_->notes.data(), note_stride(table.grids.size()));
    find_trends(table, std::span<const record_notes, 1>(&notes, 1));
    ranked_numbers changed(table, *room_);
    for (std::size_t group = 0; group < greater<std::size_t>(table.masks.size(), 1); ++group) {
      const std::uint32_t mask = table.masks.empty() ? 1 : read_mask(table, group, notes.view);
      notes.mark_changed(group * mask_group, mask);
      changed.add(group * mask_group, mask);
    }
    // As a local, the decoder's state stays in registers.
    range_decoder from = in;
    changed.take_all([&](std::size_t index) BITFLECT_DETAIL_INLINE_LAMBDA {
      const number_table& number = table.numbers[index];
      std::uint32_t surprise = 2;
      std::uint32_t word = ~given.base[index];
      if (number.form.width != 1 || table.masks.empty()) {
        const bool is_plain = !number.is_untrained && !table.has_grids;
        word = is_plain ? read_number(from, plan_number<true>(table, number, index, notes.view), surprise)
                        : read_number(from, plan_number(table, number, index, notes.view), surprise);
      }
      current[index] = number.form.extended(word);
      notes.surprises[index] = surprise;
    });
    in = from;
  }

  std::uint32_t read_mask(const record_table& record, std::size_t group, const number_view& view) {
    const mask_table& table = record.masks[group];
    const auto bits = narrow<unsigned>(lesser(record.grids.size() - group * mask_group, mask_group));
    if (table.is_untrained)
      return code_untrained_mask(in, view, {group * mask_group, bits, record.masks.size() == 1}, 0);
    if (!table.common.empty()) {
      if (const unsigned symbol = take(in, table.symbol.context_for(view)); symbol < table.common.size())
        return table.common[symbol];
    }
    return code_rare_mask(in, table, facts_[question::is_new] != 0, 0, bits);
  }

  BITFLECT_DETAIL_INLINE static std::uint32_t read_number(range_decoder& in, const number_plan& plan,
                                                          std::uint32_t& surprise) {
    const std::vector<std::uint32_t>& frequent = plan.rule->frequent;
    const unsigned symbol = take(in, *plan.context);
    if (symbol == zero_symbol) return 0;
    if (symbol == whole_symbol) {
      surprise = whole_surprise;
      return in.take_raw(32);
    }
    const bool is_exact = symbol < off_grid_symbols;
    std::uint32_t residual = symbol - (is_exact ? small_symbols : off_grid_symbols);
    if (residual >= residual_symbols)
      residual = residual - residual_symbols < frequent.size() ? frequent[residual - residual_symbols] : 0;
    else if (residual >= 16)
      residual = 1U << (residual - 12) | in.take_raw(residual - 12);
    surprise = 2 + bits_for(residual);
    const std::uint32_t number = undo_residual(*plan.rule, residual, plan.predicted);
    if (plan.grid.factor == float_grid::no_grid) return number;
    const cell_start start = start_of(plan.grid, number);
    return is_exact || start.open_bits == 0 ? start.word : start.word | in.take_raw(start.open_bits);
  }

  [[nodiscard]] number_view view_of(const std::uint32_t* element) const {
    return {{element, nullptr, nullptr, facts_.data()}, nullptr, nullptr};
  }

  /// Fills the part at `place`.
  bool read_part(std::size_t record, std::size_t index, record_ref base, std::size_t place) {
    const record_type& type = layout_->records[record];
    const std::uint32_t* const old = base.part(type, index);
    facts_[question::last_step] = old[1] != 0 ? 1 : 0;
    facts_[question::is_new] = is_new(base) ? 1 : 0;
    const part_table& table = model_->records[record].parts[index];
    if (take(in, table.is_changed.context_for(view_of(nullptr))) == 0) {
      store_->copy_part(*layout_, type.parts[index], base, old, place);
      return true;
    }
    const std::size_t element = type.parts[index].record;
    return element == none ? read_bits(place)
                           : read_list(table.step, element, base, {base.store + old[0], old[1]}, place);
  }

  bool read_bits(std::size_t place) {
    const unsigned length = in.take_raw(5);
    const std::uint32_t count = length > 1 ? 1U << (length - 1) | in.take_raw(length - 1) : length;
    if (in.end() + count > most_->end + 32) return fail(errc::truncated, "the input ends inside the packet");
    if (!charge((count + 31) / 32)) return false;
    const std::uint32_t at = store_->add((count + 31) / 32);
    for (std::uint32_t done = 0; done < count; done += 32)
      store_->words[at + done / 32] = in.take_raw(lesser(count - done, 32U));
    store_->words[place] = at;
    store_->words[place + 1] = count;
    return true;
  }

  bool read_list(const symbol_table& steps, std::size_t element, record_ref owner, std::span<const std::uint32_t> olds,
                 std::size_t place) {
    const record_ref nothing = zeros_of(*layout_);
    const std::size_t first = store_->pending.size();
    std::uint32_t previous = 0;
    for (list_step step = list_step::end;;) {
      const record_ref old = olds.empty() ? nothing : owner.at(olds.front());
      facts_[question::last_step] = static_cast<std::uint32_t>(step);
      facts_[question::is_new] = olds.empty() ? 1 : 0;
      step = static_cast<list_step>(take(in, steps.context_for(view_of(old.numbers))));
      if (step != list_step::added && (step == list_step::end) != olds.empty())
        return expect_input() && fail(errc::invalid_value, "the packet is of another baseline or another model");
      if (step == list_step::end) break;
      if (step != list_step::added) olds = olds.subspan(1);
      if (step == list_step::removed) continue;
      facts_[question::last_step] = 0;
      const record_ref base = step == list_step::added ? nothing : old;
      previous = step == list_step::same ? store_->add_copy(*layout_, layout_->records[element], old)
                                         : read(element, base, previous, base.numbers);
      if (previous == 0) return false;
      store_->pending.push_back(previous);
    }
    store_->close_list(first, place);
    return true;
  }

  const coding_model* model_;
  const record_layout* layout_;
  record_store* store_;
  report* failure_;
  decoding_limits* most_;
  std::size_t depth_left_;
  coder_room* room_;
  known_facts facts_;
  bool has_named_ = false;
};

}  // namespace

record_ref decode_record(const coding_task& task, range_decoder& in, decoding_limits& most, coder_room& room,
                         report& failure) {
  room.store.reset();
  record_decoder decoder(task, in, most, room, failure);
  const std::uint32_t offset = decoder.read_value(task);
  in = decoder.in;
  return offset != 0 && decoder.expect_input() ? room.store.at(offset) : record_ref{};
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
