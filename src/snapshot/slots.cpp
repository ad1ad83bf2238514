// Keeps a sender's slots up to date with the world and with the acknowledgements.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <utility>

#include "sender.hpp"

namespace bitflect::detail {
namespace {

/// Starts a slot anew, for another entity or for none.
void restart_slot(sender_core& sender, std::size_t handle, const visible_entity* visible) {
  slot_progress& progress = sender.progress[handle];
  sender.slots[handle] =
      visible != nullptr ? sender_slot{visible->entity->id, state_ref(visible->state), visible->weight, false, false}
                         : sender_slot{0, {}, 0, false, !progress.may_be_held};
  progress = {{}, {}, sender.next, sender.next, 0, 0, false, progress.may_be_held};
  if (visible != nullptr) sender.handle_of[visible->entity->index] = narrow<std::uint32_t>(handle);
}

/// Updates the slots of the entities that have one, and lists the others.
void find_newcomers(sender_core& sender) {
  history_core& history = *sender.history;
  if (sender.handle_of.size() < history.recent.size()) sender.handle_of.resize(history.recent.size(), ~0U);
  history.newcomers.clear();
  for (const visible_entity& visible : history.view.visible) {
    const std::uint32_t handle = sender.handle_of[visible.entity->index];
    if (handle >= sender.slots.size() || sender.slots[handle].id != visible.entity->id) {
      history.newcomers.push_back(&visible);
      continue;
    }
    sender_slot& slot = sender.slots[handle];
    slot.is_visible = true;
    slot.weight = visible.weight;
    if (slot.wanted.get() == visible.state) continue;
    slot.wanted = state_ref(visible.state);
    if (std::exchange(slot.is_settled, false)) sender.progress[handle].waiting_since = sender.next;
  }
}

bool settle(sender_core& sender, std::size_t handle) {
  sender_slot& slot = sender.slots[handle];
  slot_progress& progress = sender.progress[handle];
  slot.is_settled = progress.is_known && is_same_state(progress.confirmed.get(), slot.wanted.get()) &&
                    (progress.last_sent <= sender.acked ||
                     (progress.last_other <= sender.acked && is_same_state(progress.sent.get(), slot.wanted.get())));
  if (slot.is_settled && slot.id == 0) progress.may_be_held = false;
  return slot.is_settled;
}

/// Calls `visit` for each state that was sent up to packet `last`, and forgets it.
void take_in_flight(sender_core& sender, std::uint64_t last, auto visit) {
  std::vector<sent_state>& all = sender.in_flight;
  std::size_t& first = sender.first_in_flight;
  for (; first < all.size() && all[first].sequence <= last; ++first)
    visit(all[first].sequence, all[first].handle, std::move(all[first].state));
  if (first >= all.size() - first)
    all.erase(all.begin(), all.begin() + narrow<std::ptrdiff_t>(std::exchange(first, 0)));
}

/// Whether two acknowledgements disagree about a packet, so that one of them is forged.
bool contradicts(const snapshot_ack& earlier, const snapshot_ack& later, std::uint64_t distance) {
  if (distance > window) return false;
  return ((later.missed >> (distance - 1) ^ earlier.missed << 1U) &
          low_bits(narrow<unsigned>(window + 1 - distance))) != 0;
}

}  // namespace

std::shared_ptr<sender_core> make_sender(std::shared_ptr<history_core> history,
                                         std::shared_ptr<const coding_model> model) {
  auto sender = std::make_shared<sender_core>();
  sender->history = std::move(history);
  sender->model = std::move(model);
  return sender;
}

void sender_core::find_waiting() {
  find_newcomers(*this);
  std::span<const visible_entity* const> newcomers = history->newcomers;
  history->waiting.clear();
  for (std::size_t handle = 0; handle < slots.size() || !newcomers.empty(); ++handle) {
    if (handle == slots.size()) slots.emplace_back(), progress.emplace_back();
    sender_slot& slot = slots[handle];
    if (!std::exchange(slot.is_visible, false) && slot.id != 0) restart_slot(*this, handle, nullptr);
    const bool is_settled = slot.is_settled || settle(*this, handle);
    // A removal that is never acknowledged gives its slot up, or a silent client would take ever more memory.
    if (slot.id == 0 && !newcomers.empty() && (is_settled || next - progress[handle].since >= 2 * window)) {
      restart_slot(*this, handle, newcomers.front());
      newcomers = newcomers.subspan(1);
    }
    if (!slot.is_settled) history->waiting.push_back({narrow<std::uint32_t>(handle), 0});
  }
}

void sender_core::note_sent(sent_packet packet) {
  if (next > window) {
    take_in_flight(*this, next - window, [](std::uint64_t, std::uint32_t, state_ref&& state) { state = {}; });
    packets[next - window].globals = {};
  }
  for (const waiting_slot& chosen : history->chosen) {
    const state_ref& state = slots[chosen.handle].wanted;
    slot_progress& slot = progress[chosen.handle];
    if (!is_same_state(slot.sent.get(), state.get())) slot.last_other = slot.last_sent;
    slot.sent = state;
    slot.last_sent = next;
    slot.waiting_since = next + 1;
    slot.may_be_held = true;
    in_flight.push_back({next, state, chosen.handle});
  }
  packets[next++] = std::move(packet);
}

void sender_core::forget_client() {
  has_baseline = false;
  for (std::size_t handle = 0; handle < slots.size(); ++handle) {
    slot_progress& slot = progress[handle];
    if (std::exchange(slots[handle].is_settled, false)) slot.waiting_since = next;
    slot.confirmed = {};
    slot.is_known = false;
    slot.may_be_held = true;
  }
}

bool take_ack(sender_core& sender, const snapshot_ack& ack) {
  const std::uint64_t age = (sender.next - 1 - ack.sequence) & 0xffffU;
  if (age >= window || age >= sender.next - 1 - sender.acked) return false;
  const std::uint64_t newest = sender.next - 1 - age;
  if (ack.check != sender.packets.check_of(newest, ack.missed)) return false;
  if (sender.acked != 0 && contradicts(sender.ack, ack, newest - sender.acked)) sender.forget_client();

  take_in_flight(sender, newest, [&](std::uint64_t sequence, std::uint32_t handle, state_ref state) {
    slot_progress& slot = sender.progress[handle];
    if (sequence < slot.since || (sequence != newest && (ack.missed >> (newest - sequence - 1) & 1U) != 0)) return;
    slot.confirmed = std::move(state);
    slot.is_known = true;
  });
  sender.acked = newest;
  sender.ack = ack;
  sender.has_baseline = true;
  return true;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
