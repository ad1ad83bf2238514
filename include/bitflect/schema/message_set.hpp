// A list of message types: their ids, their hash, and the way from a packet to the right handler.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <variant>

#include <bitflect/call/packet.hpp>
#include <bitflect/codec/verdict.hpp>
#include <bitflect/core/with_index.hpp>
#include <bitflect/reflect/macros.hpp>
#include <bitflect/schema/hash.hpp>

namespace bitflect {

/// Joins lambdas into one set of handlers.
template <class... Handlers>
struct overloaded : Handlers... {
  using Handlers::operator()...;
};

template <class... Handlers>
overloaded(Handlers...) -> overloaded<Handlers...>;

/// What `message_set::pack` gives. It is true also when the packet has filled up.
class [[nodiscard]] pack_result : public result {
 public:
  pack_result(const result& outcome, std::size_t messages) noexcept : result(outcome), count_(messages) {}

  /// How many messages from the start of the queue are in the packet.
  [[nodiscard]] std::size_t count() const noexcept { return count_; }

 private:
  std::size_t count_;
};

namespace detail {

/// An id is a varint, so a packet's first 128 types cost one byte each, and a type that is appended moves none.
struct message_id {
  std::uint32_t value;
};

/// A failure that belongs to no member.
template <class Root, class... Values>
BITFLECT_DETAIL_COLD result failure_in(std::size_t byte, errc code, literal cause, Values... values) {
  report failure;
  failure.start(code, std::uint64_t{8} * byte, cause.text, argument(values)...);
  return failure.finish(signature_of<Root>());
}

/// Puts a packet's writer or reader back as it was, also when an exception passes.
template <class Packet>
class undo_guard {
 public:
  explicit undo_guard(Packet& packet) noexcept : packet_(&packet), before_(place_in(packet)) {}
  undo_guard(const undo_guard&) = delete;
  undo_guard& operator=(const undo_guard&) = delete;
  ~undo_guard() {
    if (packet_ == nullptr) return;
    if constexpr (requires { packet_->rewind(); })
      packet_->rewind(before_);
    else
      packet_access::move_to(*packet_, before_);
  }

  void dismiss() noexcept { packet_ = nullptr; }

 private:
  static std::size_t place_in(const Packet& packet) noexcept {
    if constexpr (requires { packet.position(); })
      return packet.position();
    else
      return packet.size();
  }

  Packet* packet_;
  std::size_t before_;
};

}  // namespace detail

namespace adapt {
BITFLECT_STRUCT(detail::message_id, (value, varint));
}  // namespace adapt

/// In a packet, each message is its type's place in `Types`, and then the value.
template <class... Types>
class message_set {
  using list = detail::mp::mp_list<Types...>;

  template <class T>
  static constexpr std::size_t place_of() {
    if constexpr (sizeof...(Types) == 0 || !detail::mp::mp_is_set<list>::value)
      return detail::refuse<detail::problem::bad_message_set, message_set>();
    else if constexpr (!detail::mp::mp_contains<list, T>::value)
      return detail::refuse<detail::problem::not_in_set, T>();
    else
      return detail::mp::mp_find<list, T>::value;
  }

 public:
  /// Any message of the set, for a queue.
  using any = std::variant<Types...>;

  static constexpr std::size_t size = sizeof...(Types);

  template <class T>
  static constexpr std::size_t id = place_of<T>();

  /// Appends a message, or the one that an `any` holds. After a failure the packet is as it was.
  template <class Dialect, class T, detail::call_argument Options = detail::default_limits>
  BITFLECT_DETAIL_ENTRY_POINT static result write(packet_writer<Dialect>& packet, const T& value,
                                                  const Options& options = {}) {
    if constexpr (std::is_same_v<T, any>) {
      return write_any(packet, value, options);
    } else {
      const std::size_t bit_count = detail::packet_access::append_inline<id<T>>(packet, value, options);
      if (bit_count != detail::inline_failure) [[likely]]
        return result(bit_count);
      return write_in_two_parts(packet, value, options);
    }
  }

