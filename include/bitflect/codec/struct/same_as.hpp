// When a member with `same_as` may be left out, and the checks on the copy that the reader then makes.
#pragma once

#include <type_traits>

#include <bitflect/codec/clamping.hpp>
#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/struct/equality.hpp>
#include <bitflect/core/reader.hpp>
#include <bitflect/plan/defaults.hpp>
#include <bitflect/plan/member_table.hpp>

namespace bitflect::detail {

/// `Member` is a `member` that has the option, and `Source` is the one that it names.
template <class Member, class Source>
struct source_copy {
  using object = typename Member::plan_type::type;
  using type = typename Member::type;
  using payload = typename Member::payload;

  /// The source has then passed the member's checks, and has been rounded as the member would be.
  static constexpr bool is_sent_alike = std::is_same_v<payload, typename Source::codec> &&
                                        (Source::info.presence != rule::truth || Source::info.type.is_bool);

  /// `==` tells apart what would be rounded to one code. The encoding tells apart what `==` overlooks, such as -0.0.
  static bool is_equal(auto& cursor, const type& value, const type& source) {
    if constexpr (has_equality<type>()) {
      if (!(value == source)) return false;
    }
    return payload::same(cursor, value, source);
  }

  /// For the writer: whether the reader's copy of `source` will pass the member's checks and stand for `value`.
  template <class Cursor>
  static bool serves(Cursor& cursor, const type& value, const type& source) {
    if (!is_equal(cursor, value, source)) return false;
    if constexpr (is_sent_alike) {
      return true;
    } else {
      auto trial = cursor.state().fork();
      return Source::codec::same(cursor, value, source) && on_arrival(cursor, source, [&](const type& copy) {
               return passes<Cursor>(trial, copy, 0) && payload::same(cursor, value, copy);
             });
    }
  }

  /// For the reader.
  template <class In>
  static bool expect_valid([[maybe_unused]] In& in, [[maybe_unused]] const type& copy) {
    if constexpr (is_sent_alike)
      return true;
    else
      return passes<In>(in.state(), copy, in.position());
  }

 private:
  template <class Cursor>
  static bool passes(auto& state, const type& copy, std::uint64_t place) {
    value_checker<packed_mode_of<Cursor>> checker(state, place);
    return payload::encode(checker, copy);
  }

  /// Calls `judge` with the source as the reader will have it. False if only the user's code could tell.
  template <class Cursor>
  static bool on_arrival([[maybe_unused]] Cursor& cursor, const type& source, auto judge) {
    using codec = typename Source::codec;
    constexpr shape form = traits_of<codec>;
    if constexpr (Source::info.presence == rule::truth) {
      return judge(static_cast<type>(source != 0));
    } else if constexpr (form.exact) {
      return judge(source);
    } else if constexpr (form.writer_decides || !value_initialisable<type>) {
      return false;
    } else {
      if constexpr (Source::info.presence == rule::differs) {
        const type& otherwise = default_of<typename Source::field, object>();
        if (detail::is_default<codec>(cursor, source, otherwise)) return judge(otherwise);
      }
      if constexpr (form.is_simple()) {
        const scratch_encoding<codec> bits(cursor, source);
        auto trial = cursor.state().fork();
        word_padding padding;
        bit_reader<packed_mode_of<Cursor>> in(trial, padding.pad(bits.bytes()), 0, bits.bits());
        type copy = type();
        return bits.is_valid() && codec::decode(in, copy) && judge(copy);
      } else {
        return false;
      }
    }
  }
};

}  // namespace bitflect::detail
