// Cursors whose mode is chosen at run time. They have the members that the library's own codes call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <bitflect/core/cursor.hpp>
#include <bitflect/core/limits.hpp>

#include "codec.hpp"

namespace bitflect::detail {

/// How many containers and other values there may be for each level of structs, on average.
inline constexpr std::size_t nodes_a_struct = 10;

class schema_cursor {
 public:
  bool refuse(errc code, std::string cause) {
    if (!problem) problem = {code, mark_, path_in_error(path_with_alternatives()), std::move(cause)};
    return false;
  }

  template <class... Values>
  bool fail(errc code, literal cause, Values... values) {
    return refuse(code, cause_text(cause.text, std::array<argument, 3>{argument(values)...}));
  }

  template <class... Values>
  bool expect(bool holds, errc code, literal cause, Values... values) {
    return holds || fail(code, cause, values...);
  }

  /// Runs `work` one step further along the path.
  bool inside(const path_step& next, auto work) {
    path.push_back(next);
    if (!work()) return false;
    path.pop_back();
    return true;
  }

  /// Runs `work` on an alternative of a variant. Its index is part of an error's path, but not of a report's.
  bool in_alternative(std::size_t index, auto work) {
    alternatives_.emplace_back(path.size(), index);
    const bool ok = work();
    alternatives_.pop_back();
    return ok;
  }

  void point_at(std::uint64_t bit) noexcept { mark_ = bit; }
  [[nodiscard]] std::uint64_t error_position() const noexcept { return mark_; }

  void take_order_of(const wire_format* format) noexcept {
    big_endian = format != nullptr && format->is_big_endian();
    highest_first = format != nullptr && format->is_highest_first();
    has_long_varints = format != nullptr && accepts_long_varints(*format);
  }

  /// As `mode::in_byte_order`.
  [[nodiscard]] std::uint64_t in_byte_order(std::uint64_t value, unsigned bits) const noexcept {
    return big_endian == fills_from_top() || bits % 8 != 0 ? value : swap_bytes(value, bits / 8);
  }
  [[nodiscard]] bool fills_from_top() const noexcept { return is_packed && highest_first; }

  /// The cells of the struct around one that names so many of its rows, or null if there are fewer.
  [[nodiscard]] const std::uint64_t* outer_for(const node& type) const noexcept {
    return type.outer_rows <= outer_count ? rows.outer : nullptr;
  }

  /// Runs `work` on the payload of a step, during which a child sees the cells of the rows before it.
  bool as_parent(const node& type, const step& payload, const std::uint64_t* words, auto work) {
    if (!payload.has_details() || type.details_of(payload).child_cells == no_index) return work();
    const std::uint64_t* const outer = std::exchange(rows.outer, words + type.details_of(payload).child_cells);
    const std::size_t count = std::exchange(outer_count, payload.row);
    const bool ok = work();
    rows.outer = outer;
    outer_count = count;
    return ok;
  }

  /// Runs `work` inside a value of this type, within the limit on depth.
  bool nested(const node& type, auto work) {
    const std::size_t levels = type.is_record() ? 1 : 0;
    if (structs_ + levels > max_depth || nodes_ / nodes_a_struct >= greater(max_depth, limits{}.max_depth))
      return fail(errc::too_deep, "the nesting is deeper than the limit of {}", max_depth);
    structs_ += levels;
    ++nodes_;
    const bool ok = work();
    structs_ -= levels;
    --nodes_;
    return ok;
  }

  /// Whether `bytes` has `code` from bit `start` on. It must be long enough.
  [[nodiscard]] bool has_at(std::span<const std::byte> bytes, std::uint64_t start,
                            const packed_value& code) const noexcept {
    const auto bit_of = [this](std::span<const std::byte> from, std::uint64_t i) {
      return load<1>(&from[narrow<std::size_t>(i / 8)]) >> (highest_first ? 7 - i % 8 : i % 8) & 1U;
    };
    for (std::uint64_t i = 0; i < code.bits; ++i)
      if (bit_of(bytes, start + i) != bit_of(code.bytes, i)) return false;
    return true;
  }

  /// Runs `work` bit-packed.
  bool in_bits(auto work) {
    const bool was_packed = std::exchange(is_packed, true);
    const bool ok = work();
    is_packed = was_packed;
    return ok;
  }

  bool is_packed = true;
  bool big_endian = false;
  bool highest_first = false;
  bool has_long_varints = false;
  row_exchange rows;
  std::size_t outer_count = 0;
  unsigned open_delta_lists = 0;  ///< The sequences with `each_as_delta` around this value.
  std::size_t max_depth = limits{}.max_depth;
  std::vector<path_step> path;
  failure problem;

 private:
  [[nodiscard]] std::vector<path_step> path_with_alternatives() const {
    std::vector<path_step> steps;
    auto alternative = alternatives_.begin();
    for (std::size_t depth = 0; depth <= path.size(); ++depth) {
      for (; alternative != alternatives_.end() && alternative->first == depth; ++alternative)
        steps.push_back({.index = alternative->second});
      if (depth < path.size()) steps.push_back(path[depth]);
    }
    return steps;
  }

  std::vector<std::pair<std::size_t, std::size_t>> alternatives_;  // Each has the length of the path, and its index.
  std::uint64_t mark_ = 0;
  std::size_t structs_ = 0;
  std::size_t nodes_ = 0;
};

class schema_input : public schema_cursor {
 public:
  static constexpr bool packed = true;  // `read` does the rounding.

  schema_input(std::span<const std::byte> input, std::uint64_t end_bit) : bytes(input), end(end_bit) {}

