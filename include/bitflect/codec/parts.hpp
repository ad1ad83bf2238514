// Visits the values inside a value, each with its codec.
#pragma once

#include <cstddef>
#include <utility>

#include <bitflect/codec/container/key_order.hpp>
#include <bitflect/codec/interface.hpp>

namespace bitflect::detail {

template <class Codec, class T>
bool for_each_member_part([[maybe_unused]] const T& value, [[maybe_unused]] auto& visit) {
  using walk = typename Codec::template steps<>;
  const auto visit_member = [&]<std::size_t I>(constant<I>) {
    if constexpr (walk::table.members[I].exists()) {
      using part = typename walk::members::template at<I>;
      return visit(tag<typename part::codec>{},
                   typename part::field::access{}(static_cast<const typename walk::object&>(value)));
    } else {
      return true;
    }
  };
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return (visit_member(constant<I>{}) && ...);
  }(std::make_index_sequence<walk::plan_type::member_count>{});
}

/// Calls `visit(tag<Codec>{}, part)` until it returns false. A struct's members are visited even if they are absent.
template <class Codec, class T>
bool for_each_part([[maybe_unused]] const T& value, [[maybe_unused]] auto visit) {
  if constexpr (has_members<Codec>) {
    return detail::for_each_member_part<Codec>(value, visit);
  } else if constexpr (codec_form::is_check<Codec>) {
    return visit(tag<typename Codec::unchecked>{}, value);
  } else if constexpr (codec_form::is_padding<Codec>) {
    return visit(tag<typename Codec::padded>{}, value);
  } else if constexpr (codec_form::is_optional<Codec>) {
    return !Codec::traits::has_value(value) || visit(tag<typename Codec::engaged>{}, value);
  } else if constexpr (codec_form::is_choice<Codec>) {
    return Codec::index_of(value) == none || Codec::choice::visit(Codec::index_of(value), [&]<class I>(I) {
             return visit(tag<typename Codec::template alternative<I::value>>{}, Codec::template held<I::value>(value));
           });
  } else if constexpr (codec_form::is_holder<Codec>) {
    return visit(tag<typename Codec::inner>{}, Codec::traits::value(value));
  } else if constexpr (codec_form::has_elements<Codec>) {
    for (const auto& element : value)
      if (!visit(tag<typename Codec::element>{}, element)) return false;
    return true;
  } else if constexpr (codec_form::has_entries<Codec>) {
    for (const auto& entry : value)
      if (!visit(tag<typename Codec::key>{}, keyed<T>::key_of(entry)) ||
          !visit(tag<typename Codec::mapped>{}, keyed<T>::mapped_of(entry)))
        return false;
    return true;
  } else {
    return true;
  }
}

}  // namespace bitflect::detail
