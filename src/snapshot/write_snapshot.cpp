// Chooses what a packet has room for, and writes it.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "sender.hpp"

namespace bitflect::detail {
namespace {

/// A packet is taken to be full once so many entities have not fitted.
constexpr std::size_t most_misfits = 8;
constexpr unsigned removal_bits = 3;

class snapshot_writer {
 public:
  snapshot_writer(sender_core& sender, entity_state& globals, std::size_t room, const limits& bounds)
      : sender_(&sender),
        history_(sender.history.get()),
        bounds_(bounds),
        room_(std::uint64_t{8} * room),
        globals_(&globals) {
    const sent_packet none_yet;
    const sent_packet& base = sender.has_baseline ? sender.packets[sender.acked] : none_yet;
    const bool is_same = is_same_state(base.globals.get(), &globals);
    clock_.now = is_same ? base.time : time_in(*history_->layout, globals.value, history_->room);
    clock_.elapsed = sender.has_baseline ? clock_.now - base.time : 0;
    if (!is_same) globals_code_ = history_->code_for(*sender.model, globals, base.globals.get(), {}, bounds);
    fixed_bits_ = 8 * packet_head_bytes + 1 + (sender.has_baseline ? base_bits + distance_bits : sequence_bits) + 1 +
                  globals_code_.bits;
  }

  /// Fills the history's `chosen`. It fails if the world's other members, or one entity beside them, do not fit.
  written_snapshot choose(report& failure) {
    history_->chosen.clear();
    if (!fits(0, 0)) return fail(failure, "a packet needs {} bytes before any entity, and the buffer has {}", 0, 0);
    if (!choose_all()) {
      if (const waiting_slot* const misfit = choose_most_urgent(); misfit != nullptr) {
        fail(failure, "a packet with this entity alone needs {} bytes, and the buffer has {}", 1, misfit->code.bits);
        return {0, entity_in(misfit->handle)};
      }
    }
    return {1};
  }

  /// Returns the size.
  std::size_t write(std::span<std::byte> buffer) {
    bit_string& out = history_->bits;
    out.clear();
    out.put(sender_->has_baseline ? 1 : 0, 1);
    if (sender_->has_baseline) {
      out.put(narrow<std::uint32_t>(sender_->acked & low_bits(base_bits)), base_bits);
      out.put(narrow<std::uint32_t>(sender_->next - sender_->acked - 1), distance_bits);
    } else {
      out.put(narrow<std::uint32_t>(sender_->next & low_bits(sequence_bits)), sequence_bits);
    }
    out.put(globals_code_.bits != 0 ? 1 : 0, 1);
    put_code(globals_code_);
    put_slots();

    const std::span<std::byte> body = buffer.subspan(packet_head_bytes, narrow<std::size_t>(bytes_for(out.bits)));
    out.copy_to(body.data());
    const std::uint64_t hash = hash_of_packet(*sender_->model, body, sender_->has_baseline ? sender_->ack.check : 0);
    store<2>(buffer.data(), sender_->model->hash);
    store<2>(buffer.data() + 2, hash);
    sender_->note_sent({hash, state_ref(globals_), clock_.now});
    return packet_head_bytes + body.size();
  }

 private:
  [[nodiscard]] unsigned rice_for(std::size_t count) const { return bits_for(sender_->slots.size() / count) - 1; }

  /// The most bits of a packet with so many slots, whose codes have `code_bits`.
  [[nodiscard]] std::uint64_t size_with(std::size_t count, std::uint64_t code_bits) const {
    if (count == 0) return fixed_bits_ + 1;
    const unsigned rice = rice_for(count);
    return fixed_bits_ + gamma_bits(count) + rice_bits + std::uint64_t{count} * (rice + 1) +
           (sender_->slots.size() >> rice) + code_bits;
  }

  [[nodiscard]] bool fits(std::size_t count, std::uint64_t code_bits) const {
    return size_with(count, code_bits) <= room_;
  }

  written_snapshot fail(report& failure, literal cause, std::size_t count, std::uint64_t code_bits) const {
    failure.start(errc::buffer_too_small, room_, cause.text, argument(bytes_for(size_with(count, code_bits))),
                  argument(room_ / 8));
    return {};
  }

  [[nodiscard]] const listed_entity* entity_in(std::uint32_t handle) const {
    const auto found = std::ranges::find(history_->listed, sender_->slots[handle].id, &listed_entity::id);
    return found != history_->listed.end() ? &*found : nullptr;
  }

