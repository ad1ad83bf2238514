// A stand-in for a packed struct, in which each member that travels is aligned.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

#include <bitflect/core/bits.hpp>
#include <bitflect/reflect/members.hpp>

namespace bitflect::detail {

template <class Field, class T>
concept travels_as_copy = Field::is_copied && !is_skipped<Field> && !std::is_const_v<field_type<Field, T>>;

template <class T, class... Fields>
constexpr bool has_copied_member(mp::mp_list<Fields...> /*fields*/) {
  return (travels_as_copy<Fields, T> || ...);
}

template <class T>
concept needs_unpacking =
    std::is_trivially_copyable_v<T> && reflected<T> && detail::has_copied_member<T>(typename members_of<T>::fields{});

template <class T, class Fields = typename members_of<T>::fields,
          class = std::make_index_sequence<mp::mp_size<Fields>::value>>
struct member_copies;

template <class T, class... Fields, std::size_t... I>
struct member_copies<T, mp::mp_list<Fields...>, std::index_sequence<I...>> {
  static constexpr auto load(const T& from) { return detail::make_pack(load_one<Fields>(from)...); }
  static void store(T& to, const auto& copies) { (store_one<Fields>(to, detail::unbox<I>(copies)), ...); }

 private:
  template <class Field>
  static constexpr auto load_one([[maybe_unused]] const T& from) {
    if constexpr (travels_as_copy<Field, T>)
      return Field::load(from);
    else
      return false;
  }

  template <class Field>
  static void store_one([[maybe_unused]] T& to, [[maybe_unused]] const auto& copy) {
    if constexpr (travels_as_copy<Field, T>) Field::store(to, copy);
  }
};

/// A copy of a packed struct, and beside it an aligned copy of each misaligned member. Predicates and hooks see
/// `whole`.
template <class T>
struct unpacked_struct {
  constexpr unpacked_struct()
    requires std::is_default_constructible_v<T>
      : unpacked_struct(T()) {}
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for a `T`
  constexpr unpacked_struct(const T& from) : whole(from), copies(member_copies<T>::load(from)) {}

  /// Only the first call stores the copies, so that they do not undo the work of a hook.
  T& repack() {
    if (!std::exchange(is_repacked, true)) member_copies<T>::store(whole, copies);
    return whole;
  }

  void store(T& to) { std::memcpy(static_cast<void*>(std::addressof(to)), std::addressof(repack()), size); }

  /// A class derived from `T` may have a member in its padding.
  static constexpr std::size_t size = data_end<T>();

  alignas(std::max_align_t) alignas(T) T whole;
  decltype(member_copies<T>::load(std::declval<const T&>())) copies;
  bool is_repacked = false;
};

template <class T>
struct original<unpacked_struct<T>> : tag<T> {};

template <class T, class Field, std::size_t I>
struct unpacked_field : Field {
  static constexpr bool is_copied = false;

  struct access {
    template <class Object, class... Value>
    BITFLECT_DETAIL_INLINE constexpr decltype(auto) operator()(Object& object, Value... value) const noexcept {
      if constexpr (!travels_as_copy<Field, T>)
        return typename Field::access{}(object.whole, value...);
      else if constexpr (std::is_const_v<Object>)
        return (detail::unbox<I>(object.copies).value);
      else
        return const_cast<field_type<Field, T>&>(detail::unbox<I>(object.copies).value);
    }
  };
};

template <class Part>
struct unpacked_part : Part {
  template <class Object>
  static constexpr auto& of(Object& object) noexcept {
    if constexpr (std::is_same_v<typename original<std::remove_const_t<Object>>::type, std::remove_const_t<Object>>)
      return Part::of(object);
    else if constexpr (std::is_const_v<Object>)
      return Part::of(object.whole);
    else
      return Part::of(object.repack());
  }
};

template <class T>
struct built_in_route<unpacked_struct<T>> : empty_route<> {};

template <class T>
struct members_of<unpacked_struct<T>, mp::mp_list<>, mp::mp_list<>> : members_of<T> {
  template <class Field, class Index>
  using field = unpacked_field<T, Field, Index::value>;

  using listed = typename members_of<T>::fields;
  using fields = mp::mp_transform<field, listed, mp::mp_iota<mp::mp_size<listed>>>;
  using parts = mp::mp_transform<unpacked_part, typename members_of<T>::parts>;
};

}  // namespace bitflect::detail
