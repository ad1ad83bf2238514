// Unreal's two integer codes, and the ids that are made of them.
#pragma once

#include <compare>
#include <cstdint>
#include <type_traits>

#include <bitflect/codec/value/range.hpp>
#include <bitflect/codec/value/varint.hpp>

namespace bitflect {
namespace unreal {

/// An object's network id. 0 is no object; odd ids are assets and level objects, and even ones were spawned.
struct net_guid {
  std::uint64_t value = 0;
  friend constexpr auto operator<=>(const net_guid&, const net_guid&) = default;
};

/// An id for a value that the peers have exchanged elsewhere. A token of 0 has no authority.
struct net_token {
  std::uint32_t value = 0;
  bool authority = false;
  friend constexpr auto operator<=>(const net_token&, const net_token&) = default;
};

}  // namespace unreal

namespace detail {

/// An encoding in bits, which a dialect of whole bytes cannot have.
template <class Dialect, class Others, class Codec>
using bit_stream_codec = codec_or_error<format_of<Dialect>.alignment != alignment::bytes, problem::option_fits_nothing,
                                        reject_unused_options<Others, Codec>>;

template <class T>
concept natural = integer_or_enum<T> && !has_sign<T>;

/// `SerializeIntPacked`: a varint whose "more" bit is the lowest of each byte.
template <class T>
using int_packed_codec = varint_codec<T, true>;

template <bool Zigzag>
struct int_packed_option : value_option {};

template <bool Zigzag>
struct option_traits<int_packed_option<Zigzag>> {
  template <class T>
  static constexpr bool fits = integer_or_enum<T> && (has_sign<T> || !Zigzag);

  template <class T>
  using number = std::conditional_t<has_sign<T> && !Zigzag,
                                    plain_varint_codec<T, unsigned_of<greater<std::size_t>(sizeof(T), 4)>, true>,
                                    int_packed_codec<T>>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = reject_unused_options<Others, only_enumerators<T, number<T>>>;
};

/// `SerializeInt`: the top bit is left out where setting it would reach `end`.
struct int_below : value_option {
  static constexpr bool asks_for_bits = true;

  constexpr void describe(auto& sink) const { sink.facts("kind", "serialize_int", "max", end); }

  [[nodiscard]] constexpr unsigned sure_bits() const { return bits_for(end) - 1; }
  [[nodiscard]] constexpr bool has_top_bit(std::uint64_t number) const {
    return (number & low_bits(sure_bits())) + low_bits(sure_bits()) + 1 < end;
  }

  bool encode(auto& out, std::uint64_t number) const {
    return out.expect(number < end, errc::out_of_range, "{} is outside the range 0 to {}", number, end - 1) &&
           out.append(number & low_bits(sure_bits()), sure_bits()) &&
           out.append(number >> sure_bits(), unsigned{has_top_bit(number)});
  }

  bool decode(auto& in, std::uint64_t& number) const {
    std::uint64_t top = 0;
    if (!in.read(number, sure_bits()) || !in.read(top, unsigned{has_top_bit(number)})) return false;
    number |= top << sure_bits();
    return true;
  }

  std::uint64_t end;
};

template <>
struct option_traits<int_below> {
  template <class T>
  static constexpr bool fits = natural<T>;

  template <class T, int_below Code, class Dialect, class Others>
  using codec = codec_or_error<
      Code.end >= 2 && Code.end - 1 <= detail::low_bits(value_bits<T>), problem::bad_range,
      bit_stream_codec<Dialect, Others,
                       only_enumerators<T, short_integer_codec<T, Code, Code.sure_bits(), bits_for(Code.end - 1)>>>>;
};

/// A tag's index on a live connection: `first` bits, then a bit that says whether the rest of `total` follow.
struct two_segments : value_option {
  static constexpr bool asks_for_bits = true;

  constexpr void describe(auto& sink) const { sink.facts("kind", "tag_index", "bits", total, "first_bits", first); }

  [[nodiscard]] constexpr bool is_split() const { return first != 0 && first < total; }

