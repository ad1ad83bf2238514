// The packets of a model's bare deltas.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>

#include "../coding.hpp"
#include "../encoder.hpp"

namespace bitflect::detail {
namespace {

// The first symbol of a packet. What they leave over is `packet_form`.
constexpr std::uint32_t with_baseline_end = 253 * (frequency_total / 256);
constexpr std::uint32_t without_baseline_end = 254 * (frequency_total / 256) - 1;

std::uint32_t hash_of_baseline(const encoded_value& baseline) {
  return narrow<std::uint32_t>(hash_of_bytes(baseline.message(), 0));
}

}  // namespace

coding_task message_task(const coding_model& model, const encoded_value* baseline, coder_room& room) {
  const record_layout& layout = *model.layout;
  room.prepare(layout);
  // Whether a baseline can be split must not depend on the limits, which the two ends need not share.
  const std::uint32_t base =
      baseline != nullptr ? split_value(layout, layout.records[0], *baseline, room.baseline_store) : 0;
  return {.model = &model,
          .record = 0,
          .base = base != 0 ? room.baseline_store.at(base) : zeros_of(layout),
          .is_message = true};
}

model_call::model_call(const coding_model& model) : model_(&model), room_(model.spare.exchange(nullptr)) {
  if (room_ == nullptr) room_ = new coder_room;
}

model_call::~model_call() { delete model_->spare.exchange(room_); }

encoded_value& model_call::baseline() noexcept { return room_->baseline; }
encoded_value& model_call::value() noexcept { return room_->value; }

std::span<const std::byte> model_call::encode(bool has_baseline, bool checks_baseline, const limits& bounds) {
  range_encoder out(room_->coded);
  out.put(has_baseline ? 0 : with_baseline_end, has_baseline ? with_baseline_end : without_baseline_end);
  if (has_baseline && checks_baseline) out.put_raw(hash_of_baseline(room_->baseline), 32);
  const record_layout& layout = *model_->layout;
  const coding_task task = message_task(*model_, has_baseline ? &room_->baseline : nullptr, *room_);
  const std::uint32_t offset =
      split_value(layout, layout.records[0], room_->value, room_->store, {record_depth(bounds)});
  const bool is_coded = offset != 0;
  record_encoder encoder(*model_, *room_, out);
  if (is_coded) record_pairing(task, *room_, encoder).walk_value(room_->store.at(offset));
  out.finish();
  const std::span<const std::byte> whole = room_->value.message();
  if (is_coded && bytes_for(room_->coded.bits) <= whole.size() + 1) {
    room_->packet.resize(narrow<std::size_t>(bytes_for(room_->coded.bits)));
    room_->coded.copy_to(room_->packet.data());
  } else {
    room_->packet.assign(1, static_cast<std::byte>(packet_form::whole));
    room_->packet.insert(room_->packet.end(), whole.begin(), whole.end());
  }
  return room_->packet;
}

bool model_call::decode(std::span<const std::byte> packet, bool has_baseline, bool checks_baseline,
                        const limits& bounds, report& failure) {
  const auto fail = [&](errc code, std::uint64_t bit, literal cause) {
    return failure.start(code, bit, cause.text), false;
  };
  const std::uint64_t end = std::uint64_t{8} * packet.size();
  range_decoder in(packet, 0);
  const bool needs_baseline = in.peek() < with_baseline_end;
  in.take(needs_baseline ? 0 : with_baseline_end, needs_baseline ? with_baseline_end : without_baseline_end);
  if (packet.empty()) return fail(errc::truncated, 0, "the packet is empty");
  if (needs_baseline && (!has_baseline || (checks_baseline && in.take_raw(32) != hash_of_baseline(room_->baseline))))
    return fail(errc::invalid_value, 0,
                "the packet is of another baseline, as when a hook has changed a member that travels");
  // A record takes up to four times the memory of its value, whose own limit applies later.
  const std::size_t memory = narrow<std::size_t>(
      lesser<std::uint64_t>(saturating_add(saturating_multiply(memory_limit(bounds, packet.size()), 4),
                                           4 * model_->layout->largest_record + 4096),
                            none));
  decoding_limits most{end, memory, record_depth(bounds)};
  const coding_task task = message_task(*model_, needs_baseline ? &room_->baseline : nullptr, *room_);
  const record_ref record = decode_record(task, in, most, *room_, failure);
  if (record.numbers == nullptr) return false;
  if (!join_value(*model_->layout, model_->layout->records[0], record, room_->value))
    return fail(errc::over_limit, in.end(), "a container has a count that it cannot have");
  if (end - in.end() >= 8) return fail(errc::trailing_data, in.end(), "bytes are left over after the packet");
  return bits_at(packet, in.end()) == 0 || fail(errc::stray_bits, in.end(), "a padding bit after the packet is set");
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
