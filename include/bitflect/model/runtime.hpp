// The compiled half of trained deltas. It works on a value's encoding and its schema, and knows no C++ type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <bitflect/core/cursor.hpp>
#include <bitflect/schema/runtime.hpp>

namespace bitflect::detail {

/// A value as its native message.
struct encoded_value {
  /// What `bytes` has beyond the message, so that a word can be loaded at any of its bits.
  static constexpr std::size_t slack = 8;

  [[nodiscard]] std::span<const std::byte> message() const noexcept {
    return {bytes.data(), narrow<std::size_t>(bytes_for(bits))};
  }
  [[nodiscard]] BITFLECT_EXPORT bool operator==(const encoded_value& other) const noexcept;
  BITFLECT_EXPORT void assign(std::span<const std::byte> given, std::uint64_t bit_count);
  /// Unlike `=`, it does not copy the spare room of `other`.
  void assign(const encoded_value& other) {
    assign(other.message(), other.bits);
    codec_bits = other.codec_bits;
  }

  std::vector<std::byte> bytes;
  std::uint64_t bits = 0;
  std::vector<std::uint32_t> codec_bits;  ///< What each of the user's codecs wrote, which the schema cannot tell.
};

/// A message as records of numbers; see src/model/records.hpp.
struct record_layout;
/// A layout with the tables by which its numbers are coded. It never changes.
struct coding_model;
/// The memory that coding needs.
struct coder_room;
/// The examples that a trainer has kept.
struct training_set;

/// They differ only for some types with `each_as_delta`; see `former_schema_hash`.
struct schema_hashes {
  std::uint64_t current = 0;
  std::uint64_t former = 0;
};

/// The hashes are those of the schema's one message, which is native and has no rows.
BITFLECT_EXPORT std::shared_ptr<const record_layout> lay_out_records(std::shared_ptr<const schema> source,
                                                                     schema_hashes hashes,
                                                                     value_measurer measure = &measure_by_schema);

BITFLECT_EXPORT std::shared_ptr<const coding_model> untrained_model(std::shared_ptr<const record_layout> layout);
BITFLECT_EXPORT std::uint64_t hash_of_model(const coding_model& model) noexcept;
BITFLECT_EXPORT std::vector<std::byte> save_model(const coding_model& model);
/// Gives null and a `failure` for a bad file.
BITFLECT_EXPORT std::shared_ptr<const coding_model> load_model(std::shared_ptr<const record_layout> layout,
                                                               std::span<const std::byte> file, report& failure);

BITFLECT_EXPORT std::shared_ptr<training_set> start_training(std::shared_ptr<const record_layout> layout);
/// `baseline` may be null, here and below.
BITFLECT_EXPORT void add_example(training_set& set, const encoded_value* baseline, const encoded_value& value);
/// Is told how much of the training is done.
struct training_watcher {
  virtual ~training_watcher() = default;
  virtual void show(std::size_t done, std::size_t all) = 0;
};

BITFLECT_EXPORT std::shared_ptr<const coding_model> train_model(const training_set& set,
                                                                training_watcher* watcher = nullptr);

/// The first byte of a packet that is not coded by the model. Any other is below these.
enum class packet_form : std::uint8_t { plain_delta = 0xfe, whole = 0xff };

/// What a model's packet has of its baseline.
enum class baseline_check : std::uint8_t {
  absent,
  fingerprint,  ///< A hash inside the coded stream, which a type with a hook that may write has in place of none.
  with_model,   ///< A hash of the baseline and the model, before the stream.
};

/// Whether a packet has a `baseline_check::with_model`. It starts with `plain_delta` and four bits that no plain delta
/// starts with.
inline bool has_model_check(std::span<const std::byte> packet) noexcept {
  return packet.size() >= 2 && (load<2>(packet.data()) & 0x0fffU) == 0x08feU;
}

/// One call's use of a model. It borrows the model's spare memory if no other thread has it.
class model_call {
 public:
  BITFLECT_EXPORT explicit model_call(const coding_model& model);
  model_call(const model_call&) = delete;
  model_call& operator=(const model_call&) = delete;
  BITFLECT_EXPORT ~model_call();

  BITFLECT_EXPORT encoded_value& baseline() noexcept;
  BITFLECT_EXPORT encoded_value& value() noexcept;

  /// The packet for `value()`, which lasts as long as this object.
  BITFLECT_EXPORT std::span<const std::byte> encode(bool has_baseline, baseline_check check, const limits& bounds);
  /// Fills `value()` from a packet that the model has coded. `otherwise` is its check unless it `has_model_check`.
  BITFLECT_EXPORT bool decode(std::span<const std::byte> packet, bool has_baseline, baseline_check otherwise,
                              const limits& bounds, report& failure);

 private:
  const coding_model* model_;
  coder_room* room_;
};

}  // namespace bitflect::detail
