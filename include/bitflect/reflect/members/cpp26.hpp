// The member list of any class, through C++26's reflection. Options are annotations: `[[=bitflect::range(0, 100)]]`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/core/bits.hpp>
#include <bitflect/reflect/field.hpp>

#if defined(__cpp_impl_reflection) && __has_include(<meta>)
#include <meta>
#include <vector>

// clang-format off
namespace bitflect::detail {

namespace meta = std::meta;

template <class Option>
inline constexpr bool is_ours = requires(const Option& option, member_rules& rules) { option.apply(rules); } ||
                                requires(const Option& option, type_rules& rules) { option.apply(rules); };

/// Other libraries' annotations are left alone.
consteval std::vector<meta::info> options_on(meta::info entity) {
  std::vector<meta::info> options;
  for (const meta::info annotation : meta::annotations_of(entity))
    if (meta::extract<bool>(meta::substitute(^^is_ours, {meta::remove_cv(meta::type_of(annotation))})))
      options.push_back(meta::constant_of(annotation));
  return options;
}

consteval std::vector<meta::info> data_members(meta::info type) {
  return meta::nonstatic_data_members_of(type, meta::access_context::unchecked());
}

consteval std::vector<meta::info> direct_bases(meta::info type) {
  return meta::bases_of(type, meta::access_context::unchecked());
}

template <auto... Options>
inline constexpr auto options_pack = detail::make_pack(Options...);

template <meta::info Entity>
inline constexpr auto options_of = [:meta::substitute(^^options_pack, options_on(Entity)):];

/// A bit-field that says nothing of its width is a `flag` if it is one unsigned bit, and otherwise a `range`.
template <meta::info Member>
consteval auto with_width() {
  constexpr auto& given = options_of<Member>;
  constexpr member_rules rules = given.apply(collect<member_rules>{});
  using type = typename [:meta::remove_cv(meta::type_of(Member)):];
  if constexpr (!meta::is_bit_field(Member) || std::is_same_v<type, bool> || rules.flag || rules.has_width || rules.skip) {
    return given;
  } else {
    using number = typename std::conditional_t<std::is_enum_v<type>, std::underlying_type<type>, tag<type>>::type;
    constexpr auto width = static_cast<unsigned>(meta::bit_size_of(Member));
    constexpr auto half_way = static_cast<std::int64_t>(low_bits(width - 1));
    return given.apply([](const auto&... options) {
      if constexpr (std::is_signed_v<number>)
        return detail::make_pack(options..., bitflect::range(~half_way, half_way));
      else if constexpr (width == 1 && !std::is_enum_v<type> && !rules.omit_default && rules.gate_count == 0)
        return detail::make_pack(options..., flag);
      else
        return detail::make_pack(options..., bitflect::range(0, low_bits(width)));
    });
  }
}

BITFLECT_DETAIL_ALLOW_CASTS
template <meta::info Member>
consteval auto standard_base() {
  if constexpr (meta::is_bit_field(Member) || meta::is_reference_type(meta::type_of(Member)))
    return aligned_field<>{};
  else
    return field_base<typename [:meta::parent_of(Member):], &[:Member:], meta::alignment_of(Member)>{};
}

template <meta::info Member>
struct standard_field : decltype(standard_base<Member>()) {
  static constexpr const char* name = std::define_static_string(meta::identifier_of(Member));
  static constexpr bool named = true;
  static constexpr auto options = with_width<Member>();

