// With clang, finds an unlisted member at compile time, even one that fits in padding.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <bitflect/reflect/extents.hpp>

#if BITFLECT_DETAIL_GNU && defined(__clang__) && __clang_major__ >= 15

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
#pragma clang diagnostic ignored "-Waddress-of-packed-member"

namespace bitflect::detail {

/// `__builtin_dump_struct` compiles a call of this for each line of a class's dump. `enable_if` sees the line's
/// constants, so overload resolution finds the member, and no object is needed. `Members` are the list's extents,
/// and `OwnEnd` is where the class's own members end, or `none`.
template <class T, const auto& Members, std::size_t OwnEnd>
struct dump_reader {
  using text = const char*;

  /// A base's members, and those of a member that is an aggregate, are indented further.
  static constexpr bool is_own(std::string_view indent) { return indent.size() == 2; }

  /// Without an object, a virtual base seems to be at offset 0, where its members could be taken for the class's own.
  static constexpr bool may_have_virtual_base = OwnEnd == none || round_up(OwnEnd, alignof(void*)) < sizeof(T);

  static constexpr std::size_t offset_from_null(const volatile void* address) {
    return __builtin_constant_p(0) ? reinterpret_cast<std::size_t>(address) : none;
  }

  template <class Member>
  static constexpr bool is_unlisted_at(text indent, const Member* address) {
    const std::size_t offset = offset_from_null(address);
    // A class may lend the padding at its end to the next member.
    const std::size_t size = std::is_class_v<Member> ? 1 : sizeof(Member);
    const bool may_be_inherited =
        !is_own(indent) && (may_have_virtual_base || offset < detail::first_own_offset(Members));
    return !std::is_empty_v<Member> && !may_be_inherited && !detail::covers(Members, offset, offset + size);
  }

  /// A member that `printf` cannot print is given by its address.
  template <class Value>
  static constexpr bool is_unlisted(std::string_view format, text indent, const Value& value) {
    if constexpr (std::is_pointer_v<Value> && requires { sizeof(*value); } && !std::is_volatile_v<Value>) {
      if (format.ends_with("*%p\n")) return is_unlisted_at(indent, value);
    }
    return !format.ends_with("*%p\n") && is_unlisted_at(indent, __builtin_addressof(value));
  }

  /// A bit-field has no address. In a list without any, it may be a union's view of a listed number.
  static constexpr bool is_unlisted_bit_field(text indent, text name) {
    bool lists_any = false;
    for (const extent& member : Members) {
      if (same_text(member.name, name)) return false;
      lists_any = lists_any || member.is_bit_field;
    }
    return lists_any && is_own(indent);
  }

  void operator()(text format, text indent = "", text type = "", text name = "") const;
  template <class Value>
  void operator()(text format, text indent, text type, text name, const Value& value) const;
  template <class Value>
  void operator()(text format, text indent, text type, text name, std::size_t width, Value value) const;

  template <class Value>
  auto operator()([[maybe_unused]] text format, [[maybe_unused]] text indent, text /*type*/, text /*name*/,
                  [[maybe_unused]] const Value& value) const
      __attribute__((enable_if(is_unlisted(format, indent, value), ""))) {
    return refuse<problem::forgotten_member, T>();
  }
  template <class Value>
  auto operator()(text /*format*/, [[maybe_unused]] text indent, text /*type*/, [[maybe_unused]] text name,
                  std::size_t /*width*/, Value /*value*/) const
      __attribute__((enable_if(is_unlisted_bit_field(indent, name), ""))) {
    return refuse<problem::forgotten_member, T>();
  }
};

/// Raises the compile error if `T` has a member outside `Members`.
template <class T, const auto& Members, std::size_t OwnEnd>
constexpr void refuse_unlisted_by_dump() {
  using dump [[maybe_unused]] =
      decltype(__builtin_dump_struct(static_cast<T*>(nullptr), dump_reader<T, Members, OwnEnd>{}));
}

}  // namespace bitflect::detail

#pragma clang diagnostic pop

#else

namespace bitflect::detail {

template <class T, const auto& Members, std::size_t OwnEnd>
constexpr void refuse_unlisted_by_dump() {}

}  // namespace bitflect::detail

#endif
