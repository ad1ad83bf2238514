// A recording with a time for each packet, which a later version of the program can read back.
#pragma once

#include <chrono>
#include <cstddef>
#include <iosfwd>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <bitflect/delta/calls.hpp>
#include <bitflect/inspect/json_sink.hpp>
#include <bitflect/schema/message_set.hpp>

namespace bitflect {

/// `T` is a message's type or a `message_set`. The stream must be binary, and must outlive the writer. Each packet is
/// flushed, and a stream that has failed is an error.
template <class T, detail::dialect Dialect = native>
class replay_writer {
 public:
  explicit replay_writer(std::ostream& out) : out_(&out) {
    detail::write_replay_head(out, *detail::schema_of<T, Dialect>());
  }

  template <detail::call_argument Options = detail::default_limits>
  result write(const T& value, std::chrono::nanoseconds time, const Options& options = {}) {
    const result sent = bitflect::encode<Dialect>(value, bytes_, options);
    return sent ? store({bytes_, time.count()}) : sent;
  }

  /// A delta is smaller, but only a program with exactly this schema can read it.
  template <detail::call_argument Options = detail::default_limits>
    requires std::is_same_v<Dialect, native>
  result write_delta(const T& baseline, const T& value, std::chrono::nanoseconds time, const Options& options = {}) {
    const result sent = bitflect::encode_delta(baseline, value, bytes_, options);
    return sent ? store({bytes_, time.count(), true}) : sent;
  }

  /// Stores a packet that is encoded already, such as one of a message set. It must not be a delta.
  template <detail::input_buffer Input>
  result add(const Input& packet, std::chrono::nanoseconds time) {
    return store({detail::input_bytes(packet), time.count()});
  }

 private:
  result store(const detail::timed_packet& packet) {
    return detail::write_timed_packet(*out_, packet)
               ? result(std::uint64_t{8} * packet.bytes.size())
               : detail::failure_in<T>(0, errc::buffer_too_small, "the packet could not be written to the stream");
  }

  std::ostream* out_;
  std::vector<std::byte> bytes_;
};

/// Reads what a `replay_writer` or a `recorder` wrote, if `T` can read that schema. The stream must outlive it.
template <class T, detail::dialect Dialect = native>
class replay_reader {
 public:
  explicit replay_reader(std::istream& in) : file_(in, *detail::schema_of<T, Dialect>()) {}

  /// Moves to the next packet. It is false at the end of the file, and once there is a `problem`.
  [[nodiscard]] bool next() { return file_.next(); }

  /// Why the file cannot be read any further. It is empty for a good file.
  [[nodiscard]] const std::string& problem() const noexcept { return file_.problem; }

  [[nodiscard]] std::chrono::nanoseconds time() const noexcept {
    return std::chrono::nanoseconds(file_.packet.nanoseconds);
  }
  [[nodiscard]] bool is_delta() const noexcept { return file_.packet.is_delta; }
  /// It lasts until `next`.
  [[nodiscard]] std::span<const std::byte> packet() const noexcept { return file_.packet.bytes; }

  template <detail::call_argument Options = detail::default_limits>
  result read(T& value, const Options& options = {}) const {
    if (is_delta()) return detail::failure_in<T>(0, errc::invalid_value, "the packet is a delta; use read_delta");
    return bitflect::decode<Dialect>(packet(), value, options);
  }

  /// It reads a whole packet too. `baseline` may be `value` itself.
  template <detail::call_argument Options = detail::default_limits>
    requires std::is_same_v<Dialect, native>
  result read_delta(const T& baseline, T& value, const Options& options = {}) const {
    return is_delta() ? bitflect::decode_delta(packet(), baseline, value, options) : read(value, options);
  }

 private:
  detail::replay_file file_;
};

}  // namespace bitflect
