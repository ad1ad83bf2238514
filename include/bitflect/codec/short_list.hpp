// Copies a vector of up to four plain elements without a branch on its size, or on whether it is present.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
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
  static constexpr std::size_t most = lesser<std::uint64_t>(4, Count::largest);
  /// A count this small is itself, in the least bytes that its codec takes.
  static constexpr std::size_t count_bytes = shape_of<typename Count::code, false>.min_bits / 8;
  static constexpr bool applies = may_move_vector_end && traits_of<Element>.raw && sizeof(T) <= 16 && most != 0 &&
                                  sizeof(std::vector<T>) == 3 * sizeof(T*) && std::is_default_constructible_v<T>;

  template <bool OmitsEmpty, class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const std::vector<T>& list) {
    const std::size_t size = list.size();
    if (size > most || !out.has_room(8 * (count_bytes + most * sizeof(T))) || !is_copyable(out)) [[unlikely]]
      return false;
    const std::size_t any = opaque(std::size_t{size != 0});
    const auto* const from = select(size, reinterpret_cast<const std::byte*>(list.data()), zeros.data());
    flat_byte_writer run = out.open_run();
    store<count_bytes>(run.at, size);
    run.at += count_bytes * (OmitsEmpty ? any : 1);
    copy(run.at, from, size, size - any);
    run.at += size * sizeof(T);
    out.close_run(run);
    return true;
  }

  /// `present` is 0 or 1. An absent list is emptied.
  template <bool OmitsEmpty, class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, std::vector<T>& list, std::size_t present) {
    const std::size_t head = count_bytes * present;
    if (!in.has_units(head)) [[unlikely]]
      return false;
    const std::byte* const from = select(present, in.open_run(0).at, zeros.data());
    const std::uint64_t count = load<count_bytes>(from);
    const std::size_t any = OmitsEmpty ? present : opaque(std::size_t{count != 0});
    const std::uint64_t last = count - any;  // Huge if the list is present and empty.
    const auto size = narrow<std::size_t>(count);
    if (last >= most || last * sizeof(T) >= capacity_bytes(list) || !in.has_units(head + size * sizeof(T)) ||
        !is_copyable(in) || !has_usual_layout(list)) [[unlikely]]
      return false;
    if constexpr (In::reports) {
      const std::size_t cost = greater(size * sizeof(T), least_allocation) * any;
      const std::size_t spare = in.state().spare_bytes + capacity_bytes(list) - size * sizeof(T);
      if (cost + spare > in.state().bytes_left) [[unlikely]]
        return false;
      in.state().bytes_left -= cost;
      in.state().spare_bytes = spare;
    }
    T* const data = list.data();
    set_end(list, data + size);
    copy(reinterpret_cast<std::byte*>(data),
         OmitsEmpty ? from + count_bytes : select(any, from + count_bytes, zeros.data()), size,
         narrow<std::size_t>(last));
    in.pass_units(head + size * sizeof(T));
    return true;
  }

 private:
  BITFLECT_DETAIL_INLINE static bool is_copyable(auto& cursor) {
    return cursor.has_depth(traits_of<Element>.depth) && is_laid_out<Element>(T());
  }

  /// These four positions are all the elements of a list of one to four. For an empty list they are all the first.
  BITFLECT_DETAIL_INLINE static void copy(std::byte* to, const std::byte* from, std::size_t size, std::size_t last) {
    copy_one(to, from, 0);
    copy_one(to, from, last / 2);
    copy_one(to, from, size / 2);
    copy_one(to, from, last);
  }

  BITFLECT_DETAIL_INLINE static void copy_one(std::byte* to, const std::byte* from, std::size_t index) {
    std::memcpy(to + index * sizeof(T), from + index * sizeof(T), sizeof(T));
  }

  /// `resize` branches on the old and the new size. Every library that we know keeps a vector as its beginning, its
  /// end and the end of its capacity; this verifies that, and folds to a constant.
  BITFLECT_DETAIL_INLINE static bool has_usual_layout(const std::vector<T>& list) noexcept {
    return pointer_at(list, 0) == list.data() && pointer_at(list, 1) == std::to_address(list.end());
  }

  BITFLECT_DETAIL_INLINE static std::size_t capacity_bytes(const std::vector<T>& list) noexcept {
    return opaque(list.capacity() * sizeof(T));
  }

  BITFLECT_DETAIL_INLINE static const T* pointer_at(const std::vector<T>& list, std::size_t index) noexcept {
    const T* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), reinterpret_cast<const std::byte*>(&list) + index * sizeof(T*),
                sizeof(T*));
    return pointer;
  }

  BITFLECT_DETAIL_INLINE static void set_end(std::vector<T>& list, T* end) noexcept {
    std::memcpy(reinterpret_cast<std::byte*>(&list) + sizeof(T*), static_cast<const void*>(&end), sizeof(T*));
  }
};

}  // namespace bitflect::detail
