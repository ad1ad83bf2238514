// What a compiler can tell of a class without reflection: its bases, a member's offset, and where its data ends.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <boost/mp11/list.hpp>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/options.hpp>
#include <bitflect/reflect/pack.hpp>

// In a precompiled header g++ forgets which warnings a pragma has turned off, but it remembers this.
#if defined(__GNUC__) && !defined(__clang__) && __INCLUDE_LEVEL__ != 0
#pragma GCC system_header
#endif

BITFLECT_DETAIL_ALLOW_PROBES

namespace bitflect::detail {

constexpr std::size_t round_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

template <class T>
union overlay {
  unsigned char bytes[sizeof(T)];  // NOLINT(modernize-avoid-c-arrays)
  T object;
};

/// The offset of a member, from a pointer to it, or `none` if the compiler cannot tell.
template <class T, auto Member>
constexpr std::size_t offset_of() {
#if BITFLECT_DETAIL_GNU && defined(__clang__)
  // Under this built-in, clang folds what is not a constant expression.
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only an address is formed
  return __builtin_constant_p(0) ? reinterpret_cast<std::size_t>(&(static_cast<T*>(nullptr)->*Member)) : none;
#elif BITFLECT_DETAIL_GNU
  if constexpr (std::is_abstract_v<T>) {
    return none;
  } else {
    std::allocator<overlay<T>> memory;
    overlay<T>* const both = memory.allocate(1);
    std::size_t offset = 0;
    for (std::size_t step = std::size_t{1} << 30U; step != 0; step /= 2)
      if (offset + step < sizeof(T) &&
          static_cast<const void*>(&both->bytes[offset + step]) <= std::addressof(both->object.*Member))
        offset += step;
    memory.deallocate(both, 1);
    return offset;
  }
#else
  return none;
#endif
}

template <class T>
struct extended : T {
  ~extended();  // NOLINT(modernize-use-override): declared, in case that of `T` is private
  char bitflect_next;
};

/// The offset at which a derived class would put its first member: before any virtual base, and before the padding if
/// the ABI reuses that.
template <class T>
constexpr std::size_t data_end() {
  if constexpr (std::is_final_v<T>)
    return sizeof(T);
  else
    return offsetof(extended<T>, bitflect_next);
}

/// Whether `data_end` is sure to leave the padding out.
template <class T>
inline constexpr bool ends_exactly =
#if BITFLECT_DETAIL_GNU && !defined(_MSC_VER)
    !std::is_final_v<T> && (data_end<T>() < sizeof(T) || std::is_polymorphic_v<T> ||
                            (std::is_default_constructible_v<T> && !std::is_trivially_default_constructible_v<T>));
#else
    false;
#endif

template <class Base, class T>
concept virtual_base_of = !requires(Base* base) { (T*)base; };

/// `direct_bases_of<T, Listed>::type` is an mp_list of them, or void if that is unknown. `Listed` holds some bases.
template <class T, class Listed>
struct direct_bases_of {
  using type = void;
};

/// All bases of `T`, direct or not. The list is empty on a compiler that cannot name them.
template <class T>
struct known_bases_of {
  using type = boost::mp11::mp_list<>;
};

template <class T>
inline constexpr bool can_name_bases =
    boost::mp11::mp_size<typename known_bases_of<extended<tag<T>>>::type>::value != 0;

#if BITFLECT_DETAIL_GNU && defined(__clang__)
#if __has_builtin(__builtin_dump_struct) && __clang_major__ >= 15

/// Clang cannot name a class's bases, but its dump of an object has a line for each, indented by two spaces.
struct base_counter {
  constexpr void operator()(const auto&... /*line*/) const {}
  template <std::size_t Size>
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  constexpr void operator()(const char (& /*format*/)[5], const char (& /*indent*/)[3],
                            const char (& /*name*/)[Size]) const {
    ++*count;
  }
  std::size_t* count;
};

/// The count is not a constant expression for a class with a bit-field or a reference.
template <class T>
constexpr std::size_t count_direct_bases() {
  std::size_t count = 0;
  const base_counter counter{&count};
  std::allocator<T> memory;
  T* const object = memory.allocate(1);
  __builtin_dump_struct(object, counter);
  memory.deallocate(object, 1);
  return count;
}

template <class T, class Listed>
  requires requires { typename std::enable_if_t<count_direct_bases<T>() == boost::mp11::mp_size<Listed>::value>; }
struct direct_bases_of<T, Listed> {
  using type = Listed;
};

#endif
#elif BITFLECT_DETAIL_GNU

template <class T, class Listed>
  requires std::is_class_v<T>
struct direct_bases_of<T, Listed> {
  using type = boost::mp11::mp_list<__direct_bases(T)...>;
};

template <class T>
  requires std::is_class_v<T>
struct known_bases_of<T> {
  using type = boost::mp11::mp_list<__bases(T)...>;
};

#endif

}  // namespace bitflect::detail

BITFLECT_DETAIL_END_ALLOW_PROBES
