// Every lossy encoding gives the same bytes and the same decoded values, whatever the compiler's options.
// No input adds to a product of floats, so fusing the two cannot change the inputs themselves.
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <random>
#include <span>
#include <type_traits>

#include <bitflect/bitflect.hpp>

namespace {

/// A change to this number is a change to the wire format.
constexpr std::uint64_t pinned_digest = 0x5c57bb35950a40cf;

template <class T>
struct sample {
  T small, stepped, offset, uneven, radians, degrees;
  std::array<T, 3> aim;
  std::array<T, 4> turn;
  BITFLECT_CLASS(sample, (small, half), (stepped, quantize(-1000, 1000, 0.01)),
                 (offset, quantize(0.1, 100.1, 0.1), clamp), (uneven, quantize_bits(-1, 3, 12), clamp),
                 (radians, angle(16)), (degrees, angle_degrees(12)), (aim, unit_vector(11)), (turn, quaternion(10)));
};

class inputs {
 public:
  /// Halfway between two of the steps from `first` to `last`, each `length / steps` long; or anywhere among them.
  template <class T>
  T near_boundary(std::int64_t first, std::int64_t last, double length, double steps) {
    const std::int64_t step = from(first, last - 1);
    const std::int64_t part = from(0, 3) == 0 ? from(1, 1023) : 512;
    return nudged<T>(static_cast<double>(1024 * step + part) * length / (1024 * steps));
  }

  /// On the octahedron of 1023 steps, with x and y halfway between two codes.
  template <class T>
  std::array<T, 3> vector() {
    const std::int64_t x = 2 * from(0, 1021) + 1;
    const std::int64_t y = 2 * from(0, (2044 - x) / 2) + 1;
    const std::array parts{x, y, 2046 - x - y};
    return scaled<T>(parts, squared(parts));
  }

  /// Three components are halfway between two codes. Half of the values are near a tie for the largest.
  template <class T>
  std::array<T, 4> rotation() {
    const std::int64_t least = from(0, 1) * 357;
    std::array<std::int64_t, 4> parts{};
    for (std::int64_t& part : parts) part = 2 * from(least, 362) + 1;
    const auto place = static_cast<std::size_t>(from(0, 3));
    parts[place] = 0;
    constexpr std::int64_t whole = std::int64_t{8} * 511 * 511;
    std::array<T, 4> value = scaled<T, 4>(parts, whole);
    value[place] = nudged<T>(std::sqrt(static_cast<double>(whole - squared(parts)) / whole));
    return value;
  }

 private:
  std::int64_t from(std::int64_t lo, std::int64_t hi) {
    return lo + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(hi - lo + 1));
  }

  /// Moved by up to two in the last place. `value` is not zero.
  template <class T>
  T nudged(double value) {
    using word = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
    return std::bit_cast<T>(static_cast<word>(std::bit_cast<word>(static_cast<T>(value)) + from(-2, 2)));
  }

  template <std::size_t N>
  static std::int64_t squared(const std::array<std::int64_t, N>& parts) {
    std::int64_t total = 0;
    for (const std::int64_t part : parts) total += part * part;
    return total;
  }

  /// With random signs, over the root of `whole`.
  template <class T, std::size_t N>
  std::array<T, N> scaled(const std::array<std::int64_t, N>& parts, std::int64_t whole) {
    const double length = std::sqrt(static_cast<double>(whole));
    std::array<T, N> value{};
    for (std::size_t i = 0; i < N; ++i)
      if (parts[i] != 0) value[i] = nudged<T>(static_cast<double>(parts[i] * (2 * from(0, 1) - 1)) / length);
    return value;
  }

  std::mt19937_64 random_{1};
};

/// Mixes in each message and the numbers that it decodes to.
template <class T>
bool add_samples(std::uint64_t& digest) {
  const auto add = [&](std::uint64_t word) { digest = std::rotl((digest ^ word) * 0x100000001b3, 29); };
  inputs make;
  for (int i = 0; i < 20000; ++i) {
    const sample<T> sent{
        make.near_boundary<T>(-2048, 2048, std::ldexp(1, i % 30 - 25), 1),
        make.near_boundary<T>(-100000, 100000, 1, 100),
        make.near_boundary<T>(0, 1002, 1, 10),
        i % 2 == 0 ? make.near_boundary<T>(-1024, 0, 1, 1024) : make.near_boundary<T>(0, 3071, 3, 3071),
        make.near_boundary<T>(-(1 << (i % 26)), 1 << 16, 6.283185307179586, 65536),
        make.near_boundary<T>(-20000, 20000, 360, 4096),
        make.vector<T>(),
        make.rotation<T>()};
    std::array<std::byte, 32> packet{};
    sample<T> got{};
    const bitflect::result written = bitflect::encode(sent, packet);
    const bitflect::result read =
        written ? bitflect::decode(std::span<const std::byte>(packet.data(), written.bytes()), got) : written;
    if (!read) {
      std::cerr << read.error().message() << '\n';
      return false;
    }
    for (const std::byte byte : std::span(packet.data(), written.bytes())) add(std::to_integer<std::uint64_t>(byte));
    for (const T number : std::bit_cast<std::array<T, 13>>(got)) add(std::bit_cast<std::uint64_t>(double{number}));
  }
  return true;
}

}  // namespace

int main() {
  std::uint64_t digest = 0;
  if (!add_samples<float>(digest) || !add_samples<double>(digest)) return 1;
  std::cout << std::hex << "digest " << digest << ", pinned " << pinned_digest << '\n';
  return digest == pinned_digest ? 0 : 1;
}
