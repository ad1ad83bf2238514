// What models and snapshots need from a schema that was read from a file.
#include "model_schema.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "schema/codec.hpp"
#include "schema/json_fields.hpp"
#include "schema/schema.hpp"

namespace bitflect::tool {
namespace {

constexpr const char* lacks_hash = "its schema has no hash";

/// A model takes a sequence with `each_as_delta` for a codec, and so must be told its size.
class delta_list_sizes final : public detail::observer {
 public:
  explicit delta_list_sizes(std::vector<std::uint32_t>& sizes) : sizes_(&sizes) {}

  void delta_list(std::uint64_t bit_count) override { sizes_->push_back(static_cast<std::uint32_t>(bit_count)); }
  void field(std::span<const detail::path_step> /*path*/, detail::role /*what*/, std::uint64_t /*first_bit*/,
             std::uint64_t /*bit_count*/, const detail::datum& /*value*/) override {}

 private:
  std::vector<std::uint32_t>* sizes_;
};

bool needs_whole_message(const detail::node& type) {
  using detail::row;
  const auto counts_bytes = [](const row& next) {
    return next.type == row::kind::size || next.type == row::kind::padding;
  };
  return std::ranges::any_of(type.rows, counts_bytes) || (type.type == detail::kind::padded && type.fixed_bytes == 0) ||
         (type.type == detail::kind::ending && type.ends_at == detail::list_end::input);
}

std::string why_no_deltas(const detail::schema& source) {
  if (source.is_set || source.messages.size() != 1)
    return "it holds the packets of a message set; record whole snapshots of one type";
  if (source.format != &detail::native_format)
    return "it holds " + source.title() + ", and deltas exist only in the native dialect";
  if (std::ranges::any_of(source.nodes, needs_whole_message))
    return "its type has a size, padding or a list that runs to the end, which a delta cannot hold";
  return find_hash(source, "hash") ? "" : lacks_hash;
}

bool is_entity_map(const detail::member_node& member) {
  return member.value != nullptr && member.value->type == detail::kind::map && member.presence != detail::rule::engaged;
}

std::string why_no_world(const detail::schema& source) {
  if (std::string cause = why_no_deltas(source); !cause.empty()) return cause;
  const detail::node& world = *source.messages[0].value;
  if (world.type != detail::kind::structure) return "its type is not a struct, so it cannot be a sender's world";
  if (world.has_tied_rows) return "its own rows are tied together, so its type cannot be a sender's world";
  for (const detail::member_node& member : world.members) {
    if (!is_entity_map(member)) continue;
    const bool is_conditional = member.conditions.size() != 0 || member.presence == detail::rule::gated;
    if (member.value->repeats || is_conditional)
      return "its map " + member.name + " has repeated keys or a condition, so its type cannot be a sender's world";
  }
  return "";
}

}  // namespace

detail::schema_hashes hashes_in(const detail::schema& source) {
  const std::optional<std::uint64_t> hash = find_hash(source, "hash");
  if (!hash) throw std::runtime_error(lacks_hash);
  return {*hash, find_hash(source, "former_hash").value_or(*hash)};
}

std::shared_ptr<const detail::record_layout> delta_layout(std::shared_ptr<const detail::schema> source) {
  if (const std::string cause = why_no_deltas(*source); !cause.empty()) throw std::runtime_error(cause);
  const detail::schema_hashes hashes = hashes_in(*source);
  return detail::lay_out_records(std::move(source), hashes);
}

bool can_be_world(const detail::schema& source) { return why_no_world(source).empty(); }

std::shared_ptr<const detail::record_layout> snapshot_layout(std::shared_ptr<const detail::schema> source) {
  if (const std::string cause = why_no_world(*source); !cause.empty()) throw std::runtime_error(cause);
  return delta_layout(std::move(source));
}

bool looks_like_world(const detail::schema& source) {
  const auto is_typical = [](const detail::member_node& member) { return member.is_time || is_entity_map(member); };
  return can_be_world(source) && std::ranges::any_of(source.messages[0].value->members, is_typical);
}

std::shared_ptr<const detail::coding_model> read_model(std::shared_ptr<const detail::record_layout> layout,
                                                       std::span<const std::byte> file) {
  detail::report failure;
  auto model = detail::load_model(std::move(layout), file, failure);
  if (model == nullptr) throw std::runtime_error(failure.finish(nullptr).error().message());
  return model;
}

detail::encoded_value encoding_of(const detail::schema& source, std::span<const std::byte> message) {
  detail::encoded_value value;
  if (std::ranges::any_of(source.nodes, [](const detail::node& type) { return type.element_form != nullptr; })) {
    delta_list_sizes watcher(value.codec_bits);
    detail::datum unused;
    detail::decode_packet(source, message, unused, detail::keeping::nothing, &watcher);
  }
  value.assign(message, std::uint64_t{8} * message.size());
  return value;
}

}  // namespace bitflect::tool