  struct access {
    BITFLECT_DETAIL_INLINE constexpr decltype(auto) operator()(auto& object, auto... value) const noexcept {
      if constexpr (meta::is_bit_field(Member))
        return ((object.[:Member:] = value), ..., auto(object.[:Member:]));
      else if constexpr (standard_field::is_copied)
        return (object.*&[:Member:]);
      else
        return (object.[:Member:]);
    }
  };
};
BITFLECT_DETAIL_END_ALLOW_CASTS

consteval meta::info field_list(meta::info type) {
  std::vector<meta::info> fields;
  for (const meta::info member : data_members(type))
    fields.push_back(meta::substitute(^^standard_field, {meta::reflect_constant(member)}));
  return meta::substitute(^^mp::mp_list, fields);
}

/// A base stays local if it is written `: [[=bitflect::skip]] Base`.
consteval bool stays_local(meta::info base) { return !meta::annotations_of_with_type(base, ^^decltype(skip)).empty(); }

consteval meta::info base_list(meta::info type) {
  std::vector<meta::info> bases;
  for (const meta::info base : direct_bases(type))
    if (!stays_local(base)) bases.push_back(meta::type_of(base));
  return meta::substitute(^^mp::mp_list, bases);
}

template <class T>
struct standard_route : empty_route<> {
  static constexpr const auto& options = options_of<^^T>;
  using bases = typename [:base_list(^^T):];
  using fields = typename [:field_list(^^T):];
};

/// The standard library's private members differ from one of its makers to the next, and a union has no list.
consteval bool is_open_class(meta::info type) {
  if (!meta::is_class_type(type) || !meta::is_complete_type(type)) return false;
  for (meta::info scope = meta::dealias(meta::remove_cv(type)); meta::has_parent(scope); scope = meta::parent_of(scope))
    if (scope == ^^std) return false;
  for (const meta::info member : data_members(type))
    if (!meta::has_identifier(member)) return false;
  return true;
}

consteval bool has_options(meta::info type) {
  for (const meta::info member : data_members(type))
    if (!options_on(member).empty()) return true;
  for (const meta::info base : direct_bases(type))
    if (!options_on(base).empty()) return true;
  return !options_on(meta::dealias(type)).empty();
}

consteval bool has_bit_field(meta::info type) {
  for (const meta::info member : data_members(type))
    if (meta::is_bit_field(member)) return true;
  return false;
}

template <class T>
concept standard_reflected = is_open_class(^^T);
template <class T>
concept standard_annotated = standard_reflected<T> && has_options(^^T);
template <class T>
concept known_to_have_bit_field = standard_reflected<T> && has_bit_field(^^T);

/// The first member of `type` that `names` lacks, leaving out the bases in `taken`. A base's private members cannot be
/// listed, and do not count.
consteval const char* first_unlisted(meta::info type, const std::vector<const char*>& names,
                                     const std::vector<meta::info>& taken, bool is_base) {
  for (const meta::info member : data_members(type)) {
    if (!meta::has_identifier(member) || (is_base && meta::is_private(member))) continue;
    bool is_listed = false;
    for (const char* name : names) is_listed = is_listed || meta::identifier_of(member) == name;
    if (!is_listed) return std::define_static_string(meta::identifier_of(member));
  }
  for (const meta::info base : direct_bases(type)) {
    bool is_left_out = stays_local(base) || !is_open_class(meta::type_of(base)) || (is_base && meta::is_private(base));
    for (const meta::info other : taken) is_left_out = is_left_out || meta::is_same_type(other, meta::type_of(base));
    if (is_left_out) continue;
    if (const char* name = first_unlisted(meta::type_of(base), names, taken, true); is_given(name)) return name;
  }
  return "";
}

template <class T, class... Bases, class... Fields>
consteval fault find_forgotten_by_standard(mp::mp_list<Bases...> /*bases*/, mp::mp_list<Fields...> /*fields*/) {
  const char* const name = first_unlisted(^^T, {Fields::name...}, {^^Bases...}, false);
  return {is_given(name) ? problem::forgotten_member : problem::none, std::define_static_string(std::string_view(name))};
}

}  // namespace bitflect::detail
// clang-format on

#else

namespace bitflect::detail {

template <class T>
struct standard_route;

template <class T>
concept standard_reflected = false;
template <class T>
concept standard_annotated = false;
template <class T>
concept known_to_have_bit_field = false;

template <class T, class Bases, class Fields>
constexpr fault find_forgotten_by_standard(Bases /*bases*/, Fields /*fields*/) {
  return {};
}

}  // namespace bitflect::detail

#endif
