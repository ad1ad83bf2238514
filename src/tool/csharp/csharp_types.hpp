// The C# type for each node of a schema, and expressions of those types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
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
  bool is_compared = false;
};

/// How a value that may be absent is held: by a reference of its own, as `T?`, or in a `Wire.Box<T>`.
enum class holder : std::uint8_t { reference, nullable, box };

[[noreturn]] void refuse(const std::string& path, const std::string& cause);

bool is_string(const node& type);
/// Such as "ushort".
std::string integer_name(const node& type);
std::string integer_literal(const node& type, std::uint64_t bits);

class type_table {
 public:
  /// Throws, naming the member, for what C# cannot express.
  explicit type_table(const detail::schema& source);

  [[nodiscard]] const std::deque<named_type>& all() const { return types_; }
  [[nodiscard]] const named_type& at(const node& type) const { return *by_node_.at(&type); }
  [[nodiscard]] const std::string& helper_name() const { return helper_name_; }
  [[nodiscard]] const std::string& id_name() const { return id_name_; }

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
  [[nodiscard]] std::string same(const node& type, const std::string& a, const std::string& b, int depth = 0) const;
  [[nodiscard]] std::string same(const member_node& member, const std::string& a, const std::string& b) const;

 private:
  /// Returns whether the type is recursive, or holds one that is.
  bool add(const node& type, const std::string& path, std::size_t depth);
  bool add_struct(const node& type, const std::string& path, std::size_t depth);
  void add_enum(const node& type);
  void name_fields(named_type& type) const;
  void mark_compared(const node& type);
  void expect_finite(const named_type& type, std::map<const named_type*, bool>& is_done, std::size_t depth) const;

  [[nodiscard]] std::string optional_name(const node& held) const;
  std::string present_literal(const node& held, const datum& value);
  std::string array_literal(const node& type, const datum& value);
  [[nodiscard]] std::string enum_literal(const node& type, const datum& value) const;
  std::string member_literal(const named_type& type, std::size_t index, const datum& object);
  [[nodiscard]] std::string same_optional(const node& held, const std::string& a, const std::string& b,
                                          int depth) const;

  const detail::schema* schema_;
  scope names_;
  std::string helper_name_;
  std::string id_name_;
  std::deque<named_type> types_;
  std::map<const node*, named_type*> by_node_;
  std::map<std::string, named_type*> by_content_;  // A schema spells an enum or a memcpy out at each use.
  std::size_t literals_left_ = 1 << 20;
  std::size_t literal_depth_ = 0;
};

}  // namespace bitflect::tool::csharp
