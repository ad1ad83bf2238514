// Stores, compares and joins states.
#include <bitflect/core/hide_macros.inc>

#include "state_pool.hpp"

#include <cstring>

namespace bitflect::detail {
namespace {

/// A list of small elements takes many times its bytes as records. Both ends must agree on this.
constexpr std::size_t most_split_words(std::size_t bytes) noexcept { return 512 + bytes; }

/// The words of a state's buffer grow by quarters of a power of two, from 16 on.
constexpr std::size_t words_of_class(std::uint32_t size_class) noexcept {
  return std::size_t{4 + size_class % 4} << (2 + size_class / 4);
}

constexpr std::uint32_t class_for(std::size_t words) noexcept {
  if (words <= 16) return 0;
  const unsigned shift = bits_for(words - 1) - 3;
  return 4 * (shift - 2) + narrow<std::uint32_t>((words - 1) >> shift) - 3;
}

void split_fixed(const map_layout& map, const std::byte* bytes, std::uint32_t* numbers) noexcept {
  for (const number_place& place : map.places) {
    const std::uint32_t code = narrow<std::uint32_t>(load<8>(bytes + place.bit / 8) >> place.bit % 8) & place.mask;
    numbers[place.index] = (code ^ place.inverted ^ place.sign) - place.sign;
  }
}

void join_fixed(const map_layout& map, const std::uint32_t* numbers, encoded_value& to) {
  const std::size_t room = bytes_for(map.fixed_bits) + 2 * encoded_value::slack;
  if (to.bytes.size() < room) to.bytes.resize(room);
  std::byte* const bytes = to.bytes.data();
  std::uint64_t word = 0;
  std::uint32_t word_byte = 0;
  for (const number_place& place : map.places) {
    word >>= 8 * (place.bit / 8 - word_byte);
    word_byte = place.bit / 8;
    word |= std::uint64_t{(numbers[place.index] ^ place.inverted) & place.mask} << place.bit % 8;
    store<8>(bytes + word_byte, word);
  }
  to.bits = map.fixed_bits;
  to.codec_bits.clear();
}

}  // namespace

state_pool::state_pool(const world_layout& world, std::size_t map, std::size_t head_words)
    : layout_(world.records.get()),
      map_(&world.maps[map]),
      head_words_(head_words),
      stride_(head_words + map_->type->numbers.size()),
      is_flat_(map_->type->parts.empty()) {}

state_id state_pool::add_id() {
  const auto [chunk, index] = place_of(largest_id() + 1);
  const std::size_t count = std::size_t{4} << chunk;
  if (index == 0) {
    unused_[no_class].reserve(2 * count);
    if (is_flat_)
      flat_.at(chunk).reset(new std::uint32_t[count * stride_]);
    else
      buffers_.at(chunk) = std::make_unique<buffer[]>(count);
  }
  last_.store(largest_id() + 1, std::memory_order_relaxed);
  return largest_id();
}

/// Its buffer has so many words. It joins the unused states of its class, and stays among those of none after an
/// exception.
void state_pool::add_unused(std::uint32_t size_class, std::size_t words) {
  std::vector<state_id>& bare = unused_[no_class];
  if (bare.empty() || is_flat_) {
    const state_id added = add_id();
    bare.push_back(added);
  }
  if (is_flat_) return;
  buffer& made = buffer_of(bare.back());
  std::vector<state_id>& unused = unused_[size_class];
  if (unused.capacity() <= class_sizes_[size_class] && size_class != no_class)
    unused.reserve(2 * class_sizes_[size_class] + 4);
  made.words.reset(new std::uint32_t[words]);
  made.size = narrow<std::uint32_t>(words);
  made.size_class = size_class;
  if (size_class == no_class) return;
  ++class_sizes_[size_class];
  unused.push_back(bare.back());
  bare.pop_back();
}

state_id state_pool::allocate(std::size_t words) {
  words += head_words_;
  const std::uint32_t size_class = is_flat_ ? no_class : lesser(class_for(words), no_class);
  std::vector<state_id>& unused = unused_[size_class];
  if (!is_flat_ && size_class == no_class) {
    add_unused(no_class, words);
  } else if (unused.empty()) {
    // A quarter more than is needed lets a world whose activity varies a little stop allocating soon.
    const std::size_t count = 1 + (is_flat_ ? largest_id() : class_sizes_[size_class]) / 4;
    for (std::size_t i = 0; i < count; ++i) add_unused(size_class, is_flat_ ? 0 : words_of_class(size_class));
    std::ranges::reverse(unused);
  }
  const state_id state = unused.back();
  unused.pop_back();
  return state;
}

void state_pool::release(state_id state) noexcept {
  if (is_flat_) return unused_[no_class].push_back(state);
  const std::uint32_t size_class = buffer_of(state).size_class;
  std::vector<state_id>& unused = unused_[size_class];
  unused.push_back(state);
  if (size_class == no_class) return buffer_of(state).words.reset();
  // A class keeps as many buffers to spare as it has in use, and 64 kB.
  const std::size_t spare = (std::size_t{1} << 14U) / words_of_class(size_class) + 4;
  for (std::size_t& count = class_sizes_[size_class]; 2 * unused.size() > count + spare; --count) {
    buffer_of(unused.back()).words.reset();
    unused_[no_class].push_back(unused.back());
    unused.pop_back();
  }
}

state_id state_pool::add(const encoded_value& value, record_store& scratch) {
  if (!map_->places.empty()) {
    if (bytes_for(value.bits) != bytes_for(map_->fixed_bits)) return 0;
    const state_id state = allocate(0);
    split_fixed(*map_, value.bytes.data(), numbers(state));
    return state;
  }
  const std::size_t size = value.message().size();
  const split_limits most{.words = is_flat_ ? none : most_split_words(size)};
  const bool is_small = is_flat_ || size <= largest_split_bytes;
  if (is_small && split_value(*layout_, *map_->type, value, scratch, most) != 0 && scratch.size <= most.words)
    return add(scratch);
  return is_flat_ ? 0 : add_bytes(value, scratch);
}

state_id state_pool::add(const record_store& store) {
  // The store's first word is a zero, which says that the state is a record.
  const std::size_t first = is_flat_ ? 1 : 0;
  const state_id state = allocate(store.size);
  std::copy(store.words.data() + first, store.words.data() + store.size, head(state) + head_words_);
  return state;
}

state_id state_pool::add_bytes(const encoded_value& value, record_store& scratch) {
  const std::uint32_t key = split_value(*layout_, *map_->type, value, scratch, {.only_key = true});
  const std::uint64_t hash = key != 0 ? hash_of_key(*layout_, *map_->type, scratch.at(key)) : 0;
  const std::span<const std::byte> bytes = value.message();
  const state_id state = allocate(field_count + value.codec_bits.size() + (bytes.size() + 3) / 4);
  std::uint32_t* const words = head(state) + head_words_;
  words[is_bytes] = 1;
  words[bit_count] = narrow<std::uint32_t>(value.bits);
  words[codec_count] = narrow<std::uint32_t>(value.codec_bits.size());
  words[key_low] = narrow<std::uint32_t>(hash);
  words[key_high] = narrow<std::uint32_t>(hash >> 32U);
  std::uint32_t* const rest = std::ranges::copy(value.codec_bits, words + field_count).out;
  std::ranges::copy(bytes, reinterpret_cast<std::byte*>(rest));
  return state;
}

encoding_ref state_pool::stored_bytes(state_id state) const noexcept {
  const std::uint32_t* const words = head(state) + head_words_;
  const std::span<const std::uint32_t> codec_bits(words + field_count, words[codec_count]);
  const auto* const bytes = reinterpret_cast<const std::byte*>(codec_bits.data() + codec_bits.size());
  return {{bytes, bytes_for(std::size_t{words[bit_count]})}, words[bit_count], codec_bits};
}

encoding_ref state_pool::encoding(state_id state, encoded_value& scratch) const {
  if (!is_record(state)) return stored_bytes(state);
  if (!map_->places.empty())
    join_fixed(*map_, numbers(state), scratch);
  else if (!join_value(*layout_, *map_->type, record(state), scratch))
    return {};
  return ref_to(scratch);
}

bool state_pool::same_with_parts(state_id a, state_id b) const noexcept {
  if (is_record(a) != is_record(b)) return false;
  if (is_record(a)) return same_record(*layout_, *map_->type, record(a), record(b));
  const encoding_ref first = stored_bytes(a);
  const encoding_ref second = stored_bytes(b);
  return first.bits == second.bits && std::ranges::equal(first.codec_bits, second.codec_bits) &&
         std::memcmp(first.bytes.data(), second.bytes.data(), first.bytes.size()) == 0;
}

bool state_pool::same_key(state_id a, state_id b) const noexcept {
  const record_type& type = *map_->type;
  if (!is_record(a) || !is_record(b)) return false;
  if (type.key_numbers == 1 && type.key_parts == 0) return *numbers(a) == *numbers(b);
  return same_fields(*layout_, type, record(a), record(b), type.key_numbers, type.key_parts);
}

std::uint64_t state_pool::key_hash(state_id state) const noexcept {
  if (is_record(state)) return hash_of_key(*layout_, *map_->type, record(state));
  const std::uint32_t* const words = head(state) + head_words_;
  return words[key_low] | std::uint64_t{words[key_high]} << 32U;
}

std::size_t state_pool::memory_of(state_id state) const noexcept {
  if (is_flat_) return 4 * stride_;
  return sizeof(buffer) + std::size_t{4} * buffer_of(state).size;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
