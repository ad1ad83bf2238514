// What every checking cursor shares: the call's limits, its context and its error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/error.hpp>
#include <bitflect/core/exchanges.hpp>
#include <bitflect/core/limits.hpp>
#include <bitflect/core/result.hpp>

namespace bitflect::detail {

/// How a struct is walked. Both paths give the same bytes, values and errors.
enum class path : std::uint8_t {
  inlined,   ///< By code that is generated for the type.
  compiled,  ///< By the library's one loop, over a table.
};

/// What a cursor keeps track of, besides checking each value.
enum class tracking : std::uint8_t {
  nothing,  ///< The message is small, and the caller has checked the room and the limits ahead.
  limits,   ///< The room and the limits. A failure only returns false, and the caller runs the compiled path for its
            ///< cause.
  errors,   ///< Those, and the cause and the place of a failure.
};

/// What a cursor is for. codec/user_code.hpp says what each changes.
enum class purpose : std::uint8_t { message, baseline, copy };

template <class Dialect, bool Packed, class Context, path Path, tracking Tracks = tracking::errors,
          purpose Purpose = purpose::message>
struct mode {
  using dialect = Dialect;
  using context_type = Context;
  static constexpr bool packed = Packed;
  static constexpr bool is_inlined = Path == path::inlined;
  static constexpr bool counts = Tracks != tracking::nothing;
  static constexpr bool reports = Tracks == tracking::errors;
  static constexpr purpose serves = Purpose;
  using in_bits = mode<Dialect, true, Context, Path, Tracks, Purpose>;

  static constexpr bool big_endian = requires { requires Dialect::format.is_big_endian(); };
  static constexpr bool highest_first = requires { requires Dialect::format.is_highest_first(); };

  /// Turns a number into what the cursor stores, and back. Bytes are stored lowest first, and a stream of bits has the
  /// order of its bits. In such a stream, the byte order applies only to numbers of whole bytes.
  BITFLECT_DETAIL_INLINE static std::uint64_t in_byte_order(std::uint64_t value,
                                                            [[maybe_unused]] unsigned bits) noexcept {
    if constexpr (big_endian == (Packed && highest_first))
      return value;
    else
      return Packed && bits % 8 != 0 ? value : swap_bytes(value, bytes_for(bits));
  }
};

/// Builds an error while the failure unwinds: first the cause, then the path from the inside out.
class report {
 public:
  /// Keeps the first cause.
  BITFLECT_EXPORT void start(errc code, std::uint64_t bit_offset, const char* cause, argument a = {}, argument b = {},
                             argument c = {}) noexcept;
  /// The same for a writer that has reached the end of its buffer of `capacity` bytes.
  BITFLECT_EXPORT void start_out_of_room(std::uint64_t bit_offset, std::size_t capacity) noexcept;
  BITFLECT_EXPORT void add_step(const char* member, std::size_t index) noexcept;
  BITFLECT_EXPORT void add_position(std::size_t position) noexcept;
  BITFLECT_EXPORT void add_key(argument number) noexcept;
  /// Adds `position` instead if the error has no room left for the text.
  BITFLECT_EXPORT void add_key(std::string_view text, std::size_t position) noexcept;
  BITFLECT_EXPORT result finish(const char* root_signature) noexcept;

  [[nodiscard]] bool failed() const noexcept { return slot_.filled; }

  /// Whether a larger buffer would help. The code cannot tell, as a user's codec may give `buffer_too_small` too.
  [[nodiscard]] BITFLECT_EXPORT static bool is_out_of_room(const error& failure) noexcept;

 private:
  BITFLECT_EXPORT void add(const error::step& next) noexcept;

  error_slot slot_;
};

/// One call's state. Cursors refer to it, so that a body in another mode can have a cursor of its own.
struct call {
  explicit call(const call_settings& given, std::size_t input_bytes = 0) noexcept
      : options(given),
        depth_left(given.limits.max_depth),
        byte_limit(memory_limit(given.limits, input_bytes)),
        bytes_left(memory_left(given, input_bytes)) {}

  /// For a trial, whose failure is not the call's.
  [[nodiscard]] call fork() const noexcept {
    call trial(options);
    trial.options.codec_bits = nullptr;
    trial.options.hooks = nullptr;
    trial.depth_left = depth_left;
    trial.only_sizes = only_sizes;
    trial.deltas.open_delta_lists = deltas.open_delta_lists;
    trial.rows.outer = rows.outer;
    return trial;
  }

