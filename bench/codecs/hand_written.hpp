// What a careful programmer writes by hand: a flag word, one capacity check, and one `if` for each member.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>

#include "codecs/bytes.hpp"
#include "workloads/members.hpp"

namespace bench {

struct hand_written {
  static constexpr std::size_t longest_list = 31;

  template <class M>
  static constexpr std::size_t flag_bytes = [] {
    M message{};
    std::size_t flags = 0;
    each_member(message, [&]<class T>(T&) { flags += is_optional<T> || is_vector<T> || std::is_same_v<T, bool>; });
    return (flags + 7) / 8;
  }();

  template <class M>
  [[gnu::noinline, gnu::flatten]] static input encode(const M& message, output out) {
    if (out.size() < sizeof(M) + longest_list * sizeof(std::uint64_t)) return {};
    std::byte* at = out.data() + flag_bytes<M>;
    std::uint64_t flags = 0;
    int bit = 0;
    const auto put = [&](const void* data, std::size_t size) BENCH_INLINE {
      std::memcpy(at, data, size);
      at += size;
    };
    each_member(message, [&]<class T>(const T& member) BENCH_INLINE {
      if constexpr (std::is_same_v<T, bool>) {
        flags |= std::uint64_t{member} << bit++;
      } else if constexpr (is_optional<T>) {
        flags |= std::uint64_t{member.has_value()} << bit++;
        if (member) put(&*member, sizeof *member);
      } else if constexpr (is_vector<T>) {
        flags |= std::uint64_t{!member.empty()} << bit++;
        if (member.empty()) return;
        const std::size_t count = std::min(member.size(), longest_list);
        *at++ = static_cast<std::byte>(count);
        put(member.data(), count * sizeof member[0]);
      } else {
        put(&member, sizeof member);
      }
    });
    std::memcpy(out.data(), &flags, flag_bytes<M>);
    return {out.data(), at};
  }

  template <class M>
  [[gnu::noinline, gnu::flatten]] static bool decode(input in, M& message) {
    if (in.size() < flag_bytes<M>) return false;
    const std::byte* at = in.data() + flag_bytes<M>;
    const std::byte* const end = in.data() + in.size();
    std::uint64_t flags = 0;
    for (std::size_t i = 0; i < flag_bytes<M>; ++i) flags |= std::to_integer<std::uint64_t>(in[i]) << 8 * i;
    int bit = 0;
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
    each_member(message, [&]<class T>(T& member) BENCH_INLINE {
      if constexpr (std::is_same_v<T, bool>) {
        member = flags >> bit++ & 1;
      } else if constexpr (is_optional<T>) {
        // Assigning would also branch on what the optional held before.
        if (flags >> bit++ & 1)
          std::construct_at(&member, get(typename T::value_type{}));
        else
          std::construct_at(&member);
      } else if constexpr (is_vector<T>) {
        member.clear();
        if (flags >> bit++ & 1)
          for (int left = get(std::uint8_t{}); left > 0; --left) member.push_back(get(typename T::value_type{}));
      } else {
        member = get(T{});
      }
    });
    return ok;
  }
};

}  // namespace bench
