// The typed half of models and snapshots: a type's layout, and a value's encoding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <bitflect/call/decode.hpp>
#include <bitflect/call/encode.hpp>
#include <bitflect/delta/message.hpp>
#include <bitflect/inspect/json_sink.hpp>
#include <bitflect/model/runtime.hpp>

namespace bitflect::detail {

/// It is made once, and never freed, since errors point to its names.
template <class T>
const std::shared_ptr<const record_layout>& layout_of_records() {
  static_cast<void>(sizeof(typename delta_message<T>::codec::inner));  // It refuses what a delta refuses.
  static const auto* const layout =
      new std::shared_ptr(lay_out_records(schema_of<T, native>(), schema_hash<T, native>));
  return *layout;
}

struct codec_log_into : codec_log {
  explicit codec_log_into(encoded_value& target) noexcept : codec_log{&append}, value(&target) {}

  static void append(codec_log& self, std::uint64_t bits) {
    static_cast<codec_log_into&>(self).value->codec_bits.push_back(narrow<std::uint32_t>(lesser(bits, low_bits(32))));
  }

  encoded_value* value;
};

/// Encodes into the room that `to` has, which grows until it is enough.
template <class Message, class Context>
result encode_as_value(const typename Message::type& value, encoded_value& to, call_options<Context> options) {
  codec_log_into log(to);
  options.codec_bits = &log;
  for (std::size_t size = greater(to.bytes.size(), Message::inline_room + 2 * largest_run_bytes);; size *= 4) {
    to.bytes.resize(size);
    to.codec_bits.clear();
    const result outcome =
        encode_at<Message>(value, std::span(to.bytes).first(size - encoded_value::slack), 0, options);
    to.bits = outcome.bits();
    if (outcome.error().code != errc::buffer_too_small || size > none / 8) return outcome;
  }
}

}  // namespace bitflect::detail
