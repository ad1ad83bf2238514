// Makes a struct's table for the library's compiled loop.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <bitflect/codec/container/sequence.hpp>
#include <bitflect/codec/struct/step_table.hpp>
#include <bitflect/codec/struct/steps.hpp>

namespace bitflect::detail {

using plain_text_codec =
    sequence_codec<std::string, number_codec<char>, count_codec<varint_codec<std::uint64_t>, unbounded>>;

/// Which kind of `plain_member` the code of a step is for, and whether this platform lays it out as the loop expects.
template <class Code>
struct plain_traits {
  static constexpr plain_member value{};
  static constexpr bool is_laid_out(const void* /*subject*/) { return false; }
};

template <class Presence, class Default>
struct plain_traits<plain_step<Presence, Default>> {
  using type = typename Presence::type;
  using payload = typename Presence::payload;
  using kind = plain_member::kind;

  template <class Codec, class T>
  static constexpr plain_member as_bytes(kind form) {
    constexpr shape traits = traits_of<Codec>;
    if (!traits.hints.copyable_as_bytes || sizeof(T) > 0xffff || traits.depth > 0xff) return {};
    return {form, narrow<std::uint8_t>(traits.depth), narrow<std::uint16_t>(sizeof(T))};
  }

  static constexpr plain_member value = [] {
    if constexpr (Presence::presence == rule::truth && std::is_same_v<type, bool>)
      return plain_member{kind::boolean};
    else if constexpr (Presence::presence == rule::always && std::is_same_v<payload, plain_text_codec>)
      return plain_member{kind::text};
    else if constexpr (Presence::presence == rule::always)
      return as_bytes<payload, type>(kind::bytes);
    else if constexpr (Presence::is_std_optional && Presence::template speculates<false>())
      return as_bytes<typename payload::inner, held_type<type>>(kind::optional_bytes);
    else
      return plain_member{};
  }();

  BITFLECT_DETAIL_INLINE static bool is_laid_out([[maybe_unused]] const void* subject) {
    if constexpr (value.type == kind::bytes)
      return detail::is_laid_out<payload>(*static_cast<const type*>(subject));
    else if constexpr (value.type == kind::optional_bytes)
      return branchless_optional<typename payload::inner, held_type<type>, false>::has_usual_layout() &&
             detail::is_laid_out<typename payload::inner>(blank<held_type<type>>);
    else
      return value.type != kind::other;
  }
};

/// A step's code behind plain functions. The loop passes a `Subject`, and `Access` leads from that to what `Code`
/// takes.
template <class Code, class Subject, class Access>
struct erased_step {
  static constexpr plain_member plain =
      std::is_same_v<Access, whole_object> ? plain_traits<Code>::value : plain_member{};

  template <class Out>
  static bool is_present(void* out, const void* subject) {
    return Code::is_present(*static_cast<Out*>(out), Access{}(*static_cast<const Subject*>(subject)));
  }

  template <class Out>
  static bool encode(void* out, const void* subject, flag_view flags, std::size_t flag, const char* name) {
    return Code::encode(*static_cast<Out*>(out), Access{}(*static_cast<const Subject*>(subject)), flags, flag, name);
  }

  template <class In>
  static bool decode(void* in, void* subject, flag_view flags, std::size_t flag, const char* name) {
    return Code::decode(*static_cast<In*>(in), Access{}(*static_cast<Subject*>(subject)), flags, flag, name);
  }

  template <class Out>
  static constexpr member_writer writer{&is_present<Out>, &encode<Out>, plain};
  template <class In>
  static constexpr member_reader reader{&decode<In>, plain};
};

template <class Cursor>
struct erased_cursor {
  static bool move_flags(void* erased, const step& info, [[maybe_unused]] std::size_t word_flags,
                         std::uint64_t* words) {
    Cursor& cursor = *static_cast<Cursor*>(erased);
    if constexpr (std::uint64_t code = 0; requires { cursor.read(code, 1); })
      return cursor.read(code, field_bits(info.bits, Cursor::packed)) &&
             store_flags(cursor, info, code, word_flags, words);
    else
      return cursor.append(flag_code(info, flag_view{words}), info.bits);
  }