  /// Appends messages from the start of `queue` until one does not fit. It fails for a message that cannot be
  /// encoded, and for a first one that would not fit the next packet either.
  template <class Dialect, class Queue, detail::call_argument Options = detail::default_limits>
  static pack_result pack(packet_writer<Dialect>& packet, const Queue& queue, const Options& options = {}) {
    const std::size_t start = packet.size();
    std::size_t written = 0;
    for (const auto& value : queue) {
      if (const result sent = write(packet, value, options); !sent) {
        if (sent.error().code != errc::buffer_too_small || (written == 0 && never_fits(packet, value, options)))
          return {sent, written};
        break;
      }
      ++written;
    }
    return {result(std::uint64_t{8} * (packet.size() - start)), written};
  }

  /// Reads one message and calls `handlers` with it. A handler may read on from the packet, and may return false, an
  /// error code or a failed `result` to refuse the message. After a failure the reader has not moved.
  template <class Dialect, class Handlers, detail::call_argument Options = detail::default_limits>
  static result read(packet_reader<Dialect>& packet, Handlers&& handlers, const Options& options = {}) {
    const std::size_t start = packet.position();
    result outcome(0);
    if (read_one(packet, handlers, options, outcome)) outcome = result(std::uint64_t{8} * (packet.position() - start));
    return outcome;
  }

  /// Reads every message that is left. Those before a bad one have been handled by the time that it fails. They share
  /// one `max_decoded_bytes`.
  template <class Dialect, class Handlers, detail::call_argument Options = detail::default_limits>
  static result dispatch(packet_reader<Dialect>& packet, Handlers&& handlers, const Options& options = {}) {
    const std::size_t start = packet.position();
    auto shared = detail::options_from(options);
    std::size_t bytes_left = detail::memory_limit(shared.limits, packet.remaining());
    shared.limits.max_decoded_bytes = bytes_left;
    shared.shared_bytes = &bytes_left;
    result outcome(0);
    bool is_good = true;
    while (is_good && !packet.done()) is_good = read_one(packet, handlers, shared, outcome);
    if (is_good) outcome = result(std::uint64_t{8} * (packet.position() - start));
    return outcome;
  }

  /// The same for a packet's bytes.
  template <detail::dialect Dialect = native, detail::input_buffer Input, class Handlers,
            detail::call_argument Options = detail::default_limits>
  static result dispatch(const Input& bytes, Handlers&& handlers, const Options& options = {}) {
    packet_reader<Dialect> packet(bytes);
    return dispatch(packet, handlers, options);
  }

 private:
  template <class Dialect, class Options>
  BITFLECT_DETAIL_INLINE static result write_any(packet_writer<Dialect>& packet, const any& value,
                                                 const Options& options) {
    if (value.valueless_by_exception())
      return detail::failure_in<message_set>(packet.size(), errc::invalid_value, "the variant holds no value");
    return detail::with_index<size>(value.index(), [&]<class I>(I) BITFLECT_DETAIL_INLINE_LAMBDA {
      return write(packet, *std::get_if<I::value>(&value), options);
    });
  }

  template <class Dialect, class T, class Options>
  BITFLECT_DETAIL_NOINLINE static result write_in_two_parts(packet_writer<Dialect>& packet, const T& value,
                                                            const Options& options) {
    const std::size_t start = packet.size();
    detail::undo_guard undo(packet);
    if (!packet.write(detail::message_id{id<T>}))
      return detail::failure_in<T>(start, errc::buffer_too_small, "the message does not fit the buffer of {} bytes",
                                   start + packet.remaining());
    const std::size_t head = packet.size() - start;
    const result sent = packet.write(value, options);
    if (sent) undo.dismiss();
    return sent ? result(std::uint64_t{8} * head + sent.bits()) : sent;
  }

  /// For a message that does not fit. What the packet holds is taken for a header, which every packet will have, unless
  /// it fills more than half.
  template <class Dialect, class T, class Options>
  static bool never_fits(const packet_writer<Dialect>& packet, const T& value, const Options& options) {
    if constexpr (std::is_same_v<T, any>)
      return std::visit([&](const auto& held) { return never_fits(packet, held, options); }, value);
    else
      return packet.size() <= packet.remaining() ||
             bitflect::measure(detail::message_id{id<T>}).bytes() + bitflect::measure<Dialect>(value, options).bytes() >
                 packet.size() + packet.remaining();
  }