  call_settings options;
  std::size_t depth_left;
  std::size_t byte_limit;
  std::size_t bytes_left;
  std::size_t spare_bytes = 0;                          ///< The unused capacity that containers have kept so far.
  std::size_t collisions_left = std::size_t{1} << 20U;  ///< For all hash tables together, beyond their own allowances.
  bool only_sizes = false;  ///< Nothing but the number of bits is wanted, so entries need no order.
  delta_exchange deltas;
  row_exchange rows;
  report failure;
};

/// For a message at `first_byte` of its buffer. It is in the library, and so is fast in a debug build too.
BITFLECT_EXPORT call start_call(const call_settings& settings, std::size_t first_byte,
                                std::size_t input_bytes) noexcept;

/// `Derived` supplies `error_position()`.
template <class Derived, class Mode>
class cursor {
 public:
  using mode_type = Mode;
  using dialect = typename Mode::dialect;
  using context_type = typename Mode::context_type;
  static constexpr bool packed = Mode::packed;
  static constexpr bool is_in_run = false;
  static constexpr bool counts = Mode::counts;
  static constexpr bool reports = Mode::reports;
  static constexpr bool is_inlined = Mode::is_inlined;
  static constexpr bool has_usual_order = !Mode::big_endian && !Mode::highest_first;

  explicit cursor(call& state) noexcept : call_(&state) {}

  /// The object that was passed to `with_context`.
  [[nodiscard]] context_type& context() const noexcept {
    static_assert(!std::is_same_v<context_type, no_context>,
                  "bitflect: a codec needs a context; pass bitflect::with_context(...) as the call's last argument");
    return *static_cast<context_type*>(const_cast<void*>(call_->options.context));
  }

  /// Records the error and returns false. Each `{}` in `cause` stands for one of up to three numbers.
  template <class... Values>
  BITFLECT_DETAIL_INLINE bool fail([[maybe_unused]] errc code, [[maybe_unused]] literal cause,
                                   [[maybe_unused]] Values... values) {
    if constexpr (reports)
      record(*call_, code, static_cast<const Derived&>(*this).error_position(), cause.text, values...);
    return false;
  }

  /// Fails unless `holds`. A run's cursor only notes the failure and returns true, so the code that follows must
  /// be harmless either way.
  template <class... Values>
  BITFLECT_DETAIL_INLINE bool expect(bool holds, errc code, literal cause, Values... values) {
    if (holds) [[likely]]
      return true;
    return fail(code, cause, values...);
  }

  /// Adds a member to the error's path and returns false.
  BITFLECT_DETAIL_INLINE bool blame_member([[maybe_unused]] const char* name) noexcept {
    if constexpr (reports) call_->failure.add_step(name, 0);
    return false;
  }

  BITFLECT_DETAIL_INLINE bool blame_element([[maybe_unused]] std::size_t index) noexcept {
    if constexpr (reports) call_->failure.add_step(nullptr, index);
    return false;
  }

  /// Goes one level deeper.
  BITFLECT_DETAIL_INLINE bool enter() {
    if constexpr (counts) {
      if (call_->depth_left == 0) [[unlikely]]
        return fail(errc::too_deep, "the nesting is deeper than the limit of {}", call_->options.limits.max_depth);
      --call_->depth_left;
    }
    return true;
  }

  BITFLECT_DETAIL_INLINE void leave() noexcept {
    if constexpr (counts) ++call_->depth_left;
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE bool has_depth(std::uint64_t levels) const noexcept {
    return !counts || call_->depth_left >= levels;
  }

  /// Counts `count` objects of `size` bytes against the limit on decoded data. Call it before allocating them.
  BITFLECT_DETAIL_INLINE bool charge([[maybe_unused]] std::uint64_t count, [[maybe_unused]] std::size_t size) {
    if constexpr (counts) {
      const std::uint64_t bytes = saturating_multiply(count, size);
      if (bytes > call_->bytes_left) [[unlikely]]
        return fail(errc::too_large, "the decoded data is larger than the limit of {} bytes", call_->byte_limit);
      call_->bytes_left -= narrow<std::size_t>(bytes);
    }
    return true;
  }

  [[nodiscard]] call& state() const noexcept { return *call_; }

 private:
  /// It is not given the cursor, which can then stay in registers.
  template <class... Values>
  BITFLECT_DETAIL_COLD static void record(call& state, errc code, std::uint64_t bit, const char* cause,
                                          Values... values) {
    state.failure.start(code, bit, cause, argument(values)...);
  }

  call* call_;
};

}  // namespace bitflect::detail
