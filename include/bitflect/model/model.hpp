// model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <bitflect/delta/calls.hpp>
#include <bitflect/model/encoding.hpp>

namespace bitflect {
namespace detail {

template <class T, class Whole = message<T, native>>
struct baseline_message : message_of<T, typename Whole::codec, native, Whole::packed> {
  template <class Context, path Path, tracking Tracks = tracking::errors>
  using on = mode<native, Whole::packed, Context, Path, Tracks, purpose::baseline>;
};

/// Encodes what both ends know of a baseline, whether they hold the writer's object or a decoded one. If it fails, the
/// value travels as it would against an empty baseline.
template <class T>
bool encode_baseline(const T& baseline, encoded_value& to, const limits& bounds) {
  using whole = message<T, native>;
  using blanked = baseline_message<T>;
  return static_cast<bool>(detail::encode_as_value<
                           std::conditional_t<whole::form.no_user_code && !whole::form.writer_decides, whole, blanked>>(
      baseline, to, options_from(bounds)));
}

/// Copies a finished packet into a caller's buffer.
template <class T, class Buffer>
result deliver(std::span<const std::byte> packet, Buffer& buffer) {
  if constexpr (growable_buffer<Buffer>) buffer.resize(detail::lesser<std::size_t>(packet.size(), buffer.max_size()));
  const std::span<std::byte> room = detail::output_bytes(buffer);
  if (room.size() >= packet.size()) {
    std::memcpy(room.data(), packet.data(), packet.size());
    return result(std::uint64_t{8} * packet.size());
  }
  report failure;
  failure.start(errc::buffer_too_small, std::uint64_t{8} * room.size(),
                "the message does not fit the buffer of {} bytes", argument(room.size()));
  return failure.finish(signature_of<T>());
}

struct model_access;

}  // namespace detail

/// Codes deltas of a `T` with tables that were trained on recorded ones. It never changes: copies are cheap, and
/// threads may share it.
template <class T>
class model {
 public:
  /// One that is not trained. It works, but saves little.
  model() : tables_(untrained()) {}

  /// Reads what `save` gave. The file need not be trusted.
  template <detail::input_buffer Input>
  [[nodiscard]] static decoded<model> load(const Input& file) {
    decoded<model> outcome;
    detail::report failure;
    auto tables = detail::load_model(detail::layout_of_records<T>(), detail::input_bytes(file), failure);
    static_cast<result&>(outcome) =
        tables != nullptr ? result(std::uint64_t{8} * std::size(file)) : failure.finish(detail::signature_of<T>());
    if (tables != nullptr) outcome->tables_ = std::move(tables);
    return outcome;
  }

  [[nodiscard]] std::vector<std::byte> save() const { return detail::save_model(*tables_); }

  /// Both ends need the same one. It covers the schema too.
  [[nodiscard]] std::uint64_t hash() const noexcept { return detail::hash_of_model(*tables_); }

  /// As `bitflect::encode_delta`. The packet is at most one byte larger than the whole value.
  template <class Buffer, detail::call_argument Options = detail::default_limits>
  result encode_delta(const T& baseline, const T& value, Buffer&& buffer, const Options& options = {}) const {
    return encode_packet(baseline, baseline, value, buffer, detail::options_from(options));
  }

  /// The reader is sure to have this baseline and this model, so the packet needs no check.
  template <detail::trusted_for<T> Baseline, class Buffer, detail::call_argument Options = detail::default_limits>
  result encode_delta(Baseline baseline, const T& value, Buffer&& buffer, const Options& options = {}) const {
    return encode_packet(baseline, *baseline.value, value, buffer, detail::options_from(options));
  }

  /// As `bitflect::decode_delta`.
  template <detail::input_buffer Input, detail::call_argument Options = detail::default_limits>
  result decode_delta(const Input& input, const T& baseline, T& value, const Options& options = {}) const {
    const std::span<const std::byte> packet = detail::input_bytes(input);
    const result outcome = decode_packet(packet, baseline, value, detail::options_from(options));
    return outcome ? result(std::uint64_t{8} * packet.size()) : outcome;
  }

  template <detail::input_buffer Input, detail::trusted_for<T> Baseline,
            detail::call_argument Options = detail::default_limits>
  result decode_delta(const Input& input, Baseline baseline, T& value, const Options& options = {}) const {
    return decode_delta(input, *baseline.value, value, options);
  }

 private:
  using message = detail::message<T, native>;
  friend struct detail::model_access;

  static constexpr detail::baseline_check least_check() {
    return message::form.hook_may_write ? detail::baseline_check::fingerprint : detail::baseline_check::absent;
  }

  /// `given` is `baseline`, trusted or not.
  template <class Given, class Context>
  result encode_packet([[maybe_unused]] const Given& given, const T& baseline, const T& value, auto& buffer,
                       const detail::call_options<Context>& settings) const {
    detail::model_call call(*tables_);
    if (const result whole = detail::encode_as_value<message>(value, call.value(), settings); !whole) return whole;
    const bool has_baseline = detail::encode_baseline(baseline, call.baseline(), settings.limits);
    const auto check = detail::trusted_for<Given, T> ? least_check() : detail::baseline_check::with_model;
    std::span<const std::byte> packet = call.encode(has_baseline, check, settings.limits);
    if constexpr (message::form.writer_decides) {
      // A plain delta sees more of such a baseline, so it may be the shorter.
      const std::span<std::byte> room = std::span(call.value().bytes).first(packet.size() - 1);
      const result plain = room.empty() ? result(0) : bitflect::encode_delta(given, value, room.subspan(1), settings);
      if (plain.bits() != 0) {
        room[0] = static_cast<std::byte>(detail::packet_form::plain_delta);
        packet = room.first(1 + plain.bytes());
      }
    }
    return detail::deliver<T>(packet, buffer);
  }

  static const std::shared_ptr<const detail::coding_model>& untrained() {
    static const auto tables = detail::untrained_model(detail::layout_of_records<T>());
    return tables;
  }

  template <class Context>
  result decode_packet(std::span<const std::byte> packet, const T& baseline, T& value,
                       detail::call_options<Context> settings) const {
    if constexpr (message::form.has_view) return result(detail::refuse<detail::problem::cannot_view, T>());
    const auto form = static_cast<detail::packet_form>(packet.empty() ? std::byte{} : packet[0]);
    if (form == detail::packet_form::whole) return bitflect::decode(packet.subspan(1), value, settings);
    if constexpr (message::form.writer_decides) {
      if (form == detail::packet_form::plain_delta && !detail::has_model_check(packet))
        return bitflect::decode_delta(packet.subspan(1), baseline, value, settings);
    }
    detail::model_call call(*tables_);
    const bool has_baseline = detail::encode_baseline(baseline, call.baseline(), settings.limits);
    if (detail::report failure; !call.decode(packet, has_baseline, least_check(), settings.limits, failure))
      return failure.finish(message::signature());
    // The automatic limit grows with the packet and the baseline, and not with the message that they give.
    settings.limits.max_decoded_bytes =
        detail::memory_limit(settings.limits, packet.size() + call.baseline().message().size());
    return bitflect::decode(call.value().message(), value, settings);
  }

  std::shared_ptr<const detail::coding_model> tables_;
};

namespace detail {

struct model_access {
  template <class T>
  static auto& tables_of(T& trained) {
    return trained.tables_;
  }
};

}  // namespace detail

}  // namespace bitflect
