// Makes a struct's table for the library's compiled loop.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/codec/fast/plain_members.hpp>
#include <bitflect/codec/struct/step_table.hpp>
#include <bitflect/codec/struct/steps.hpp>

namespace bitflect::detail {

template <class Cursor>
concept reads = requires(Cursor& cursor) { cursor.remaining_bits(); };

template <class Cursor>
using member_code = std::conditional_t<reads<Cursor>, member_reader, member_writer>;

/// A step's code behind plain functions. The loop passes a `Subject`, and `Access` leads from that to what `Code`
/// takes. `Plain` is a `plain_member`.
template <class Code, class Subject, class Access, class Plain>
struct erased_step {
  using plain = Plain;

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

  template <class Cursor>
  static constexpr member_code<Cursor> code = [] {
    constexpr auto* held = Plain::template held<Cursor, struct_table<member_code<Cursor>>>();
    if constexpr (reads<Cursor>)
      return member_reader{&decode<Cursor>, Plain::list(), held};
    else
      return member_writer{&is_present<Cursor>, &encode<Cursor>, Plain::list(), held};
  }();

  template <class Cursor>
  static constexpr const member_code<Cursor>* address = &code<Cursor>;
};

/// The loop does a step of flags itself.
struct erased_flags {
  using plain = plain_member<void>;

  template <class Cursor>
  static constexpr const member_code<Cursor>* address = nullptr;
};

/// With `Object` void, the loop passes the member itself, so all members of one type and rule share the result.
template <class Code, class Object, class Access, bool IsMainPath>
struct erased_for : tag<erased_step<Code, Object, Access, plain_member<void>>> {};
template <class Code, bool IsMainPath>
struct erased_for<Code, void, void, IsMainPath>
    : tag<erased_step<Code, typename Code::type, whole_object,
                      plain_member<std::conditional_t<IsMainPath, Code, void>>>> {};
template <class Plan, std::size_t S, class Object, bool IsMainPath>
struct erased_for<flags_step<Plan, S>, Object, whole_object, IsMainPath> : tag<erased_flags> {};

template <class Cursor>
struct erased_cursor {
  static bool move_flags(void* erased, const step& info, [[maybe_unused]] std::size_t word_flags,
                         std::uint64_t* words) {
    Cursor& cursor = *static_cast<Cursor*>(erased);
    if constexpr (std::uint64_t sent = 0; reads<Cursor>)
      return cursor.read(sent, detail::field_bits(info.bits, Cursor::packed)) &&
             detail::store_flags(cursor, info, sent, word_flags, words);
    else
      return cursor.append(flag_code(info, flag_view{words}), info.bits);
  }

  static bool refuse_depth(void* erased) {
    Cursor& cursor = *static_cast<Cursor*>(erased);
    if constexpr (reads<Cursor>) cursor.point_at(cursor.position());
    return cursor.enter();
  }

  static constexpr cursor_code code{&move_flags, &refuse_depth};
};

template <class Window, class Cursor>
BITFLECT_DETAIL_ENTRY_POINT any_cursor<Window> erase_cursor(Cursor& cursor) noexcept {
  if constexpr (requires { cursor.window(); })
    return {&cursor, &cursor.state(), cursor.window()};
  else
    return {&cursor, &cursor.state(), nullptr};
}

template <class Out>
BITFLECT_DETAIL_NOINLINE bool write_by_table(Out& out, const void* object, const struct_table<member_writer>& table) {
  return detail::write_struct(table, detail::erase_cursor<write_window>(out), object);
}

template <class In>
BITFLECT_DETAIL_NOINLINE bool read_by_table(In& in, void* object, const struct_table<member_reader>& table) {
  return detail::read_struct(table, detail::erase_cursor<read_window>(in), object);
}

/// Each member is at the same offset in every object: the class has no virtual base, and no member is a reference.
template <class T>
concept has_fixed_offsets =
    std::in_range<std::int32_t>(sizeof(T)) &&
    (std::is_standard_layout_v<T> ||
     ((std::is_aggregate_v<T> || std::is_trivially_copyable_v<T>) && std::is_move_assignable_v<T>));

/// `Steps` has the type of each step of the walk. `IsMainPath` says that there is no inline path,
/// so that the loop's speed matters.
template <class Walk, bool IsMainPath, class... Steps>
class tables_for {
  using plan_type = typename Walk::plan_type;
  using object = typename plan_type::type;

  /// The loop finds a plain member itself, so that its code need not know the struct.
  template <class Step>
  using found_by = std::conditional_t<has_fixed_offsets<object>, typename Step::subject, whole_object>;

  template <class Step>
  using erased =
      typename std::conditional_t<std::is_same_v<found_by<Step>, whole_object>,
                                  erased_for<typename Step::code, object, typename Step::subject, IsMainPath>,
                                  erased_for<typename Step::code, void, void, IsMainPath>>::type;

  /// Where the offsets are not constants, the first object is measured.
  BITFLECT_DETAIL_COLD BITFLECT_DETAIL_FLATTEN static const member_place* measure(const void* first) {
    [[maybe_unused]] const object& value = *static_cast<const object*>(first);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a struct may have no steps
    static const member_place all[sizeof...(Steps) + std::size_t{sizeof...(Steps) == 0}]{
        erased<Steps>::plain::place_of(first, detail::address_of(found_by<Steps>{}(value)))...};
    return all;
  }

  static constexpr std::array<member_place, sizeof...(Steps)> places{
      member_place{std::is_same_v<found_by<Steps>, whole_object> ? 0 : detail::narrow<std::int32_t>(Steps::offset)}...};

  /// The main path also wants each member's kind, which takes checks that are not constants.
  static constexpr auto measurer = [] {
    if constexpr (IsMainPath || ((Steps::offset == none) || ...))
      return &measure;
    else
      return nullptr;
  }();

  static constexpr auto steps = [] {
    std::array<step, sizeof...(Steps)> exact;
    for (std::size_t i = 0; i < exact.size(); ++i) exact[i] = plan_type::steps.items[i];
    return exact;
  }();
  static constexpr std::array<const char*, sizeof...(Steps)> names{Steps::name...};
  static constexpr step_table walk{
      .steps = steps.data(),
      .names = names.data(),
      .known_places = places.data(),
      .measure_places = measurer,
      .step_count = sizeof...(Steps),
      .state_words = plan_type::flags::word_count,
      .word_flags = plan_type::table.word_flags,
      .clears_blocked_flags = plan_type::table.has_conditions && !plan_type::table.has_rows,
      .has_gates = plan_type::table.has_gates,
      .is_big_endian = format_of<typename plan_type::dialect>.is_big_endian()};

  template <class Out>
  static bool prepare(void* out, const void* from, flag_view flags) {
    return Walk::prepare(*static_cast<Out*>(out), *static_cast<const object*>(from), flags);
  }

  template <class Cursor>
  static constexpr auto preparer() {
    if constexpr (plan_type::needs_preparing && !reads<Cursor>)
      return &prepare<Cursor>;
    else
      return nullptr;
  }

  template <class Cursor>
  static constexpr std::array<const member_code<Cursor>*, sizeof...(Steps)> members{
      erased<Steps>::template address<Cursor>...};

 public:
  template <class Cursor>
  static constexpr struct_table<member_code<Cursor>> table{&walk, members<Cursor>.data(), &erased_cursor<Cursor>::code,
                                                           preparer<Cursor>()};
};

}  // namespace bitflect::detail
