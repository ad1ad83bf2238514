// Builds a schema's JSON while the codecs describe themselves; see plan/description.hpp.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/schema/hash.hpp>
#include <bitflect/schema/runtime.hpp>
#include <bitflect/schema/same_containers.hpp>
#include <bitflect/schema/standard_order.hpp>

namespace bitflect::detail {

/// The part that needs no template.
class schema_builder {
 public:
  static constexpr bool takes_notes = true;

  BITFLECT_EXPORT schema_builder(static_text name, std::uint64_t hash);
  schema_builder(const schema_builder&) = delete;
  schema_builder& operator=(const schema_builder&) = delete;
  BITFLECT_EXPORT ~schema_builder();

  void facts(auto... pairs) {
    detail::for_each_pair([this](const char* key, auto value) { this->put(key, value); }, pairs...);
  }
  void notes(auto... pairs) { facts(pairs...); }
  BITFLECT_EXPORT void begin(const char* key);
  BITFLECT_EXPORT void end();
  BITFLECT_EXPORT void put_hash(const char* key, std::uint64_t hash);

  BITFLECT_EXPORT description finish();

 protected:
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void put(const char* key, Number value) {
    if (!std::is_same_v<Number, bool> || value != 0) put(key, datum::scalar_of(value));
  }
  BITFLECT_EXPORT void put(const char* key, datum::scalar value);
  BITFLECT_EXPORT void put(const char* key, std::string_view text);
  BITFLECT_EXPORT void put(const char* key, static_text name);
  BITFLECT_EXPORT void put(const char* key, datum value);

  BITFLECT_EXPORT void begin_part(const char* key);
  /// Names the struct that `identity` stands for. If it is new, returns true, and its description follows, to `end`.
  BITFLECT_EXPORT bool begin_struct(const void* identity, const char* signature);
  BITFLECT_EXPORT void put_reader(opaque_reader reader);
  BITFLECT_EXPORT void put_default(datum value);
  /// Whether any codec so far clamps.
  [[nodiscard]] bool has_clamp() const noexcept { return has_clamp_; }

 private:
  enum class place : std::uint8_t { member, element, type };

  std::vector<std::pair<datum, place>> open_;
  std::vector<const void*> identities_;
  datum types_;
  std::vector<opaque_reader> readers_;
  std::uint64_t defaults_ = 0;
  bool has_clamp_ = false;
};

template <class Codec>
inline constexpr char identity_of = 0;

/// Walks into the parts of a codec. `Sink` derives from it, and decides what is noted of memory and of defaults.
template <class Sink>
class walking_sink : public schema_builder {
 public:
  /// Every call that hands a standard container to the compiled library needs a schema, and so passes here.
  walking_sink(static_text name, std::uint64_t hash) : schema_builder(name, hash) {
    build_bitflect_with_the_same_container_settings_as_the_program({});
  }

  template <class Codec>
  void part(const char* key) {
    self().template note_own_memory<Codec>();
    begin_part(key);
    same_as<Codec>();
    end();
  }

  template <class Codec>
  void same_as() {
    if constexpr (!is_struct_codec<Codec>) {
      Codec::describe(self());
      self().template note_element_memory<Codec>();
      if constexpr (codec_form::has_entries<Codec>) note_order<mp::mp_front<Codec>, typename Codec::key>();
    } else if (begin_struct(&identity_of<Codec>, Codec::signature())) {
      Codec::describe(self());
      if constexpr (requires { self().template note_struct_delta<Codec>(); })
        self().template note_struct_delta<Codec>();
      end();
    }
  }

 private:
  Sink& self() { return static_cast<Sink&>(*this); }

  template <class Container, class Key>
  void note_order() {
    constexpr const char* order = standard_order_of<Container>();
    if constexpr (order != nullptr && !traits_of<Key>.writer_decides &&
                  std::string_view(key_order_of<Container>()) == "own")
      notes("sorted", order, "signed_char",
            std::is_same_v<typename Container::key_type, char> && std::is_signed_v<char>);
  }
};

}  // namespace bitflect::detail
