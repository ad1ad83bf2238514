// Finds what a list's members leave uncovered in their class's memory, and what they cover twice.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/core/bits.hpp>
#include <bitflect/reflect/class_layout.hpp>
#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

/// The bytes of one member.
struct extent {
  const char* name;
  position at;
  std::size_t size;
  std::size_t padding;  ///< The most that can be padding at its end, where another member may lie.
  bool is_class;
  bool is_sent;
  bool is_bit_field = false;
  std::size_t room = size;  ///< With the rest of its union.

  [[nodiscard]] constexpr bool is_empty() const { return padding == size; }
};

/// `Accessed` is what the member's accessor returns, so members of one type share this function.
template <class Accessed>
constexpr extent extent_of(const char* name, position at, bool is_sent) {
  if (at.kind == position::unknown && std::is_reference_v<Accessed>) return {name, at, sizeof(void*), 0, false, false};
  using type = std::remove_reference_t<Accessed>;
  if constexpr (requires { sizeof(type); }) {
    const std::size_t padding = std::is_empty_v<type> ? sizeof(type) : std::is_class_v<type> ? alignof(type) - 1 : 0;
    return {name,
            at,
            sizeof(type),
            padding,
            std::is_class_v<std::remove_all_extents_t<type>>,
            is_sent,
            at.kind == position::unknown};
  }
  return {};
}

/// Puts the members in the order of their offsets. A list is usually in that order already.
constexpr void sort_extents(extent* members, std::size_t count) {
  for (std::size_t i = 1; i < count; ++i)
    for (std::size_t j = i; j > 0 && members[j].at.offset < members[j - 1].at.offset; --j)
      std::swap(members[j], members[j - 1]);
  // The members of a union all have its alignment and its padding.
  for (std::size_t i = count; i-- > 1;) {
    extent& first = members[i - 1];
    const extent& next = members[i];
    if (first.at.offset != next.at.offset || first.at.offset == none || first.is_empty() || next.is_empty()) continue;
    first.at.alignment = greater(first.at.alignment, next.at.alignment);
    first.room = round_up(greater(first.room, next.room), greater<std::size_t>(first.at.alignment, 1));
  }
}

template <class T, class... Fields>
constexpr std::array<extent, sizeof...(Fields)> extents_of() {
  std::array<extent, sizeof...(Fields)> all{
      detail::extent_of<field_reference<Fields, T>>(Fields::name, Fields::at, !is_skipped<Fields>)...};
  detail::sort_extents(all.data(), all.size());
  return all;
}

template <class T, class... Fields>
inline constexpr std::array<extent, sizeof...(Fields)> listed_extents = extents_of<T, Fields...>();

/// The first member that is sent and shares bytes with another.
template <std::size_t N>
constexpr fault find_overlap(const std::array<extent, N>& members) {
  std::size_t end = 0;
  const char* last = "";
  for (const extent& member : members) {
    if (member.at.offset == none || !member.is_sent || member.is_empty()) continue;
    if (member.at.offset < end)
      return {same_text(member.name, last) ? problem::duplicate_member : problem::overlapping_members, member.name};
    last = member.name;
    end = member.at.offset + member.size - member.padding;
  }
  return {};
}

/// The part of a class in which its own members lie. Either end may be `none`, for unknown.
struct own_bytes {
  std::size_t start;
  std::size_t end;
  std::size_t alignment;
  bool ends_exactly;
  bool has_empty_base;
};

/// The latest that the virtual table's pointer and the bases can end.
template <class T, class... Bases>
constexpr std::size_t end_of_bases(mp::mp_list<Bases...> /*direct*/) {
  if ((virtual_base_of<Bases, T> || ...)) return none;
  const bool adds_table = std::is_polymorphic_v<T> && !(std::is_polymorphic_v<Bases> || ...);
  std::size_t alignment = adds_table ? alignof(void*) : 1;
  ((alignment = greater(alignment, alignof(Bases))), ...);
  // Microsoft's ABI pads the pointer to the alignment of the whole class, and may put a byte between two bases.
  const std::size_t table = adds_table ? round_up(sizeof(void*), has_microsoft_abi ? alignof(T) : alignment) : 0;
  [[maybe_unused]] constexpr std::size_t between = has_microsoft_abi ? 1 : 0;
  if constexpr (sizeof...(Bases) == 1)
    return (table + ... + data_end<Bases>());
  else
    return (table + ... + round_up(sizeof(Bases) + between, alignment));
}

