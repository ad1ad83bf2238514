// With g++ and MSVC, finds an unlisted member that fits in padding. They tell padding from data only at run time.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>

#include <bitflect/core/error.hpp>
#include <bitflect/reflect/members.hpp>

// g++ takes any type in a variable of its own. The branch for MSVC is untested.
#if BITFLECT_DETAIL_GNU && !defined(__clang__)
#define BITFLECT_DETAIL_CLEAR_PADDING(storage) __builtin_clear_padding(&(storage))
#elif BITFLECT_DETAIL_MSVC && !defined(__clang__) && !defined(__EDG__)
#define BITFLECT_DETAIL_CLEAR_PADDING(storage) __builtin_zero_non_value_bits(&(storage).contents)
#endif

namespace bitflect::detail {

/// Data in a class that its list does not account for.
struct unlisted_data {
  explicit operator bool() const noexcept { return offset != none; }

  static_text type{};
  std::size_t offset = none;
};

#if defined(BITFLECT_DETAIL_CLEAR_PADDING)

/// The memory of a `T`, in which no constructor runs.
template <class T>
union unborn {
  unborn() {}   // NOLINT(modernize-use-equals-default): that would be deleted
  ~unborn() {}  // NOLINT(modernize-use-equals-default)

  struct {
    T object;
    /// Its second byte is padding, which shows whether the compiler has cleared any.
    struct {
      char first;
      int second;
    } control;
  } contents;
};

template <class T>
unsigned char* bytes_in(T& object) noexcept {
  return static_cast<unsigned char*>(static_cast<void*>(std::addressof(object)));
}

template <class T>
struct followed_by_byte {
  BITFLECT_DETAIL_MAY_BE_EMPTY T first;
  char second;
};

/// With `[[no_unique_address]]`, the next member may lie in the padding at the end of this one.
template <class Field, class T, class Member = field_type<Field, T>>
constexpr bool can_lend_padding() {
  if constexpr (Field::at.kind == position::own && std::is_class_v<Member> && !retired_field<Field>)
    return !std::is_empty_v<Member> && sizeof(followed_by_byte<Member>) == sizeof(Member);
  else
    return false;
}

template <class T, class... Fields>
constexpr bool has_lending_member(mp::mp_list<Fields...> /*fields*/) {
  return !std::is_aggregate_v<T> && (can_lend_padding<Fields, T>() || ...);
}

/// The list of `T` has room for another member, and the search can tell where each listed one lies.
template <class T>
constexpr bool has_room_to_search() {
  if constexpr (!members_of<T>::may_hide_member(detail::has_lending_member<T>(typename route_of<T>::fields{}))) {
    return false;
  } else {
    // A listed bit-field could be in a virtual base, which only a real object can reach.
    constexpr bool has_no_virtual_base = []<class... Bases>(mp::mp_list<Bases...>) {
      return std::is_trivially_copy_constructible_v<T> || (can_name_bases<T> && !(virtual_base_of<Bases, T> || ...));
    }(typename known_bases_of<T>::type{});
    for (const extent& member : members_of<T>::extents())
      if (member.is_bit_field && !has_no_virtual_base) return false;
    return true;
  }
}

/// The same for `T` or any base in its list.
template <class T>
constexpr bool has_unproved_part() {
  if constexpr (!annotated<T> && !described<T>)
    return false;
  else
    return has_room_to_search<T>() || []<class... Bases>(mp::mp_list<Bases...>) {
      return (has_unproved_part<Bases>() || ...);
    }(typename route_of<T>::bases{});
}

/// The compiler writes an instruction for each piece of padding, so very large arrays of structs are not searched.
template <class T, class... Fields>
constexpr bool is_small_enough_to_search(mp::mp_list<Fields...> /*fields*/) {
  constexpr std::size_t most_bytes = 65536;
  [[maybe_unused]] constexpr auto bytes_with_padding = []<class Member>(tag<Member>) -> std::size_t {
    if constexpr (std::is_class_v<std::remove_all_extents_t<Member>> && requires { sizeof(Member); })
      return std::has_unique_object_representations_v<Member> || sizeof(Member) > sizeof(T) ? 0 : sizeof(Member);
    else
      return 0;
  };
  return (std::size_t{0} + ... + bytes_with_padding(tag<field_type<Fields, T>>{})) <= most_bytes;
}

/// Whether `find_unlisted_data<T>` has anything to do.
template <class T>
constexpr bool has_unproved_list() {
  if constexpr (std::is_abstract_v<T> || !has_unproved_part<T>())
    return false;
  else
    return sizeof(T) <= 65536 || detail::is_small_enough_to_search<T>(typename members_of<T>::fields{});
}

/// Whether `Field` is a bit-field that holds this bit of `byte`.
template <class Field, class T>
bool holds_bit([[maybe_unused]] T& object, [[maybe_unused]] unsigned char& byte, [[maybe_unused]] unsigned bit) {
  if constexpr (Field::at.kind == position::unknown && !std::is_reference_v<field_reference<Field, T>>) {
    const auto before = typename Field::access{}(object);
    const unsigned char whole = byte;
    byte = narrow<unsigned char>(whole ^ 1U << bit);
    const auto after = typename Field::access{}(object);
    byte = whole;
    return std::memcmp(&before, &after, sizeof before) != 0;
  } else {
    return false;
  }
}

/// Gives an object whose data is all ones and whose padding is all zeros, or null if the compiler clears none.
template <class T>
T* make_mask() {
  static unborn<T> storage;
  std::memset(detail::bytes_in(storage), 0xff, sizeof storage);
  BITFLECT_DETAIL_CLEAR_PADDING(storage);
  return detail::bytes_in(storage.contents.control)[1] == 0 ? std::addressof(storage.contents.object) : nullptr;
}

/// Finds data that no listed member accounts for in the padding at a member's end. Returns its offset, or `none`.
template <class Field, class T>
std::size_t search_lent_padding([[maybe_unused]] T& mask) {
  if constexpr (can_lend_padding<Field, T>()) {
    using member = std::remove_cv_t<field_type<Field, T>>;
    static const unsigned char* const own = detail::bytes_in(*make_mask<member>());
    std::size_t first = sizeof(member);
    while (first != 0 && own[first - 1] == 0) --first;
    const std::size_t end = detail::lesser(Field::at.offset + sizeof(member), members_of<T>::own_range().last);
    for (std::size_t at = Field::at.offset + first; at < end; ++at) {
      const auto is_listed_there = [&](const extent& other) {
        return other.is_bit_field ||
               (other.at.offset > Field::at.offset && other.at.offset <= at && at - other.at.offset < other.size);
      };
      bool is_listed = false;
      for (const extent& other : members_of<T>::extents()) is_listed = is_listed || is_listed_there(other);
      if (detail::bytes_in(mask)[at] != 0 && !is_listed) return at;
    }
  }
  return none;
}

/// In `mask`, each bit of data is set and each bit of padding is clear.
template <class T, class... Fields>
unlisted_data search_own_bytes(T& mask, mp::mp_list<Fields...> /*fields*/) {
  constexpr const auto& members = members_of<T>::extents();
  constexpr byte_range range = members_of<T>::own_range();
  // A reference has no offset, so each one accounts for as many bits as it has, wherever they are.
  std::size_t reference_bits = 0;
  for (const extent& member : members)
    if (member.at.kind == position::unknown && !member.is_bit_field) reference_bits += 8 * member.size;

  for (std::size_t offset = detail::skip_covered(members, range.first); offset < range.last;
       offset = detail::skip_covered(members, offset + 1)) {
    unsigned char& byte = detail::bytes_in(mask)[offset];
    for (unsigned bit = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) == 0 || (detail::holds_bit<Fields>(mask, byte, bit) || ...)) continue;
      if (reference_bits-- == 0) return {name_of_type<T>(), offset};
    }
  }
  std::size_t offset = none;
  ((offset = detail::lesser(offset, detail::search_lent_padding<Fields>(mask))), ...);
  return {name_of_type<T>(), offset};
}

