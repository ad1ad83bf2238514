// The parts of encode and decode that all types share.
#include <bitflect/core/hide_macros.inc>

#include <cstddef>
#include <cstring>
#include <span>

#include <bitflect/call/decode.hpp>
#include <bitflect/call/encode.hpp>
#include <bitflect/call/packet.hpp>

namespace bitflect::detail {

call start_call(const call_settings& settings, std::size_t first_byte, std::size_t input_bytes) noexcept {
  call state(settings, input_bytes);
  state.rows.message_start = std::uint64_t{8} * first_byte;
  return state;
}

template result encode_with(const message_writer<writer<usual_mode<false>>>&, const void*, std::span<std::byte>,
                            std::size_t, const call_settings&);
template result encode_with(const message_writer<writer<usual_mode<true>>>&, const void*, std::span<std::byte>,
                            std::size_t, const call_settings&);
template result decode_with(const message_reader<usual_mode<false>>&, std::span<const std::byte>, std::size_t, ending,
                            void*, const call_settings&);
template result decode_with(const message_reader<usual_mode<true>>&, std::span<const std::byte>, std::size_t, ending,
                            void*, const call_settings&);

std::size_t encode_by_way_of_stack(inline_encoder encode, const void* value, std::span<std::byte> room,
                                   const call_settings& settings) {
  stack_buffer stack;
  if (room.size() >= stack.size()) return inline_failure;
  const std::size_t bits = encode(value, stack.data(), stack.size(), settings);
  if (bits == inline_failure || bytes_for(bits) > room.size()) return inline_failure;
  if (bits != 0) std::memcpy(room.data(), stack.data(), bytes_for(bits));
  return bits;
}

result refuse_after_rest(std::size_t size) noexcept {
  report failure;
  failure.start(errc::buffer_too_small, std::uint64_t{8} * size, "the message before it runs to the end of the packet");
  return failure.finish(nullptr);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
