// The compile errors for a world that snapshots could leak or get wrong.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/snapshot/world.hpp>

namespace bitflect::detail {

/// What a pointer of any kind points to, or void.
template <class T>
constexpr auto pointee_of() {
  if constexpr (std::is_pointer_v<T>)
    return tag<std::remove_pointer_t<T>>{};
  else if constexpr (requires { typename T::element_type; } && reference_like<T>)
    return tag<typename T::element_type>{};
  else if constexpr (requires(const T& wrapper) { static_cast<typename T::type&>(wrapper.get()); })
    return tag<typename T::type>{};
  else
    return tag<void>{};
}

template <class T>
using pointee = typename decltype(pointee_of<T>())::type;

template <std::size_t Place>
struct any_member {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class Wanted>
struct pointer_member {
  template <class T>
    requires(!std::is_void_v<pointee<T>> && Wanted::template fn<pointee<T>>::value)
  operator T() const;  // NOLINT(google-explicit-constructor)
};

BITFLECT_DETAIL_ALLOW_PROBES
template <class T, class Wanted, std::size_t... Before>
constexpr bool has_pointer_after(std::index_sequence<Before...> /*members*/) {
  return requires { T{any_member<Before>{}..., pointer_member<Wanted>{}}; };
}
BITFLECT_DETAIL_END_ALLOW_PROBES

/// Whether `T` points to something that is `Wanted`, itself or in one of an aggregate's first members.
template <class T, class Wanted>
constexpr bool points_to() {
  if constexpr (!std::is_void_v<pointee<T>>)
    return Wanted::template fn<pointee<T>>::value;
  else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>)
    return []<std::size_t... Place>(std::index_sequence<Place...>) {
      return (detail::has_pointer_after<T, Wanted>(std::make_index_sequence<Place>{}) || ...);
    }(std::make_index_sequence<lesser<std::size_t>(sizeof(T) / sizeof(void*) * 2, 12)>{});
  else if constexpr (requires { requires !std::is_same_v<typename T::value_type, T>; })
    return points_to<std::remove_const_t<typename T::value_type>, Wanted>();
  else
    return false;
}

template <class Code>
concept declares_constant_targets = requires { requires Code::refers_to_constants; };

template <class A, class B>
concept is_base_or_same = std::is_class_v<A> && requires(B* derived) { static_cast<const A*>(derived); } &&
                          std::is_convertible_v<B*, const A*>;

/// Finds a pointer to an entity, which would dangle once that leaves the client's world.
template <class World>
struct refers_to_entity : codec_test {
  template <class Target, class Entity,
            class Held = std::conditional_t<std::is_void_v<pointee<Entity>>, Entity, pointee<Entity>>>
  static constexpr bool is_entity = is_base_or_same<Target, Held> || is_base_or_same<std::remove_const_t<Held>, Target>;

  template <class Target>
  using fn = std::bool_constant<[]<class... Maps>(mp::mp_list<Maps...>) {
    return (is_entity<std::remove_const_t<Target>, typename Maps::mapped_type> || ...);
  }(entity_maps<World>{})>;

  template <class T, class Code>
  static constexpr bool user_code() {
    return !declares_constant_targets<Code> && points_to<T, refers_to_entity>();
  }
};

/// Finds a conversion that looks something up in the reader's context.
struct looks_into_context : codec_test {
  template <class T, class Code>
  static constexpr bool user_code() {
    if constexpr (is_conversion<Code>)
      return !declares_constant_targets<Code> &&
             !requires(typename Code::type wire, T& value) { Code::from_wire(std::move(wire), value); };
    else
      return false;
  }
};

/// Finds a value whose copy shares with the game's own something that can change.
struct shares_live_data : codec_test {
  template <class Target>
  using fn = std::bool_constant<!std::is_const_v<Target> && !std::is_function_v<Target>>;

  template <class T, class Code>
  static constexpr bool user_code() {
    return !declares_constant_targets<Code> && points_to<T, shares_live_data>();
  }
};

struct is_struct_or_optional : codec_test {
  template <class Codec>
  static constexpr bool codec() {
    return has_members<Codec> || codec_form::is_optional<Codec>;
  }
  template <class T, class Code>
  static constexpr bool user_code() {
    return std::is_class_v<T> || std::is_pointer_v<T>;
  }
};

/// Finds a container that may hold entities, although an interest is not asked about them.
struct may_hold_entities : codec_test {
  static constexpr bool finds_recursion = true;  // A linked list or a tree.

  template <class Codec>
  static constexpr bool codec() {
    if constexpr (is_map_codec<Codec>)
      return true;
    else if constexpr (codec_form::has_entries<Codec>)
      return any_codec<is_struct_or_optional, typename Codec::key>();
    else if constexpr (codec_form::has_elements<Codec>)
      return any_codec<is_struct_or_optional, typename Codec::element>();
    else
      return false;
  }
  template <class T, class Code>
  static constexpr bool user_code() {
    if constexpr (requires(const T& items) {
                    items.begin();
                    typename T::value_type;
                  })
      return std::is_class_v<typename T::value_type> || std::is_pointer_v<typename T::value_type>;
    else
      return false;
  }
  static constexpr bool looks_into(const member_entry& member) {
    return !member.rules.for_everyone && !member.rules.is_retired;
  }
};

/// The first of the world's members for which `is_at_fault(constant<I>{})` holds.
template <class World>
constexpr fault find_member(problem what, auto is_at_fault) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    const std::array<bool, sizeof...(I)> verdicts{is_at_fault(constant<I>{})...};
    for (std::size_t i = 0; i < verdicts.size(); ++i)
      if (verdicts[i]) return fault{what, world_walk<World>::table.members[i].name};
    return fault{};
  }(std::make_index_sequence<plan<World, native>::member_count>{});
}

