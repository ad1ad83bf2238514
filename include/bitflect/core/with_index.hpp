// Calls a function with a number that is known only at run time as a constant.
#pragma once

#include <cstddef>

#include <boost/mp11/algorithm.hpp>

#include <bitflect/core/compiler.hpp>

namespace bitflect::detail {

/// `index` is from `First` to below `First + Count`. g++ neither flattens nor inlines `mp_with_index`, so that is only
/// for many cases, where its table of jumps beats a search.
template <std::size_t Count, std::size_t First = 0, class F>
BITFLECT_DETAIL_INLINE decltype(auto) with_index([[maybe_unused]] std::size_t index, F&& f) {
  if constexpr (Count > 16)
    return boost::mp11::mp_with_index<Count>(index, f);
  else if constexpr (Count <= 1)
    return f(boost::mp11::mp_size_t<First>{});
  else if (index < First + Count / 2)
    return detail::with_index<Count / 2, First>(index, f);
  else
    return detail::with_index<Count - Count / 2, First + Count / 2>(index, f);
}

}  // namespace bitflect::detail
