// encode_delta, decode_delta and measure_delta.
#pragma once

#include <memory>

#include <bitflect/call/decode.hpp>
#include <bitflect/call/encode.hpp>
#include <bitflect/delta/message.hpp>

namespace bitflect {

/// For `encode_delta`: the reader is sure to have this baseline and this `delta_hash`, so the delta needs no check.
///
/// For `decode_delta`: the baseline is a decoded value that nothing has changed since. What has not changed is then
/// copied from it, and not validated and rounded again.
template <class T>
[[nodiscard]] trusted_baseline<T> trusted(const T& baseline) noexcept {
  return {std::addressof(baseline)};
}

/// As `encode`, but writes only how `value` differs from `baseline`.
template <class T, class Buffer, detail::call_argument Options = detail::default_limits>
result encode_delta(const T& baseline, const T& value, Buffer&& buffer, const Options& options = {}) {
  return detail::encode_into<detail::delta_message<const T>>({&baseline, &value}, buffer,
                                                             detail::options_from(options));
}

template <class T, detail::trusted_for<T> Baseline, class Buffer,
          detail::call_argument Options = detail::default_limits>
result encode_delta(Baseline baseline, const T& value, Buffer&& buffer, const Options& options = {}) {
  return detail::encode_into<detail::delta_message<const T, false>>({baseline.value, &value}, buffer,
                                                                    detail::options_from(options));
}

/// The result that `encode_delta` would give, without writing.
template <class T, detail::call_argument Options = detail::default_limits>
result measure_delta(const T& baseline, const T& value, const Options& options = {}) {
  return detail::measure_message<detail::delta_message<const T>>({&baseline, &value}, detail::options_from(options));
}

template <class T, detail::trusted_for<T> Baseline, detail::call_argument Options = detail::default_limits>
result measure_delta(Baseline baseline, const T& value, const Options& options = {}) {
  return detail::measure_message<detail::delta_message<const T, false>>({baseline.value, &value},
                                                                        detail::options_from(options));
}

/// Gives `value` what a full encode and decode would. `baseline` is the writer's, or what it decoded to; it may be
/// `value` itself.
template <class Input, class T, detail::call_argument Options = detail::default_limits>
result decode_delta(const Input& input, const T& baseline, T& value, const Options& options = {}) {
  if constexpr (detail::are_decode_arguments<Input, T>()) {
    typename detail::delta_message<T>::type pair{&baseline, &value};
    return detail::decode_at<detail::delta_message<T>, detail::ending::with_input>(detail::input_bytes(input), 0, pair,
                                                                                   detail::options_from(options));
  } else {
    return result(0);
  }
}

template <class Input, class T, detail::call_argument Options = detail::default_limits>
result decode_delta(const Input& input, trusted_baseline<T> baseline, T& value, const Options& options = {}) {
  auto settings = detail::options_from(options);
  settings.trusts_baseline = true;
  return bitflect::decode_delta(input, *baseline.value, value, settings);
}

}  // namespace bitflect
