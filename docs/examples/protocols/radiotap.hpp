// The radiotap header, without vendor namespaces.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include <bitflect/wire.hpp>

namespace protocols::radiotap {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "radiotap"};
};

struct field_set {
  std::optional<std::uint64_t> tsft;
  std::optional<std::uint8_t> flags, rate;
  std::optional<std::array<std::uint16_t, 2>> channel;
  std::optional<std::array<std::uint8_t, 2>> fhss;
  std::optional<std::int8_t> signal, noise;
  std::optional<std::uint16_t> lock_quality, tx_attenuation, db_tx_attenuation;
  std::optional<std::int8_t> tx_power;
  std::optional<std::uint8_t> antenna, db_signal, db_noise;
  std::optional<std::uint16_t> rx_flags, tx_flags;
  std::optional<std::uint8_t> rts_retries, data_retries;
  std::optional<std::array<std::uint8_t, 3>> mcs;
  std::optional<std::tuple<std::uint32_t, std::uint16_t, std::uint8_t, std::uint8_t>> ampdu;
  std::optional<std::tuple<std::uint64_t, std::uint16_t, std::uint8_t, std::uint8_t>> timestamp;
};

// clang-format off
BITFLECT_STRUCT(field_set,
    (present, word(32)),
    (tsft, align(8)),
    flags, rate,
    (channel, align(2)),
    (fhss, align(2)),
    signal, noise,
    (lock_quality, align(2)), (tx_attenuation, align(2)), (db_tx_attenuation, align(2)),
    tx_power,
    antenna, db_signal, db_noise,
    (rx_flags, align(2)), (tx_flags, align(2)),
    rts_retries, data_retries,
    (mcs, bit(19)),
    (ampdu, bit(20), align(4)),
    (timestamp, bit(22), align(8)));
// clang-format on

/// The words of all sets come first, and then the fields of each set.
struct words_first {
  static constexpr std::uint32_t another_follows = 1U << 29U | 1U << 31U;
  static constexpr std::size_t most_sets = 64;

  static bool encode(auto& out, const std::vector<field_set>& sets) {
    if (sets.empty() || sets.size() > most_sets)
      return out.fail(bitflect::errc::over_limit, "1 to {} sets are needed", most_sets);
    for (const field_set& set : sets) {
      const std::uint64_t more = &set != &sets.back() ? another_follows : 0;
      if (!out.write(bitflect::flag_word<dialect>(set).to_ullong() | more, 32)) return false;
    }
    for (const field_set& set : sets)
      if (!bitflect::encode_payload(out, set)) return false;
    return true;
  }

  static bool decode(auto& in, std::vector<field_set>& sets) {
    std::array<std::uint64_t, most_sets> words{};
    std::size_t size = 0;
    for (bool has_more = true; has_more; ++size) {
      if (size == most_sets) return in.fail(bitflect::errc::over_limit, "1 to {} sets are needed", most_sets);
      if (!in.read(words[size], 32)) return false;
      has_more = (words[size] & another_follows) == another_follows;
      if (has_more) words[size] ^= another_follows;
    }
    sets.resize(size);
    for (std::size_t i = 0; i < size; ++i)
      if (!bitflect::decode_payload(in, sets[i], words[i])) return false;
    return true;
  }
};

struct message {
  std::vector<field_set> sets;
};

// clang-format off
BITFLECT_STRUCT(message,
    (version, constant(0), bits(16)),
    (length, size_of_all, bits(16)),
    (sets, with<words_first>));
// clang-format on

}  // namespace protocols::radiotap
