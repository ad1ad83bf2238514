// The TypeScript type for each node of a schema, and the code that turns it to and from flat values.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "schema/schema.hpp"

namespace bitflect::tool::typescript {

using detail::member_node;
using detail::node;

/// A string literal.
std::string quoted(const std::string& text);
/// A member's name as the key in an object's type or literal, and after an expression for the object.
std::string key_of(const std::string& name);
std::string access_to(const std::string& name);

/// The expressions use a `reader` and a `writer` of the package.
class type_table {
 public:
  /// Names the structs and enums inside a type. Those that differ only in how they travel share a name.
  void add(const node& type) { signature_of(type, 0); }
  /// `wanted` in PascalCase, or that with a number.
  std::string claim_name(const std::string& wanted);

  [[nodiscard]] std::string name_of(const node& type) const;
  [[nodiscard]] std::string read(const node& type) const;
  /// `label` is the literal that names the member in errors.
  [[nodiscard]] std::string write(const node& type, const std::string& value, const std::string& label);

  /// Of all that was added, each with its two functions.
  [[nodiscard]] std::string declarations();
  /// The object for the functions that stand in for the user's C++, or nothing if no writer so far needs one.
  [[nodiscard]] std::string declare_user_code() const;

 private:
  std::string numbered(const std::string& name);
  std::string signature_of(const node& type, std::size_t depth);
  std::string signature_of_struct(const node& type, std::size_t depth);
  std::string name_once(const node& type, const std::string& signature);

  [[nodiscard]] std::string optional_name(const node& held) const;
  [[nodiscard]] std::string container_name(const node& type) const;
  [[nodiscard]] std::string read_optional(const node& held) const;
  [[nodiscard]] std::string read_container(const node& type) const;
  [[nodiscard]] std::string write_optional(const node& held, const std::string& value, const std::string& label);
  [[nodiscard]] std::string sort_by_user(const node& type, const std::string& value, const std::string& label);
  [[nodiscard]] std::string write_container(const node& type, const std::string& value, const std::string& label);
  /// Adds a function to `userCode`. Gives the arguments that name the member and the function, and pass the function.
  std::string add_user_function(const std::string& verb, const std::string& label, const std::string& type);
  [[nodiscard]] std::string declare_enum(const node& type) const;
  [[nodiscard]] std::string declare_struct(const node& type);

  std::map<std::string, std::size_t> uses_{{"ArrayBuffer", 1}, {"Map", 1},        {"Set", 1},
                                           {"Record", 1},      {"Uint8Array", 1}, {"BigInt64Array", 1}};
  std::map<const node*, std::string> names_;
  std::map<std::string, std::string> names_by_signature_;
  std::map<const node*, std::size_t> open_;
  std::size_t opened_ = 0;
  std::vector<const node*> declared_;
  std::string user_functions_;
};

}  // namespace bitflect::tool::typescript
