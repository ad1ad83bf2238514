// Turns the codecs' descriptions into a schema's JSON; see plan/description.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include <bitflect/codec/struct/default_digest.hpp>
#include <bitflect/core/reader.hpp>
#include <bitflect/delta/hash.hpp>
#include <bitflect/inspect/default_value.hpp>
#include <bitflect/schema/hash.hpp>
#include <bitflect/schema/runtime.hpp>
#include <bitflect/schema/schema_builder.hpp>

namespace bitflect::detail {

/// Whether it is the codec of a struct whose delta has a change for each member.
template <class Codec>
inline constexpr bool has_member_deltas = false;
template <class T, class Extra>
inline constexpr bool has_member_deltas<struct_codec<T, native, Extra>> = !sent_whole<struct_codec<T, native, Extra>>;

/// With `Context` void, it makes no opaque readers, which might not compile without theirs.
template <class Dialect, class Context>
class json_sink : public walking_sink<json_sink<Dialect, Context>> {
 public:
  static constexpr bool takes_defaults = true;

  json_sink(static_text name, std::uint64_t hash, const call_options<Context>* options)
      : walking_sink<json_sink>(name, hash), options_(options) {}

  template <class Codec>
  void note_own_memory() {
    if constexpr (requires { Codec::may_be_derived; })
      note_memory(1 + shape_of<Codec, true>.min_bits, [](auto& in) { Codec::charge(in); });
  }

  template <class Codec>
  void note_element_memory() {
    if constexpr (requires(any_reader& in) { Codec::element_cost(in); })
      note_memory(shape_of<typename Codec::element, true>.min_bits,
                  [](auto& in) { in.charge(1, Codec::element_cost(in)); });
    else if constexpr (requires(any_reader& in) { Codec::entry_cost(in); })
      note_memory(shape_of<typename Codec::key, true>.min_bits + shape_of<typename Codec::mapped, true>.min_bits,
                  [](auto& in) { in.charge(1, Codec::entry_cost(in)); });
  }

  template <class Codec, class T>
  void opaque(static_text name) {
    this->put("name", name);
    if constexpr (!std::is_void_v<Context> && value_initialisable<T>) this->put_reader(&read_opaque<Codec, T>);
  }

  template <class Member, bool MayBeBlocked>
  void default_of() {
    using object = typename Member::plan_type::type;
    using payload = typename Member::payload;
    if constexpr (value_initialisable<object>) {
      if constexpr (Member::info.type.is_bit_field && Member::info.presence != rule::truth &&
                    !Member::info.rules.is_retired)
        note_width<typename Member::field::access, object, typename Member::type>();
      const auto& value = detail::default_of<typename Member::field, object>();
      if (!Member::presence_type::is_present(value)) return;
      if constexpr (Member::info.presence == rule::differs) {
        if (!is_default_shared<typename Member::field, object>()) return;
      }
      if constexpr (Member::info.presence == rule::truth) {
        this->put("default", true);
      } else {
        // With omit_default, every encode runs the user's code on the default.
        const default_finder<Dialect, Context, Member::info.presence == rule::differs> finder{this->has_clamp(),
                                                                                              options_};
        if (datum found; finder.template find<payload>(value, found)) this->put_default(std::move(found));
      }
    }
  }

  /// Gives the object that is being described the form of a delta of `Codec`.
  template <class Codec>
  void note_delta() {
    form_notes{this}.template part<Codec>("delta");
  }

  /// The same for the entry of a struct, where any other form only refers to it.
  template <class Codec>
  void note_struct_delta() {
    if constexpr (has_member_deltas<Codec> && !traits_of<Codec>.needs_whole_message()) {
      form_notes sink{this};
      this->begin_part("delta");
      delta<Codec>::describe(sink);
      this->end();
    }
  }