template <class T, class Listed>
constexpr own_bytes own_bytes_of(bool lists_own_member) {
  own_bytes own{none, data_end<T>(), alignof(T), ends_exactly<T>, false};
  // The size of a final class includes its virtual bases, which follow its members.
  bool is_end_known = !std::is_final_v<T> || std::is_trivially_copy_constructible_v<T> || std::is_standard_layout_v<T>;
  using direct = typename direct_bases_of<T, Listed>::type;
  if constexpr (!std::is_void_v<direct>) {
    own.start = detail::end_of_bases<T>(direct{});
    [&]<class... Bases>(mp::mp_list<Bases...>) {
      own.has_empty_base = (std::is_empty_v<Bases> || ...);
      if (own.start != none && ((detail::round_up(data_end<Bases>(), alignof(Bases)) == sizeof(Bases)) && ...))
        is_end_known = true;
    }(direct{});
  } else if (std::is_standard_layout_v<T> && lists_own_member) {
    own.start = 0;
    own.has_empty_base = true;  // It can have no other kind.
  }
  if (!is_end_known) own.end = none;
  return own;
}

/// Where alignas cannot be seen, a member may have the strictest alignment that its offset and its class allow.
constexpr std::size_t alignment_at(position at, std::size_t of_class) {
  return at.alignment != 0 ? at.alignment : std::size_t{1} << std::countr_zero(at.offset | of_class);
}

/// The member before which there is more room than its alignment explains.
template <std::size_t N>
constexpr fault find_gap(const std::array<extent, N>& members, own_bytes own) {
  // Bit-fields and references have no offset, so each may fill any one gap that is not too large for them all.
  std::size_t fillers = 0;
  std::size_t filler_bytes = 0;
  for (const extent& member : members) {
    if (member.at.kind != position::unknown) continue;
    ++fillers;
    filler_bytes += 2 * member.size;
  }
  std::size_t end = own.start;
  bool has_begun = false;
  const auto reaches = [&](std::size_t offset, std::size_t alignment) {
    if (end == none || round_up(end, alignment) >= offset) return true;
    return fillers-- != 0 && round_up(end + filler_bytes, alignment) >= offset;
  };
  for (const extent& member : members) {
    const std::size_t offset = member.at.offset;
    if (member.at.kind != position::own || (member.is_empty() && end == none)) continue;
    if (offset == none) return {};
    // Two objects of one empty class cannot share an address.
    if (end == 0 && own.has_empty_base && member.is_class) end = 1;
    if (!reaches(offset, alignment_at(member.at, own.alignment))) return {problem::unlisted_bytes, member.name};
    // `own.start` is only a bound, so the first member may end before it.
    const bool is_first = !member.is_empty() && !std::exchange(has_begun, true);
    end = greater(is_first ? 0 : end, offset + member.room);
  }
  if (own.end == none || reaches(own.end, own.ends_exactly ? 1 : own.alignment)) return {};
  return {problem::unlisted_bytes, "(the end of the class)"};
}

/// Whether an aggregate has more room than its listed members explain, as when a union holds a larger member.
template <std::size_t N>
constexpr bool has_unexplained_room(const std::array<extent, N>& members, std::size_t size) {
  std::size_t alignment = 1;
  for (const extent& member : members) {
    if (member.at.kind == position::unknown) return false;
    alignment = greater(alignment, member.at.alignment);
  }
  return detail::find_gap(members, own_bytes{none, size, alignment, false, false}).what != problem::none;
}

struct byte_range {
  std::size_t first;
  std::size_t last;  ///< One beyond its end.
};

/// The first offset, from `offset` on, that is in none of the members.
template <std::size_t N>
constexpr std::size_t skip_covered(const std::array<extent, N>& members, std::size_t offset) {
  for (const extent& member : members)
    if (member.at.offset <= offset && !member.is_empty()) offset = greater(offset, member.at.offset + member.size);
  return offset;
}

template <std::size_t N>
constexpr bool covers(const std::array<extent, N>& members, std::size_t first, std::size_t last) {
  return detail::skip_covered(members, first) >= last;
}

/// `none` if the class lists no member of its own that has an offset.
template <std::size_t N>
constexpr std::size_t first_own_offset(const std::array<extent, N>& members) {
  for (const extent& member : members)
    if (member.at.kind == position::own && !member.is_empty()) return member.at.offset;
  return none;
}

/// Bytes that are sure to hold nothing but the class's own members and padding.
template <std::size_t N>
constexpr byte_range own_range_of(const std::array<extent, N>& members, own_bytes own) {
  std::size_t last_listed = 0;
  for (const extent& member : members)
    if (member.at.kind == position::own && !member.is_empty()) last_listed = member.at.offset;
  return {detail::lesser(own.start, detail::first_own_offset(members)), own.end != none ? own.end : last_listed};
}

/// False if the compiler could not tell the offset or the size of a member that has both.
template <std::size_t N>
constexpr bool are_located(const std::array<extent, N>& members) {
  bool is_located = true;
  for (const extent& member : members)
    is_located = is_located && member.size != 0 && (member.at.kind != position::own || member.at.offset != none);
  return is_located;
}

}  // namespace bitflect::detail
