// A block that arrives in parts.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "../snapshot/bit_sets.hpp"
#include "../snapshot/bit_stream.hpp"
#include "../snapshot/block.hpp"

namespace bitflect::detail {

struct assembly_key {
  auto operator<=>(const assembly_key&) const = default;

  std::uint64_t stream;
  std::size_t map;
  std::uint32_t slot;
};

/// Its memory follows the parts that have come, and not the size that they claim.
class assembly {
 public:
  /// The most that `add` takes for so many cells.
  static constexpr std::size_t memory_for(std::size_t cells) noexcept { return (cells / 64 + 2) * page_memory; }

  [[nodiscard]] std::size_t memory() const noexcept { return pages_.size() * page_memory; }
  [[nodiscard]] bool is_complete() const noexcept { return cells_ != 0 && cell_bytes * cells_ >= size; }

  /// Reads so many cells, which lie inside the block.
  void add(std::size_t first, std::size_t count, bit_cursor& in) {
    for (std::size_t cell = first; cell < first + count;) {
      page& to = pages_[cell / 64];
      const std::size_t in_page = lesser(first + count - cell, 64 - cell % 64);
      in.take_bytes(
          std::span(to.bytes).subspan(cell % 64 * cell_bytes, lesser(in_page * cell_bytes, size - cell * cell_bytes)));
      const std::uint64_t added = low_bits(narrow<unsigned>(in_page)) << cell % 64;
      cells_ += count_of(added & ~to.cells);
      to.cells |= added;
      cell += in_page;
    }
  }

  void copy_to(std::vector<std::byte>& block) const {
    block.clear();
    for (const auto& [index, next] : pages_) block.insert(block.end(), next.bytes.begin(), next.bytes.end());
    block.resize(size);
  }

  void clear() noexcept {
    pages_.clear();
    cells_ = 0;
  }

  std::uint64_t start = 0;  ///< The packet in which the transfer began, which tells it from others.
  std::size_t size = 0;
  std::size_t counted = 0;      ///< What the receiver has counted of its memory.
  std::uint64_t delivered = 0;  ///< The `start` of the last block that the slot has taken.

 private:
  struct page {
    std::array<std::byte, 64 * cell_bytes> bytes{};
    std::uint64_t cells = 0;
  };

  static constexpr std::size_t page_memory = sizeof(page) + 64;

  std::map<std::size_t, page> pages_;
  std::size_t cells_ = 0;
};

}  // namespace bitflect::detail
