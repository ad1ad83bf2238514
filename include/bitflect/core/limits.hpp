// The optional last argument of a call: limits, and the user's context.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/core/bits.hpp>

namespace bitflect {

/// What one call may consume.
struct limits {
  /// For `max_decoded_bytes`: 64 MiB, and 128 bytes more for each byte of the input. Any other number is a fixed limit.
  static constexpr std::size_t automatic = (std::size_t{64} << 20U) + 1;

  /// Memory that a decode may fill in containers and behind pointers, whether reused or newly allocated.
  std::size_t max_decoded_bytes = automatic;
  /// Structs inside one another, the message included.
  std::size_t max_depth = 128;
};

namespace detail {

/// The bytes that a decode of `input_bytes` may fill. A delta may also keep all that its baseline holds.
constexpr std::size_t memory_limit(const limits& given, std::size_t input_bytes,
                                   std::size_t baseline_bytes = 0) noexcept {
  if (given.max_decoded_bytes != limits::automatic) return given.max_decoded_bytes;
  const std::uint64_t total =
      saturating_add(greater(limits::automatic - 1, baseline_bytes), saturating_multiply(input_bytes, 128));
  return narrow<std::size_t>(lesser<std::uint64_t>(total, ~std::size_t{0}));
}

struct no_context {};

/// Is told how many bits each outermost codec of the user's writes.
struct codec_log {
  void (*add)(codec_log& self, std::uint64_t bits);
};

/// The hooks that the inline path has run. When the compiled path then looks for the cause of a failure, it takes
/// their answers from here.
struct hook_log {
  std::size_t accepted = 0;
  bool has_rejected = false;  ///< By the hook after those.
};

struct call_settings {
  const void* context;
  bitflect::limits limits;
  std::size_t* shared_bytes = nullptr;  ///< What is left of `max_decoded_bytes`, where several messages share it.
  bool trusts_baseline = false;
  codec_log* codec_bits = nullptr;
  hook_log* hooks = nullptr;
};

/// The bytes that the next message, of `input_bytes`, may fill.
constexpr std::size_t memory_left(const call_settings& settings, std::size_t input_bytes) noexcept {
  return settings.shared_bytes != nullptr ? *settings.shared_bytes : memory_limit(settings.limits, input_bytes);
}

template <class Context>
struct call_options : call_settings {
  using context_type = Context;
};

/// `each_as_delta` tries an element both as a change and whole, which in a tree multiplies the time at each level. So
/// inside this many such sequences, an element that differs travels whole.
inline constexpr unsigned most_delta_list_trials = 4;

/// Stands for the argument where it is left out, so that the call builds nothing.
struct default_limits {};

inline constexpr call_options<no_context> default_options{{nullptr, {}}};

constexpr const call_options<no_context>& options_from(default_limits /*given*/) noexcept { return default_options; }

constexpr call_options<no_context> options_from(const limits& given) noexcept { return {{nullptr, given}}; }

template <class Context>
constexpr const call_options<Context>& options_from(const call_options<Context>& given) noexcept {
  return given;
}

/// Holds a context that was a temporary.
template <class Context>
struct owned_context {
  mutable Context context;
  limits bounds;
};

template <class Context>
constexpr call_options<Context> options_from(const owned_context<Context>& given) noexcept {
  return {{&given.context, given.bounds}};
}

template <class T>
concept call_argument = requires(const T& given) { detail::options_from(given); };

}  // namespace detail

/// Hands `context` to the call's predicates, hooks and codecs. It must outlive the call.
template <class Context>
[[nodiscard]] constexpr detail::call_options<Context> with_context(Context& context,
                                                                   const limits& bounds = {}) noexcept {
  return {{&context, bounds}};
}

/// The same for a temporary, which is moved into the result.
template <class Context>
  requires(!std::is_reference_v<Context>)
[[nodiscard]] constexpr detail::owned_context<std::remove_const_t<Context>> with_context(Context&& context,
                                                                                         const limits& bounds = {}) {
  return {std::forward<Context>(context), bounds};
}

}  // namespace bitflect
