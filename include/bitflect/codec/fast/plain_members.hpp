// Tells the compiled loop which members it can move itself in a byte-aligned buffer. That saves a call to the member's
// own code, which a debug build does not optimise.
//
// Gain: at -O0, the effect and chat messages encode 5 to 6 times and decode 7 to 8 times as fast.
// It assumes what `branchless_optional::has_usual_layout` checks, and takes the member's own code where that fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include <bitflect/codec/container/sequence.hpp>
#include <bitflect/codec/struct/step_table.hpp>
#include <bitflect/codec/struct/steps.hpp>

namespace bitflect::detail {

template <class List>
list_code::contents look_at_list(const void* erased) {
  const auto& list = *static_cast<const List*>(erased);
  return {list.data(), list.size()};
}

/// Reserving keeps the allocation to what was charged.
template <class List>
list_code::contents resize_list(void* erased, std::size_t size) {
  auto& list = *static_cast<List*>(erased);
  if (size > list.capacity()) list.reserve(size);
  list.resize(size);
  return {list.data(), detail::spare_bytes_of(list)};
}

// The library has these, optimised.
#if !defined(BITFLECT_SHARED)
extern template list_code::contents look_at_list<std::string>(const void*);
extern template list_code::contents resize_list<std::string>(void*, std::size_t);
#endif

/// Whether a count is a number of whole bytes, or a varint.
template <class Code>
concept has_plain_code =
    std::is_same_v<Code, varint_codec<std::uint64_t>> ||
    (traits_of<Code>.max_bits != 0 &&
     std::is_base_of_v<fixed_count<detail::narrow<unsigned>(shape_of<Code, true>.max_bits)>, Code>);

/// `Code` is the code of a step, or void for one that the loop always calls.
template <class Code>
struct plain_member {
  static constexpr const list_code* list() { return nullptr; }
  template <class Cursor, class Table>
  static constexpr const Table* held() {
    return nullptr;
  }
  static member_place place_of(const void* object, const std::byte* subject) {
    return {narrow<std::int32_t>(subject - static_cast<const std::byte*>(object))};
  }
};

template <class Presence, class Default>
struct plain_member<plain_step<Presence, Default>> {
  using type = typename Presence::type;
  using payload = typename Presence::payload;
  using kind = member_place::kind;

  static constexpr bool is_big_endian = format_of<typename Presence::dialect>.is_big_endian();

  /// In a big-endian dialect, the loop reverses the bytes of the whole value.
  template <class Codec, class T>
  static constexpr bool moves_as_bytes =
      traits_of<Codec>.hints.copyable_as_bytes && (!is_big_endian || std::is_scalar_v<T>);

  static constexpr kind form = [] {
    if constexpr (Presence::presence == rule::truth) {
      return std::is_same_v<type, bool> ? kind::boolean : kind::other;
    } else if constexpr (Presence::is_std_optional && Presence::template speculates<false>()) {
      if (moves_as_bytes<typename payload::inner, held_type<type>>) return kind::optional_bytes;
      return requires { requires payload::inner::template is_for<held_type<type>>; } ? kind::optional_struct
                                                                                     : kind::other;
    } else if constexpr (requires { requires takes_any_size<typename payload::container>; }) {
      const bool fits = (Presence::presence == rule::always || Presence::presence == rule::non_empty) &&
                        std::is_default_constructible_v<typename type::value_type> &&
                        has_plain_code<typename payload::count::code> &&
                        (!is_big_endian || sizeof(typename type::value_type) == 1);
      return fits && traits_of<typename payload::element>.hints.copyable_as_bytes ? kind::list : kind::other;
    } else {
      return Presence::presence == rule::always && moves_as_bytes<payload, type> ? kind::bytes : kind::other;
    }
  }();

  static constexpr const list_code* list() {
    if constexpr (form == kind::list)
      return &list_for<typename payload::count>;
    else
      return nullptr;
  }

  template <class Cursor, class Table>
  static constexpr const Table* held() {
    if constexpr (form == kind::optional_struct)
      return &payload::inner::template steps<>::tables::template table<Cursor>;
    else
      return nullptr;
  }

  static member_place place_of(const void* object, const std::byte* subject) {
    const std::int32_t offset = plain_member<void>::place_of(object, subject).offset;
    if constexpr (form == kind::bytes) {
      return checked<payload>(offset, *reinterpret_cast<const type*>(subject));
    } else if constexpr (form == kind::list) {
      return checked<typename payload::element>(offset, typename type::value_type());
    } else if constexpr (form == kind::optional_bytes || form == kind::optional_struct) {
      if (!branchless_optional<typename payload::inner, held_type<type>, false>::has_usual_layout()) return {offset};
      return checked<typename payload::inner>(offset, blank<held_type<type>>);
    } else {
      return {offset, form};
    }
  }

 private:
  template <class Count>
  static constexpr list_code list_for{&look_at_list<type>, &resize_list<type>, Count::largest,
                                      traits_of<typename Count::code>.hints.fixed_size
                                          ? detail::narrow<std::uint8_t>(traits_of<typename Count::code>.max_bits / 8)
                                          : std::uint8_t{0}};

  template <class Codec, class T>
  static member_place checked(std::int32_t offset, [[maybe_unused]] const T& value) {
    if (sizeof(T) > 0xffff || traits_of<Codec>.depth > 0xff) return {offset};
    if constexpr (form != kind::optional_struct) {
      if (!detail::is_laid_out<Codec>(value)) return {offset};
    }
    return {offset, form, detail::narrow<std::uint8_t>(traits_of<Codec>.depth), narrow<std::uint16_t>(sizeof(T))};
  }
};

}  // namespace bitflect::detail
