// Writes and reads blocks.
#include <bitflect/core/hide_macros.inc>

#include "block.hpp"

#include <algorithm>
#include <cstring>

namespace bitflect::detail {
namespace {

// The bits of a block's first byte.
constexpr unsigned builds_on_base = 1;
constexpr unsigned has_own_time = 2;
constexpr unsigned knows_time = 4;

using byte_span = std::span<const std::byte>;

void put_varint(std::vector<std::byte>& to, std::uint64_t number) {
  for (; number > 0x7f; number >>= 7U) to.push_back(static_cast<std::byte>(number | 0x80U));
  to.push_back(static_cast<std::byte>(number));
}

/// Gives `unbounded` if the input ends or the number has more than 35 bits.
std::uint64_t take_varint(byte_span& from) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 35 && !from.empty(); shift += 7) {
    const std::uint64_t next = load<1>(from.data());
    from = from.subspan(1);
    number |= (next & 0x7fU) << shift;
    if (next < 0x80) return number;
  }
  return unbounded;
}

std::size_t common_start(byte_span a, byte_span b) {
  const std::size_t most = lesser(a.size(), b.size());
  std::size_t count = 0;
  while (count + 8 <= most && load<8>(&a[count]) == load<8>(&b[count])) count += 8;
  while (count < most && a[count] == b[count]) ++count;
  return count;
}

std::size_t common_end(byte_span a, byte_span b) {
  const std::size_t most = lesser(a.size(), b.size());
  std::size_t count = 0;
  while (count + 8 <= most && load<8>(&a[a.size() - count - 8]) == load<8>(&b[b.size() - count - 8])) count += 8;
  while (count < most && a[a.size() - count - 1] == b[b.size() - count - 1]) ++count;
  return count;
}

/// The bytes before the next four that are equal, which is about what starting another run costs.
std::size_t differing_start(byte_span state, byte_span base) {
  for (std::size_t count = 0; count + 4 <= lesser(state.size(), base.size()); ++count)
    if (load<4>(&state[count]) == load<4>(&base[count])) return count;
  return state.size();
}

/// Each run keeps some bytes of the baseline, passes over some, and has some new ones. The bytes are compared in place,
/// and from the end, so one insertion or removal is found too.
void put_runs(byte_span state, byte_span base, std::vector<std::byte>& to) {
  const std::size_t ending = common_end(state, base);
  state = state.first(state.size() - ending);
  base = base.first(base.size() - ending);
  while (!state.empty() || !base.empty()) {
    const std::size_t kept = common_start(state, base);
    const std::size_t added = differing_start(state.subspan(kept), base.subspan(kept));
    const std::size_t passed = kept + added == state.size() ? base.size() - kept : added;
    put_varint(to, kept);
    put_varint(to, passed);
    put_varint(to, added);
    to.insert(to.end(), state.data() + kept, state.data() + kept + added);
    state = state.subspan(kept + added);
    base = base.subspan(kept + passed);
  }
}

/// What the runs leave of the baseline is kept.
bool take_runs(byte_span runs, byte_span base, std::span<std::byte> to) {
  const auto copy = [&](byte_span& from, std::uint64_t count) {
    if (count > from.size() || count > to.size()) return false;
    std::copy_n(from.data(), count, to.data());
    from = from.subspan(narrow<std::size_t>(count));
    to = to.subspan(narrow<std::size_t>(count));
    return true;
  };
  while (!runs.empty()) {
    if (!copy(base, take_varint(runs))) return false;
    const std::uint64_t passed = take_varint(runs);
    if (passed > base.size()) return false;
    base = base.subspan(narrow<std::size_t>(passed));
    if (!copy(runs, take_varint(runs))) return false;
  }
  return copy(base, base.size()) && to.empty();
}

}  // namespace

void write_block(const encoding_ref& state, const encoding_ref* base, const world_time* time, state_block& to) {
  const bool is_known = time != nullptr && time->is_known;
  to.head.assign(1, static_cast<std::byte>((time != nullptr ? has_own_time : 0) | (is_known ? knows_time : 0)));
  for (std::size_t i = 0; is_known && i < time->numbers.size(); ++i) put_varint(to.head, time->numbers[i]);
  put_varint(to.head, state.bits);
  put_varint(to.head, state.codec_bits.size());
  for (const std::uint32_t bits : state.codec_bits) put_varint(to.head, bits);
  to.tail = state.bytes;
  if (base == nullptr) return;

  const std::size_t without_runs = to.head.size();
  put_runs(state.bytes, base->bytes, to.head);
  if (to.head.size() - without_runs >= state.bytes.size()) {
    to.head.resize(without_runs);
    return;
  }
  to.head[0] |= std::byte{builds_on_base};
  to.tail = {};
}

bool read_block(std::span<const std::byte> block, std::span<const std::byte> base, encoded_value& to,
                std::optional<world_time>& time) {
  const std::uint64_t flags = take_varint(block);
  if (flags > (builds_on_base | has_own_time | knows_time)) return false;
  if ((flags & has_own_time) != 0) time.emplace().is_known = (flags & knows_time) != 0;
  for (std::size_t i = 0; time && time->is_known && i < time->numbers.size(); ++i)
    time->numbers[i] = narrow<std::uint32_t>(take_varint(block));
  const std::uint64_t bits = take_varint(block);
  const std::uint64_t codecs = take_varint(block);
  if (bits > 8 * lesser(largest_state_bytes, block.size() + base.size()) || codecs > block.size()) return false;
  to.codec_bits.resize(narrow<std::size_t>(codecs));
  for (std::uint32_t& length : to.codec_bits) length = narrow<std::uint32_t>(take_varint(block));

  const auto size = narrow<std::size_t>(bytes_for(bits));
  if ((flags & builds_on_base) == 0) {
    if (block.size() != size) return false;
    to.assign(block, bits);
    return true;
  }
  if (to.bytes.size() < size + encoded_value::slack) to.bytes.resize(size + encoded_value::slack);
  to.bits = bits;
  return take_runs(block, base, std::span(to.bytes).first(size));
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
