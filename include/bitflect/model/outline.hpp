// The outline of a type: its schema without the defaults, which is far cheaper to compile and to link.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <type_traits>

#include <bitflect/codec/parts.hpp>
#include <bitflect/schema/schema_builder.hpp>

namespace bitflect::detail {

/// Notes only what decides where each bit travels.
class outline_sink : public walking_sink<outline_sink> {
 public:
  using walking_sink::walking_sink;

  template <class Codec>
  void note_own_memory() {}
  template <class Codec>
  void note_element_memory() {}
  template <class Member, bool MayBeBlocked>
  void default_of() {}

  template <class Codec, class T>
  void opaque(static_text name) {
    put("name", name);
  }
};

template <class T>
std::shared_ptr<const schema> outline_of() {
  outline_sink sink(name_of_type<T>(), former_schema_hash<T, native>());
  describe_schema<T, native>(sink);
  return compile_outline(sink.finish());
}

/// The kinds of value that `record_maker`, in src/model/setup/records.cpp, lays out without a step of kind `other`.
/// Leaving a kind out is harmless, but makes its programs larger.
// clang-format off
inline constexpr auto kinds_with_own_steps = std::to_array<std::string_view>({
  "struct", "integer", "float", "bool", "varint", "range", "enum", "flags", "half", "quantize", "angle", "unit_vector",
  "quaternion", "finite", "utf8", "enumerator", "scaled", "opaque", "optional", "array", "list", "set", "map", "choice",
});
// clang-format on

/// Whether the records of one codec need the schema's reader.
struct reader_need {
  constexpr void note(std::string_view key, std::string_view text) {
    if (key != "kind") return;
    is_usual_count = text == "integer" || text == "varint";
    if (std::find(kinds_with_own_steps.begin(), kinds_with_own_steps.end(), text) == kinds_with_own_steps.end())
      is_measured = true;
  }

  constexpr void add_part(std::string_view key, const reader_need& part) {
    const bool is_unusual_count = key == "count" && !part.is_usual_count;
    if (is_unusual_count || key == "selector") is_measured = true;
    has_measured_part = has_measured_part || part.needs_reader();
    has_codec = has_codec || part.has_codec;
    has_hidden_codec = has_hidden_codec || part.hides_codec();
  }

  [[nodiscard]] constexpr bool needs_reader() const { return is_measured || has_measured_part || has_rows; }
  /// The schema's reader would have to measure what only compiled code can read.
  [[nodiscard]] constexpr bool hides_codec() const { return has_hidden_codec || (is_measured && has_codec); }

  bool is_measured = false;  ///< Only the schema's reader can tell where the value ends.
  bool has_measured_part = false;
  bool has_rows = false;  ///< Only the loader of whole schemas turns rows into steps.
  bool has_codec = false;
  bool has_hidden_codec = false;
  bool is_usual_count = false;
};

template <class Codec, class Open>
constexpr reader_need find_reader_need();

/// `Open` lists the recursive structs around the codec.
template <class Codec, class Open = mp::mp_list<>>
inline constexpr reader_need reader_need_of = find_reader_need<Codec, Open>();

/// Gathers the `reader_need` of one codec at compile time; see plan/description.hpp.
template <class Open>
struct reader_need_sink {
  static constexpr bool takes_notes = false;

  /// A description gives the kind first.
  template <class Value>
  constexpr void facts([[maybe_unused]] const char* key, [[maybe_unused]] Value value, auto... /*others*/) {
    if constexpr (std::is_pointer_v<Value>) found.note(key, value);
  }
  constexpr void notes(auto... /*pairs*/) {}
  constexpr void begin(const char* /*key*/) {}
  constexpr void end() {}
  template <class Codec>
  constexpr void part(const char* key) {
    found.add_part(key, reader_need_of<Codec, Open>);
  }
  template <class Codec>
  constexpr void same_as() {
    found = reader_need_of<Codec, Open>;
  }
  /// A user's codec logs its size, but that of a `long double` does not.
  template <class Codec, class T>
  constexpr void opaque(static_text /*name*/) {
    found.is_measured = std::is_same_v<T, long double>;
    found.has_codec = !found.is_measured;
  }
  template <class Member, bool MayBeBlocked>
  constexpr void default_of() {}
  template <class... Codecs>
  constexpr void order_of(auto /*types*/) {}

  reader_need found;
};

template <class Codec, class Open>
constexpr reader_need find_reader_need() {
  if constexpr (mp::mp_contains<Open, Codec>::value) {
    return {};
  } else {
    reader_need_sink<open_inside<Codec, Open>> sink;
    Codec::describe(sink);
    if constexpr (requires { requires Codec::template steps<>::table.has_rows; }) {
      sink.found.has_rows = true;
      sink.found.is_measured = Codec::template steps<>::plan_type::has_tied_rows;
    }
    // The elements of `each_as_delta` log their size together, as a codec does.
    if constexpr (requires { typename Codec::counts; }) sink.found.has_codec = true;
    return sink.found;
  }
}

/// Whether the records of a `T` may have a step of kind `other`, for which an outline is not enough.
template <class T>
inline constexpr bool needs_schema_reader = reader_need_of<sound_codec<T, native>>.needs_reader();

/// Names the first member of a message in which the schema's reader would have to measure a user's codec.
template <class T, class Codec = sound_codec<T, native>>
struct hidden_codec_finding {
  static constexpr fault value = [] {
    fault found{reader_need_of<Codec>.hides_codec() ? problem::hidden_codec : problem::none};
    if constexpr (reader_need_of<Codec>.hides_codec() && has_members<Codec>) {
      using walk = typename Codec::template steps<>;
      mp::mp_for_each<mp::mp_reverse<mp::mp_iota_c<walk::plan_type::member_count>>>([&]<class I>(I) {
        if constexpr (walk::table.members[I::value].exists()) {
          constexpr reader_need need = reader_need_of<typename walk::members::template at<I::value>::codec>;
          if (need.hides_codec() || (need.has_codec && reader_need_of<Codec>.is_measured))
            found.member = walk::table.members[I::value].name;
        }
      });
    }
    return found;
  }();
};

}  // namespace bitflect::detail