  /// The same for the whole document, if a `T` can travel as a delta.
  template <class T>
  void note_message_delta() {
    if constexpr (std::is_same_v<Dialect, native> && requires { typename schema_subject<T>::type; }) {
      using codec = sound_codec<T, native>;
      if constexpr (!traits_of<codec>.needs_whole_message()) {
        this->put_hash("delta_hash", detail::delta_hash_now<T>());
        this->notes("hook_may_write", traits_of<codec>.hook_may_write);
        note_delta<codec>();
      }
    }
  }

 private:
  /// The sink for a form; see delta/form.hpp.
  struct form_notes {
    void facts(auto... pairs) const { json->facts(pairs...); }
    void notes(auto... pairs) const { json->facts(pairs...); }
    void begin(const char* key) const { json->begin(key); }
    void end() const { json->end(); }
    void departs(bool /*condition*/) const {}

    template <class Codec>
    void part(const char* key) const {
      json->begin_part(key);
      same_as<Codec>();
      json->end();
    }

    template <class Codec>
    void same_as() const {
      if constexpr (has_member_deltas<Codec>)
        json->facts("change", "members");
      else
        delta<Codec>::describe(*this);
    }

    json_sink* json;
  };

  using any_reader = bit_reader<mode<Dialect, true, no_context, path::compiled>>;

  /// Notes what `charge` counts against the limit on decoded data. The number depends on the platform, so a file has it
  /// only where it outgrows what the default limit allows for the input.
  void note_memory(std::uint64_t least_bits, auto charge) {
    call state(options_from(limits{.max_decoded_bytes = ~std::size_t{0} / 2}));
    const std::size_t before = state.bytes_left;
    any_reader in(state, {}, 0, 0);
    charge(in);
    const std::uint64_t bytes = before - state.bytes_left;
    if (bytes != 0 && (!std::is_void_v<Context> || bytes / 16 > least_bits)) this->put("memory", bytes);
  }

  /// Finds a bit-field's width by what it keeps.
  template <class Access, class Object, class T>
  void note_width() {
    if constexpr (integer<T> || (std::is_enum_v<T> && requires { T{0}; })) {
      constexpr bool is_signed = std::is_signed_v<underlying<T>>;
      Object object = Object();
      unsigned bits = 8 * sizeof(T) - (is_signed ? 1 : 0);
      while (bits != 0 && Access{}(object, static_cast<T>(low_bits(bits))) != static_cast<T>(low_bits(bits))) --bits;
      this->notes("most", low_bits(bits));
      if constexpr (is_signed) this->notes("least", static_cast<std::int64_t>(~low_bits(bits)));
    }
  }

  template <class Codec, class T>
  static result read_opaque(std::span<const std::byte> input, std::uint64_t first_bit, std::uint64_t end_bit,
                            bool packed, const void* options) {
    call state(*static_cast<const call_options<Context>*>(options), input.size());
    const auto read = [&](auto in) {
      T value = T();
      return Codec::decode(in, value) ? result(in.position() - first_bit) : state.failure.finish(nullptr);
    };
    word_padding padding;
    if (packed)
      return read(
          bit_reader<mode<Dialect, true, Context, path::compiled>>(state, padding.pad(input), first_bit, end_bit));
    return read(
        byte_reader<mode<Dialect, false, Context, path::compiled>>(state, input, narrow<std::size_t>(first_bit / 8)));
  }

  const call_options<Context>* options_;
};

template <class T, class Dialect, class Context = void>
std::shared_ptr<const schema> schema_of(const call_options<Context>* options = nullptr) {
  const std::uint64_t former_hash = former_schema_hash<T, Dialect>();
  const std::uint64_t hash = hash_schema<T, Dialect>();
  json_sink<Dialect, Context> sink(name_of_type<T>(), hash, options);
  if (former_hash != hash) sink.put_hash("former_hash", former_hash);
  detail::describe_schema<T, Dialect>(sink);
  sink.template note_message_delta<T>();
  return detail::compile_schema(sink.finish());
}

}  // namespace bitflect::detail
