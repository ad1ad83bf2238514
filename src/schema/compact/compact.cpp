// A schema in binary.
#include <bitflect/core/hide_macros.inc>

#include "compact.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include <bitflect/call/decode.hpp>
#include <bitflect/call/encode.hpp>
#include <bitflect/reflect/macros.hpp>

#include "../../byte_hash.hpp"

namespace bitflect::detail {
namespace {

/// Whether it has just what a JSON value of its type has.
bool is_json(const datum& value) {
  using enum datum::form;
  return (value.text.empty() || value.type == text) && (value.items.empty() || value.has_parts()) &&
         (value.type != boolean || value.bits <= 1) && (value.type != single || value.bits <= low_bits(32)) &&
         (value.type != integer || value.bits > low_bits(63));
}

constexpr limits for_schemas{.max_depth = 400};

constexpr std::string_view compact_magic =
    "\x89"
    "bfschema";
constexpr std::byte compact_version{1};
constexpr std::size_t compact_head_bytes = compact_magic.size() + 1 + 8;

}  // namespace

BITFLECT_STRUCT((datum, after_decode(is_json)), (type, range(datum::form::null, datum::form::object)),
                (bits, varint, omit_default), (text, omit_empty), (items, omit_empty), (key, omit_empty));

std::vector<std::byte> schema_message(const schema& source) {
  std::vector<std::byte> message;
  if (!bitflect::encode(source.document, message, for_schemas)) message.clear();
  return message;
}

std::shared_ptr<const schema> load_schema_message(std::span<const std::byte> message, std::string& problem) {
  datum document;
  if (bitflect::decode(message, document, for_schemas)) return load_schema({std::move(document), {}}, problem);
  problem = "it is damaged";
  return nullptr;
}

std::vector<std::byte> compact_schema(const schema& source) {
  const std::vector<std::byte> message = schema_message(source);
  if (message.empty()) return {};
  std::vector<std::byte> file(compact_head_bytes + message.size());
  std::byte* const version = std::ranges::copy(std::as_bytes(std::span(compact_magic)), file.data()).out;
  *version = compact_version;
  store<8>(version + 1, hash_of_bytes(message, 0));
  std::ranges::copy(message, file.data() + compact_head_bytes);
  return file;
}

std::shared_ptr<const schema> load_compact_schema(std::span<const std::byte> file, std::string& problem) {
  const auto magic = std::as_bytes(std::span(compact_magic));
  if (file.size() < compact_head_bytes || !std::ranges::equal(file.first(magic.size()), magic))
    problem = "this is not a compact schema; `bitflect generate compact` makes one from the schema's JSON";
  else if (const std::byte version = file[magic.size()]; version != compact_version)
    problem = "version " + std::to_string(std::to_integer<int>(version)) +
              " of compact schemas is not known to this version of bitflect";
  else if (load<8>(&file[magic.size() + 1]) != hash_of_bytes(file.subspan(compact_head_bytes), 0))
    problem = "the compact schema is damaged; copy and read it in binary mode";
  else
    return load_schema_message(file.subspan(compact_head_bytes), problem);
  return nullptr;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
