// What a careful programmer writes by hand for a message with strings, lists and nested structs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>

#include "codecs/bytes.hpp"
#include "workloads/members.hpp"

namespace bench {

/// A struct has at most eight flags. The writer checks its room once for each struct and each container.
struct hand_written_containers {
  template <class M>
  [[gnu::noinline, gnu::flatten]] static input encode(const M& message, output out) {
    const std::byte* const end = write(message, out.data(), out.data() + out.size());
    return end != nullptr ? input{out.data(), end} : input{};
  }

  template <class M>
  [[gnu::noinline, gnu::flatten]] static bool decode(input in, M& message) {
    const std::byte* at = in.data();
    return read(message, at, in.data() + in.size()) && at == in.data() + in.size();
  }

 private:
  template <class T>
  static constexpr bool is_list = is_vector<T> || std::is_same_v<T, std::string>;

  template <class T>
  static constexpr bool is_struct = requires { T::has_flags; };

  template <class M>
  static std::byte* write(const M& message, std::byte* at, const std::byte* end) {
    const auto has_room = [&](std::size_t size) { return static_cast<std::size_t>(end - at) >= size + sizeof(M); };
    const auto put = [&](const void* data, std::size_t size) BENCH_INLINE {
      std::memcpy(at, data, size);
      at += size;
    };
    if (!has_room(0)) return nullptr;
    std::byte* const word = at;
    at += M::has_flags ? 1 : 0;
    unsigned flags = 0;
    unsigned bit = 0;
    bool ok = true;
    each_member(message, [&]<class T>(const T& member) BENCH_INLINE {
      if constexpr (std::is_same_v<T, bool>) {
        flags |= unsigned{member} << bit++;
      } else if constexpr (is_optional<T>) {
        flags |= unsigned{member.has_value()} << bit++;
        if (ok && member) put(&*member, sizeof *member);
      } else if constexpr (is_list<T>) {
        ok = ok && has_room(member.size() * sizeof member[0]) && write_list(member, at, end);
      } else if (ok) {
        put(&member, sizeof member);
      }
    });
    if (M::has_flags) *word = static_cast<std::byte>(flags);
    return ok ? at : nullptr;
  }

  template <class List>
  static bool write_list(const List& list, std::byte*& at, const std::byte* end) {
    std::size_t rest = list.size();
    for (; rest > 0x7f; rest >>= 7) *at++ = static_cast<std::byte>(rest | 0x80);
    *at++ = static_cast<std::byte>(rest);
    if constexpr (is_struct<typename List::value_type>) {
      for (const auto& element : list)
        if (at = write(element, at, end); at == nullptr) return false;
    } else if (!list.empty()) {
      std::memcpy(at, list.data(), list.size() * sizeof list[0]);
      at += list.size() * sizeof list[0];
    }
    return true;
  }

  template <class M>
  static bool read(M& message, const std::byte*& at, const std::byte* end) {
    bool ok = true;
    const auto get = [&]<class T>(T value) BENCH_INLINE {
      if (static_cast<std::size_t>(end - at) < sizeof value) [[unlikely]] {
        ok = false;
      } else {
        std::memcpy(&value, at, sizeof value);
        at += sizeof value;
      }
      return value;
    };
    const unsigned flags = M::has_flags ? get(std::uint8_t{}) : 0U;
    unsigned bit = 0;
    each_member(message, [&]<class T>(T& member) BENCH_INLINE {
      if constexpr (std::is_same_v<T, bool>) {
        member = (flags >> bit++ & 1) != 0;
      } else if constexpr (is_optional<T>) {
        if ((flags >> bit++ & 1) != 0)
          std::construct_at(&member, get(typename T::value_type{}));
        else
          std::construct_at(&member);
      } else if constexpr (is_list<T>) {
        ok = ok && read_list(member, at, end);
      } else {
        member = get(T{});
      }
    });
    return ok;
  }

  template <class List>
  static bool read_list(List& list, const std::byte*& at, const std::byte* end) {
    using element = typename List::value_type;
    std::size_t size = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      if (at == end || shift > 28) return false;
      byte = std::to_integer<unsigned>(*at++);
      size |= std::size_t{byte & 0x7f} << shift;
    }
    if (size * (is_struct<element> ? 1 : sizeof(element)) > static_cast<std::size_t>(end - at)) return false;
    if constexpr (is_struct<element>) {
      list.resize(size);
      for (element& next : list)
        if (!read(next, at, end)) return false;
      return true;
    } else if constexpr (std::is_same_v<List, std::string>) {
      list.assign(reinterpret_cast<const char*>(at), size);
    } else {
      list.resize(size);
      if (size != 0) std::memcpy(list.data(), at, size * sizeof(element));
    }
    at += size * sizeof(element);
    return true;
  }
};

}  // namespace bench
