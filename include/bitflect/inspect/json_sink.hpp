// Turns the codecs' descriptions into a schema's JSON; see plan/description.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/codec/compare.hpp>
#include <bitflect/core/reader.hpp>
#include <bitflect/inspect/runtime.hpp>
#include <bitflect/protocol/hash.hpp>

namespace bitflect::detail {

/// The part that needs no template.
class schema_writer {
 public:
  static constexpr bool takes_notes = true;

  schema_writer(static_text name, std::uint64_t hash);

  void facts(auto... pairs) {
    for_each_pair([this](const char* key, auto value) { this->put(key, value); }, pairs...);
  }
  void notes(auto... pairs) { facts(pairs...); }
  void begin(const char* key);
  void end();

  description finish();

 protected:
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void put(const char* key, Number value) {
    if (!std::is_same_v<Number, bool> || value != 0) put(key, datum::of(value));
  }
  void put(const char* key, const char* text);
  void put(const char* key, static_text name);
  void put(const char* key, datum value);

  void begin_part(const char* key);
  /// Names the struct that `identity` stands for. If it is new, returns true, and its description follows, to `end`.
  bool begin_struct(const void* identity, const char* signature);
  void put_reader(opaque_reader reader);
  void put_default(std::span<const std::byte> bytes, std::uint64_t bits);

 private:
  enum class place : std::uint8_t { member, element, type };

  std::vector<std::pair<datum, place>> open_;
  std::vector<const void*> identities_;
  datum types_;
  std::vector<opaque_reader> readers_;
};

template <class Codec>
inline constexpr char identity_of = 0;

/// With `Context` void, it makes no opaque readers, which might not compile without theirs.
template <class Dialect, class Context>
class json_sink : public schema_writer {
 public:
  using schema_writer::schema_writer;

  template <class Codec>
  void part(const char* key) {
    begin_part(key);
    same_as<Codec>();
    end();
  }

  template <class Codec>
  void same_as() {
    if constexpr (!is_struct_codec<Codec>) {
      Codec::describe(*this);
    } else if (begin_struct(&identity_of<Codec>, Codec::signature())) {
      Codec::describe(*this);
      end();
    }
  }

  template <class Codec, class T>
  void opaque(static_text name) {
    put("name", name);
    if constexpr (!std::is_void_v<Context> && value_initialisable<T>) put_reader(&read_opaque<Codec, T>);
  }

  template <class Member>
  void default_of() {
    using object = typename Member::plan_type::type;
    using payload = typename Member::payload;
    if constexpr (value_initialisable<object> && !traits_of<payload>.decides) {
      const auto& value = detail::default_of<typename Member::field, object>();
      if (!Member::carrier_type::is_present(value)) return;
      if constexpr (Member::info.presence == rule::truth) {
        put("default", true);
      } else {
        call state(default_options);
        counter<mode<Dialect, true, no_context, path::checked>> cursor(state);
        if (const encoded_aside<payload> code(cursor, value); code.is_valid()) put_default(code.bytes(), code.bits());
      }
    }
  }

 private:
  template <class Codec, class T>
  static result read_opaque(std::span<const std::byte> input, std::uint64_t first_bit, std::uint64_t end_bit,
                            bool packed, const void* options) {
    call state(*static_cast<const call_options<Context>*>(options));
    const auto read = [&](auto in) {
      T value = T();
      return Codec::decode(in, value) ? result(in.position() - first_bit) : state.failure.finish(nullptr);
    };
    word_padding padding;
    if (packed)
      return read(
          bit_reader<mode<Dialect, true, Context, path::checked>>(state, padding.pad(input), first_bit, end_bit));
    return read(
        byte_reader<mode<Dialect, false, Context, path::checked>>(state, input, narrow<std::size_t>(first_bit / 8)));
  }
};

template <class T, class Dialect, class Context = void>
std::shared_ptr<const schema> schema_of() {
  json_sink<Dialect, Context> sink(name_of_type<T>(), schema_hash<T, Dialect>);
  describe_schema<T, Dialect>(sink);
  return compile_schema(sink.finish());
}

}  // namespace bitflect::detail
