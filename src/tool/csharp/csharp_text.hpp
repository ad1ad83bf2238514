// C# identifiers and literals from text that may hold anything.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include <bitflect/schema/datum.hpp>

namespace bitflect::tool::csharp {

/// ASCII in PascalCase, which no keyword of C# is.
std::string identifier(std::string_view name);

/// Throws unless it is identifiers with dots between them.
std::string namespace_name(const std::string& name);

/// Text, or a list of UTF-16 code units, as printable ASCII for a literal or a comment.
std::string escaped(const detail::datum& text);

std::string real_literal(const detail::datum& value, bool is_single);

/// Hands out each identifier once, and none that the generated code needs for itself.
class scope {
 public:
  /// The native dialect's code needs more names.
  explicit scope(bool is_native) : is_native_(is_native) {}

  [[nodiscard]] bool has(const std::string& name) const;
  /// `wanted`, or that with a number. It also avoids the names of `outer`.
  std::string claim(const std::string& wanted, const scope* outer = nullptr);

 private:
  bool is_native_;
  std::map<std::string, std::size_t> uses_;
};

/// Source text that indents itself by its braces.
class source_text {
 public:
  /// Throws once the text is far beyond any real schema's.
  void line(const std::string& text = {});
  void open(const std::string& head);
  void close(std::string_view after = {});
  /// Adds each line at the current depth.
  void lines(std::string_view all);
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace bitflect::tool::csharp
