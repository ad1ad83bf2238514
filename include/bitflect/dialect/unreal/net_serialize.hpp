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
  net_result(bool returned, const result& outcome) noexcept : returned_(returned), outcome_(outcome) {}

  operator bool() const noexcept { return returned_; }  // NOLINT(google-explicit-constructor)

  /// Why `success` is false.
  [[nodiscard]] const bitflect::error& error() const noexcept { return outcome_.error(); }

 private:
  bool returned_;
  result outcome_;
};

/// Saves or loads `value`'s listed members, as the archive says. An error of bitflect's also sets the archive's error,
/// as the stream is then out of step. `options` is a `limits`, or what `with_context` returns.
template <class Version = ue5, class T, class Archive, class Map, detail::call_argument Options = limits>
net_result net_serialize(T& value, Archive& archive, Map* map, bool& success, const Options& options = {}) {
  using dialect = detail::in_engine<detail::policy<Version>::version, Archive, Map>;
  using codec = detail::struct_codec<T, dialect>;
  using link = detail::engine_link<Archive, Map>;
  static_cast<void>(detail::traits_of<codec>);  // Raises the compile error for a misuse.

  const auto settings = detail::options_from(options);
  detail::call state(settings);
  using mode = detail::mode<dialect, true, typename decltype(settings)::context_type, detail::path::compiled>;
  const detail::nested_call nesting(state, std::addressof(archive));
  link engine{&archive, map};
  detail::archive_reader<mode, link> in(state, engine);
  detail::archive_writer<mode, link> out(state, engine);
  const bool is_whole = archive.IsLoading() ? codec::decode(in, value) : codec::encode(out, value);
  if (!is_whole) {
    archive.SetError();
    nesting.pass_failure_on();
  }
  success = is_whole && out.expect(engine.first_failure.text == nullptr, errc::rejected,
                                   "the NetSerialize of {} reported a failure", engine.first_failure);
  return {is_whole && engine.is_mapped,
          success ? result(engine.bits) : state.failure.finish(detail::signature_of<T>())};
}

}  // namespace bitflect::unreal
