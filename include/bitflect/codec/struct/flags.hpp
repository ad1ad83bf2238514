// Computes a value's flags.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/codec/fast/bool_byte.hpp>
#include <bitflect/codec/struct/member.hpp>
#include <bitflect/core/flag_array.hpp>

namespace bitflect::detail {

template <class Plan, class Members>
class flag_maker {
 public:
  using object = typename Plan::type;
  using flags = typename Plan::flags;

  /// These are all the flags unless the plan `needs_preparing`.
  template <class Cursor>
  BITFLECT_DETAIL_LAYER static flags member_flags(Cursor& cursor, const object& from) {
    flags set;
    raise(cursor, from, set, std::make_index_sequence<detail::bytes_for(table.all_flags)>{});
    if constexpr (table.has_gates) veto_all(cursor, from, set, std::make_index_sequence<Plan::member_count>{});
    if constexpr (!table.has_rows) constrain(set, std::make_index_sequence<table.constrained_count>{});
    return set;
  }

 private:
  static constexpr const auto& table = Plan::table;

  template <std::size_t Flag>
  using owner = typename Members::template at<table.owners[Flag]>;

  template <std::size_t... Byte>
  BITFLECT_DETAIL_LAYER static void raise([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& from,
                                          [[maybe_unused]] flags& set, std::index_sequence<Byte...> /*all*/) {
    ((set.words[Byte / 8] |=
      flag_byte<8 * Byte>(cursor, from,
                          std::make_index_sequence<detail::lesser<std::size_t>(table.all_flags - 8 * Byte, 8)>{})
      << (Byte % 8 * 8)),
     ...);
  }

  /// From the last flag to the first, as doubling and adding is one instruction where shifting and or-ing are two.
  template <std::size_t First, std::size_t... K>
  BITFLECT_DETAIL_LAYER static std::uint64_t flag_byte([[maybe_unused]] auto& cursor, const object& from,
                                                       std::index_sequence<K...> /*flags*/) {
    if constexpr (detail::is_bool_byte(table, First)) {
      return bool_byte<Members, table.owners[First]>::gather(from);
    } else {
      constexpr std::size_t last = First + sizeof...(K) - 1;
      std::uint64_t byte = 0;
      ((byte = opaque(2 * byte + std::uint64_t{owner<last - K>::code::is_present(
                                     cursor, typename owner<last - K>::subject{}(from))})),
       ...);
      return byte;
    }
  }

  /// A gated member's predicates clear the flag that it shares.
  template <std::size_t... I>
  BITFLECT_DETAIL_LAYER static void veto_all(auto& cursor, const object& from, flags& set,
                                             std::index_sequence<I...> /*members*/) {
    (veto<I>(cursor, from, set), ...);
  }

  template <std::size_t I>
  BITFLECT_DETAIL_LAYER static void veto([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& from,
                                         [[maybe_unused]] flags& set) {
    if constexpr (table.members[I].presence == rule::gated)
      set.lower_if(table.members[I].flag, !Members::template at<I>::code::is_present(cursor, from));
  }

  template <std::size_t... C>
  BITFLECT_DETAIL_LAYER static void constrain([[maybe_unused]] flags& set, std::index_sequence<C...> /*all*/) {
    (set.lower_if(table.members[table.constrained[C]].flag,
                  Members::template at<table.constrained[C]>::code::is_allowed(set) == 0),
     ...);
  }
};

}  // namespace bitflect::detail
