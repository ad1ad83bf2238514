// Hand-written code for the messages of entities.hpp: a writer that checks its room once, and a reader that checks each
// read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "codecs/bytes.hpp"
#include "workloads/entities.hpp"

namespace bench {

template <class T>
concept map_like = requires { typename T::mapped_type; };

struct plain_writer {
  void raw(const auto& value) {
    std::memcpy(at, &value, sizeof value);
    at += sizeof value;
  }
  template <class T>
  void raw(const std::optional<T>& value) {
    if (value) raw(*value);
  }
  void varint(std::uint64_t number) {
    for (; number >= 128; number >>= 7U) *at++ = static_cast<std::byte>(number | 128U);
    *at++ = static_cast<std::byte>(number);
  }
  void flags(const auto&... each) {
    unsigned bit = 0;
    unsigned word = 0;
    ((word |= unsigned{static_cast<bool>(each)} << bit++), ...);
    raw(static_cast<std::uint8_t>(word));
  }

  void put(std::uint32_t number) { raw(number); }
  void put(const ping& value) { raw(value.number); }
  void put(const std::string& text) {
    varint(text.size());
    std::memcpy(at, text.data(), text.size());
    at += text.size();
  }
  template <class Kind, class Id>
  void put(const mover<Kind, Id>& value) {
    flags(value.position, value.velocity, value.yaw, value.target, value.health, value.pose, value.visible,
          value.firing);
    raw(value.id);
    raw(value.position);
    raw(value.velocity);
    raw(value.yaw);
    raw(value.target);
    raw(value.health);
    raw(value.pose);
  }
  void put(const spell& value) {
    flags(!value.targets.empty(), value.at);
    raw(value.kind);
    if (!value.targets.empty()) raw(static_cast<std::uint8_t>(value.targets.size()));
    for (const std::uint32_t target : value.targets) raw(target);
    raw(value.at);
  }
  void put(const any_message& value) {
    raw(static_cast<std::uint8_t>(value.index()));
    std::visit([this](const auto& held) { put(held); }, value);
  }
  template <class T>
  void put(const std::vector<T>& list) {
    varint(list.size());
    for (const T& element : list) put(element);
  }
  void put(const map_like auto& map) {
    varint(map.size());
    for (const auto& [key, value] : map) {
      put(key);
      put(value);
    }
  }

  std::byte* at;
};

struct plain_reader {
  explicit plain_reader(input in) : at(in.data()), end(in.data() + in.size()) {}

  bool has(std::size_t size) {
    if (size <= static_cast<std::size_t>(end - at)) return true;
    ok = false;
    return false;
  }
  template <class T>
  T raw() {
    T value{};
    if (!has(sizeof value)) return value;
    std::memcpy(static_cast<void*>(&value), at, sizeof value);
    at += sizeof value;
    return value;
  }
  template <class T>
  void maybe(std::optional<T>& value, unsigned flag) {
    if (flag != 0)
      std::construct_at(&value, raw<T>());
    else
      std::construct_at(&value);
  }
  std::uint64_t varint() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && has(1); shift += 7) {
      const auto byte = std::to_integer<std::uint64_t>(*at++);
      number |= (byte & 127U) << shift;
      if (byte < 128) return number;
    }
    ok = false;
    return 0;
  }
  std::size_t count() {
    const std::uint64_t number = varint();
    return has(number) ? number : 0;
  }

  void get(std::uint32_t& number) { number = raw<std::uint32_t>(); }
  void get(ping& value) { value.number = raw<std::uint16_t>(); }
  void get(std::string& text) {
    const std::size_t size = count();
    text.assign(reinterpret_cast<const char*>(at), size);
    at += size;
  }
  template <class Kind, class Id>
  void get(mover<Kind, Id>& value) {
    const unsigned flags = raw<std::uint8_t>();
    value.id = raw<Id>();
    maybe(value.position, flags & 1U);
    maybe(value.velocity, flags & 2U);
    maybe(value.yaw, flags & 4U);
    maybe(value.target, flags & 8U);
    maybe(value.health, flags & 16U);
    maybe(value.pose, flags & 32U);
    value.visible = (flags & 64U) != 0;
    value.firing = (flags & 128U) != 0;
  }
  void get(spell& value) {
    const unsigned flags = raw<std::uint8_t>();
    value.kind = raw<std::uint32_t>();
    value.targets.resize((flags & 1U) != 0 ? raw<std::uint8_t>() % 32U : 0);
    for (std::uint32_t& target : value.targets) target = raw<std::uint32_t>();
    maybe(value.at, flags & 2U);
  }
  void get(any_message& value) {
    by_id([&]<class T>(std::type_identity<T>) {
      get(std::holds_alternative<T>(value) ? std::get<T>(value) : value.emplace<T>());
    });
  }
  template <class T>
  void get(std::vector<T>& list) {
    list.resize(count());
    for (T& element : list) get(element);
  }
  template <map_like Map>
  void get(Map& map) {
    map.clear();
    for (std::size_t left = count(); left != 0; --left) {
      typename Map::key_type key{};
      get(key);
      get(map.emplace_hint(map.end(), std::move(key), typename Map::mapped_type())->second);
    }
  }

  /// Reads the id of one of the types of `any_message`, and calls `take` with that type.
  void by_id(auto take) {
    const auto id = raw<std::uint8_t>();
    if (id == 0)
      take(std::type_identity<ping>{});
    else if (id == 1)
      take(std::type_identity<mover<>>{});
    else if (id == 2)
      take(std::type_identity<spell>{});
    else
      ok = false;
  }

  const std::byte* at;
  const std::byte* end;
  bool ok = true;
};

/// No message of these rows is larger.
inline constexpr std::size_t plain_room = 1200;

struct plain_stream {
  [[gnu::noinline, gnu::flatten]] static input encode(const auto& message, output out) {
    if (out.size() < plain_room) return {};
    plain_writer writer{out.data()};
    writer.put(message);
    return {out.data(), writer.at};
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input in, auto& message) {
    plain_reader reader(in);
    reader.get(message);
    return reader.ok && reader.at == reader.end;
  }
};

}  // namespace bench