  state_code code_of(std::uint32_t handle) {
    entity_state* const state = sender_->slots[handle].wanted.get();
    if (state == nullptr) return {none, removal_bits};
    return history_->code_for(*sender_->model, *state, sender_->progress[handle].confirmed.get(), clock_, bounds_);
  }

  bool choose_all() {
    std::vector<waiting_slot>& waiting = history_->waiting;
    const std::uint64_t without_codes = size_with(waiting.size(), 0);
    std::uint64_t bits = without_codes + waiting.size();
    for (auto slot = waiting.begin(); slot != waiting.end() && bits <= room_; ++slot) {
      slot->code = code_of(slot->handle);
      bits += slot->code.bits - 1;
    }
    if (bits <= room_) history_->chosen = waiting;
    return bits <= room_;
  }

  /// The weight times the wait, doubled for each 16 packets of waiting so that even a tiny weight gets its turn. A
  /// removal weighs more than any entity.
  void rate_urgency() {
    double heaviest = 1e-30;
    for (const waiting_slot& slot : history_->waiting)
      heaviest = greater<double>(heaviest, lesser(sender_->slots[slot.handle].weight, 1e30F));
    for (waiting_slot& slot : history_->waiting) {
      const float weight = lesser(sender_->slots[slot.handle].weight, 1e30F);
      const std::uint64_t wait = sender_->next + 1 - sender_->progress[slot.handle].waiting_since;
      slot.urgency = (weight > 0 ? weight : 1024 * heaviest) * static_cast<double>(wait);
      if (wait >= 16) slot.urgency = std::ldexp(slot.urgency, narrow<int>(lesser<std::uint64_t>(wait / 16, 512)));
    }
  }

  /// Returns a slot that no packet like this one has room for, or null.
  const waiting_slot* choose_most_urgent() {
    rate_urgency();
    std::vector<waiting_slot>& waiting = history_->waiting;
    const auto is_later = [](const waiting_slot& a, const waiting_slot& b) {
      return std::tie(a.urgency, b.handle) < std::tie(b.urgency, a.handle);
    };
    std::ranges::make_heap(waiting, is_later);
    std::uint64_t code_bits = 0;
    for (std::size_t misfits = 0; !waiting.empty() && misfits < most_misfits; waiting.pop_back()) {
      std::ranges::pop_heap(waiting, is_later);
      waiting_slot& slot = waiting.back();
      slot.code = code_of(slot.handle);
      if (fits(history_->chosen.size() + 1, code_bits + slot.code.bits)) {
        code_bits += slot.code.bits;
        history_->chosen.push_back(slot);
      } else if (++misfits, !fits(1, slot.code.bits)) {
        return &slot;
      }
    }
    std::ranges::sort(history_->chosen, {}, &waiting_slot::handle);
    return nullptr;
  }

  void put_code(const state_code& code) {
    if (code.first_word == none)
      history_->bits.put(7, removal_bits);
    else
      history_->bits.append(history_->code_words.data() + code.first_word, code.bits);
  }

  /// The gaps between handles travel in Rice's code.
  void put_slots() {
    bit_string& out = history_->bits;
    put_gamma(out, history_->chosen.size());
    if (history_->chosen.empty()) return;
    const unsigned rice = rice_for(history_->chosen.size());
    out.put(rice, rice_bits);
    std::uint32_t next = 0;
    for (const waiting_slot& slot : history_->chosen) {
      const std::uint32_t gap = slot.handle - std::exchange(next, slot.handle + 1);
      for (std::uint32_t zeros = gap >> rice; zeros != 0; zeros -= lesser(zeros, 32U)) out.put(0, lesser(zeros, 32U));
      out.put(narrow<std::uint32_t>(1U << rice | (gap & low_bits(rice))), rice + 1);
      put_code(slot.code);
    }
  }

  sender_core* sender_;
  history_core* history_;
  limits bounds_;
  std::uint64_t room_;
  entity_state* globals_;
  snapshot_clock clock_;
  state_code globals_code_;
  std::uint64_t fixed_bits_;
};

}  // namespace

written_snapshot write_snapshot(sender_core& sender, entity_state* globals, std::span<std::byte> buffer,
                                const limits& bounds, report& failure) {
  // Viewers may go on asking for new codes of one world.
  if (sender.history->codes.size() > window * (sender.history->listed.size() + window)) sender.history->forget_codes();
  if (sender.has_baseline && sender.next - sender.acked > window) sender.forget_client();
  sender.find_waiting();
  snapshot_writer writer(sender, *globals, buffer.size(), bounds);
  const written_snapshot choice = writer.choose(failure);
  return choice.bytes != 0 ? written_snapshot{writer.write(buffer)} : choice;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
