// Counts the memory of a value that a delta leaves as it is, so that many deltas cannot take an object past the limit.
#pragma once

#include <cstddef>

#include <bitflect/codec/container/capacity.hpp>
#include <bitflect/codec/container/count.hpp>
#include <bitflect/codec/parts.hpp>
#include <bitflect/core/reader.hpp>
#include <bitflect/plan/optional.hpp>

namespace bitflect::detail {

template <class Codec>
constexpr bool has_parts_with_memory() {
  if constexpr (codec_form::has_elements<Codec>)
    return traits_of<typename Codec::element>.memory != 0;
  else if constexpr (codec_form::has_entries<Codec>)
    return traits_of<typename Codec::key>.memory != 0 || traits_of<typename Codec::mapped>.memory != 0;
  else
    return true;
}

/// What a container or a pointer counts for itself, without what its parts hold.
template <class Codec, class T>
bool charge_own_memory([[maybe_unused]] auto& in, [[maybe_unused]] const T& value) {
  if constexpr (requires { Codec::element_cost(in); })
    return detail::charge_elements(in, detail::size_of(value), Codec::element_cost(in));
  else if constexpr (requires { Codec::entry_cost(in); })
    return detail::charge_elements(in, value.size(), Codec::entry_cost(in));
  else if constexpr (codec_form::is_choice<Codec>)
    return Codec::index_of(value) == none || Codec::choice::visit(Codec::index_of(value), [&]<class I>(I) {
             return Codec::template charge<I::value>(in);
           });
  else if constexpr (requires { Codec::charge(in); })
    return Codec::charge(in);
  else
    return true;
}

/// Counts what decoding `value` would. With `is_target`, which says that the call may change it, its unused capacity is
/// limited too.
template <class Codec, class T>
bool charge_kept([[maybe_unused]] auto& in, [[maybe_unused]] const T& value, [[maybe_unused]] bool is_target) {
  if constexpr (traits_of<Codec>.memory != 0) {
    if (!detail::charge_own_memory<Codec>(in, value)) return false;
    if constexpr (requires { Codec::element_cost(in); }) {
      if (is_target) detail::limit_spare(in, const_cast<T&>(value));
    } else if constexpr (pointer_like<T>) {
      is_target = is_target && !optional_traits<T>::is_const && optional_traits<T>::may_reuse(value);
    }
    if constexpr (has_parts_with_memory<Codec>()) {
      if (has_members<Codec> && !in.enter()) return false;
      if (!detail::for_each_part<Codec>(value, [&]<class Part>(tag<Part>, const auto& part) {
            return detail::charge_kept<Part>(in, part, is_target);
          }))
        return false;
      if (has_members<Codec>) in.leave();
    }
  }
  return true;
}

/// The automatic limit lets a delta keep a baseline of any size, such as one that came from a large save.
template <class Codec, class In, class T>
void allow_for_baseline([[maybe_unused]] In& in, [[maybe_unused]] const T& baseline) {
  if constexpr (traits_of<Codec>.memory >= limits::automatic) {
    auto& state = in.state();
    if (state.options.limits.max_decoded_bytes != limits::automatic) return;
    auto trial = state.fork();
    trial.bytes_left = ~std::size_t{0};
    word_padding padding;
    auto sizer = detail::open_reader<typename In::mode_type>(trial, {}, 0, padding);
    detail::charge_kept<Codec>(sizer, baseline, false);
    const std::size_t more = detail::memory_limit({}, 0, ~std::size_t{0} - trial.bytes_left) - memory_limit({}, 0);
    state.byte_limit += detail::lesser(more, ~state.byte_limit);
    state.bytes_left += detail::lesser(more, ~state.bytes_left);
  }
}

}  // namespace bitflect::detail
