// Codes a batch of entities.
#include <bitflect/core/hide_macros.inc>

#include "entity_batch.hpp"

namespace bitflect::detail {

std::size_t entity_batch::start(const record_type& type, std::size_t count) {
  // With more words than this, the records would push each other out of the processor's cache.
  constexpr std::size_t most_words = 2048;
  stride_ = note_stride(type.numbers.size());
  size_ = 0;
  count = lesser(count, most_records_at_once);
  if (count * stride_ > most_words) count = greater<std::size_t>(most_words / stride_, 1);
  if (entities_.size() < count) entities_.resize(count);
  if (streams_.size() < count) streams_.resize(count);
  if (notes_.size() < 2 * stride_ * count) notes_.resize(2 * stride_ * count);
  return count;
}

void entity_batch::encode(coder_room& room) {
  const std::span<entity> entities(entities_.data(), size_);
  const coding_model& model = *entities[0].task.model;
  const std::size_t record = entities[0].task.record;
  const record_type& type = model.layout->records[record];
  std::uint32_t* words = notes_.data();
  for (entity& next : entities) {
    const std::uint32_t* const base = next.task.base.numbers;
    const std::uint32_t* const older = next.task.older != nullptr ? next.task.older : base;
    next.task.facts[question::is_new] = base == model.layout->zeros.data() ? 1 : 0;
    static_cast<record_notes&>(next) = {{base, next.value.numbers, base, older}, next.task.facts, words, stride_};
    words += 2 * stride_;
  }
  if (!type.numbers.empty()) number_encoder(model, record, entities).encode(room);
  for (entity& next : entities) {
    if (!type.parts.empty()) {
      record_encoder encoder(model, room, next.out);
      record_pairing(next.task, room, encoder).walk_parts(next.value);
    }
    next.out.finish();
  }
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
