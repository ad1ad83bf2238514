// Refuses a value that holds a class with a forgotten member, where only the running program can see that.
#pragma once

#include <bitflect/plan/shape.hpp>
#include <bitflect/reflect/unlisted_by_padding.hpp>

namespace bitflect::detail {

/// Describing a codec to it searches each class inside. See plan/description.hpp.
struct list_searcher {
  static constexpr bool takes_notes = true;

  void facts(auto... /*pairs*/) {}
  void notes(auto... /*pairs*/) {}
  void begin(const char* /*key*/) {}
  void end() {}
  template <class Codec, class T>
  void opaque(static_text /*name*/) {}
  template <class Member, bool MayBeBlocked>
  void default_of() {}
  template <class... Codecs>
  void order_of(auto /*types*/) {}

  template <class Codec>
  void part(const char* /*key*/) {
    same_as<Codec>();
  }

  template <class Codec>
  void same_as() {
    if constexpr (traits_of<Codec>.has_unproved_list) {
      for (const visit* outer = innermost; outer != nullptr; outer = outer->outer)
        if (outer->codec == &traits_of<Codec>) return;
      const visit inner{&traits_of<Codec>, innermost};
      innermost = &inner;
      Codec::describe(*this);
      innermost = inner.outer;
    }
  }

  template <class T>
  void list_of() {
    if (!found) found = find_unlisted_data<T>();
  }

  /// The codecs on the way here, so that the search ends in a type that contains itself.
  struct visit {
    const shape* codec;
    const visit* outer;
  };

  const visit* innermost = nullptr;
  unlisted_data found;
};

template <class Codec>
BITFLECT_DETAIL_COLD unlisted_data search_lists() {
  list_searcher searcher;
  searcher.same_as<Codec>();
  return searcher.found;
}

/// After the first call this is a load.
template <class Codec>
BITFLECT_DETAIL_INLINE const unlisted_data& unlisted_in() {
  static const unlisted_data found = search_lists<Codec>();
  return found;
}

template <class Codec>
BITFLECT_DETAIL_INLINE bool expect_whole_lists([[maybe_unused]] auto& cursor) {
  if constexpr (traits_of<Codec>.has_unproved_list) {
    if (const unlisted_data& found = unlisted_in<Codec>()) [[unlikely]]
      return cursor.fail(errc::invalid_value,
                         "the list of {} lacks the member at byte {} of the class; add it, with skip if it stays local",
                         found.type, found.offset);
  }
  return true;
}

/// For a struct's `describe`. Only this sink is told of the C++ type.
template <class T, class Sink>
constexpr void describe_list_of([[maybe_unused]] Sink& sink) {
  if constexpr (std::is_same_v<Sink, list_searcher>) sink.template list_of<T>();
}

}  // namespace bitflect::detail