  bool encode(auto& out, std::uint64_t number) const {
    if (!out.expect(number <= low_bits(total), errc::out_of_range, "{} does not fit in {} bits", number, total))
      return false;
    if (!is_split()) return out.append(number, total);
    const std::uint64_t rest = number >> first;
    return out.append(number & low_bits(first), first) && out.append(rest != 0, 1) &&
           out.append(rest, rest != 0 ? total - first : 0);
  }

  bool decode(auto& in, std::uint64_t& number) const {
    if (!is_split()) return in.read(number, total);
    std::uint64_t more = 0;
    std::uint64_t rest = 0;
    if (!in.read(number, first) || !in.read(more, 1) || !in.read(rest, more != 0 ? total - first : 0)) return false;
    number |= rest << first;
    return in.expect(more == 0 || rest != 0, errc::not_canonical, "the index is longer than it needs to be");
  }

  unsigned total;
  unsigned first;
};

template <>
struct option_traits<two_segments> {
  template <class T>
  static constexpr bool fits = natural<T> && integer<T>;

  template <class T, two_segments Code, class Dialect, class Others>
  using codec =
      codec_or_error<Code.total >= 1 && Code.total <= value_bits<T>, problem::bad_width,
                     bit_stream_codec<Dialect, Others,
                                      short_integer_codec<T, Code, Code.is_split() ? Code.first + 1 : Code.total,
                                                          Code.total + unsigned{Code.is_split()}>>>;
};

/// `Id` is the engine's own width.
template <class Id>
struct net_guid_codec : bitwise {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape_of<int_packed_codec<Id>, Packed>;
  }

  static constexpr void describe(auto& sink) { sink.facts("kind", "net_guid", "bits", value_bits<Id>); }

  static bool encode(auto& out, const unreal::net_guid& guid) {
    return expect_known(out, guid.value) &&
           out.expect(guid.value <= detail::low_bits(value_bits<Id>), errc::out_of_range, "{} does not fit in {} bits",
                      guid.value, value_bits<Id>) &&
           int_packed_codec<Id>::encode(out, narrow<Id>(guid.value));
  }

  static bool decode(auto& in, unreal::net_guid& guid) {
    Id id = 0;
    if (!int_packed_codec<Id>::decode(in, id)) return false;
    guid.value = id;
    return expect_known(in, id);
  }

 private:
  static bool expect_known(auto& cursor, std::uint64_t id) {
    return cursor.expect(id != 1, errc::invalid_value,
                         "net_guid 1 means an object with no id yet, whose path only a package map can read or write");
  }
};

struct net_token_codec {
  using id = int_packed_codec<std::uint32_t>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape_of<id, Packed>.then(shape::varying(0, 1));
  }

  static constexpr void describe(auto& sink) { sink.facts("kind", "net_token"); }

  static bool encode(auto& out, const unreal::net_token& token) {
    return out.expect(token.value != 0 || !token.authority, errc::invalid_value, "a token of 0 has no authority") &&
           id::encode(out, token.value) && (token.value == 0 || bool_codec<1>::encode(out, token.authority));
  }

  static bool decode(auto& in, unreal::net_token& token) {
    token.authority = false;
    return id::decode(in, token.value) && (token.value == 0 || bool_codec<1>::decode(in, token.authority));
  }

  static bool same(auto& /*cursor*/, const unreal::net_token& a, const unreal::net_token& b) { return a == b; }
};

}  // namespace detail

namespace unreal {

/// An integer or enum as `SerializeIntPacked` sends it. A signed one is first cast to `uint32`, or to `uint64`.
inline constexpr detail::int_packed_option<false> packed;

/// The same for a signed number whose sign is first moved to the lowest bit, so that small negative ones are short.
inline constexpr detail::int_packed_option<true> packed_zigzag;

/// An unsigned integer or enum as `SerializeInt(value, max)` sends it. It must be below `max`.
inline constexpr auto serialize_int = [](std::uint64_t max) { return detail::int_below{{}, max}; };

/// A tag's index as a live connection sends it, in a project whose indices take `total_bits`.
inline constexpr auto tag_index = [](unsigned total_bits, unsigned first_segment = 16) {
  return detail::two_segments{{}, total_bits, first_segment};
};

}  // namespace unreal
}  // namespace bitflect
