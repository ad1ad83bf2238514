// Builds a schema's JSON while the codecs describe themselves.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <string>
#include <utility>

#include <bitflect/schema/schema_builder.hpp>

#include "../formatting.hpp"
#include "../schema.hpp"

namespace bitflect::detail {

void build_bitflect_with_the_same_container_settings_as_the_program(own_container_settings /*settings*/) noexcept {}

schema_builder::schema_builder(static_text name, std::uint64_t hash) : open_(1), types_{datum::form::object} {
  facts("format", schema_format, "version", schema_version, "name", name);
  put_hash("hash", hash);
}

schema_builder::~schema_builder() = default;

void schema_builder::put(const char* key, datum::scalar value) { put(key, datum{value.type, value.bits}); }
void schema_builder::put(const char* key, std::string_view text) { put(key, datum::of(std::string(text))); }
void schema_builder::put(const char* key, static_text name) {
  put(key, datum::of(name.is_signature ? type_name(name.text) : name.text));
}
void schema_builder::put(const char* key, datum value) {
  has_clamp_ = has_clamp_ || std::string_view(key) == "clamp";
  open_.back().first.add(key, std::move(value));
}

void schema_builder::put_hash(const char* key, std::uint64_t hash) { put(key, datum::of(hex_digits(hash, 16))); }

void schema_builder::begin(const char* key) {
  open_.emplace_back(datum{.type = datum::form::object, .key = key}, place::element);
}

void schema_builder::begin_part(const char* key) {
  begin(key);
  open_.back().second = place::member;
}

bool schema_builder::begin_struct(const void* identity, const char* signature) {
  const auto index = static_cast<std::size_t>(std::ranges::find(identities_, identity) - identities_.begin());
  const bool is_new = index == identities_.size();
  if (is_new) {
    // One C++ type has a description for each set of options that reaches into it.
    const std::string plain = type_name(signature);
    std::string name = plain;
    for (int count = 2; types_.find(name) != nullptr; ++count) name = plain + '#' + std::to_string(count);
    identities_.push_back(identity);
    types_.add(name, {});
  }
  put("type", datum::of(types_.items[index].key));
  if (is_new) open_.emplace_back(datum{.type = datum::form::object, .key = types_.items[index].key}, place::type);
  return is_new;
}

void schema_builder::end() {
  auto [done, where] = std::move(open_.back());
  open_.pop_back();
  const std::string key = done.key;
  datum& parent = where == place::type ? types_ : open_.back().first;
  auto found = std::ranges::find_if(parent.items, [&](const datum& item) { return item.key == key; });
  datum& target = found != parent.items.end() ? *found : parent.add(key, {});
  if (where == place::element)
    target.push(std::move(done));
  else
    target = std::move(done);
}

void schema_builder::put_reader(opaque_reader reader) {
  put("reader", readers_.size());
  readers_.push_back(reader);
}

void schema_builder::put_default(datum value) {
  put("default", datum{datum::form::described, defaults_++, {}, {std::move(value)}});
}

description schema_builder::finish() {
  put("types", std::move(types_));
  return {std::move(open_.front().first), std::move(readers_)};
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