  static bool refuse_depth(void* erased) {
    Cursor& cursor = *static_cast<Cursor*>(erased);
    if constexpr (requires { cursor.point_at(0); }) cursor.point_at(cursor.position());
    return cursor.enter();
  }

  static constexpr cursor_code code{&move_flags, &refuse_depth};
};

template <class Window, class Cursor>
BITFLECT_DETAIL_INLINE any_cursor<Window> erase_cursor(Cursor& cursor) noexcept {
  if constexpr (requires { cursor.window(); })
    return {&cursor, &cursor.state(), cursor.window()};
  else
    return {&cursor, &cursor.state(), nullptr};
}

/// Each member is at the same offset in every object: the class has no virtual base, and no member is a reference.
template <class T>
concept has_fixed_offsets =
    sizeof(T) < 0x7fffffff &&
    (std::is_standard_layout_v<T> ||
     ((std::is_aggregate_v<T> || std::is_trivially_copyable_v<T>) && std::is_move_assignable_v<T>));

/// `Steps` has a `flags_step` or a `member` for each step of the plan.
template <class Plan, class... Steps>
class tables_for {
  using object = typename Plan::type;

  /// The loop finds such a member itself, so that its code need not know the struct.
  template <class Step>
  static constexpr bool is_found_by_offset =
      has_fixed_offsets<object> && !std::is_same_v<typename Step::subject, whole_object>;

  template <class Step>
  using erased =
      std::conditional_t<is_found_by_offset<Step>, erased_step<typename Step::code, typename Step::type, whole_object>,
                         erased_step<typename Step::code, object, typename Step::subject>>;

  template <class Step>
  BITFLECT_DETAIL_INLINE static member_place place_of([[maybe_unused]] const object& value) {
    if constexpr (is_found_by_offset<Step>) {
      const std::byte* const address = address_of(typename Step::subject{}(value));
      return {narrow<std::int32_t>(address - address_of(value)),
              plain_traits<typename Step::code>::is_laid_out(address)};
    } else {
      return {};
    }
  }

  /// C++ gives no offset as a constant for every way of listing members, so the first object is measured.
  BITFLECT_DETAIL_FLATTEN static const member_place* places([[maybe_unused]] const void* first) {
    static const member_place all[]{place_of<Steps>(*static_cast<const object*>(first))...,
                                    {}};  // NOLINT(modernize-avoid-c-arrays)
    return all;
  }

  template <class Step, class Out>
  static constexpr const member_writer* writer_of() {
    if constexpr (requires { typename Step::type; })
      return &erased<Step>::template writer<Out>;
    else
      return nullptr;
  }

  template <class Step, class In>
  static constexpr const member_reader* reader_of() {
    if constexpr (requires { typename Step::type; })
      return &erased<Step>::template reader<In>;
    else
      return nullptr;
  }

  static constexpr auto steps = [] {
    std::array<step, sizeof...(Steps)> exact;
    for (std::size_t i = 0; i < exact.size(); ++i) exact[i] = Plan::steps.items[i];
    return exact;
  }();
  static constexpr std::array<const char*, sizeof...(Steps)> names{Steps::name...};
  static constexpr step_table layout{steps.data(),
                                     names.data(),
                                     &places,
                                     sizeof...(Steps),
                                     Plan::table.all_flags,
                                     Plan::table.word_flags,
                                     Plan::table.has_conditions};

  template <class Out>
  static constexpr std::array<const member_writer*, sizeof...(Steps)> writers{writer_of<Steps, Out>()...};
  template <class In>
  static constexpr std::array<const member_reader*, sizeof...(Steps)> readers{reader_of<Steps, In>()...};

 public:
  template <class Out>
  static constexpr struct_table<member_writer> for_writing{&layout, writers<Out>.data(), &erased_cursor<Out>::code};
  template <class In>
  static constexpr struct_table<member_reader> for_reading{&layout, readers<In>.data(), &erased_cursor<In>::code};
};

}  // namespace bitflect::detail
