// Takes checked values out of a schema's JSON. After the first problem, every value is harmless.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <bitflect/core/float_bits.hpp>
#include <bitflect/inspect/datum.hpp>

namespace bitflect::detail {

/// An object's member, or the JSON value null if it has none of that name.
inline const datum& child(const datum& object, std::string_view key) {
  static const datum nothing;
  const datum* const found = object.find(key);
  return found != nullptr ? *found : nothing;
}

class json_fields {
 public:
  json_fields(const datum& object, std::string path, std::string& problem)
      : object_(&object), path_(std::move(path)), problem_(&problem) {
    require(object.type == datum::form::object, "", "an object is needed");
  }

  [[nodiscard]] bool ok() const noexcept { return problem_->empty(); }
  [[nodiscard]] const datum* find(const char* key) const noexcept { return object_->find(key); }
  [[nodiscard]] const datum& object() const noexcept { return *object_; }

  bool require(bool holds, const std::string& key, const std::string& cause) const {
    if (!holds && ok()) *problem_ = printable((path_of(key).empty() ? "" : path_of(key) + ": ") + cause);
    return holds;
  }

  [[nodiscard]] bool flag(const char* key) const {
    const datum* const value = find(key);
    return value != nullptr && require(value->type == datum::form::boolean, key, "true or false is needed") &&
           value->bits != 0;
  }

  /// Signed or not, as 64 bits.
  [[nodiscard]] std::uint64_t whole(const char* key) const {
    const datum& value = child(*object_, key);
    return require(value.is_whole(), key, "a whole number is needed") ? value.bits : 0;
  }

  [[nodiscard]] std::uint64_t whole_or(const char* key, std::uint64_t otherwise) const {
    return find(key) != nullptr ? whole(key) : otherwise;
  }

  template <class T = unsigned>
  [[nodiscard]] T number(const char* key, std::uint64_t least, std::uint64_t most) const {
    const datum& value = child(*object_, key);
    const bool fits = value.type == datum::form::natural && value.bits >= least && value.bits <= most;
    require(fits, key, "a whole number from " + std::to_string(least) + " to " + std::to_string(most) + " is needed");
    return static_cast<T>(fits ? value.bits : least);
  }

  [[nodiscard]] double finite(const char* key) const {
    const datum& value = child(*object_, key);
    return require(value.is_number() && is_finite(value.number()), key, "a number is needed") ? value.number() : 0;
  }

  [[nodiscard]] std::string text(const char* key) const {
    const datum& value = child(*object_, key);
    return require(value.type == datum::form::text, key, "a string is needed") ? value.text : "";
  }

  /// The place of its text among `names`.
  [[nodiscard]] std::size_t one_of(const char* key, std::span<const char* const> names) const {
    const std::string given = text(key);
    const auto found = std::find(names.begin(), names.end(), given);
    return require(found != names.end(), key, '"' + given + "\" is not known to this version")
               ? static_cast<std::size_t>(found - names.begin())
               : 0;
  }

  [[nodiscard]] json_fields part(const char* key) const { return within(child(*object_, key), key); }

  [[nodiscard]] json_fields within(const datum& value, const std::string& key) const {
    return {value, path_of(key), *problem_};
  }

  /// The objects of a list, which may be left out if it is empty.
  [[nodiscard]] std::vector<json_fields> list(const char* key) const {
    std::vector<json_fields> parts;
    const datum* const value = find(key);
    if (value != nullptr && require(value->type == datum::form::list, key, "a list is needed"))
      for (const datum& item : value->items)
        parts.push_back(within(item, key + ('[' + std::to_string(parts.size()) + ']')));
    return parts;
  }

 private:
  [[nodiscard]] std::string path_of(const std::string& key) const {
    return path_.empty() || key.empty() ? path_ + key : path_ + '.' + key;
  }

  const datum* object_;
  std::string path_;
  std::string* problem_;
};

}  // namespace bitflect::detail