template <class World, class Test>
constexpr fault find_in_world(problem what) {
  return detail::find_member<World>(
      what, []<std::size_t I>(constant<I>) { return any_in_member<Test, world_walk<World>, I>(); });
}

constexpr fault first_of(const fault& first, const fault& second) {
  return first.what != problem::none ? first : second;
}

template <class World>
struct world_finding {
  static constexpr fault bad_map = detail::find_member<World>(problem::bad_entity_map, []<std::size_t I>(constant<I>) {
    if constexpr (is_map_member<World, I>())
      return !entity_map<World, I>::is_sound;
    else
      return false;
  });
  static constexpr fault value =
      detail::first_of(bad_map, find_in_world<World, refers_to_entity<World>>(problem::entity_reference));
};

template <class Plan>
struct tied_rows_finding {
  static constexpr fault value{problem::rows_in_world, Plan::name_of(Plan::steps.items[Plan::tying_step])};
};

/// Raises the compile error for a type that cannot be a world.
template <class World>
constexpr bool is_world() {
  if constexpr (!std::is_same_v<codec_for<World, native>, struct_codec<World, native>> ||
                message<World, native>::form.has_view)
    return refuse<problem::bad_world, World>();
  else if constexpr (message<World, native>::form.needs_whole_message())
    return diagnose<World, delta_finding<message<World, native>>>();
  else if constexpr (requires { requires world_walk<World>::plan_type::has_tied_rows; })
    return diagnose<World, tied_rows_finding<typename world_walk<World>::plan_type>>();
  else
    return diagnose<World, world_finding<World>>();
}

/// For a world with an interest or with lists of what is visible.
template <class World>
struct hiding_finding {
  static constexpr fault value = detail::find_member<World>(problem::cannot_hide, []<std::size_t I>(constant<I>) {
    return !is_map_member<World, I>() && any_in_member<may_hold_entities, world_walk<World>, I>();
  });
};

/// An interest sees the history's copy of each entity.
template <class World>
struct interest_finding {
  static constexpr fault value = detail::find_member<World>(problem::cannot_copy, []<std::size_t I>(constant<I>) {
    using walk = world_walk<World>;
    if constexpr (is_map_member<World, I>() && !walk::table.members[I].rules.for_everyone)
      return any_in_member<cannot_be_copied, walk, I>() || any_in_member<is_left_out_of_copies, walk, I>();
    else
      return false;
  });
};

template <class World>
inline constexpr bool globals_ask_viewer =
    detail::find_member<World>(problem::cannot_copy, []<std::size_t I>(constant<I>) {
      if constexpr (is_map_member<World, I>())
        return may_ask_viewer::member<world_walk<World>, I>();
      else
        return any_in_member<may_ask_viewer, world_walk<World>, I>();
    }).what != problem::none;

/// A predicate of the world's own sees the whole world, with its maps.
template <class World>
inline constexpr bool has_own_predicate =
    detail::find_member<World>(problem::cannot_copy, []<std::size_t I>(constant<I>) {
      return has_predicate::member<world_walk<World>, I>();
    }).what != problem::none;

/// What depends on the viewer is encoded in `write`, from the history's copy.
template <class World>
struct viewer_finding {
  using walk = world_walk<World>;
  static constexpr bool is_copied_whole = globals_ask_viewer<World> && has_own_predicate<World>;

  template <std::size_t I>
  static constexpr bool is_encoded_from_copy() {
    if constexpr (is_map_member<World, I>())
      return entity_map<World, I>::asks_viewer;
    else
      return globals_ask_viewer<World>;
  }

  static constexpr fault uncopied = detail::find_member<World>(problem::cannot_copy, []<std::size_t I>(constant<I>) {
    const bool is_read = is_copied_whole || any_in_member<has_predicate, walk, I>();
    return (is_copied_whole || is_encoded_from_copy<I>()) &&
           (any_in_member<cannot_be_copied, walk, I>() || (is_read && any_in_member<is_left_out_of_copies, walk, I>()));
  });
  static constexpr fault live = detail::find_member<World>(problem::live_pointer, []<std::size_t I>(constant<I>) {
    return is_encoded_from_copy<I>() && any_in_member<shares_live_data, walk, I>();
  });
  static constexpr fault value = first_of(uncopied, live);
};

/// For a receiver whose context is its own world, or one of that world's maps.
template <class World, class Context>
struct context_finding {
  static constexpr bool is_own = std::is_same_v<Context, World> || []<class... Maps>(mp::mp_list<Maps...>) {
    return (std::is_same_v<Context, typename Maps::container> || ...);
  }(entity_maps<World>{});

  static constexpr fault value = [] {
    if constexpr (is_own)
      return find_in_world<World, looks_into_context>(problem::entity_reference);
    else
      return fault{};
  }();
};

}  // namespace bitflect::detail
