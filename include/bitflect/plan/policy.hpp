// The seam between the one struct walk and the dialects.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/reflect/options.hpp>

namespace bitflect::detail {

enum class alignment : std::uint8_t {
  by_content,  ///< Bit-packed if anything in the message asks for bits.
  bytes,
  bits,
};

/// Specialised for each dialect, with:
///   name              for schemas
///   aligns            an `alignment`
///   canonical         whether a payload that the writer would have left out is an error
///   shrinks_enums     whether a described enum or a flag set takes only the bits that it needs
///   flag_word_bits(n) the default width of a word of n flags
///   boolean           the codec of a bool that is payload
///   count<Stated, Limit>  the codec of a container's size, given its `max_size` and its limit from any cause
///   version           if it has more than one
///   choose<T, Options>()  a `tag` of the codec for `T`, or void to take the common one
template <class Dialect>
struct policy;

template <class T>
concept dialect = requires { policy<T>::aligns; };

/// `none`, which is later than any version, for a dialect that has only one.
template <class Dialect>
inline constexpr std::size_t version_of = [] {
  if constexpr (requires { policy<Dialect>::version; })
    return policy<Dialect>::version;
  else
    return none;
}();

}  // namespace bitflect::detail
