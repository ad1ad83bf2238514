// The typed half of models and snapshots: a type's layout, and a value's encoding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <bitflect/call/decode.hpp>
#include <bitflect/call/encode.hpp>
#include <bitflect/delta/refusal.hpp>
#include <bitflect/inspect/json_sink.hpp>
#include <bitflect/model/outline.hpp>
#include <bitflect/model/runtime.hpp>

namespace bitflect::detail {

/// Most types need only their outline, and then the program links neither the schema's reader nor its writer.
template <class T>
BITFLECT_DETAIL_COLD std::shared_ptr<const record_layout> make_record_layout() {
  const schema_hashes hashes{hash_schema<T, native>(), former_schema_hash<T, native>()};
  if constexpr (needs_schema_reader<T>)
    return detail::lay_out_records(schema_of<T, native>(), hashes, &measure_by_schema);
  else
    return detail::lay_out_records(outline_of<T>(), hashes, nullptr);
}

/// It is made once, and never freed, since errors point to its names. The constructor of a global may call it.
template <class T>
const std::shared_ptr<const record_layout>& layout_of_records() {
  static_cast<void>(sizeof(codec_for_deltas<T>));  // It refuses what a delta refuses.
  static_cast<void>(diagnose<T, hidden_codec_finding<T>>());
  static const auto* const layout = new std::shared_ptr(make_record_layout<T>());
  return *layout;
}

struct codec_log_into : codec_log {
  explicit codec_log_into(encoded_value& target) noexcept : codec_log{&append}, value(&target) {}

  static void append(codec_log& self, std::uint64_t bits) {
    static_cast<codec_log_into&>(self).value->codec_bits.push_back(narrow<std::uint32_t>(lesser(bits, low_bits(32))));
  }

  encoded_value* value;
};

/// Encodes into the room that `to` has now. `options` has its log.
template <class Message, class Context>
BITFLECT_DETAIL_INLINE result encode_in_room(const typename Message::type& value, encoded_value& to,
                                             const call_options<Context>& options) {
  to.codec_bits.clear();
  return detail::encode_at<Message>(value, {to.bytes.data(), to.bytes.size() - encoded_value::slack}, 0, options);
}

/// Tries again with more room, for as long as the lack of it is why `outcome` is a failure.
template <class Message, class Context>
BITFLECT_DETAIL_COLD void encode_in_more_room(const typename Message::type& value, encoded_value& to,
                                              const call_options<Context>& options, result& outcome) {
  while (report::is_out_of_room(outcome.error()) && to.bytes.size() <= none / 8) {
    to.bytes.resize(4 * to.bytes.size());
    outcome = detail::encode_in_room<Message>(value, to, options);
  }
}

/// Encodes into the room that `to` has, which grows until it is enough.
template <class Message, class Context>
result encode_as_value(const typename Message::type& value, encoded_value& to, call_options<Context> options) {
  constexpr std::size_t least_room = Message::inline_room + 2 * largest_run_bytes;
  if (to.bytes.size() < least_room) [[unlikely]]
    to.bytes.resize(least_room);
  codec_log_into log(to);
  options.codec_bits = &log;
  // A result is large. With one variable and one `return`, it is built in the caller's place and never copied.
  result outcome = detail::encode_in_room<Message>(value, to, options);
  if (!outcome) [[unlikely]]
    detail::encode_in_more_room<Message>(value, to, options, outcome);
  to.bits = outcome.bits();
  return outcome;
}

}  // namespace bitflect::detail
