// Describes a struct's plan; see plan/description.hpp.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/struct/default_digest.hpp>
#include <bitflect/plan/member_table.hpp>

namespace bitflect::detail {

template <class Option>
constexpr void describe_predicate([[maybe_unused]] auto& sink, [[maybe_unused]] const Option& option) {
  if constexpr (requires { option.predicate; }) {
    sink.begin("predicates");
    if constexpr (requires { decltype(option.predicate)::schema_name; })
      sink.notes("omit_if", decltype(option.predicate)::schema_name);
    sink.end();
  }
}

constexpr void describe_presence(auto& sink, const member_entry& info) {
  sink.facts("presence", rule_names[static_cast<std::size_t>(info.presence)], "before_flags", info.rules.before_flags,
             "inline", info.rules.inline_flag, "leading", info.is_leading, "inverted", info.rules.inverted, "echo",
             info.rules.echo);
  if (info.has_flag()) sink.facts("flag", info.flag);
  for (std::size_t c = 0; c < info.rules.condition_count; ++c) {
    sink.begin("conditions");
    sink.facts("flag", info.conditions.flag(c), "unless", !info.conditions.wanted(c));
    sink.end();
  }
}

/// A member's place among those that are described.
template <std::size_t N>
constexpr std::size_t described_place(const member_table<N>& table, std::size_t index) {
  std::size_t place = 0;
  for (std::size_t i = 0; i < index; ++i) place += std::size_t{table.members[i].exists()};
  return place;
}

template <class Member>
bool refuses_default() {
  if (Member::info.rules.is_retired) return false;
  if constexpr (Member::info.presence == rule::differs) {
    if (!is_default_shared<typename Member::field, typename Member::plan_type::type>()) return false;
  }
  return Member::presence_type::refuses_needless_payload();
}

/// The payload, the default and the predicates. `MayBeBlocked` says that a condition can leave the member out.
template <class Member, bool MayBeBlocked>
constexpr void describe_payload([[maybe_unused]] auto& sink) {
  constexpr const member_entry& info = Member::info;
  using sink_type = std::remove_reference_t<decltype(sink)>;
  constexpr bool takes_notes = sink_type::takes_notes;
  if constexpr (requires { sink_type::takes_defaults; }) sink.notes("refuses_default", refuses_default<Member>());
  if constexpr (takes_notes) sink.notes("retired", info.rules.is_retired);
  if constexpr (info.source != none)
    sink.facts("same_as", detail::described_place(Member::plan_type::table, info.source));
  if constexpr (info.presence != rule::truth) sink.template part<typename Member::payload>("value");
  if constexpr ((info.has_flag() && !Member::presence_type::empties) || MayBeBlocked ||
                Member::plan_type::is_extensible || takes_notes)
    sink.template default_of<Member, MayBeBlocked>();
  if constexpr (info.has_predicate() && takes_notes)
    Member::field::options.apply([&](const auto&... options) { (detail::describe_predicate(sink, options), ...); });
}

template <class Member>
constexpr void describe_member([[maybe_unused]] auto& sink) {
  constexpr const member_entry& info = Member::info;
  if constexpr (info.exists()) {
    sink.begin("members");
    detail::describe_name<typename Member::field>(sink);
    detail::describe_presence(sink, info);
    sink.notes("snapshot_time", info.rules.is_time);
    detail::describe_payload<Member, info.has_conditions()>(sink);
    sink.end();
  }
}

template <class Walk>
constexpr void describe_struct(auto& sink) {
  using plan_type = typename Walk::plan_type;
  sink.facts("kind", "struct", "extensible", plan_type::is_extensible);
  if constexpr (!plan_type::is_extensible) sink.facts("flag_bits", plan_type::word_bits);
  sink.notes("hook", plan_type::table.has_hook, "usually", plan_type::table.has_usual_flags);
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (detail::describe_member<typename Walk::members::template at<I>>(sink), ...);
  }(std::make_index_sequence<plan_type::member_count>{});
}

}  // namespace bitflect::detail
