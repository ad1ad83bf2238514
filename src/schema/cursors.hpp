// Cursors whose mode is chosen at run time. They have the members that the library's own codes call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <bitflect/core/limits.hpp>

#include "codec.hpp"

namespace bitflect::detail {

/// How many containers and other values there may be for each level of structs, on average.
inline constexpr std::size_t nodes_a_struct = 10;

class schema_cursor {
 public:
  bool refuse(errc code, std::string cause) {
    if (!problem) problem = {code, mark_, path_text(path), std::move(cause)};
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

  void point_at(std::uint64_t bit) noexcept { mark_ = bit; }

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

  /// Runs `work` bit-packed.
  bool in_bits(auto work) {
    const bool was_packed = std::exchange(is_packed, true);
    const bool ok = work();
    is_packed = was_packed;
    return ok;
  }

  bool is_packed = true;
  std::size_t max_depth = limits{}.max_depth;
  std::vector<path_step> path;
  failure problem;

 private:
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
    for (unsigned done = 0; done < size;) {
      const auto piece = lesser(size - done, narrow<unsigned>(8 - bit % 8));
      value |= (load<1>(&bytes[narrow<std::size_t>(bit / 8)]) >> bit % 8 & low_bits(piece)) << done;
      done += piece;
      bit += piece;
    }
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
                  most_memory);
  }

  /// Whether the bits from `start` on are `code`.
  [[nodiscard]] bool has_read(std::uint64_t start, const packed_value& code) const noexcept {
    if (bit - start != code.bits) return false;
    const auto bit_of = [](std::span<const std::byte> from, std::uint64_t i) {
      return load<1>(&from[narrow<std::size_t>(i / 8)]) >> i % 8 & 1U;
    };
    for (std::uint64_t i = 0; i < code.bits; ++i)
      if (bit_of(bytes, start + i) != bit_of(code.bytes, i)) return false;
    return true;
  }

  [[nodiscard]] std::uint64_t position() const noexcept { return bit; }
  [[nodiscard]] std::uint64_t remaining_bits() const noexcept { return end - bit; }

  std::span<const std::byte> bytes;
  std::uint64_t bit = 0;
  std::uint64_t end;
  std::uint64_t memory_used = 0;
  std::uint64_t most_memory = unbounded;
};

class schema_output : public schema_cursor {
 public:
  static constexpr bool packed = true;  // `append` does the rounding.

  bool append(std::uint64_t value, unsigned bits) {
    for (unsigned left = field_bits(bits, is_packed); left != 0;) {
      if (code.bits % 8 == 0) code.bytes.emplace_back();
      const auto piece = lesser(left, narrow<unsigned>(8 - code.bits % 8));
      code.bytes.back() |= static_cast<std::byte>((value & low_bits(piece)) << code.bits % 8);
      value >>= piece;
      left -= piece;
      code.bits += piece;
    }
    return expect(code.bits <= most_bits, errc::buffer_too_small, "the message is longer than {} bits", most_bits);
  }

  template <unsigned Bits>
  bool put(std::uint64_t value) {
    return append(value, Bits);
  }

  bool append(const packed_value& part) {
    for (std::size_t i = 0; i < part.bytes.size(); ++i)
      if (!append(load<1>(&part.bytes[i]), narrow<unsigned>(lesser<std::uint64_t>(part.bits - 8 * i, 8)))) return false;
    return true;
  }

  [[nodiscard]] bool clamps(const node& type) const noexcept { return type.clamps && source != origin::cpp_type; }

  /// In an aligned message, fills the byte.
  void pad() noexcept {
    if (!is_packed) code.bits = 8 * bytes_for(code.bits);
  }

  packed_value code;
  origin source = origin::user;
  std::uint64_t most_bits = unbounded;
};

}  // namespace bitflect::detail
