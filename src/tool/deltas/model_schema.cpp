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

}  // namespace

std::shared_ptr<const detail::record_layout> delta_layout(std::shared_ptr<const detail::schema> source) {
  if (const std::string cause = why_no_deltas(*source); !cause.empty()) throw std::runtime_error(cause);
  const detail::schema_hashes hashes = hashes_in(*source).value_or(detail::schema_hashes{});
  return detail::lay_out_records(std::move(source), hashes);
}

std::shared_ptr<const detail::record_layout> snapshot_layout(std::shared_ptr<const detail::schema> source) {
  if (const std::string cause = why_no_world(*source); !cause.empty()) throw std::runtime_error(cause);
  return delta_layout(std::move(source));
}

std::vector<const detail::schema*> worlds_among(std::span<const detail::schema* const> sources,
                                                const std::string& sent_as) {
  if (const std::string cause = why_no_world(*sources[0]); sent_as == "snapshots" && !cause.empty())
    throw std::runtime_error(cause);
  std::vector<const detail::schema*> worlds;
  for (const detail::schema* source : sources)
    if (sent_as != "messages" && (looks_like_world(*source) || (sent_as == "snapshots" && source == sources[0])))
      worlds.push_back(source);
  return worlds;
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
