// The one call that replaces the body of a NetSerialize override.
#pragma once

#include <memory>

#include <bitflect/core/limits.hpp>
#include <bitflect/core/result.hpp>
#include <bitflect/dialect/unreal/archive.hpp>
#include <bitflect/dialect/unreal/engine_calls.hpp>
#include <bitflect/dialect/unreal/nesting.hpp>

namespace bitflect::unreal {

/// Converts to what `NetSerialize` returns: false after an error, or if a nested one returned false.
class net_result {
 public:
  // NOLINTNEXTLINE(modernize-pass-by-value): moving a result costs as much as copying it
  net_result(bool returned, const result& outcome) noexcept : returned_(returned), outcome_(outcome) {}

  operator bool() const noexcept { return returned_; }  // NOLINT(google-explicit-constructor)

  /// Why `success` is false.
  [[nodiscard]] const bitflect::error& error() const noexcept { return outcome_.error(); }

 private:
  bool returned_;
  result outcome_;
};

}  // namespace bitflect::unreal

namespace bitflect::detail {

template <class Dialect, class T, class Link, class Context>
unreal::net_result serialize_through(Link engine, T& value, bool& success, const call_options<Context>& settings) {
  using codec = struct_codec<T, Dialect>;
  using archive_mode = mode<Dialect, true, Context, path::compiled>;
  call state(settings);
  const nested_call nesting(state, engine.archive);
  archive_reader<archive_mode, Link> in(state, engine);
  archive_writer<archive_mode, Link> out(state, engine);
  const bool is_whole = detail::expect_whole_lists<codec>(out) &&
                        (engine.archive->IsLoading() ? codec::decode(in, value) : codec::encode(out, value));
  if (!is_whole) {
    engine.archive->SetError();
    nesting.pass_failure_on();
  }
  success = is_whole && out.expect(engine.first_failure.text == nullptr, errc::rejected,
                                   "the NetSerialize of {} reported a failure", engine.first_failure);
  return {is_whole && engine.is_mapped, success ? result(engine.bits) : state.failure.finish(signature_of<T>())};
}

}  // namespace bitflect::detail

namespace bitflect::unreal {

/// Saves or loads `value`'s listed members, as the archive says. An error of bitflect's also sets the archive's error,
/// as the stream is then out of step. `options` is a `limits`, or what `with_context` returns.
template <class Version = ue5, class T, class Archive, class Map, detail::call_argument Options = limits>
net_result net_serialize(T& value, Archive& archive, Map* map, bool& success, const Options& options = {}) {
  using dialect = detail::in_engine<detail::policy<Version>::version, Archive, Map>;
  constexpr detail::shape form = detail::traits_of<detail::struct_codec<T, dialect>>;
  if constexpr (form.has_size || form.has_padding || form.takes_rest)
    return {detail::refuse<detail::problem::needs_buffer, T>(), result(0)};
  else
    return detail::serialize_through<dialect>(detail::engine_link<Archive, Map>{std::addressof(archive), map}, value,
                                              success, detail::options_from(options));
}

}  // namespace bitflect::unreal
