// C# identifiers and literals from text that may hold anything.
#include "csharp_text.hpp"

#include <algorithm>
#include <stdexcept>

#include <bitflect/core/float_bits.hpp>

#include "schema/formatting.hpp"
#include "schema/leaves.hpp"

namespace bitflect::tool::csharp {
namespace {

constexpr std::string_view reserved =
    " T Wire Default NetworkSerialize Serialize SameAs Equals Finalize GetHashCode GetType MemberwiseClone"
    " ReferenceEquals ToString Array BitConverter BufferSerializer Encoding Enum FlagsAttribute Func IReaderWriter"
    " INetworkSerializable InvalidDataException Math Quaternion System Unity UnityEngine UTF8Encoding UTF32Encoding"
    " Vector2 Vector3 Vector4 ";

constexpr std::string_view reserved_in_native =
    " TryEncode TryDecode SchemaHash OrderAgainst Span ReadOnlySpan KeyValuePair IDictionary ISet IComparer Comparer"
    " IHandler Comparison Convert HashSet SortedSet SortedDictionary StringComparer ";

constexpr std::string_view keywords =
    " abstract as base bool break byte case catch char checked class const continue decimal default delegate do double"
    " else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal"
    " is lock long namespace new null object operator out override params private protected public readonly ref return"
    " sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked"
    " unsafe ushort using virtual void volatile while ";

bool is_in(std::string_view words, const std::string& word) {
  return words.find(' ' + word + ' ') != std::string_view::npos;
}

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_alphanumeric(char c) { return is_lower(c) || is_upper(c) || is_digit(c); }

}  // namespace

std::string identifier(std::string_view name) {
  constexpr std::size_t longest = 100;
  if (const std::size_t colons = name.substr(0, name.find('<')).rfind("::"); colons != std::string_view::npos)
    name.remove_prefix(colons + 2);
  name = name.substr(0, std::min(longest, name.find('#')));
  const bool shouts = std::none_of(name.begin(), name.end(), is_lower);
  std::string text;
  bool starts_word = true;
  for (const char c : name) {
    const bool flips = starts_word ? is_lower(c) : shouts && is_upper(c);
    if (is_alphanumeric(c)) text += flips ? static_cast<char>(c ^ 0x20) : c;
    starts_word = !is_alphanumeric(c);
  }
  return text.empty() || is_digit(text[0]) ? "Item" + text : text;
}

std::string namespace_name(const std::string& name) {
  std::string text;
  for (std::size_t start = 0; start <= name.size();) {
    const std::string part = name.substr(start, name.find('.', start) - start);
    if (part.empty() || is_digit(part[0]) ||
        !std::all_of(part.begin(), part.end(), [](char c) { return is_alphanumeric(c) || c == '_'; }))
      throw std::runtime_error('"' + detail::printable(name) + "\" is not a C# namespace, such as Game.Net");
    text += start == 0 ? "" : ".";
    text += is_in(keywords, part) ? '@' + part : part;
    start += part.size() + 1;
  }
  return text;
}

std::string escaped(const detail::datum& text) {
  std::string out;
  for (const detail::datum& unit : detail::units_of(text, 16).items) {
    if (unit.bits == '"' || unit.bits == '\\') out += '\\';
    if (unit.bits >= ' ' && unit.bits <= '~')
      out += static_cast<char>(unit.bits);
    else
      out += "\\u" + detail::hex_digits(unit.bits, 4);
  }
  return out;
}

std::string real_literal(const detail::datum& value, bool is_single) {
  const std::string type = is_single ? "float" : "double";
  // C#'s own NaN has its sign set, so a NaN is given by its bits.
  if (detail::is_nan(value.number()))
    return (is_single ? "Wire.Float(0x" : "Wire.Double(0x") + detail::hex_digits(value.bits, is_single ? 8 : 16) + ')';
  if (!detail::is_finite(value.number()))
    return type + (value.number() < 0 ? ".NegativeInfinity" : ".PositiveInfinity");
  std::string digits = detail::to_json(value);
  if (digits.ends_with(".0")) digits.resize(digits.size() - 2);
  return digits + (is_single ? 'f' : 'd');
}

bool scope::has(const std::string& name) const {
  return uses_.contains(name) || is_in(reserved, name) || (is_native_ && is_in(reserved_in_native, name));
}

std::string scope::claim(const std::string& wanted, const scope* outer) {
  std::string name = wanted;
  while (has(name) || (outer != nullptr && outer->has(name))) name = wanted + '_' + std::to_string(++uses_[wanted] + 1);
  uses_.try_emplace(name);
  return name;
}

void source_text::line(const std::string& text) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20U;
  if (text_.size() > most_bytes) throw std::runtime_error("the schema is too large: its C# passes 64 MiB");
  // A blank line only separates.
  if (text.empty() && (text_.ends_with("{\n") || text_.ends_with("\n\n"))) return;
  if (!text.empty()) text_.append(4 * depth_, ' ');
  text_ += text + '\n';
}

void source_text::open(const std::string& head) {
  line(head);
  line("{");
  ++depth_;
}

void source_text::lines(std::string_view all) {
  for (; !all.empty(); all.remove_prefix(all.find('\n') + 1)) line(std::string(all.substr(0, all.find('\n'))));
}

void source_text::close(std::string_view after) {
  if (text_.ends_with("\n\n")) text_.pop_back();
  --depth_;
  line(std::string("}").append(after));
}

}  // namespace bitflect::tool::csharp
