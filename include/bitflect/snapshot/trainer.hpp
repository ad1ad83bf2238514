// trainer.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <bitflect/model/model.hpp>
#include <bitflect/snapshot/checks.hpp>

namespace bitflect {
namespace detail {

/// The longest round trip, in packets, that a model is trained for by default.
inline constexpr std::size_t usual_longest_trip = 6;

BITFLECT_EXPORT void start_match(training_set& set) noexcept;
BITFLECT_EXPORT void add_next_example(training_set& set, std::span<const map_form> maps, const encoded_value& world,
                                      std::size_t longest_trip = usual_longest_trip);

}  // namespace detail

/// Learns a model from matches, or from pairs of a baseline and a value. It keeps a sample, in at most 256 MB.
template <class T>
class trainer {
 public:
  trainer() = default;
  trainer(trainer&&) noexcept = default;
  trainer& operator=(trainer&&) noexcept = default;
  ~trainer() = default;

  /// The next `add_next` is the first tick of another match, or of another client's view.
  void start_match() noexcept { detail::start_match(*examples_); }

  /// For a model that a `snapshot_sender` will use: what one client sees, tick after tick. A world that cannot be
  /// encoded is left out.
  template <detail::call_argument Options = detail::default_limits>
  result add_next(const T& view, const Options& options = {}) {
    result whole = detail::encode_as_value<detail::message<T, native>>(view, value_, detail::options_from(options));
    if constexpr (detail::is_world<T>()) {
      if (whole) detail::add_next_example(*examples_, detail::map_forms<T>, value_);
    }
    return whole;
  }

  /// For a model whose `encode_delta` will be used. Returns the error of a value that cannot be encoded, which is then
  /// left out.
  template <detail::call_argument Options = detail::default_limits>
  error add(const T& baseline, const T& value, const Options& options = {}) {
    const auto settings = detail::options_from(options);
    const result whole = detail::encode_as_value<detail::message<T, native>>(value, value_, settings);
    if (!whole) return whole.error();
    detail::add_example(*examples_,
                        detail::encode_baseline(baseline, baseline_, settings.limits) ? &baseline_ : nullptr, value_);
    // Unlike `encode_delta`, a snapshot's receiver knows all that the user's code has written of its baseline.
    if constexpr (detail::message<T, native>::form.writer_decides) {
      if (detail::encode_as_value<detail::message<T, native>>(baseline, baseline_, settings))
        detail::add_example(*examples_, &baseline_, value_);
    }
    return {};
  }

  [[nodiscard]] model<T> train() const {
    model<T> trained;
    detail::model_access::tables_of(trained) = detail::train_model(*examples_);
    return trained;
  }

 private:
  std::shared_ptr<detail::training_set> examples_ = detail::start_training(detail::layout_of_records<T>());
  detail::encoded_value baseline_;
  detail::encoded_value value_;
};

}  // namespace bitflect
