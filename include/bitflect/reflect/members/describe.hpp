// The member list of a type with BOOST_DESCRIBE_STRUCT or BOOST_DESCRIBE_CLASS.
#pragma once

#include <type_traits>

#include <boost/describe/bases.hpp>
#include <boost/describe/members.hpp>
#include <boost/describe/modifiers.hpp>
#include <boost/mp11/bind.hpp>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/class_layout.hpp>
#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

template <class T>
concept described = std::is_class_v<T> && boost::describe::has_describe_members<T>::value;

template <class T, auto Pointer>
constexpr position described_position() {
  if constexpr (requires { detail::has_offset_in<T>(Pointer); })
    return detail::locate<T>(Pointer, offset_of<T, Pointer>()).at;
  else
    return {position::inherited};
}

template <class T, class Descriptor>
struct described_field : field_base<T, Descriptor::pointer, 0> {
  static constexpr const char* name = Descriptor::name;
  static constexpr bool named = true;
  static constexpr const pack<>& options = no_options;
  static constexpr position at = described_position<T, Descriptor::pointer>();
  using access = pointer_access<Descriptor::pointer>;
};

template <class Descriptor>
using described_base = typename Descriptor::type;

template <class T>
struct describe_route : empty_route<> {
  using bases = mp::mp_rename<
      mp::mp_transform<described_base, boost::describe::describe_bases<T, boost::describe::mod_any_access>>,
      mp::mp_list>;
  using fields =
      mp::mp_rename<mp::mp_transform_q<mp::mp_bind_front<described_field, T>,
                                       boost::describe::describe_members<T, boost::describe::mod_any_access>>,
                    mp::mp_list>;
};

}  // namespace bitflect::detail
