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

constexpr std::size_t model_check_bytes = 5;

/// The mark that `has_model_check` looks for, and 28 bits of a hash. `baseline` is null if the packet does not use one.
std::uint64_t model_check(const coding_model& model, const encoded_value* baseline) {
  const std::uint64_t hash =
      hash_of_bytes(baseline != nullptr ? baseline->message() : std::span<const std::byte>(), model.link_hash());
  return (hash & low_bits(28)) << 12U | 0x08feU;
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

std::span<const std::byte> model_call::encode(bool has_baseline, baseline_check check, const limits& bounds) {
  range_encoder out(room_->coded);
  out.put(has_baseline ? 0 : with_baseline_end, has_baseline ? with_baseline_end : without_baseline_end);
  if (has_baseline && check == baseline_check::fingerprint) out.put_raw(hash_of_baseline(room_->baseline), 32);
  const record_layout& layout = *model_->layout;
  const coding_task task = message_task(*model_, has_baseline ? &room_->baseline : nullptr, *room_);
  const std::uint32_t offset =
      split_value(layout, layout.records[0], room_->value, room_->store, {record_depth(bounds)});
  const bool is_coded = offset != 0;
  record_encoder encoder(*model_, *room_, out);
  if (is_coded) record_pairing(task, *room_, encoder).walk_value(room_->store.at(offset));
  out.finish();
  const std::span<const std::byte> whole = room_->value.message();
  const std::size_t head = check == baseline_check::with_model ? model_check_bytes : 0;
  if (is_coded && head + bytes_for(room_->coded.bits) <= whole.size() + 1) {
    room_->packet.resize(head + narrow<std::size_t>(bytes_for(room_->coded.bits)));
    if (head != 0) store(room_->packet.data(), model_check(*model_, has_baseline ? &room_->baseline : nullptr), head);
    room_->coded.copy_to(room_->packet.data() + head);
  } else {
    room_->packet.assign(1, static_cast<std::byte>(packet_form::whole));
    room_->packet.insert(room_->packet.end(), whole.begin(), whole.end());
  }
  return room_->packet;
}

bool model_call::decode(std::span<const std::byte> packet, bool has_baseline, baseline_check otherwise,
                        const limits& bounds, report& failure) {
  const auto fail = [&](errc code, std::uint64_t bit, literal cause) {
    failure.start(code, bit, cause.text);
    return false;
  };
  const std::uint64_t end = std::uint64_t{8} * packet.size();
  const std::size_t head = has_model_check(packet) ? model_check_bytes : 0;
  range_decoder in(packet, 8 * head);
  const bool needs_baseline = in.peek() < with_baseline_end;
  in.take(needs_baseline ? 0 : with_baseline_end, needs_baseline ? with_baseline_end : without_baseline_end);
  if (packet.size() <= head) return fail(errc::truncated, end, "the packet ends before its first symbol");
  bool fits = has_baseline || !needs_baseline;
  if (head != 0)
    fits = fits && load(packet.data(), head) == model_check(*model_, needs_baseline ? &room_->baseline : nullptr);
  else if (needs_baseline && otherwise == baseline_check::fingerprint)
    fits = fits && in.take_raw(32) == hash_of_baseline(room_->baseline);
  if (!fits) return fail(errc::invalid_value, 0, "the packet is of another baseline or another model");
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
