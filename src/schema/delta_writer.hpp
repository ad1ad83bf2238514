// Encodes deltas by a schema, with the choices of the compiled writer. A property test holds it to that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <bitflect/delta/edits.hpp>

#include "delta_state.hpp"
#include "writer.hpp"

namespace bitflect::detail {

/// All values are as the schema's reader gives them.
class delta_writer {
 public:
  explicit delta_writer(const schema& source, unsigned open_delta_lists = 0);

  /// A whole delta, with its check.
  bool write_delta(const datum& base, const datum& value);

  bool is_unchanged(const delta_form& form, const datum& base, const datum& value);
  /// The same, apart from what travels in every delta.
  bool is_alike(const delta_form& form, const datum& base, const datum& value);
  /// For a value that is not unchanged. It shares no history with its neighbours.
  bool write_change(const delta_form& form, const datum& base, const datum& value);
  /// The size of that change.
  [[nodiscard]] std::uint64_t weigh(const delta_form& form, const datum& base, const datum& value) const;
  /// False while a change is being weighed, which keeps the time from multiplying at each level.
  [[nodiscard]] bool may_weigh() const { return may_weigh_; }

  schema_output& out() { return whole_.out; }

 private:
  bool is_struct_unchanged(const node& type, const datum& base, const datum& value);
  bool is_member_unchanged(const member_node& member, const datum& base, const datum& value);
  /// Whether the check takes a member that has travelled for an absent one.
  [[nodiscard]] bool passes_for_absent(const member_node& member, const datum& base) const;
  /// Whether the reader's guess at the unknown flags gives it the right values.
  [[nodiscard]] bool is_guessed_well(const node& type, const datum& base, const struct_flags& flags) const;
  /// Whether its unknown members travel whole in every delta.
  [[nodiscard]] bool is_doubted(const node& type) const {
    return type.delta.hides_hook || open_hooks_ != 0 || (has_check_ && type.delta.is_unchecked);
  }
  bool is_container_unchanged(const delta_form& form, const datum& base, const datum& value);
  bool is_key_unchanged(const delta_form& form, const datum& base, const datum& entry);
  bool is_mapped_unchanged(const delta_form& form, const datum& base, const datum& entry);

  bool write_change(const delta_form& form, const datum& base, const datum& value, delta_history& past);
  bool write_move(const delta_form& form, const datum& base, const datum& value, delta_history& past);
  bool write_optional(const delta_form& form, const datum& base, const datum& value, delta_history& past);
  bool write_struct(const node& type, const datum& base, const datum& value, delta_history& past);
  /// `base` is null if the payload travels whole.
  bool write_member(const member_node& member, const datum* base, const datum& value, delta_history& past);
  bool write_mask(const std::vector<bool>& mask, delta_history& past);
  bool write_edits(const delta_form& form, const std::vector<datum>& olds, const std::vector<datum>& items);
  void pair_entries(const delta_form& form, const std::vector<datum>& olds, const std::vector<datum>& items,
                    edit_list& edits);
  bool write_bit(bool is_set) { return out().append(is_set ? 1 : 0, 1); }

  /// Runs `work` inside a struct.
  bool within(const node& type, auto work) {
    const std::size_t hooks = type.delta.hook_may_write ? 1 : 0;
    open_hooks_ += hooks;
    const bool ok = work();
    open_hooks_ -= hooks;
    return ok;
  }

  const schema* schema_;
  schema_writer whole_;
  std::size_t open_hooks_ = 0;
  bool has_check_ = false;
  bool finds_shifts_ = false;
  bool may_weigh_ = true;
};

/// Pairs the elements of two arrays or sequences, as the compiled `matcher` does.
void pair_elements(delta_writer& writer, const delta_form& form, std::span<const datum> olds,
                   std::span<const datum> items, edit_list& edits);

}  // namespace bitflect::detail
