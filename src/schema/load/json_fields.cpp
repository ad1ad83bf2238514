// Takes checked values out of a schema's JSON.
#include <bitflect/core/hide_macros.inc>

#include "../json_fields.hpp"

#include <algorithm>
#include <utility>

#include <bitflect/core/error.hpp>
#include <bitflect/core/float_bits.hpp>

namespace bitflect::detail {

const datum& child(const datum& object, std::string_view key) {
  static const datum nothing;
  const datum* const found = object.find(key);
  return found != nullptr ? *found : nothing;
}

json_fields::json_fields(const datum& object, std::string path, std::string& problem)
    : object_(&object), path_(std::move(path)), problem_(&problem) {
  require(object.type == datum::form::object, "", "an object is needed");
}

const datum* json_fields::find(const char* key) const noexcept { return object_->find(key); }

bool json_fields::require(bool holds, std::string_view key, std::string_view cause) const {
  if (holds || !ok()) return holds;
  std::string text = path_of(key);
  if (!text.empty()) text += ": ";
  text += cause;
  *problem_ = printable(text);
  return false;
}

bool json_fields::flag(const char* key) const {
  const datum* const value = find(key);
  return value != nullptr && require(value->type == datum::form::boolean, key, "true or false is needed") &&
         value->bits != 0;
}

std::uint64_t json_fields::whole(const char* key) const {
  const datum& value = child(*object_, key);
  return require(value.is_whole(), key, "a whole number is needed") ? value.bits : 0;
}

std::uint64_t json_fields::whole_or(const char* key, std::uint64_t otherwise) const {
  return find(key) != nullptr ? whole(key) : otherwise;
}

std::uint64_t json_fields::natural(const char* key, std::uint64_t least, std::uint64_t most) const {
  const datum& value = child(*object_, key);
  if (value.type == datum::form::natural && value.bits >= least && value.bits <= most) return value.bits;
  require(false, key, cause_text("a whole number from {} to {} is needed", {argument(least), argument(most)}));
  return least;
}

double json_fields::finite(const char* key) const {
  const datum& value = child(*object_, key);
  return require(value.is_number() && is_finite(value.number()), key, "a number is needed") ? value.number() : 0;
}

std::string json_fields::text(const char* key) const {
  const datum& value = child(*object_, key);
  return require(value.type == datum::form::text, key, "a string is needed") ? value.text : "";
}

std::size_t json_fields::one_of(const char* key, std::span<const char* const> names) const {
  const std::string given = text(key);
  const auto found = std::find(names.begin(), names.end(), given);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  require(false, key, '"' + given + "\" is not known to this version");
  return 0;
}

json_fields json_fields::part(const char* key) const { return within(child(*object_, key), key); }

json_fields json_fields::within(const datum& value, std::string_view key) const {
  return {value, path_of(key), *problem_};
}

std::vector<json_fields> json_fields::list(const char* key) const {
  std::vector<json_fields> parts;
  const datum* const value = find(key);
  if (value != nullptr && require(value->type == datum::form::list, key, "a list is needed"))
    for (const datum& item : value->items)
      parts.push_back(within(item, key + ('[' + std::to_string(parts.size()) + ']')));
  return parts;
}

std::string json_fields::path_of(std::string_view key) const {
  std::string path = path_;
  if (!path.empty() && !key.empty()) path += '.';
  path += key;
  return path;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
