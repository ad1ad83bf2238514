// Questions about a type's wire: its largest size, and its flags.
#pragma once

#include <bitset>
#include <cstddef>

#include <bitflect/call/message.hpp>
#include <bitflect/core/limits.hpp>
#include <bitflect/core/writer.hpp>

namespace bitflect {
namespace detail {

template <class T, class Dialect>
struct largest_message {
  static constexpr shape form = message<T, Dialect>::form;
  static constexpr bool is_bounded = form.max_bits != unbounded && form.max_bits / 8 < ~std::size_t{0};
  static constexpr fault value{is_bounded ? problem::none : problem::unbounded_member, form.unbounded_member};

  static constexpr std::size_t bytes() {
    return diagnose<T, largest_message>() ? narrow<std::size_t>(bytes_for(form.max_bits)) : 1;
  }
};

template <class T, class Dialect>
concept has_flag_word = requires { typename message<T, Dialect>::codec::template steps<>; };

template <class T, class Dialect>
using walk_of = typename message<T, Dialect>::codec::template steps<>;

template <class T, class Dialect>
concept has_rows = has_flag_word<T, Dialect> && walk_of<T, Dialect>::table.has_rows;

template <class T, class Dialect>
constexpr std::size_t count_flags() {
  if constexpr (has_rows<T, Dialect>)
    return walk_of<T, Dialect>::plan_type::word_bits;
  else if constexpr (has_flag_word<T, Dialect>)
    return plan<T, Dialect>::table.word_flags;
  else
    return 0;
}

template <class T, member_name Name, class Dialect>
struct named_flag {
  static constexpr const auto& table = plan<T, Dialect>::table;
  static constexpr std::size_t member = table.find(Name.text);
  static constexpr std::size_t flag = [] {
    if constexpr (has_rows<T, Dialect>)
      return walk_of<T, Dialect>::plan_type::bit_of(member);
    else
      return member != none ? table.members[member].flag : none;
  }();
  static constexpr fault value{member == none                      ? problem::unknown_name
                               : flag >= count_flags<T, Dialect>() ? problem::member_has_no_flag
                                                                   : problem::none,
                               Name.text};

  static constexpr std::size_t index() { return diagnose<T, named_flag>() ? flag : 0; }
};

}  // namespace detail

/// No message of type `T` is larger. For an unbounded type it is a compile error that names the member.
template <class T, detail::dialect Dialect = native>
inline constexpr std::size_t max_bytes = detail::largest_message<T, Dialect>::bytes();

/// The flags in `T`'s own flag word: not inline flags, and not those of nested structs.
template <class T, detail::dialect Dialect = native>
inline constexpr std::size_t flag_count = detail::count_flags<T, detail::described_in<T, Dialect>>();

/// A member's flag number: `flag_index<Action, "position">`. A plain aggregate's members are "0", "1" and so on.
template <class T, detail::member_name Member, detail::dialect Dialect = native>
inline constexpr std::size_t flag_index = detail::named_flag<T, Member, detail::described_in<T, Dialect>>::index();

/// The flag word that `encode` would send for `value`.
template <detail::dialect Dialect = native, class T, detail::call_argument Options = detail::default_limits>
[[nodiscard]] std::bitset<flag_count<T, Dialect>> flag_word([[maybe_unused]] const T& value,
                                                            [[maybe_unused]] const Options& options = {}) {
  std::bitset<flag_count<T, Dialect>> sent;
  if constexpr (flag_count<T, Dialect> != 0) {
    using dialect = detail::described_in<T, Dialect>;
    using message = detail::message<T, dialect>;
    const auto settings = detail::options_from(options);
    detail::call state(settings);
    detail::counter<typename message::template on<typename decltype(settings)::context_type, detail::path::compiled>>
        cursor(state);
    using walk = detail::walk_of<T, dialect>;
    auto flags = walk::flags_of(cursor, value);
    if constexpr (detail::has_rows<T, dialect>) {
      sent = walk::plan_type::first_word_under(flags);
    } else {
      for (const detail::step& next : detail::plan<T, dialect>::steps.items)
        for (std::size_t k = 0; k < next.flag_count && next.flag + k < sent.size(); ++k)
          sent[next.flag + k] = (next.translate(flags.from(next.flag)) >> k & 1U) != 0;
    }
  }
  return sent;
}

}  // namespace bitflect