  /// Returns false, with the cause in `failure`, if the message is bad or its handler refuses it.
  template <class Dialect, class Handlers, class Options>
  BITFLECT_DETAIL_ENTRY_POINT static bool read_one(packet_reader<Dialect>& packet, Handlers& handlers,
                                                   const Options& options, result& failure) {
    const std::size_t start = packet.position();
    detail::undo_guard undo(packet);
    std::size_t which = detail::packet_access::peek(packet);
    if (which < detail::lesser(size, detail::no_id)) [[likely]] {
      detail::packet_access::move_to(packet, start + 1);
    } else {
      // Only the copy has its address taken, so the reader can stay in registers.
      packet_reader<Dialect> copy = packet;
      which = read_long_id(copy, failure);
      if (which == size) return false;
      packet = copy;
    }
    const auto is_good = [&](const result& outcome) BITFLECT_DETAIL_INLINE_LAMBDA {
      if (!outcome) [[unlikely]]
        failure = outcome;
      return static_cast<bool>(outcome);
    };
    const auto read_and_handle = [&]<class I>(I) BITFLECT_DETAIL_INLINE_LAMBDA {
      using type = detail::mp::mp_at<list, I>;
      static_cast<void>(id<type>);  // Raises the compile error for a bad list.
      type value = type();
      return is_good(packet.read(value, options)) && is_good(handle(handlers, value, start));
    };
    if (!detail::with_index<size>(which, read_and_handle)) return false;
    undo.dismiss();
    return true;
  }

  /// Returns `size`, with the cause in `failure`, if the id is bad.
  template <class Dialect>
  BITFLECT_DETAIL_NOINLINE static std::size_t read_long_id(packet_reader<Dialect>& packet, result& failure) {
    const std::size_t start = packet.position();
    detail::message_id which{};
    const errc code = packet.read(which).error().code;
    if (code == errc::truncated)
      failure = detail::failure_in<message_set>(start, code, "the packet ends without a whole message id");
    else if (code != errc::none)
      failure = detail::failure_in<message_set>(start, code, "the message id is malformed");
    else if (which.value >= size)
      failure = detail::failure_in<message_set>(
          start, errc::unknown_type, "message id {} is unknown; the last in the set is {}", which.value, size - 1);
    return failure ? which.value : size;
  }

  template <class Handlers, class T>
  BITFLECT_DETAIL_ENTRY_POINT static result handle([[maybe_unused]] Handlers& handlers, [[maybe_unused]] T& value,
                                                   [[maybe_unused]] std::size_t start) {
    // An lvalue would go to a catch-all that takes `auto&`, past the handler that takes `const T&` or `T&&`.
    using argument = std::conditional_t<std::is_invocable_v<Handlers&, T&&>, T&&, T&>;
    if constexpr (!std::is_invocable_v<Handlers&, argument>) {
      return result(detail::refuse<detail::problem::no_handler, T>());
    } else if constexpr (std::is_base_of_v<result, std::remove_cvref_t<std::invoke_result_t<Handlers&, argument>>>) {
      return handlers(static_cast<argument>(value));
    } else {
      if (detail::succeeds([&]() -> decltype(auto) { return handlers(static_cast<argument>(value)); }))
        return result(0);
      return detail::failure_in<T>(start, errc::rejected, "the handler rejected the message");
    }
  }
};

template <class... Types>
struct detail::schema_subject<message_set<Types...>> {
  template <class Dialect, class Sink>
  static constexpr void describe(Sink& sink) {
    ((sink.begin("messages"), sink.notes("name", name_of_type<Types>()), detail::describe_message<Types, Dialect>(sink),
      sink.end()),
     ...);
    if constexpr (!Sink::takes_notes)
      sink.template order_of<typename message<Types, described_in<Types, Dialect>>::codec...>(mp::mp_list<Types...>{});
  }
};

}  // namespace bitflect
