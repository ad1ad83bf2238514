// Chooses and writes the parts of a transfer.
#include <bitflect/core/hide_macros.inc>

#include "transfer.hpp"

#include <bit>
#include <utility>

namespace bitflect::detail {

transfer::transfer(slot_place where, state_id pinned, state_block block, std::uint64_t first_packet, bool repeats)
    : place(where),
      state(pinned),
      start(first_packet),
      block_(std::move(block)),
      cells_((block_.size() + cell_bytes - 1) / cell_bytes),
      unsent_{std::vector<std::uint64_t>(cells_ / 64, unbounded), cells_},
      repeats_(repeats) {
  unsent_.words.push_back(bit_of(cells_) - 1);
  unacknowledged_ = unsent_;
}

void transfer::cell_set::set(std::size_t cell, bool is_in) noexcept {
  if (has(cell) == is_in) return;
  words[cell / 64] ^= bit_of(cell);
  count = is_in ? count + 1 : count - 1;
}

void transfer::plan(std::uint64_t sequence, std::uint64_t most_bits, planned_part& part) {
  in_flight_.reserve(in_flight_.size() + 1);
  const cell_set& wanted = unsent() != 0 ? unsent_ : unacknowledged_;
  std::size_t word = next_cell_ / 64;
  std::uint64_t bits = wanted.words[word] & ~(bit_of(next_cell_) - 1);
  while (bits == 0) {
    word = (word + 1) % wanted.words.size();
    bits = wanted.words[word];
  }
  part.first = narrow<std::uint32_t>(64 * word) + static_cast<std::uint32_t>(std::countr_zero(bits));
  part.count = 0;
  while (part.count <= most_bits / (8 * cell_bytes) && wanted.has(part.first + part.count)) ++part.count;
  while (part.count != 0 && bits_of(sequence, part) > most_bits) --part.count;
}

std::uint64_t transfer::bits_of(std::uint64_t sequence, const planned_part& part) const noexcept {
  const std::uint64_t bytes = lesser(part.count * cell_bytes, block_.size() - part.first * cell_bytes);
  return 1 + gamma_bits(sequence - start) + gamma_bits(block_.size()) + 2 * bits_for(cells_) + 8 * bytes;
}

BITFLECT_DETAIL_NOINLINE bit_sink transfer::send(std::uint64_t sequence, const planned_part& part, bit_sink out) {
  out.put_gamma(sequence - start);
  out.put_gamma(block_.size());
  out.put(part.first, bits_for(cells_));
  out.put(part.count, bits_for(cells_));
  std::size_t from = part.first * cell_bytes;
  std::size_t left = part.count * cell_bytes;
  for (const std::span<const std::byte> piece : {std::span<const std::byte>(block_.head), block_.tail}) {
    const std::size_t passed = lesser(from, piece.size());
    const std::size_t taken = lesser(left, piece.size() - passed);
    out.put_bytes(piece.subspan(passed, taken));
    from -= passed;
    left -= taken;
  }

  if (sequence > longest_round_trip) learn(sequence - longest_round_trip, [](std::uint64_t) { return fate::unknown; });
  in_flight_.push() = {sequence, part.first, part.count};
  next_cell_ = part.first + part.count;
  for (std::size_t cell = part.first; cell < next_cell_; ++cell) unsent_.set(cell, false);
  last_sent = sequence;
  last_count_ = part.count;
  return out;
}

void transfer::take(const sent_part& part, fate outcome) noexcept {
  // Acknowledgements that are so rare might never tell of a part that is sent only once.
  if (outcome == fate::unknown) repeats_ = true;
  for (std::size_t cell = part.first; cell < part.first + part.count; ++cell) {
    if (outcome == fate::accepted) unacknowledged_.set(cell, false);
    unsent_.set(cell, unacknowledged_.has(cell));
  }
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
