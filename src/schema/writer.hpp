// Encodes by a schema. A property test holds it to the compiled codecs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sizes.hpp"
#include "values.hpp"

namespace bitflect::detail {

class schema_writer {
 public:
  explicit schema_writer(const schema& source) : schema_(&source) { out.take_order_of(source.format); }

  bool write_packet(const datum& value);
  bool write(const node& type, const datum& value);
  /// The head of a value whose node has one in other rows.
  bool find_head(const node& type, const datum& value, head_bits given, std::uint64_t& head);
  bool pick_form(const node& type, const datum& value, head_bits given, std::uint64_t& code);
  /// Writes only the first row of a struct, with the value that ends a list.
  bool write_terminator(const node& element, const datum& terminator);

  schema_output out;

 private:
  bool write_message(const message_node& message, const datum& value);
  /// Writes a message of a set, with its id.
  bool write_listed(const datum& item);

  /// Runs `work` bit-packed, and with `code` for its output.
  bool write_to(packed_value& code, auto work) {
    std::swap(out.code, code);
    const bool ok = out.in_bits(work);
    std::swap(out.code, code);
    return ok;
  }

  bool read_back(const node& type, const packed_value& code, datum& value);
  /// Writes a value from its bit-packed encoding. Encoding it anew would double the work at each level of nesting.
  bool write_code(const node& type, const packed_value& code);
  bool write_checked(const node& type, const datum& value);
  bool write_present(const node& type, const datum& value);
  bool write_parts(const node& type, const datum& value);
  bool write_container(const node& type, const datum& value);
  bool write_delta_list(const node& type, const datum& value);
  /// `previous` is as the reader gives it. It becomes this element.
  bool write_delta_element(const delta_form& form, const datum& given, std::optional<datum>& previous);

  struct entry {
    path_step place;
    const datum* key;
    const datum* value;
    datum key_as_read{};
    packed_value key_code{}, value_code{};
  };
  /// Works out what an entry is sorted by.
  bool prepare(const node& type, entry& next);
  bool take_entry(const node& type, const datum& item, entry& next);
  bool write_entry(const node& type, const entry& next, bool is_prepared);
  /// They may be given in any order, unless the container has one of its own.
  bool write_entries(const node& type, const std::vector<datum>& items);

  // In struct_writer.cpp.
  /// For each member, its value, or null if none is given.
  using member_values = std::vector<const datum*>;
  bool write_record(const node& type, const datum& value);
  bool write_steps(const node& type, const member_values& given, struct_flags& flags);
  /// A value raises its flag, unless the reader would refuse it as one that is left out.
  bool find_members(const node& type, const datum& value, member_values& given);
  bool raise_flag(const node& type, const member_node& member, const member_values& given, const datum& value,
                  std::vector<bool>& flags);
  [[nodiscard]] bool is_left_out(const member_node& member, const datum& value) const;
  bool prepare_step(const node& type, const step& next, const member_values& given, struct_flags& flags);
  bool prepare_member(const node& type, const step& payload, const datum* value, struct_flags& flags);
  bool write_member(const node& type, const step& payload, const datum* value, struct_flags& flags);
  bool write_detailed_step(const node& type, const step& next, struct_flags& flags);
  bool fill_in_size(const node& number, const step_details& size, const step_state& state);
  std::uint64_t fixed_bits_of(const node& number);

  // In form_writer.cpp.
  /// A count, a selector or a size.
  bool write_number(const node& type, std::uint64_t number);
  /// For the kinds from `scaled` to `forms`.
  bool write_wrapped(const node& type, const datum& value);
  bool write_masked(const node& type, const datum& value);
  bool write_open_list(const node& type, const std::vector<datum>& items);

  const schema* schema_;
  size_finder sizes_{*schema_};
  std::size_t trials_ = 0;  ///< The forms that are being tried, one within another.
};

/// What ends a list that `ends_at_first_row`, or nothing if that row cannot have the terminator's value.
std::optional<packed_value> code_of_terminator(const schema& source, const node& list, bool packed);

}  // namespace bitflect::detail