  bool read(std::uint64_t& value, unsigned bits) {
    const unsigned size = field_bits(bits, is_packed);
    if (!need(size)) return false;
    value = 0;
    unsigned done = 0;
    if (const auto first = narrow<std::size_t>(bit / 8); !fills_from_top() && first + 8 <= bytes.size()) {
      done = lesser(size, bits_per_load);
      value = load<8>(&bytes[first]) >> bit % 8 & low_bits(done);
      bit += done;
    }
    while (done < size) {
      const auto piece = lesser(size - done, narrow<unsigned>(8 - bit % 8));
      const std::uint64_t byte = load<1>(&bytes[narrow<std::size_t>(bit / 8)]);
      if (fills_from_top())
        value = value << piece | (byte >> (8 - bit % 8 - piece) & low_bits(piece));
      else
        value |= (byte >> bit % 8 & low_bits(piece)) << done;
      done += piece;
      bit += piece;
    }
    value = in_byte_order(value, size);
    return expect(value <= low_bits(bits), errc::stray_bits, "{} does not fit in {} bits", value, bits);
  }

  /// As `read`, but leaves it to the caller to check the bits that round the field up to a byte.
  bool read_field(std::uint64_t& value, unsigned bits) { return read(value, field_bits(bits, is_packed)); }

  template <unsigned Bits>
  bool take(std::uint64_t& value) {
    return read(value, Bits);
  }

  bool need(std::uint64_t bits) {
    point_at(bit);
    return expect(bits <= remaining_bits(), errc::truncated, "the input ends: {} bits are needed and {} are left", bits,
                  remaining_bits());
  }

  /// Counts memory as the compiled codec would.
  bool charge(std::uint64_t count, std::uint64_t size) {
    memory_used = saturating_add(memory_used, saturating_multiply(count, size));
    return expect(memory_used <= most_memory, errc::too_large, "the decoded data is larger than the limit of {} bytes",
                  limit_in_errors);
  }

  /// Whether the bits from `start` on are `code`.
  [[nodiscard]] bool has_read(std::uint64_t start, const packed_value& code) const noexcept {
    return bit - start == code.bits && has_at(bytes, start, code);
  }

  void end_at(std::uint64_t last) noexcept { end = last; }

  [[nodiscard]] std::uint64_t position() const noexcept { return bit; }
  [[nodiscard]] std::uint64_t remaining_bits() const noexcept { return end - bit; }

  std::span<const std::byte> bytes;
  std::uint64_t bit = 0;
  std::uint64_t end;
  std::uint64_t memory_used = 0;
  std::uint64_t most_memory = unbounded;
  std::uint64_t limit_in_errors = unbounded;  ///< The whole limit, where several messages share it.
};

class schema_output : public schema_cursor {
 public:
  static constexpr bool packed = true;  // `append` does the rounding.

  bool append(std::uint64_t value, unsigned bits) {
    value = in_byte_order(value, field_bits(bits, is_packed));
    for (unsigned left = field_bits(bits, is_packed); left != 0;) {
      if (code.bits % 8 == 0) code.bytes.emplace_back();
      const auto piece = lesser(left, narrow<unsigned>(8 - code.bits % 8));
      left -= piece;
      if (fills_from_top()) {
        code.bytes.back() |= static_cast<std::byte>((value >> left & low_bits(piece)) << (8 - code.bits % 8 - piece));
      } else {
        code.bytes.back() |= static_cast<std::byte>((value & low_bits(piece)) << code.bits % 8);
        value >>= piece;
      }
      code.bits += piece;
    }
    return expect(code.bits <= most_bits, errc::buffer_too_small, "the message is longer than {} bits", most_bits);
  }

  template <unsigned Bits>
  bool put(std::uint64_t value) {
    return append(value, Bits);
  }

  bool append(const packed_value& part) { return append(part, 0, part.bits); }

  /// Appends the bits of `part` from `first` up to `end`.
  bool append(const packed_value& part, std::uint64_t first, std::uint64_t end) {
    for (unsigned piece = 0; first != end; first += piece) {
      piece = narrow<unsigned>(lesser(end - first, 8 - first % 8));
      const std::uint64_t byte = load<1>(&part.bytes[narrow<std::size_t>(first / 8)]);
      if (!append(byte >> (fills_from_top() ? 8 - first % 8 - piece : first % 8) & low_bits(piece), piece))
        return false;
    }
    return true;
  }

  /// Puts `part` in place of the `size` bits from `first` on. The time is in step with the bits from there on.
  bool replace(std::uint64_t first, std::uint64_t size, const packed_value& part) {
    const auto kept = narrow<std::size_t>(first / 8);
    const packed_value old{{code.bytes.begin() + static_cast<std::ptrdiff_t>(kept), code.bytes.end()},
                           code.bits - 8 * kept};
    code.bytes.resize(kept);
    code.bits = 8 * kept;
    return append(old, 0, first % 8) && append(part) && append(old, first % 8 + size, old.bits);
  }

  [[nodiscard]] std::uint64_t position() const noexcept { return code.bits; }

  [[nodiscard]] bool clamps(const node& type) const noexcept {
    return type.clamps && (source != origin::cpp_type || is_for_sending);
  }

  /// In an aligned message, fills the byte.
  void pad() noexcept {
    if (!is_packed) code.bits = 8 * bytes_for(code.bits);
  }

  packed_value code;
  origin source = origin::user;
  bool is_for_sending = false;  ///< The value has the form of `origin::cpp_type`, but is no default, and so is clamped.
  std::uint64_t most_bits = unbounded;
};

}  // namespace bitflect::detail
