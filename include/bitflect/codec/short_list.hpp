// Copies a vector of up to four plain elements without a branch on its size, or on whether it is present.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include <bitflect/codec/sequence.hpp>
#include <bitflect/core/flat_cursor.hpp>

namespace bitflect::detail {

template <class Codec>
struct short_list {
  static constexpr bool applies = false;
};

/// Each function returns false, having changed nothing, when the list must take the common way.
template <class T, class Element, class Count>
struct short_list<sequence_codec<std::vector<T>, Element, Count>> {
  static constexpr std::size_t most = lesser<std::uint64_t>(longest_short_list, Count::largest);
  /// A count this small is itself, in the least bytes that its codec takes.
  static constexpr std::size_t count_bytes = shape_of<typename Count::code, false>.min_bits / 8;
  static constexpr bool applies = traits_of<Element>.raw && sizeof(T) <= 16 && most != 0;
  using indices = std::make_index_sequence<most>;

  /// `present` is 0 or 1.
  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const std::vector<T>& list, std::size_t present) {
    const std::size_t size = list.size() & (0 - present);
    if (size > most || !out.has_room(8 * (count_bytes + most * sizeof(T))) || !is_copyable(out)) [[unlikely]]
      return false;
    flat_byte_writer run = out.open_run();
    store<count_bytes>(run.at, size);
    run.at += count_bytes * present;
    gather(run.at, reinterpret_cast<const std::byte*>(list.data()), size, indices{});
    run.at += size * sizeof(T);
    out.close_run(run);
    return true;
  }

  /// An absent list is emptied. With `RefusesEmpty`, one that is present and empty is left to the common way.
  template <bool RefusesEmpty, class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, std::vector<T>& list, std::size_t present) {
    const std::size_t head = count_bytes * present;
    if (head > in.remaining_bytes()) [[unlikely]]
      return false;
    flat_byte_reader run = in.open_run();
    const std::uint64_t count = load<count_bytes>(select(present, run.at, zeros.data()));
    if (count > most || (RefusesEmpty && count < present)) [[unlikely]]
      return false;
    const auto size = narrow<std::size_t>(count);
    const std::size_t cost = greater(size * sizeof(T), least_allocation) * opaque(std::size_t{size != 0});
    if (head + size * sizeof(T) > in.remaining_bytes() || list.capacity() <= most || cost > in.state().bytes_left ||
        !is_copyable(in)) [[unlikely]]
      return false;
    in.state().bytes_left -= cost;
    refill(list, run.at + head, size);
    run.at += head + size * sizeof(T);
    in.close_run(run);
    return true;
  }

 private:
  BITFLECT_DETAIL_INLINE static bool is_copyable(auto& cursor) {
    return cursor.has_depth(traits_of<Element>.depth) && is_laid_out<Element>(T());
  }

  /// Always copies `most` elements: those beyond `size` come from zeros.
  template <std::size_t... I>
  BITFLECT_DETAIL_INLINE static void gather(void* to, const std::byte* from, std::size_t size,
                                            std::index_sequence<I...> /*indices*/) {
    (std::memcpy(static_cast<std::byte*>(to) + I * sizeof(T), select_below<I>(size, from, zeros.data()) + I * sizeof(T),
                 sizeof(T)),
     ...);
  }

  /// A vector's `resize` branches on old and new size. Filling it to one more than the most and then cutting it back
  /// takes the same branches every time. The work is done on a local, whose pointers the compiler keeps in registers.
  BITFLECT_DETAIL_FLATTEN BITFLECT_DETAIL_INLINE static void refill(std::vector<T>& list, const std::byte* from,
                                                                    std::size_t size) {
    std::vector<T> local = std::move(list);
    local.clear();
    assume(local.capacity() > most);
    local.resize(most + 1);
    gather(local.data(), from, size, indices{});
    local.erase(local.begin() + static_cast<std::ptrdiff_t>(size), local.end());
    std::destroy_at(&list);
    std::construct_at(&list, std::move(local));
  }
};

}  // namespace bitflect::detail
