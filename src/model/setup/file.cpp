// Makes a model with its file, and reads such a file.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "../tables.hpp"

namespace bitflect::detail {
namespace {

constexpr std::array<char, 8> model_mark{'b', 'f', '-', 'm', 'o', 'd', 'e', 'l'};
constexpr std::size_t model_head_bytes = 8 + 4 + 8 + 8;
constexpr std::size_t largest_model_bytes = std::size_t{16} << 20U;

std::uint64_t schema_hash_in_file(const record_layout& layout, std::uint32_t version) {
  return version == first_model_version ? layout.hashes.former : layout.hashes.current;
}

std::uint64_t hash_of_body(std::span<const std::byte> body, const record_layout& layout, std::uint32_t version) {
  return hash_of_bytes(body, schema_hash_in_file(layout, version) + (version - first_model_version));
}

std::nullptr_t refuse_model(report& failure, errc code, std::uint64_t byte, literal cause, std::uint64_t number = 0) {
  failure.start(code, 8 * byte, cause.text, argument(number));
  return nullptr;
}

std::shared_ptr<coding_model> build_model(std::shared_ptr<const record_layout> layout, const stored_model& stored,
                                          std::uint32_t version, report& failure) {
  auto model = std::make_shared<coding_model>();
  if (const std::size_t misfit = build_tables(*layout, stored, version, *model); misfit != none)
    return refuse_model(failure, errc::invalid_value, model_head_bytes, "the model's table {} does not fit the schema",
                        misfit);

  std::vector<std::byte> body;
  if (!bitflect::encode(stored, body)) return refuse_model(failure, errc::over_limit, 0, "the model cannot be written");
  model->hash = hash_of_body(body, *layout, version);
  model->file.resize(model_head_bytes);
  std::memcpy(model->file.data(), model_mark.data(), model_mark.size());
  store<4>(&model->file[8], version);
  store<8>(&model->file[12], schema_hash_in_file(*layout, version));
  store<8>(&model->file[20], model->hash);
  model->file.insert(model->file.end(), body.begin(), body.end());
  model->layout = std::move(layout);
  return model;
}

}  // namespace

std::shared_ptr<coding_model> make_model(std::shared_ptr<const record_layout> layout, const stored_model& stored,
                                         std::uint32_t version, report& failure) {
  std::shared_ptr<coding_model> model = build_model(layout, stored, version, failure);
  if (model == nullptr) return nullptr;
  const stored_model untrained = untrained_tables(*layout);
  model->untrained = build_model(std::move(layout), untrained, model_version, failure);
  model->is_trained = true;
  return model;
}

std::shared_ptr<const coding_model> untrained_model(std::shared_ptr<const record_layout> layout) {
  report unused;
  const stored_model stored = untrained_tables(*layout);
  auto model = make_model(std::move(layout), stored, first_model_version, unused);
  model->is_trained = false;
  return model;
}

std::uint64_t hash_of_model(const coding_model& model) noexcept { return model.hash; }

std::vector<std::byte> save_model(const coding_model& model) { return model.file; }

std::shared_ptr<const coding_model> load_model(std::shared_ptr<const record_layout> layout,
                                               std::span<const std::byte> file, report& failure) {
  if (!file.empty() && std::memcmp(file.data(), model_mark.data(), lesser(file.size(), model_mark.size())) != 0)
    return refuse_model(failure, errc::invalid_value, 0, "this is not a model file");
  if (file.size() < model_head_bytes)
    return refuse_model(failure, errc::truncated, file.size(), "the model file ends inside its header");
  const auto version = narrow<std::uint32_t>(load<4>(&file[8]));
  if (version != first_model_version && version != model_version)
    return refuse_model(failure, errc::invalid_value, 8,
                        "the model file has version {}, and this bitflect reads versions 1 and 2", version);
  if (load<8>(&file[12]) != schema_hash_in_file(*layout, version))
    return refuse_model(failure, errc::other_schema, 12, "the model was trained for another schema; train it again");
  if (file.size() > largest_model_bytes)
    return refuse_model(failure, errc::too_large, 0, "the model file is larger than the limit of {} bytes",
                        largest_model_bytes);
  const std::span<const std::byte> body = file.subspan(model_head_bytes);
  if (load<8>(&file[20]) != hash_of_body(body, *layout, version))
    return refuse_model(failure, errc::invalid_value, 20, "the model file is damaged or cut short: its hash is wrong");
  stored_model stored;
  if (const result read = bitflect::decode(body, stored, limits{.max_decoded_bytes = 4 * largest_model_bytes}); !read)
    return refuse_model(failure, read.error().code, model_head_bytes + read.error().bit_offset / 8,
                        "the model file's tables cannot be read");
  std::vector<std::byte> untrained_body;
  if (version == first_model_version && bitflect::encode(untrained_tables(*layout), untrained_body) &&
      std::ranges::equal(untrained_body, body))
    return untrained_model(std::move(layout));
  return make_model(std::move(layout), stored, version, failure);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
