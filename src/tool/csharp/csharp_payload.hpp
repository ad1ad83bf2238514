// The C# statements that send one value. The same ones write it and read it.
#pragma once

#include <cstddef>
#include <string>

#include "csharp_types.hpp"
#include "schema/sizes.hpp"

namespace bitflect::tool::csharp {

class payload_writer {
 public:
  payload_writer(const detail::schema& source, const type_table& types, source_text& out)
      : types_(&types), out_(&out), sizes_(source) {}

  void start_method() { locals_ = 0; }
  /// `label` is the C# literal that names the member in exceptions.
  void send_member(const member_node& member, const std::string& field, const std::string& label);
  /// Makes the checks of the last member that was sent on a value that was copied into it instead.
  void check_copy(const node& type, const std::string& place);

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
  void check(const std::string& condition, const std::string& fault);
  std::string local(const char* stem) { return stem + std::to_string(++locals_); }

  const type_table* types_;
  source_text* out_;
  detail::size_finder sizes_;
  std::string label_;
  std::size_t locals_ = 0;
  std::size_t loops_ = 0;
};

}  // namespace bitflect::tool::csharp
