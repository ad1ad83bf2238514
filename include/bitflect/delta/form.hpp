// The form of a delta: what its bits depend on, besides the schema of the whole message.
#pragma once

#include <cstdint>

#include <bitflect/delta/associative.hpp>
#include <bitflect/delta/difference.hpp>
#include <bitflect/delta/optional.hpp>
#include <bitflect/delta/sequence.hpp>
#include <bitflect/delta/struct.hpp>
#include <bitflect/delta/user_code.hpp>
#include <bitflect/delta/wrappers.hpp>
#include <bitflect/plan/fact_hash.hpp>
#include <bitflect/schema/hash.hpp>

namespace bitflect::detail {

// `delta<Codec>::describe(sink)` uses `facts`, `notes`, `begin`, `end`, `part` and `same_as` as plan/description.hpp
// has them, but a part is the delta of that codec, and a note is something that only the writer needs. It has one more
// call:
//
//   departs(condition)   if it holds, a more usual form has the same `schema_hash`

struct form_digest {
  std::uint64_t hash = 0;
  bool departs = false;  ///< It holds for the whole form if it holds for any part.
};

template <class Codec, class Open>
constexpr form_digest digest_form();

/// `Open` lists the recursive structs that are being described, innermost first.
template <class Codec, class Open = mp::mp_list<>>
inline constexpr form_digest form_of = digest_form<Codec, Open>();

template <class Open>
class form_sink : public fact_hash {
 public:
  constexpr void notes(auto... /*pairs*/) {}

  template <class Codec>
  constexpr void part(const char* key) {
    facts(key, form_of<Codec, Open>.hash);
    departs(form_of<Codec, Open>.departs);
  }

  template <class Codec>
  constexpr void same_as() {
    inner_ = form_of<Codec, Open>.hash;
    departs(form_of<Codec, Open>.departs);
  }

  constexpr void departs(bool condition) { departs_ = departs_ || condition; }

  [[nodiscard]] constexpr form_digest digest() const { return {value() ^ inner_, departs_}; }

 private:
  std::uint64_t inner_ = 0;
  bool departs_ = false;
};

template <class Codec, class Open>
constexpr form_digest digest_form() {
  if constexpr (mp::mp_contains<Open, Codec>::value) {
    return {mp::mp_find<Open, Codec>::value};
  } else {
    form_sink<open_inside<Codec, Open>> sink;
    delta<Codec>::describe(sink);
    return sink.digest();
  }
}

}  // namespace bitflect::detail