template <class T>
unlisted_data find_unlisted_data();

template <class T>
unlisted_data search_parts([[maybe_unused]] T& mask) {
  unlisted_data found;
  if constexpr (has_room_to_search<T>()) found = detail::search_own_bytes(mask, typename route_of<T>::fields{});
  mp::mp_for_each<mp::mp_transform<tag, typename route_of<T>::bases>>([&]<class Base>(tag<Base>) {
    if constexpr (virtual_base_of<Base, T>) {
      if (!found) found = find_unlisted_data<Base>();
    } else if constexpr (has_unproved_part<Base>()) {
      if (!found) found = detail::search_parts(detail::as_base<Base>(mask));
    }
  });
  return found;
}

template <class T>
unlisted_data search_memory_of() {
  T* const mask = make_mask<T>();
  return mask != nullptr ? detail::search_parts(*mask) : unlisted_data{};
}

/// It searches only once.
template <class T>
unlisted_data find_unlisted_data() {
  if constexpr (has_unproved_list<T>()) {
    static const unlisted_data found = search_memory_of<T>();
    return found;
  } else {
    return {};
  }
}

#else

template <class T>
constexpr bool has_unproved_list() {
  return false;
}

template <class T>
unlisted_data find_unlisted_data() {
  return {};
}

#endif

}  // namespace bitflect::detail
