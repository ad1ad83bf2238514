// The hash that deltas of the release 0.2 have of the parts of a baseline that a hook can change. It is only read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/parts.hpp>
#include <bitflect/codec/struct/hook_traits.hpp>
#include <bitflect/delta/baseline_hash.hpp>
#include <bitflect/delta/known_flags.hpp>

namespace bitflect::detail {

inline constexpr unsigned fingerprint_bits = 32;

template <class Codec, bool InHook, class T>
std::uint64_t fingerprint(auto& cursor, const T& value);

/// It takes in only the flags and the members that the reader knows to be present.
template <class Walk, bool InHook, std::size_t... I>
std::uint64_t fingerprint_of_members(auto& cursor, const typename Walk::object& value,
                                     std::index_sequence<I...> /*members*/) {
  using known = known_flags<Walk>;
  if (!cursor.has_depth(1) || !cursor.enter()) return 0;
  const auto set = known::guess(cursor, value);
  std::uint64_t hash = 0;
  for (std::size_t word = 0; word < set.word_count; ++word)
    hash = detail::mixed_in(hash, set.words[word] & ~known::unknown.words[word]);
  [[maybe_unused]] const auto add = [&]<std::size_t M>(constant<M>) {
    constexpr const member_entry& info = Walk::table.members[M];
    if constexpr (info.exists() && info.presence != rule::truth && known::knows(info)) {
      using code = special_step<typename Walk::members::template at<M>>;
      if (code::travels(set) != 0)
        hash = detail::mixed_in(
            hash, detail::fingerprint<typename code::payload, InHook>(cursor, typename code::access{}(value)));
    }
  };
  (add(constant<I>{}), ...);
  cursor.leave();
  return hash;
}

/// `InHook` says that a struct around the value has a hook that may write.
template <class Codec, bool InHook, class T>
std::uint64_t fingerprint([[maybe_unused]] auto& cursor, [[maybe_unused]] const T& value) {
  constexpr shape form = traits_of<Codec>;
  std::uint64_t hash = 0;
  if constexpr (!InHook && !form.hook_may_write) {
    return 0;
  } else if constexpr (InHook && !form.writer_decides) {
    const scratch_encoding<Codec> encoding(cursor, value);
    if (encoding.is_valid()) hash = detail::mixed_in(0, encoding.bytes());
  } else if constexpr (has_members<Codec>) {
    using walk = typename Codec::template steps<>;
    if constexpr (!InHook && detail::own_hook_may_write<T>(typename walk::plan_type::parts{}))
      return detail::fingerprint<Codec, true>(cursor, value);
    else
      return detail::fingerprint_of_members<walk, InHook>(cursor, value,
                                                          std::make_index_sequence<walk::plan_type::member_count>{});
  } else if constexpr (codec_form::has_entries<Codec>) {
    // A sum does not depend on the order, which for a hash table is by chance.
    for (const auto& entry : value)
      hash += detail::mixed_in(
          detail::mixed_in(0, detail::fingerprint<typename Codec::key, InHook>(cursor, keyed<T>::key_of(entry))),
          detail::fingerprint<typename Codec::mapped, InHook>(cursor, keyed<T>::mapped_of(entry)));
  } else {
    if constexpr (codec_form::is_choice<Codec>) hash = Codec::index_of(value);
    detail::for_each_part<Codec>(value, [&]<class Part>(tag<Part>, const auto& part) {
      hash = detail::mixed_in(hash, detail::fingerprint<Part, InHook>(cursor, part));
      return true;
    });
  }
  return hash;
}

}  // namespace bitflect::detail
