// Finds, at compile time, what a type holds that matters to deltas and snapshots.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/codec/parts.hpp>
#include <bitflect/codec/struct/struct.hpp>
#include <bitflect/delta/user_code.hpp>

namespace bitflect::detail {

// A *test* derives from `codec_test`, and hides those of its functions that should find something.
struct codec_test {
  /// For any codec.
  template <class Codec>
  static constexpr bool codec() {
    return false;
  }
  /// For a `T` that has a conversion or a codec of the user's, which is `Code`.
  template <class T, class Code>
  static constexpr bool user_code() {
    return false;
  }
  /// For member `I` of a struct, whether it travels or not.
  template <class Walk, std::size_t I>
  static constexpr bool member() {
    return false;
  }
  static constexpr bool looks_into(const member_entry& /*member*/) { return true; }
  /// For a struct that holds itself.
  static constexpr bool finds_recursion = false;
};

template <class Test, class Codec, class Open = mp::mp_list<>>
constexpr bool any_codec();

/// A sink for a codec's description, which names the codecs inside it; see plan/description.hpp.
template <class Test, class Open>
struct search_sink {
  static constexpr bool takes_notes = false;

  constexpr void facts(auto... /*pairs*/) {}
  constexpr void notes(auto... /*pairs*/) {}
  constexpr void begin(const char* /*key*/) {}
  constexpr void end() {}
  template <class Codec, class T>
  constexpr void opaque(static_text /*name*/) {}
  template <class... Codecs>
  constexpr void order_of(auto /*types*/) {}

  template <class Codec>
  constexpr void part(const char* /*key*/) {
    same_as<Codec>();
  }
  template <class Codec>
  constexpr void same_as() {
    is_found = is_found || any_codec<Test, Codec, Open>();
  }

  bool is_found = false;
};

template <class Test, class T, class Codec>
constexpr bool test_user_code(const custom_codec<T, Codec>* /*codec*/) {
  return Test::template user_code<T, Codec>();
}
template <class Test, class T, class Conversion, class Inner>
constexpr bool test_user_code(const converted_codec<T, Conversion, Inner>* /*codec*/) {
  if constexpr (converted_codec<T, Conversion, Inner>::is_built_in)
    return false;
  else
    return Test::template user_code<T, Conversion>();
}
template <class Test>
constexpr bool test_user_code(const void* /*codec*/) {
  return false;
}

/// Whether the test finds member `I` of a struct, or something inside it.
template <class Test, class Walk, std::size_t I, class Open = mp::mp_list<>>
constexpr bool any_in_member() {
  if constexpr (!Test::looks_into(Walk::table.members[I]))
    return false;
  else if constexpr (Walk::table.members[I].exists())
    return Test::template member<Walk, I>() || any_codec<Test, typename Walk::members::template at<I>::codec, Open>();
  else
    return Test::template member<Walk, I>();
}

/// Whether the test finds the codec, or something inside it. `Open` lists the structs around it that hold themselves.
template <class Test, class Codec, class Open>
constexpr bool any_codec() {
  if constexpr (mp::mp_contains<Open, Codec>::value) {
    return Test::finds_recursion;
  } else if constexpr (Test::template codec<Codec>() ||
                       detail::test_user_code<Test>(static_cast<const Codec*>(nullptr))) {
    return true;
  } else if constexpr (has_members<Codec>) {
    using walk = typename Codec::template steps<>;
    using around = std::conditional_t<traits_of<Codec>.depth == unbounded, mp::mp_push_front<Open, Codec>, Open>;
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (any_in_member<Test, walk, I, around>() || ...);
    }(std::make_index_sequence<walk::plan_type::member_count>{});
  } else {
    search_sink<Test, Open> sink;
    Codec::describe(sink);
    return sink.is_found;
  }
}

template <class Option, class Object, class Member>
constexpr bool may_take_context() {
  if constexpr (requires(const Option& option) { option.predicate; }) {
    using function = const decltype(Option::predicate)&;
    using subject = const std::conditional_t<mp::mp_similar<Option, omit_if_option<int>>::value, Member, Object>&;
    if constexpr (std::is_invocable_v<function, subject>)
      return std::is_invocable_v<function, subject, any_context&>;
    else
      return true;
  } else {
    return false;
  }
}

/// Finds what may be encoded differently for each context. A codec does not show whether it asks for one.
struct may_ask_viewer : codec_test {
  template <class T, class Code>
  static constexpr bool user_code() {
    if constexpr (is_conversion<Code>)
      return !requires(const T& value) { Code::to_wire(value); };
    else
      return !declares_no_context<Code>;
  }

  template <class Walk, std::size_t I>
  static constexpr bool member() {
    if constexpr (Walk::table.members[I].exists() && Walk::table.members[I].has_predicate()) {
      using subject = typename Walk::members::template at<I>;
      return subject::field::options.apply([]<class... Options>(const Options&...) {
        return (may_take_context<Options, typename Walk::object, typename subject::type>() || ...);
      });
    } else {
      return false;
    }
  }
};

/// Finds what a reader cannot work out again from its baseline alone.
struct needs_the_writer : may_ask_viewer {
  template <class T, class Code>
  static constexpr bool user_code() {
    if constexpr (is_conversion<Code>)
      return !ignores_context<T, Code> || reference_like<T>;
    else
      return !declares_no_context<Code>;
  }
};

struct has_predicate : codec_test {
  template <class Walk, std::size_t I>
  static constexpr bool member() {
    return Walk::table.members[I].rules.omit_if || Walk::table.members[I].rules.present_if;
  }
};

/// Finds a value that travels and cannot be copied.
struct cannot_be_copied : codec_test {
  template <class T, class Code>
  static constexpr bool user_code() {
    return !std::is_copy_assignable_v<T>;
  }
};

/// Finds a local member that `copy_value` leaves out; see `walk::copy_local_members`.
struct is_left_out_of_copies : codec_test {
  template <class Walk, std::size_t I>
  static constexpr bool member() {
    using object = typename Walk::object;
    constexpr bool is_partial = []<class... Parts>(mp::mp_list<Parts...>) {
      return (Parts::rules.partial || ...);
    }(typename Walk::plan_type::parts{});
    if constexpr (Walk::is_assigned_whole())
      return false;
    else
      return is_partial || (!Walk::table.members[I].is_sent() &&
                            !is_copied_if_local<field_type<typename Walk::plan_type::template field<I>, object>>());
  }
};

}  // namespace bitflect::detail
