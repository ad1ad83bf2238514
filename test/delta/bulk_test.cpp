// Deltas of long lists: blocks of elements, shifts among moving ones, trusted baselines and codecs of the user's.
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/delta.hpp>

#include "support/delta.hpp"

namespace {

using support::delta_of;

struct Walker {
  std::uint32_t id = 0;
  float x = 0;
  float y = 0;
  bool is_awake = false;
  bool operator==(const Walker&) const = default;
};
BITFLECT_STRUCT(Walker, id, (x, quantize(-2000, 2000, 0.25)), (y, quantize(-2000, 2000, 0.25)), is_awake);

std::vector<Walker> scattered(std::size_t count) {
  std::minstd_rand random;
  std::vector<Walker> made(count);
  for (Walker& next : made)
    next = {static_cast<std::uint32_t>(random()), static_cast<float>(random() % 1000),
            static_cast<float>(random() % 1000)};
  return made;
}

template <class T>
std::size_t checked_size(const T& baseline, const T& value) {
  const support::bytes delta = delta_of(baseline, value);
  T plain;
  T trusting = baseline;
  CHECK(static_cast<bool>(bitflect::decode_delta(delta, baseline, plain)));
  CHECK(static_cast<bool>(bitflect::decode_delta(delta, bitflect::trusted(trusting), trusting)));
  CHECK((plain == value));
  CHECK((trusting == value));
  return delta.size();
}

TEST_CASE("a change is found at each place of a block, and only a change of the encoding counts") {
  const std::vector<Walker> baseline = scattered(131);
  for (std::size_t i = 0; i < baseline.size(); ++i) {
    std::vector<Walker> value = baseline;
    value[i].y += 0.01F;
    CHECK(delta_of(baseline, value).size() == 1);
    value[i] = {baseline[i].id, baseline[i].x, baseline[i].y + 1};
    value[(i * 7 + 1) % value.size()].is_awake = true;
    CHECK(checked_size(baseline, value) <= 8);
  }
}

TEST_CASE("an element that cannot be encoded is an error although it has not changed") {
  std::vector<Walker> baseline = scattered(100);
  baseline[70].x = 5000;
  std::vector<Walker> value = baseline;
  value[3].x += 1;
  support::bytes delta;
  CHECK(bitflect::encode_delta(baseline, value, delta).error().path().ends_with("[70].x"));
}

TEST_CASE("elements that are removed or added among moving ones cost little") {
  const std::vector<Walker> baseline = scattered(1000);
  std::vector<Walker> moved = baseline;
  for (Walker& next : moved) next.x += 0.5F;
  const std::size_t usual = checked_size(baseline, moved);
  for (const std::ptrdiff_t place : {0, 1, 500, 990}) {
    for (const std::ptrdiff_t count : {1, 3, 8}) {
      std::vector<Walker> fewer = moved;
      fewer.erase(fewer.begin() + place, fewer.begin() + place + count);
      CHECK(checked_size(baseline, fewer) < usual + 20);
      CHECK(checked_size(fewer, baseline) < usual + 20 + 10 * static_cast<std::size_t>(count));
    }
  }
  for (const std::ptrdiff_t place : {900, 400, 100}) moved.erase(moved.begin() + place);
  CHECK(checked_size(baseline, moved) < usual + 20);
}

TEST_CASE("only a trusted baseline is not rounded again") {
  const std::vector<Walker> raw(3, {1, 0.3F, 0});
  std::vector<Walker> value = raw;
  value[1].id = 2;
  std::vector<Walker> got;
  CHECK(static_cast<bool>(bitflect::decode_delta(delta_of(raw, value), raw, got)));
  CHECK(got[2].x == 0.25F);
  CHECK(static_cast<bool>(bitflect::decode_delta(delta_of(raw, value), bitflect::trusted(raw), got)));
  CHECK(got[2].x == 0.3F);
}

struct Tens {
  static bool encode(auto& out, const unsigned& number) { return out.write(number / 10, 8); }
  static bool decode(auto& in, unsigned& number) {
    std::uint64_t tens = 0;
    const bool is_read = in.read(tens, 8);
    number = static_cast<unsigned>(10 * tens);
    return is_read;
  }
};

struct Translated : Tens {
  static bool decode(auto& in, unsigned& number) { return Tens::decode(in, number) && (number += in.context(), true); }
};

template <class Codec>
struct Coded {
  unsigned number = 0;
  bool operator==(const Coded&) const = default;
  BITFLECT_CLASS(Coded, (number, with<Codec>));
};

TEST_CASE("a number with a codec that is decoded without a context travels only when its encoding changes") {
  const std::vector<Coded<Tens>> baseline(100, {20});
  std::vector<Coded<Tens>> value = baseline;
  value[9].number = 21;
  CHECK(delta_of(baseline, value).size() == 1);
  value[9].number = 30;
  CHECK(checked_size(baseline, value) <= 4);
  value[50].number = 9000;
  support::bytes delta;
  CHECK(bitflect::encode_delta(value, value, delta).error().path().ends_with("[50].number"));
}

TEST_CASE("one that needs the reader's context is decoded again in every delta") {
  Coded<Translated> value{20};
  unsigned offset = 5;
  CHECK(
      static_cast<bool>(bitflect::decode_delta(delta_of(value, value), value, value, bitflect::with_context(offset))));
  CHECK(value.number == 25);
}

}  // namespace
