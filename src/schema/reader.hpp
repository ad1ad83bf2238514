// Decodes by a schema. A property test holds it to the compiled codecs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "delta_state.hpp"
#include "list_builder.hpp"
#include "sizes.hpp"
#include "struct_flags.hpp"
#include "values.hpp"

namespace bitflect::detail {

class schema_reader {
 public:
  schema_reader(const schema& source, std::span<const std::byte> input, std::uint64_t end, keeping kept,
                observer* watcher, const reading_options& options);

  /// Takes another input, and keeps what it knows of the schema.
  void restart(std::span<const std::byte> input, const limits& bounds);

  bool read_packet(datum& value);
  /// Reads the padding after a message that must fill the input.
  bool expect_end();
  bool read(const node& type, datum& value);
  /// Reads a plain delta. `value` is its baseline, as a tree, and gets the new state.
  bool read_delta(datum& value);

  schema_input in;
  /// In an outline, the blocks that keep their elements.
  open_blocks blocks_to_open;

 private:
  /// Elements that take no bits are all alike, so no more than this many of a container are read.
  static constexpr std::uint64_t most_empty_elements = 16;

  /// Runs `work`, which with `is_needed` keeps the whole of a value that is to be compared.
  bool keeping_tree(bool is_needed, auto work) {
    if (!is_needed || kept_ == keeping::tree) return work();
    tree_left_ = most_in_tree_;
    const keeping before = std::exchange(kept_, keeping::tree);
    const bool ok = work();
    kept_ = before;
    return ok;
  }

  list_builder new_list() {
    if (kept_ != keeping::outline) return list_builder(kept_);
    const auto open = blocks_to_open.find(++list_count_);
    return {list_count_, open != blocks_to_open.end() ? open->second : none};
  }

  bool unobserved(auto work) {
    observer* const watcher = std::exchange(watcher_, nullptr);
    const bool ok = work();
    watcher_ = watcher;
    return ok;
  }

  /// What the observer is told of a member, besides its value.
  struct member_state {
    bool is_present;
    bool is_default;
  };

  /// Runs `work` one step further along the path. It fills `value`, and may change `state`.
  bool inside(const path_step& next, const datum& value, auto work, const member_state& state = {true, false}) {
    in.path.push_back(next);
    if (watcher_ != nullptr) watcher_->enter(next);
    if (!work()) return false;
    if (watcher_ != nullptr) watcher_->leave(state.is_present ? &value : nullptr, state.is_default);
    in.path.pop_back();
    return true;
  }

  /// Runs `work` bit-packed. In an aligned message, what it reads rounds up to a byte as a whole.
  bool read_bit_run(auto work) {
    return in.in_bits(work) && (in.is_packed || read_padding("a padding bit after the bools is set"));
  }

  /// Counts values that may take no bits, and the size of their JSON. Only a schema without its notes on memory, or one
  /// that no type made, gets as far as these limits.
  bool spend(std::uint64_t values, std::uint64_t text = 0);
  /// The same for a value that is copied.
  bool spend_on_copy(const datum& value);
  /// Tells the watcher of the bits from `start` on.
  bool show(role what, std::uint64_t start, const datum& value);
  bool read_message(const message_node& message, std::uint64_t start, datum& value);
  bool read_padding(literal cause = "a padding bit after the message is set");
  bool read_bool(role what, unsigned bits, bool& truth);
  bool read_leaf(const node& type, datum& value);
  bool read_opaque(const node& type, datum& value);
  bool read_present(const node& type, datum& value);
  bool read_choice(const node& type, datum& value);
  bool read_parts(const node& type, datum& value);
  bool read_container(const node& type, datum& value);
  bool read_elements(const node& type, std::uint64_t count, datum& value);
  /// For an outline: numbers of one size, unchecked and not converted, which is several times as fast.
  bool read_codes(const node& type, std::uint64_t count, unsigned bits, datum& value);
  /// Stands in for reading more of an element that takes no bits, and counts `memory` for each.
  bool repeat(const datum& element, std::uint64_t times, std::uint64_t memory, list_builder& list);
  bool read_text(const node& type, std::uint64_t count, datum& value);
  /// What the entries of a set or a map are checked against.
  struct earlier_entries {
    std::uint64_t count;  ///< Of all, later ones too.
    datum last{};
    std::set<std::string> keys{};  ///< Where the order is the container's own.
  };
  bool read_entry(const node& type, std::size_t index, earlier_entries& earlier, datum& entry);
  bool skip(role what, std::uint64_t bits);

