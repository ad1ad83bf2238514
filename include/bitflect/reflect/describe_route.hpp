// The member list of a type with BOOST_DESCRIBE_STRUCT or BOOST_DESCRIBE_CLASS.
#pragma once

#include <type_traits>

#include <boost/describe/bases.hpp>
#include <boost/describe/members.hpp>
#include <boost/describe/modifiers.hpp>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

template <class T>
concept described = std::is_class_v<T> && boost::describe::has_describe_members<T>::value;

template <class Descriptor>
struct described_field : plain_field {
  static constexpr const char* name = Descriptor::name;

  struct access {
    template <class T>
    BITFLECT_DETAIL_INLINE constexpr auto& operator()(T& object) const noexcept {
      return object.*Descriptor::pointer;
    }
  };
};

template <class Descriptor>
using described_base = typename Descriptor::type;

template <class T>
struct describe_route : empty_route<> {
  using bases = mp::mp_rename<
      mp::mp_transform<described_base, boost::describe::describe_bases<T, boost::describe::mod_any_access>>,
      mp::mp_list>;
  using fields = mp::mp_rename<
      mp::mp_transform<described_field, boost::describe::describe_members<T, boost::describe::mod_any_access>>,
      mp::mp_list>;
};

}  // namespace bitflect::detail
