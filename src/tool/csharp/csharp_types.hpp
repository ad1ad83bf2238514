// The C# type for each node of a schema, and expressions of those types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "csharp_text.hpp"
#include "schema/schema.hpp"

namespace bitflect::tool::csharp {

using detail::datum;
using detail::kind;
using detail::member_node;
using detail::node;
using detail::rule;

/// A struct or an enum.
struct named_type {
  const node* source;
  std::string name;
  std::vector<std::string> fields{};      ///< One for each member or enumerator.
  std::vector<std::string> predicates{};  ///< By member: the method that the user must write, if any.
  bool is_engine_type = false;            ///< Such as `Vector3`, which is not generated.
  bool is_open = false;                   ///< Its members are being looked at.
  bool is_recursive = false;              ///< It holds a recursive type, or is one.
  bool is_ordered = false;                ///< It is part of a key.
  const detail::message_node* message = nullptr;
  const detail::schema* alone_in = nullptr;  ///< The schema whose only message it is.

  // Options can reach into one C++ struct in several ways. Each way is a `named_type` with a method of its own.
  named_type* first_way = nullptr;  ///< The one that declares the fields, unless this is it.
  std::vector<const node*> ways{};  ///< In the first: all of them.
  std::string method = "Serialize";
  bool has_message = false;  ///< In the first: one of them is a message.
};

/// How a value that may be absent is held: by a reference of its own, as `T?`, or in a `Wire.Box<T>`.
enum class holder : std::uint8_t { reference, nullable, box };

[[noreturn]] void refuse(const std::string& path, const std::string& cause);

/// The least and the greatest value of a whole number, as their bits.
std::pair<std::uint64_t, std::uint64_t> code_bounds(const node& type);
/// The value inside a field of `fixed_bytes`, or else the node itself. A field changes no C# type.
const node& without_field(const node& type);
/// Whether two values with one encoding are the same value.
bool is_exact(const node& type);
/// The fields of a unit vector or a quaternion, in the C++ order.
std::string component_letters(const node& type);

/// Such as "ushort".
std::string integer_name(const node& type);
std::string integer_literal(const node& type, std::uint64_t bits);

class type_table {
 public:
  /// Throws, naming the member, for what C# cannot express.
  explicit type_table(std::span<const detail::schema* const> sources);

  [[nodiscard]] bool is_native() const { return is_native_; }
  [[nodiscard]] bool is_string(const node& type) const;
  /// Whether it is an `IDictionary` or an `ISet`, and not an array of entries.
  [[nodiscard]] bool is_collection(const node& type) const;
  [[nodiscard]] bool has_delta_lists() const { return has_delta_lists_; }
  /// The numbers of alternatives that the choices have.
  [[nodiscard]] const std::set<std::size_t>& choice_sizes() const { return choice_sizes_; }

  [[nodiscard]] const std::deque<named_type>& all() const { return types_; }
  [[nodiscard]] const named_type& at(const node& type) const { return *by_node_.at(&type); }
  /// A name for one more type of the file.
  std::string claim_name(const std::string& wanted) { return names_.claim(wanted); }
  [[nodiscard]] const std::string& helper_name() const { return helper_name_; }
  [[nodiscard]] const std::string& constants_name() const { return constants_name_; }
  /// For a message set: the name of its enum in Unity's dialect, or of its class in the native one.
  [[nodiscard]] const std::string& set_name(const detail::schema& set) const { return set_names_.at(&set); }

  [[nodiscard]] holder holder_of(const node& held) const;
  [[nodiscard]] std::string name_of(const node& type) const;
  [[nodiscard]] std::string name_of(const member_node& member) const;

  /// `value` is as the schema's reader gives it.
  std::string literal(const node& type, const datum& value);
  std::string empty_literal(const node& type) const;
  std::string default_literal(const member_node& member);
  /// `new Name { ... }`. What `object` leaves null has its default.
  std::string object_literal(const named_type& type, const datum& object);

  /// Whether two expressions hold the same value, floats by their bits.
  [[nodiscard]] std::string same(const node& type, const std::string& a, const std::string& b) const;
  /// An `int` that is negative if `a` comes first, as the C++ standard library's `<` has it.
  [[nodiscard]] std::string order(const node& type, const std::string& a, const std::string& b) const;
  /// Either of those, for a member.
  [[nodiscard]] std::string compare(bool orders, const member_node& member, const std::string& a,
                                    const std::string& b) const;

 private:
  /// Returns whether the type is recursive, or holds one that is.
  bool add(const node& type, const std::string& path, std::size_t depth);
  bool add_struct(const node& type, const std::string& path, std::size_t depth);
  void add_enum(const node& type);

  // These are in csharp_ways.cpp.
  using integer_names = std::map<const node*, std::string>;
  /// Makes a struct one more way to send an earlier one, if the two can have the same fields.
  bool join_earlier_way(named_type& type, bool is_message);
  /// Whether one C# type suits all the nodes. `names` gets that of the integers among them.
  bool find_common_type(const std::vector<const node*>& nodes, integer_names& names) const;

  [[nodiscard]] bool has_counterpart(const node& type) const;
  void name_fields(named_type& type) const;
  void mark_ordered(const node& type);
  void expect_finite(const named_type& type, std::map<const named_type*, bool>& is_done, std::size_t depth) const;

  [[nodiscard]] std::string optional_name(const node& held) const;
  std::string present_literal(const node& held, const datum& value);
  std::string array_literal(const node& type, const datum& value);
  std::string entries_literal(const node& type, const datum& value);
  std::string choice_literal(const node& type, const datum& value);
  [[nodiscard]] std::string vector_literal(const node& type, const datum& value) const;
  [[nodiscard]] std::string element_name(const node& container) const;
  [[nodiscard]] std::string enum_literal(const node& type, const datum& value) const;
  std::string member_literal(const named_type& type, std::size_t index, const datum& object);
  /// `same` and `order` differ only in how they join the answers for the parts.
  [[nodiscard]] std::string compare(bool orders, const node& type, const std::string& a, const std::string& b,
                                    int depth) const;
  [[nodiscard]] std::string compare_optional(bool orders, const node& held, const std::string& a, const std::string& b,
                                             int depth) const;
  [[nodiscard]] std::string compare_elements(bool orders, const node& type, const std::string& a, const std::string& b,
                                             int depth) const;
  [[nodiscard]] std::string compare_choice(bool orders, const node& type, const std::string& a, const std::string& b,
                                           int depth) const;

  std::span<const detail::schema* const> sources_;
  bool is_native_;
  bool has_delta_lists_ = false;
  scope names_;
  std::string helper_name_;
  std::string constants_name_;
  std::map<const detail::schema*, std::string> set_names_;
  std::set<std::string> struct_names_;
  std::set<std::size_t> choice_sizes_;
  std::vector<const node*> keys_;
  std::deque<named_type> types_;
  std::map<const node*, named_type*> by_node_;
  std::map<std::string, named_type*> by_content_;  // A schema spells an enum or a memcpy out at each use.
  integer_names integer_names_;                    // Of the members of a struct that has several ways.
  std::size_t literals_left_ = 1 << 20;
  std::size_t literal_depth_ = 0;
};

}  // namespace bitflect::tool::csharp
