// snapshot_sender.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>

#include <bitflect/model/model.hpp>
#include <bitflect/snapshot/history.hpp>
#include <bitflect/snapshot/view_writer.hpp>

namespace bitflect {

/// How a sender's packets reach its client. By default, a change is repeated until it is acknowledged.
struct snapshot_link {
  detail::link_kind kind = detail::link_kind::repeating;
};

/// A change is sent again only once it is known to be lost.
inline constexpr snapshot_link send_once{detail::link_kind::send_once};
/// Every packet arrives, and in order, as over TCP or in a file. Acknowledgements are ignored.
inline constexpr snapshot_link reliable{detail::link_kind::reliable};

/// The result of `snapshot_sender::write`.
class [[nodiscard]] write_result : public result {
 public:
  write_result() noexcept : result(0) {}

  /// The changes that had no room.
  [[nodiscard]] std::size_t waiting() const noexcept { return waiting_; }
  /// False, with the first error, if an entity that this client may see could not be encoded.
  [[nodiscard]] const result& skipped() const noexcept { return skipped_; }

 private:
  template <class World>
  friend class snapshot_sender;

  std::size_t waiting_ = 0;
  result skipped_{0};
};

/// Writes the packets for one client, and keeps track of what that client has. Different senders of one history may be
/// used on different threads at once.
template <class World>
class snapshot_sender {
 public:
  explicit snapshot_sender(const snapshot_history<World>& history, const model<World>& trained = {},
                           snapshot_link link = {})
      : history_(history.data_),
        core_(detail::make_sender(history_->core, detail::model_access::tables_of(trained), link.kind)) {}
  snapshot_sender(const snapshot_history<World>& history, snapshot_link link) : snapshot_sender(history, {}, link) {}
  snapshot_sender(snapshot_sender&&) noexcept = default;
  snapshot_sender& operator=(snapshot_sender&&) noexcept = default;
  ~snapshot_sender() = default;

  /// Fills at most `buffer`, which is never resized. The changes that do not fit wait for a later packet.
  template <class Buffer, detail::call_argument Options = detail::default_limits>
  write_result write(Buffer&& buffer, const Options& options = {}) {
    return write_view(detail::output_bytes(buffer), all, detail::no_interest{}, detail::options_from(options));
  }

  /// `interest(key, entity)` gives a weight: an entity with a larger one is sent sooner, and one with 0 is hidden.
  /// It may take a `map_id` before the key.
  template <class Buffer, detail::interest_argument Interest, detail::call_argument Options = detail::default_limits>
  write_result write(Buffer&& buffer, Interest&& interest, const Options& options = {}) {
    return write_view(detail::output_bytes(buffer), all, interest, detail::options_from(options));
  }

  /// The client sees only the entities that `visible` lists.
  template <class Buffer, class... Lists, detail::call_argument Options = detail::default_limits>
  write_result write(Buffer&& buffer, const detail::visible_lists<Lists...>& lists, const Options& options = {}) {
    return write_view(detail::output_bytes(buffer), lists, detail::no_interest{}, detail::options_from(options));
  }

  /// The interest is asked only about the listed entities.
  template <class Buffer, class... Lists, detail::interest_argument Interest,
            detail::call_argument Options = detail::default_limits>
  write_result write(Buffer&& buffer, const detail::visible_lists<Lists...>& lists, Interest&& interest,
                     const Options& options = {}) {
    return write_view(detail::output_bytes(buffer), lists, interest, detail::options_from(options));
  }

  /// The arguments are in the wrong order.
  template <detail::interest_argument Interest, class... Lists>
  write_result write(auto&& /*buffer*/, Interest&& /*interest*/, const detail::visible_lists<Lists...>& /*lists*/,
                     const auto&... /*options*/) {
    static_cast<void>(detail::refuse<detail::problem::visible_after_interest, World>());
    return {};
  }

  /// Returns whether it was news. One that is old, damaged or forged is ignored.
  bool acknowledge(const snapshot_ack& ack) { return detail::take_ack(*core_, ack); }

 private:
  template <class Lists, class Interest, class Context>
  write_result write_view([[maybe_unused]] std::span<std::byte> buffer, [[maybe_unused]] const Lists& lists,
                          [[maybe_unused]] Interest&& interest,
                          [[maybe_unused]] const detail::call_options<Context>& options) {
    write_result outcome;
    using writer = detail::view_writer<World, Lists, std::remove_reference_t<Interest>, Context>;
    if constexpr (writer::is_sound()) {
      detail::snapshot_call call(*core_, outcome.skipped_);
      detail::report failure;
      const bool has_view = writer(*history_, call, lists, interest, options).update(last_lists_, failure);
      const std::size_t size = has_view ? call.write(buffer, failure) : 0;
      if (size != 0) [[likely]]
        outcome.set_bits(std::uint64_t{8} * size);
      else
        static_cast<result&>(outcome) = failure.finish(detail::signature_of<World>());
      outcome.waiting_ = call.waiting;
    }
    return outcome;
  }

  std::shared_ptr<detail::history_data<World>> history_;
  std::shared_ptr<detail::sender_core> core_;
  detail::last_lists<World> last_lists_;
};

}  // namespace bitflect
