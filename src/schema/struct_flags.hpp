// The flag array of a struct that is being read or written by its schema.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <boost/mp11/algorithm.hpp>

#include <bitflect/reflect/field.hpp>
#include <bitflect/wire/steps/state.hpp>

#include "schema.hpp"

namespace bitflect::detail {

/// All its flags are clear at first.
class struct_flags {
 public:
  /// `outer` has the cells of the struct around it, or is null.
  explicit struct_flags(const node& type, const std::uint64_t* outer = nullptr)
      : words_(type.state_words), outer_(outer) {}

  bool operator[](std::size_t flag) const { return (words_[flag / 64] >> flag % 64 & 1U) != 0; }
  void set(std::size_t flag, bool is_set) { state().set_flag(flag, is_set); }

  /// For the functions that the compiled codecs use too.
  [[nodiscard]] step_state state() { return {words_.data(), outer_}; }

 private:
  std::vector<std::uint64_t> words_;
  const std::uint64_t* outer_;
};

/// Calls `visit(constant<Kind>{})` with the kind of a step, so that it can call the compiled codecs' code for that
/// kind.
bool with_kind_of(const step& next, auto visit) {
  constexpr std::size_t kind_count = static_cast<std::size_t>(step::kind::more_end) + 1;
  return mp::mp_with_index<kind_count>(static_cast<std::size_t>(next.type), [&]<class Index>(Index) {
    return visit(constant<static_cast<step::kind>(Index::value)>{});
  });
}

}  // namespace bitflect::detail
