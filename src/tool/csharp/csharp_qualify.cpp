// Spells out the names that generated C# takes from libraries.
#include "csharp_qualify.hpp"

#include <algorithm>
#include <initializer_list>
#include <map>

namespace bitflect::tool::csharp {
namespace {

using spellings = std::map<std::string_view, std::string>;

spellings library_names(bool is_native) {
  spellings names{{"System", "global::System"}};
  const auto add = [&](const std::string& home, std::initializer_list<const char*> types) {
    for (const char* type : types) names[type] = "global::" + home + '.' + type;
  };
  add("System", {"Array", "BitConverter", "Enum", "Func", "Math"});
  add("System.Text", {"Encoding", "UTF8Encoding", "UTF32Encoding"});
  if (is_native) {
    add("System", {"Comparison", "Convert", "ReadOnlySpan", "Span", "StringComparer"});
    add("System.Collections.Generic",
        {"Comparer", "HashSet", "IComparer", "IDictionary", "ISet", "KeyValuePair", "SortedDictionary", "SortedSet"});
  } else {
    add("System.IO", {"InvalidDataException"});
    add("Unity.Netcode", {"BufferSerializer", "INetworkSerializable", "IReaderWriter"});
    add("UnityEngine", {"Quaternion", "Vector2", "Vector3", "Vector4"});
  }
  return names;
}

/// The length of the comment, literal, word or other character with which `code` starts.
std::size_t token_length(std::string_view code) {
  constexpr std::string_view in_word = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  if (code.starts_with("//")) return code.find('\n');
  if (code[0] != '"' && code[0] != '\'') return std::max<std::size_t>(code.find_first_not_of(in_word), 1);
  std::size_t last = 1;
  while (last < code.size() && code[last] != code[0]) last += code[last] == '\\' ? 2U : 1U;
  return last + 1;
}

}  // namespace

std::string with_full_names(std::string_view code, bool is_native, const std::string& helper_name) {
  spellings names = library_names(is_native);
  names["Wire"] = helper_name;
  std::string text;
  while (!code.empty()) {
    const std::string_view token = code.substr(0, token_length(code));
    code.remove_prefix(token.size());
    const auto found = names.find(token);
    const bool is_member = text.ends_with('.');
    text += found == names.end() || is_member ? token : found->second;
  }
  return text;
}

}  // namespace bitflect::tool::csharp
