// schema_json, layout, explain, the profiler and the recorder. `T` is a message's type or a `message_set`.
#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <bitflect/core/buffer.hpp>
#include <bitflect/inspect/json_sink.hpp>
#include <bitflect/schema/runtime.hpp>

namespace bitflect {
namespace detail {

template <class Options>
using context_in =
    typename std::remove_cvref_t<decltype(detail::options_from(std::declval<const Options&>()))>::context_type;

/// A call's last argument, for an object that outlives the call. It may own the context that `options` points to.
template <class Options>
struct kept_options {
  explicit kept_options(Options argument) : given(std::move(argument)) {}

  Options given;
  call_options<context_in<Options>> options = detail::options_from(given);
};

}  // namespace detail

/// What the `bitflect` tool reads.
template <class T, detail::dialect Dialect = native>
[[nodiscard]] std::string schema_json() {
  return detail::json_of(*detail::schema_of<T, Dialect>());
}

/// Each member's flag, presence rule, encoding and size.
template <class T, detail::dialect Dialect = native>
[[nodiscard]] type_layout layout() {
  return detail::layout_of(*detail::schema_of<T, Dialect>());
}

/// Each bit range of a packet, as far as it is good. It runs the user's codecs, with `options`, but no hook or
/// `from_wire`.
template <class T, detail::dialect Dialect = native, detail::input_buffer Input,
          detail::call_argument Options = detail::default_limits>
[[nodiscard]] explanation explain(const Input& packet, const Options& options = {}) {
  const auto given = detail::options_from(options);
  return detail::explain_packet(*detail::schema_of<T, Dialect, detail::context_in<Options>>(&given),
                                detail::input_bytes(packet), {given.limits, &given});
}

/// Finds where the bits of many packets go. It keeps `options` for the user's codecs.
template <class T, detail::dialect Dialect = native>
class profiler {
 public:
  template <detail::call_argument Options = detail::default_limits>
  explicit profiler(Options options = {})
      : profiler(std::make_shared<const detail::kept_options<Options>>(std::move(options))) {}

  /// False for a bad packet, which is only counted.
  template <detail::input_buffer Input>
  bool add(const Input& packet) {
    return totals_.add(detail::input_bytes(packet), {limits_, options_.get()});
  }

  [[nodiscard]] bandwidth_profile report() const { return totals_.report(); }

 private:
  template <class Options>
  explicit profiler(const std::shared_ptr<const detail::kept_options<Options>>& kept)
      : totals_(detail::schema_of<T, Dialect>(&kept->options)),
        limits_(kept->options.limits),
        options_(kept, &kept->options) {}

  detail::profile_totals totals_;
  limits limits_;
  std::shared_ptr<const void> options_;
};

/// Writes a recording, with its schema, for `bitflect profile`. The stream must be binary, and must outlive it.
template <class T, detail::dialect Dialect = native>
class recorder {
 public:
  explicit recorder(std::ostream& out) : out_(&out) { detail::write_recording_head(out, schema_json<T, Dialect>()); }

  /// Flushes the stream, and returns false if it has failed.
  template <detail::input_buffer Input>
  bool add(const Input& packet) {
    return detail::write_recorded_packet(*out_, detail::input_bytes(packet));
  }

 private:
  std::ostream* out_;
};

}  // namespace bitflect
