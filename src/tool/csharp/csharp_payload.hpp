// The C# statements that send one value. The same ones write it and read it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "csharp_types.hpp"
#include "schema/sizes.hpp"

namespace bitflect::tool::csharp {

class payload_writer {
 public:
  payload_writer(const detail::schema& source, type_table& types, source_text& out)
      : types_(&types), out_(&out), sizes_(source) {}

  /// The first argument of each helper.
  [[nodiscard]] const char* serializer() const { return types_->is_native() ? "ref serializer" : "serializer"; }
  /// The declarations of the constants that the statements use.
  [[nodiscard]] const std::string& constants() const { return constants_; }
  [[nodiscard]] detail::size_range packed_size(const node& type) { return sizes_.of(type, true); }

  /// `label` is the C# literal that names the member in errors.
  void start_member(const std::string& label) { label_ = label; }
  void check(const std::string& condition, const std::string& fault);
  std::string local(const char* stem) { return stem + std::to_string(++locals_); }
  /// An expression that sends a field of `bits` bits, and gives what travelled.
  [[nodiscard]] std::string word(const std::string& value, unsigned bits) const;
  /// An expression that says whether a member has the encoding of its default.
  std::string is_default(const member_node& member, const std::string& field);

  void start_method() { locals_ = 0; }
  void send_member(const member_node& member, const std::string& field);
  /// Makes the checks of the last member that was sent on a value that was copied into it instead.
  void check_copy(const node& type, const std::string& place);
  /// Reads the count of a world's map, whose entries travel apart.
  void pass_empty_map(const node& map);
  /// The name of a delegate that sends a value.
  std::string sender(const node& type);
  /// Returns the name of a static field. Equal ones are shared.
  std::string constant(const std::string& type, const std::string& value);

 private:
  /// `place` is a field, an element or a local: something that `ref` takes.
  void send(const node& type, const std::string& place);
  void send_present(const node& held, const std::string& place);
  void send_optional(const node& type, const std::string& place);
  void send_array(const node& type, const std::string& place);
  void send_string(const node& type, const std::string& place);
  void check_enum(const node& type, const std::string& place);
  void check_range(const node& type, std::uint64_t least, std::uint64_t most, const std::string& place);
  void send_whole(const node& type, const std::string& place);
  void send_enum(const node& type, const std::string& place);
  void send_copy(const node& type, const std::string& value, const std::string& place, const std::string& cast);
  void helper(const char* name, const std::string& place, const std::string& more = {});
  void send_elements(const node& element, const std::string& place);
  std::string enumerator_table(const node& type);

  // These are in csharp_native.cpp.
  void send_native(const node& type, const std::string& place);
  void send_native_whole(const node& type, const std::string& place, const std::string& csharp_type);
  void send_native_text(const node& type, const std::string& place);
  void send_native_real(const node& type, const std::string& place);
  void send_native_array(const node& type, const std::string& place);
  void send_delta_list(const node& type, const std::string& place);
  void send_entries(const node& type, const std::string& place);
  void send_choice(const node& type, const std::string& place);
  void charge(std::uint64_t bytes);
  /// With `may_repeat`, one bit is enough for an element.
  std::string counting(const node& container, bool may_repeat = false);
  /// The name of a delegate with the statements that `send_value` writes for a `value` of this C# type.
  std::string sender(const std::string& csharp_type, const std::function<void()>& send_value);

  // These are in csharp_forms.cpp, and send what <bitflect/wire.hpp> adds.
  /// For an integer, with or without `choose` and `escape`.
  void send_number(const node& type, const std::string& place, const std::string& csharp_type);
  void send_scaled(const node& type, const std::string& place);
  /// Sends the selector of a choice with `tags`.
  void send_tag(const node& type, const std::string& place);
  /// `send_value` writes the statements for the value in a field of `fixed_bytes`.
  void send_in_field(const node& field, const std::function<void()>& send_value);
  /// `send_list` writes the statements for a list and its count. This adds what ends a list without one.
  void send_with_ending(const node& list, const std::function<void()>& send_list);
  /// The fields of a `Wire.Counting` that say how its count travels.
  std::string form_of_count(const node& container);

  type_table* types_;
  source_text* out_;
  detail::size_finder sizes_;
  std::string label_;
  std::string constants_;
  std::map<std::string, std::string> constant_names_;
  std::size_t locals_ = 0;
  std::size_t loops_ = 0;
};

}  // namespace bitflect::tool::csharp