  // In struct_reader.cpp.
  /// The flags of the struct that is being read.
  struct flags_so_far : struct_flags {
    flags_so_far(const node& type, const std::uint64_t* outer)
        : struct_flags(type, outer), is_missing(type.extensible ? type.flags.size() : 0) {}

    std::vector<bool> is_missing;  ///< An extensible struct ended before the flag.
  };
  bool read_record(const node& type, datum& value);
  bool read_members(const node& type, datum& value);
  bool read_steps(const node& type, datum& value);
  /// For a step that is not a part of a member.
  bool read_step(const node& type, const step& next, flags_so_far& flags);
  bool read_flags(const node& type, const step& next, flags_so_far& flags);
  bool read_detailed_step(const node& type, const step& next, struct_flags& flags);
  /// Tells the watcher of the step with details that has been read from bit `start` on.
  bool show_detailed_step(const node& type, const step& next, struct_flags& flags, std::uint64_t start);
  /// `steps` has the flags that are a part of the member, and then its payload.
  bool read_member(const node& type, std::span<const step> steps, flags_so_far& flags, datum& object);
  bool read_payload(const member_node& member, datum& value, bool& is_default);
  /// A member beyond the end of an extensible struct is one that the writer did not know.
  bool is_known_to_writer(const node& type, const step& payload, const flags_so_far& flags, bool is_at_end);
  bool check_absent(const node& type, std::size_t index, const struct_flags& flags, const datum& object);
  bool store_default(const member_node& member, datum& value);
  /// Makes the checks of a `same_as` member that is absent on the value that it copies.
  bool check_copy(const node& type, std::size_t index, const struct_flags& flags, const datum& object);
  /// Whether a payload can be read where the input ends.
  bool can_be_empty(const member_node& member);

  // In delta_reader.cpp. A change is read into its baseline.
  bool read_delta_list(const node& type, datum& value);
  bool read_next_element(const delta_form& form, const datum& previous, datum& value);
  bool read_change(const delta_form& form, datum& value, delta_history& past);
  bool read_move(const delta_form& form, datum& value, delta_history& past);
  bool read_optional_change(const delta_form& form, datum& value, delta_history& past);
  bool read_choice_change(const delta_form& form, datum& value);
  bool read_checked_change(const delta_form& form, datum& value);
  bool read_struct_change(const node& type, datum& value, delta_history& past);
  bool read_mask(const node& type, std::vector<bool>& changed, delta_history& past);
  bool read_new_flag(const node& type, const member_node& member, struct_flags& flags);
  bool read_member_change(const member_node& member, bool did_travel, datum& value, delta_history& past);
  bool read_container_change(const delta_form& form, datum& value);
  bool read_edits(const delta_form& form, std::vector<datum>& items);
  bool read_added(const node& type, datum& item);

  // In form_reader.cpp.
  /// A count, a selector or a size, which the observer is not told of.
  bool read_code(const node& type, std::uint64_t& code);
  /// For the kinds from `scaled` to `forms`.
  bool read_wrapped(const node& type, datum& value);
  bool read_forms(const node& type, datum& value);
  bool read_aligning_bits(unsigned unit, bool ignores_reserved);
  bool read_masked(const node& type, datum& value);
  bool read_open_list(const node& type, datum& value);
  /// Moves past the row that ends a list of structs, if that comes next.
  bool take_terminator(const node& list);
  bool read_terminated_list(const node& type, datum& value);
  bool count_element(const node& list, std::size_t index, std::uint64_t start);
  bool expect_progress(std::uint64_t start, bool has_more);

  const schema* schema_;
  observer* watcher_;
  const void* options_;
  bool quotes_wide_integers_;
  bool marks_left_out_;
  keeping kept_;
  std::uint64_t values_left_ = 0;
  std::uint64_t text_left_ = 0;
  std::uint64_t most_in_tree_ = 0;
  std::uint64_t tree_left_ = 0;
  std::uint64_t list_count_ = 0;
  size_finder sizes_;
};

}  // namespace bitflect::detail
