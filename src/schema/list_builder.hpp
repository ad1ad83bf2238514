// Gathers the elements of a list, and keeps no more of them than it is asked to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "codec.hpp"

namespace bitflect::detail {

/// For some lists of a packet, by their numbers, the block whose elements an outline keeps.
using open_blocks = std::map<std::uint64_t, std::size_t>;

/// A list in an outline is `written`, and its `bits` are a digest of its elements. Its items are its size, its number
/// in the packet, and then a block for each `block_size` elements, with their digest. Only an open block has items.
struct folded_list {
  static constexpr std::size_t block_size = 256;
  static constexpr std::size_t size_item = 0;
  static constexpr std::size_t number_item = 1;
  static constexpr std::size_t first_block = 2;

  static bool is_one(const datum& value) { return value.type == datum::form::written && !value.items.empty(); }

  /// Equal values have one digest, whichever of their blocks are open.
  static std::uint64_t digest_of(const datum& value) {
    std::uint64_t digest = mixed(static_cast<std::uint64_t>(value.type), value.bits);
    if (is_one(value)) return digest;
    for (const char character : value.text) digest = mixed(digest, static_cast<unsigned char>(character));
    for (const datum& item : value.items) digest = mixed(digest, digest_of(item));
    return digest;
  }

  static std::uint64_t mixed(std::uint64_t digest, std::uint64_t number) {
    const std::uint64_t spread = (digest + 1) * 0x9e3779b97f4a7c15;
    const std::uint64_t joined = (spread ^ spread >> 32U ^ number) * 0xbf58476d1ce4e5b9;
    return joined ^ joined >> 29U;
  }
};

class list_builder {
 public:
  explicit list_builder(keeping kept) : kept_(kept == keeping::outline ? keeping::tree : kept) {}
  /// Folds the list. `open_block` may be `none`.
  list_builder(std::uint64_t number, std::size_t open_block)
      : kept_(keeping::outline), number_(number), open_block_(open_block) {}

  void add(datum element) {
    if (kept_ == keeping::outline) {
      if (datum* const block = fold(folded_list::digest_of(element))) block->items.push_back(std::move(element));
      return;
    }
    if (kept_ == keeping::tree) {
      list_.push(std::move(element));
      return;
    }
    list_.type = datum::form::written;
    if (kept_ == keeping::nothing) return;
    breaks_ = breaks_ || element.has_parts();
    list_.text += list_.text.empty() ? "[\n" : ",\n";
    list_.text += to_json_lines(element);
  }

  /// For a folded list: an element that is only compared, so that its code can stand for it.
  void add_code(std::uint64_t code) {
    if (datum* const block = fold(code)) block->items.push_back(datum::of(code));
  }

  datum finish() {
    if (!list_.text.empty()) {
      if (!breaks_) std::ranges::replace(list_.text.erase(1, 1), '\n', ' ');
      list_.text += breaks_ ? "\n]" : "]";
    }
    return std::move(list_);
  }

 private:
  /// Counts one more element, and returns its block if that is open.
  datum* fold(std::uint64_t digest) {
    if (list_.items.empty()) list_ = {datum::form::written, 0, "", {datum::of(0U), datum::of(number_)}};
    const std::uint64_t index = list_.items[folded_list::size_item].bits++;
    if (index % folded_list::block_size == 0) list_.items.emplace_back();
    datum& block = list_.items.back();
    block.bits = folded_list::mixed(block.bits, digest);
    list_.bits = folded_list::mixed(list_.bits, digest);
    return index / folded_list::block_size == open_block_ ? &block : nullptr;
  }

  keeping kept_;
  std::uint64_t number_ = 0;
  std::size_t open_block_ = none;
  datum list_{datum::form::list};
  bool breaks_ = false;
};

}  // namespace bitflect::detail
