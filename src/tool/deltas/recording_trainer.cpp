// Gathers the examples for a model from the whole messages of recordings.
#include "recording_trainer.hpp"

#include <stdexcept>
#include <utility>

#include <bitflect/snapshot/trainer.hpp>

#include "model_schema.hpp"
#include "schema/codec.hpp"
#include "snapshot/world_layout.hpp"

namespace bitflect::tool {

recording_trainer::recording_trainer(const std::shared_ptr<const detail::schema>& source, bool is_world,
                                     std::size_t most_back)
    : layout_(is_world ? snapshot_layout(source) : delta_layout(source)),
      examples_(detail::start_training(layout_)),
      is_world_(is_world),
      most_back_(most_back) {
  if (is_world) maps_ = detail::maps_in_schema(*layout_);
}

void recording_trainer::start(const detail::schema& source) {
  if (hashes_in(source).value_or(detail::schema_hashes{}).former != layout_->hashes.former)
    throw std::runtime_error("its schema is not that of the first recording");
  detail::start_match(*examples_);
  recent_.clear();
  has_earlier_ = false;
}

void recording_trainer::add(std::span<const std::byte> packet) {
  if (detail::datum unused; detail::decode_packet(*layout_->source, packet, unused, detail::keeping::nothing)) {
    ++bad_packets;
    return;
  }
  if (is_world_)
    detail::add_next_example(*examples_, maps_, encoding_of(*layout_->source, packet), most_back_);
  else
    add_pair(encoding_of(*layout_->source, packet));
  ++good_packets;
  if (has_earlier_) ++pairs;
  has_earlier_ = true;
}

/// The baseline has each age in turn.
void recording_trainer::add_pair(detail::encoded_value value) {
  if (!recent_.empty())
    detail::add_example(*examples_, &recent_[static_cast<std::size_t>(pairs % recent_.size())], value);
  recent_.push_front(std::move(value));
  if (recent_.size() > most_back_) recent_.pop_back();
}

}  // namespace bitflect::tool
