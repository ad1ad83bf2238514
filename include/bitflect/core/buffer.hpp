// What counts as a buffer of bytes.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>

#include <bitflect/core/compiler.hpp>

namespace bitflect {
namespace detail {

template <class T>
concept byte_like = std::same_as<T, std::byte> || std::same_as<T, char> || std::same_as<T, unsigned char>;

template <class Buffer>
using buffer_element = std::remove_pointer_t<decltype(std::data(std::declval<Buffer&>()))>;

template <class Buffer>
concept input_buffer = byte_like<std::remove_const_t<buffer_element<Buffer>>> && requires(Buffer& b) { std::size(b); };

template <class Buffer>
concept output_buffer = input_buffer<Buffer> && byte_like<buffer_element<Buffer>>;

template <class Buffer>
concept growable_buffer = output_buffer<Buffer> && requires(Buffer& buffer) { buffer.resize(buffer.capacity()); };

/// A buffer that owns its bytes passes its own constness on to them, which a span does not.
template <class Buffer>
concept owning_buffer = output_buffer<Buffer> && !output_buffer<const Buffer>;

template <input_buffer Buffer>
BITFLECT_DETAIL_ENTRY_POINT std::span<const std::byte> input_bytes(const Buffer& buffer) noexcept {
  if constexpr (std::is_same_v<Buffer, std::span<const std::byte>>)
    return buffer;
  else
    return {reinterpret_cast<const std::byte*>(std::data(buffer)), std::size(buffer)};
}

template <output_buffer Buffer>
BITFLECT_DETAIL_ENTRY_POINT std::span<std::byte> output_bytes(Buffer& buffer) noexcept {
  if constexpr (std::is_same_v<Buffer, std::span<std::byte>>)
    return buffer;
  else
    return {reinterpret_cast<std::byte*>(std::data(buffer)), std::size(buffer)};
}

}  // namespace detail

/// For `decode`: a message of exactly `length` bits that starts `offset` bits into some bytes, which it does not own.
class bit_span {
 public:
  template <detail::input_buffer Input>
  bit_span(const Input& input, std::uint64_t offset, std::uint64_t length) noexcept
      : bytes_(detail::input_bytes(input)), offset_(offset), length_(length) {}

  [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return bytes_; }
  [[nodiscard]] std::uint64_t offset() const noexcept { return offset_; }
  [[nodiscard]] std::uint64_t length() const noexcept { return length_; }

 private:
  std::span<const std::byte> bytes_;
  std::uint64_t offset_;
  std::uint64_t length_;
};
}  // namespace bitflect
