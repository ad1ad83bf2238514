// Decodes whole messages and the packets of a message set into flat values.
#include <bitflect/core/hide_macros.inc>

#include "schema_coder.hpp"

#include <utility>

#include "schema_uses.hpp"

namespace bitflect::detail {

schema_coder::schema_coder(std::shared_ptr<const schema> source)
    : schema_(std::move(source)), planner_(*schema_), reader_(*schema_) {
  // Padding counts from the start of its message, which only the schema's reader keeps track of.
  if (std::ranges::any_of(schema_->nodes, needs_whole_message)) return;
  for (const message_node& message : schema_->messages)
    plans_.push_back(&planner_.plan_for(*message.value, message.packed));
}

failure schema_coder::decode(std::span<const std::byte> packet) {
  values.clear();
  return decode_quickly(packet) ? failure{} : decode_slowly(packet);
}

bool schema_coder::decode_quickly(std::span<const std::byte> packet) {
  if (plans_.empty()) return false;
  reader_.start(packet, {memory_limit(bounds, packet.size()), bounds.max_depth});
  if (!schema_->is_set) return read_message(0) && reader_.is_at_end();
  static const node id_type{.type = kind::varint, .bits = 32};
  const read_plan& id_plan = planner_.plan_for(id_type, false);
  values.push(0);
  flat_value count = 0;
  for (; !reader_.is_at_end(); ++count) {
    if (values.size() > flat_values::most || !reader_.read(id_plan, values)) return false;
    const flat_value id = values.from(values.size() - 1)[0];
    if (id >= plans_.size() || !read_message(narrow<std::size_t>(id))) return false;
  }
  values[0] = count;
  return true;
}

failure schema_coder::decode_slowly(std::span<const std::byte> packet) {
  values.cut_to(0);
  datum value;
  failure problem =
      decode_packet(*schema_, packet, value, keeping::tree, nullptr, {.bounds = bounds, .marks_left_out = true});
  if (problem || flatten_packet(*schema_, value, values)) return problem;
  return {errc::too_large, 0, schema_->name, "the message has more values than the limit"};
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
