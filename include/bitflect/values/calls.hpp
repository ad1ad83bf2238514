// to_json, first_difference, as_received and random_value. Each works on a value's packet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/call/decode.hpp>
#include <bitflect/call/encode.hpp>
#include <bitflect/inspect/json_sink.hpp>
#include <bitflect/values/runtime.hpp>

namespace bitflect {
namespace detail {

/// A schema that can run the user's codecs. It is kept, unless its defaults may depend on a context.
template <class T, class Dialect, class Context>
std::shared_ptr<const schema> schema_with(const call_options<Context>& options) {
  if constexpr (std::is_same_v<Context, no_context>) {
    static const std::shared_ptr<const schema> kept = schema_of<T, Dialect>(&default_options);
    return kept;
  } else {
    return detail::schema_of<T, Dialect>(&options);
  }
}

template <class T, class Dialect>
const schema& plain_schema() {
  static const std::shared_ptr<const schema> kept = schema_of<T, Dialect>();
  return *kept;
}

/// Describing a type to it raises the compile error for each opaque value. See plan/description.hpp.
struct opaque_refuser {
  static constexpr bool takes_notes = true;

  void facts(auto... /*pairs*/) {}
  void notes(auto... /*pairs*/) {}
  void begin(const char* /*key*/) {}
  void end() {}
  template <class Codec>
  void part(const char* /*key*/) {
    same_as<Codec>();
  }
  /// It is only compiled, as running it would not end for a type that holds itself.
  template <class Codec>
  void same_as() {
    if (is_running) Codec::describe(*this);
  }
  template <class Codec, class T>
  void opaque(static_text /*name*/) {
    refuse<problem::cannot_make, T>();
  }
  template <class Member, bool MayBeBlocked>
  void default_of() {}

  bool is_running = false;
};

/// Decodes a packet, and sends the value on until it arrives as it was sent: a predicate may drop a member, and a hook
/// may change one. Returns the cause of a failure.
template <class Dialect, class T>
std::string settle(std::vector<std::byte> packet, T& value, const auto& options) {
  constexpr int most_rounds = 4;
  std::vector<std::byte> again;
  for (int round = 0; round < most_rounds && (round == 0 || again != packet); ++round) {
    if (round != 0) packet.swap(again);
    // A temporary, so that a type with a view, which would outlive its bytes, is refused.
    if (const result got = bitflect::decode<Dialect>(std::vector(packet), value, options); !got)
      return got.error().message();
    if (const result sent = bitflect::encode<Dialect>(value, again, options); !sent) return sent.error().message();
  }
  return "";
}

}  // namespace detail

/// What `bitflect decode` prints for the value's packet. A value that cannot be encoded gives `{"error": "..."}`.
template <detail::dialect Dialect = native, class T, detail::call_argument Options = detail::default_limits>
[[nodiscard]] std::string to_json(const T& value, const Options& options = {}) {
  std::vector<std::byte> packet;
  if (const result sent = bitflect::encode<Dialect>(value, packet, options); !sent)
    return detail::json_of_error(sent.error().message());
  const auto given = detail::options_from(options);
  return detail::json_of_packet(*detail::schema_with<T, Dialect>(given), packet, {given.limits, &given});
}

/// The path of the first member whose encoding differs, such as "Squad.units[3].health", or none if the bytes are
/// equal. If either value cannot be encoded, it is the path of that error.
template <detail::dialect Dialect = native, class T, detail::call_argument Options = detail::default_limits>
[[nodiscard]] std::optional<std::string> first_difference(const T& a, const T& b, const Options& options = {}) {
  std::vector<std::byte> first;
  std::vector<std::byte> second;
  if (const result sent = bitflect::encode<Dialect>(a, first, options); !sent) return sent.error().path();
  if (const result sent = bitflect::encode<Dialect>(b, second, options); !sent) return sent.error().path();
  if (first == second) return std::nullopt;
  const auto given = detail::options_from(options);
  return detail::path_of_difference(*detail::schema_with<T, Dialect>(given), first, second, {given.limits, &given});
}

/// The value as the other end will have it: rounded, and with the defaults of the members that do not travel.
template <detail::dialect Dialect = native, class T, detail::call_argument Options = detail::default_limits>
decoded<T> as_received(const T& value, const Options& options = {}) {
  std::vector<std::byte> packet;
  decoded<T> outcome;
  result& status = outcome;
  status = bitflect::encode<Dialect>(value, packet, options);
  if (status) status = bitflect::decode<Dialect>(std::move(packet), *outcome, options);
  return outcome;
}

/// A random value that encodes, from any uniform random bit generator. It ends the program, with the cause, if a hook
/// or a conversion refuses every value that it tries.
template <class T, detail::dialect Dialect = native, class Generator,
          detail::call_argument Options = detail::default_limits>
[[nodiscard]] T random_value(Generator& generator, const Options& options = {}) {
  constexpr unsigned most_attempts = 10000;
  detail::opaque_refuser refuser;
  detail::describe_message<T, Dialect>(refuser);
  // The standard's distributions differ between libraries, so the generator only gives a seed.
  std::uint64_t seed = 0;
  for (int draw = 0; draw < 8; ++draw) seed = detail::mixed_seed(seed, static_cast<std::uint64_t>(generator()));
  const detail::schema& source = detail::plain_schema<T, Dialect>();
  std::string cause;
  for (unsigned attempt = 0; attempt < most_attempts; ++attempt) {
    std::vector<std::byte> packet;
    T value = T();
    cause = detail::make_random_packet(source, seed, attempt, packet);
    if (cause.empty()) cause = detail::settle<Dialect>(std::move(packet), value, options);
    if (cause.empty()) return value;
  }
  detail::give_up_on_random_value(source, cause);
}

}  // namespace bitflect
