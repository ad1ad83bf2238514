// Runs a real sender over recorded worlds.
#include "simulated_sender.hpp"

#include "tool/deltas/model_schema.hpp"

namespace bitflect::tool {

simulated_sender::simulated_sender(const std::shared_ptr<const detail::coding_model>& model, simulated_link link)
    : source_(model->layout->source),
      link_(link),
      world_(model->layout, detail::maps_in_schema(*model->layout)),
      sender_(detail::make_sender(world_.history, model, link.kind)) {}

std::span<const std::byte> simulated_sender::send(std::span<const std::byte> world) {
  if (!world_.push(encoding_of(*source_, world))) return {};
  const bool is_ack_due = link_.kind != detail::link_kind::reliable && sender_->next > sender_->acked + link_.back;
  if (is_ack_due) sender_->assume_arrival(sender_->next - link_.back);
  return world_.write(*sender_);
}

}  // namespace bitflect::tool
