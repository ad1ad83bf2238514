// Arrays of 64 KiB against memcpy and hand-written loops.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "codecs/bit_packer.hpp"
#include "codecs/library.hpp"
#include "harness/registry.hpp"
#include "workloads/dice.hpp"

namespace bench {
namespace {

constexpr group bulk{4, "bulk", "Arrays of 64 KiB"};
constexpr std::size_t array_bytes = 65536;

template <class T>
struct plain {
  std::vector<T> values;
  bool operator==(const plain&) const = default;
};

struct copier {
  template <class T>
  [[gnu::noinline]] static input encode(const plain<T>& message, output out) {
    const input bytes = std::as_bytes(std::span(message.values));
    if (out.size() < bytes.size()) return {};
    std::memcpy(out.data(), bytes.data(), bytes.size());
    return out.first(bytes.size());
  }

  template <class T>
  [[gnu::noinline]] static bool decode(input in, plain<T>& message) {
    message.values.resize(in.size() / sizeof(T));
    std::memcpy(message.values.data(), in.data(), message.values.size() * sizeof(T));
    return true;
  }
};

template <class Bytes>
struct shifted {
  std::uint8_t kind;
  Bytes values;
  bool operator==(const shifted&) const = default;
};
BITFLECT_STRUCT(shifted, (kind, range(0, 7)), values);

/// Moves eight bytes at a time, so it needs a whole number of words.
struct word_loop {
  static constexpr unsigned offset = 3;

  template <class Bytes>
  [[gnu::noinline]] static input encode(const shifted<Bytes>& message, output out) {
    const input bytes = std::as_bytes(std::span(message.values));
    if (out.size() <= bytes.size()) return {};
    std::uint64_t carry = message.kind;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof carry) {
      const std::uint64_t word = load(&bytes[at]);
      store(&out[at], word << offset | carry);
      carry = word >> (64 - offset);
    }
    out[bytes.size()] = static_cast<std::byte>(carry);
    return out.first(bytes.size() + 1);
  }

  template <class Bytes>
  [[gnu::noinline]] static bool decode(input in, shifted<Bytes>& message) {
    message.kind = std::to_integer<std::uint8_t>(in[0]) % (1 << offset);
    message.values.resize(in.size() - 1);
    const output bytes = std::as_writable_bytes(std::span(message.values));
    for (std::size_t at = 0; at < bytes.size(); at += 8)
      store(&bytes[at], load(&in[at]) >> offset | std::to_integer<std::uint64_t>(in[at + 8]) << (64 - offset));
    return true;
  }

 private:
  static std::uint64_t load(const std::byte* from) {
    std::uint64_t word = 0;
    std::memcpy(&word, from, sizeof word);
    return word;
  }
  static void store(std::byte* to, std::uint64_t word) { std::memcpy(to, &word, sizeof word); }
};

struct heights {
  std::vector<float> values;
};
BITFLECT_STRUCT(heights, (values, quantize(-1000, 1000, 0.01)));

bool has_arrived(const heights& sent, const heights& got) {
  return std::ranges::equal(sent.values, got.values, [](float a, float b) { return std::abs(a - b) <= 0.0052F; });
}

struct scalar_loop {
  using height = scale<-1000, 1000, 100>;
  static constexpr unsigned count_bits = 24;

  [[gnu::noinline, gnu::flatten]] static input encode(const heights& message, output out) {
    if (out.size() < (message.values.size() + 2) * sizeof(float)) return {};
    bit_writer writer(out);
    writer.put_bits(static_cast<std::uint32_t>(message.values.size()), count_bits);
    for (const float value : message.values)
      if (!writer.put<height>(value)) return {};
    return writer.finish();
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input in, heights& message) {
    bit_reader reader(in);
    std::uint32_t count = 0;
    if (!reader.get_bits(count, count_bits) || count > in.size() * 8 / height::bits) return false;
    message.values.resize(count);
    for (float& value : message.values)
      if (!reader.get<height>(value)) return false;
    return reader.is_done();
  }
};

template <class M, class Rival>
void add_array(const char* row, const char* rival, double target) {
  const lazy_corpus<M> array([] {
    using element = typename decltype(M::values)::value_type;
    M message{};
    message.values.resize(array_bytes / sizeof(element));
    dice roll;
    for (element& value : message.values) value = roll.any<element>();
    return corpus<M>{.messages = {message}, .passes = 32};
  });
  add<library<>>(bulk, row, ours, array);
  add<Rival>(bulk, row, rival, array, target);
}

const registration rows([] {
  add_array<plain<std::uint32_t>, copier>("32-bit integers", "memcpy", 0.8);
  add_array<plain<float>, copier>("floats", "memcpy", 0.8);
  add_array<plain<vec3>, copier>("structs of three floats", "memcpy", 0.8);
  add_array<shifted<std::vector<std::uint8_t>>, word_loop>("bytes at an odd bit", "word loop", 1);
  add_array<shifted<std::string>, word_loop>("string at an odd bit", "word loop", 1);
  add_array<heights, scalar_loop>("quantised floats", "scalar loop", 2);
});

}  // namespace
}  // namespace bench
