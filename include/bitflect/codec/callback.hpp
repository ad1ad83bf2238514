// Calls the user's predicates and hooks, with the context if they take one.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/codec/verdict.hpp>
#include <bitflect/core/compiler.hpp>
#include <bitflect/core/limits.hpp>
#include <bitflect/reflect/options.hpp>
#include <bitflect/reflect/pack.hpp>

namespace bitflect::detail {

/// What std::invoke does, without the weight of <functional>.
template <class F, class Object, class... Context>
BITFLECT_DETAIL_INLINE decltype(auto) invoke_on(const F& f, Object& object, Context&... context) {
  if constexpr (std::is_member_function_pointer_v<F>)
    return (object.*f)(context...);
  else if constexpr (std::is_member_object_pointer_v<F>)
    return object.*f;
  else
    return f(object, context...);
}

template <class Cursor>
concept has_context = !std::is_same_v<typename Cursor::context_type, no_context>;

template <class F, class Object, class Context>
concept takes_context = !std::is_same_v<Context, no_context> && std::is_invocable_v<const F&, Object&, Context&>;

/// It does not depend on the cursor's type, so the error is raised only once.
template <class F>
auto refuse_callback() {
  static_assert(sizeof(F) == 0,
                "bitflect: a predicate or hook cannot be called with its value; if it takes a context, pass "
                "bitflect::with_context(...) as the call's last argument");
  return false;
}

template <class F, class Object, class Cursor>
BITFLECT_DETAIL_INLINE decltype(auto) call_back(const F& f, Object& object, [[maybe_unused]] Cursor& cursor) {
  if constexpr (takes_context<F, Object, typename Cursor::context_type>) {
    return detail::invoke_on(f, object, cursor.context());
  } else if constexpr (std::is_invocable_v<const F&, Object&>) {
    return detail::invoke_on(f, object);
  } else {
    return sizeof(refuse_callback<F>()) == 0;
  }
}

template <class Option>
BITFLECT_DETAIL_INLINE bool lets_through(const Option& /*option*/, auto& /*cursor*/, const auto& /*object*/,
                                         const auto& /*member*/) {
  return true;
}

template <class F>
BITFLECT_DETAIL_INLINE bool lets_through(const omit_if_option<F>& option, auto& cursor, const auto& /*object*/,
                                         const auto& member) {
  return !detail::is_yes(detail::call_back(option.predicate, member, cursor));
}

template <class F>
BITFLECT_DETAIL_INLINE bool lets_through(const present_if_option<F>& option, auto& cursor, const auto& object,
                                         const auto& /*member*/) {
  return detail::is_yes(detail::call_back(option.predicate, object, cursor));
}

/// Whether every predicate among a member's options wants it sent.
template <std::size_t... I, class... Options>
BITFLECT_DETAIL_INLINE bool predicates_hold(const pack_of<std::index_sequence<I...>, Options...>& options, auto& cursor,
                                            const auto& object, const auto& member) {
  return (detail::lets_through(detail::unbox<I>(options), cursor, object, member) && ...);
}

template <class Option>
bool accepts(const Option& /*option*/, auto& /*cursor*/, auto& /*object*/) {
  return true;
}

template <class F>
bool accepts(const after_decode_option<F>& option, auto& cursor, auto& object) {
  return detail::succeeds([&]() -> decltype(auto) { return detail::call_back(option.hook, object, cursor); });
}

template <std::size_t... I, class... Options>
bool all_accept(const pack_of<std::index_sequence<I...>, Options...>& options, [[maybe_unused]] auto& cursor,
                [[maybe_unused]] auto& object) {
  return (detail::accepts(detail::unbox<I>(options), cursor, object) && ...);
}

/// Runs the hooks of each class of a hierarchy, bases first, until one rejects the object.
template <template <class...> class List, class... Parts, class In>
BITFLECT_DETAIL_INLINE bool hooks_accept(List<Parts...> /*parts*/, In& in, auto& object) {
  hook_log* const log = in.state().options.hooks;
  if (In::reports && log != nullptr) {
    if (log->accepted != 0) {
      --log->accepted;
      return true;
    }
    if (log->has_rejected) return false;
  }
  const bool is_accepted = (detail::all_accept(Parts::route::options, in, Parts::of(object)) && ...);
  if constexpr (!In::reports) {
    if (is_accepted)
      ++log->accepted;
    else
      log->has_rejected = true;
  }
  return is_accepted;
}

}  // namespace bitflect::detail
