// Random numbers, vectors and texts that suit their nodes.
#include <bitflect/core/hide_macros.inc>

#include "random_leaves.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <string_view>

#include "../schema/leaves.hpp"

namespace bitflect::detail {
namespace {

datum random_between(random_source& random, const datum& least, const datum& most) {
  const bool is_signed = least.type == datum::form::integer;
  // The small numbers of a signed range are those around zero.
  if (is_signed && most.type == datum::form::natural && random.one_in(4)) {
    const std::uint64_t size = random.favouring_ends(lesser(0 - least.bits, most.bits));
    return number_of(random.one_in(2) ? 0 - size : size, true);
  }
  return number_of(least.bits + random.favouring_ends(most.bits - least.bits), is_signed);
}

/// A whole number of up to `bits` bits, with a sign, which a float holds exactly.
double random_signed(random_source& random, unsigned bits) {
  const auto size = static_cast<double>(random.favouring_ends(low_bits(lesser(bits, 24U))));
  return size != 0 && random.one_in(2) ? -size : size;
}

/// Mostly of the sizes that games use. It is never subnormal, as some processors take those for zero.
template <real T>
datum random_float(random_source& random) {
  using format = float_format<T>;
  if (!random.one_in(4)) {
    const double whole = random_signed(random, 24);
    return datum::of(static_cast<T>(std::ldexp(whole, -static_cast<int>(random.up_to(24)))));
  }
  const std::uint64_t least = std::uint64_t{1} << format::fraction_bits;
  const std::uint64_t size = least + random.favouring_ends(format::infinity - 1 - least);
  return {sizeof(T) == 4 ? datum::form::single : datum::form::real, size | random.up_to(1) << format::sign_shift};
}

std::uint64_t last_code_of(const node& type) {
  if (type.type == kind::quantize) return type.points.last_code();
  if (type.type == kind::half) return low_bits(16);
  if (type.type == kind::quaternion) return low_bits(2 + 3 * type.bits);
  return low_bits(type.type == kind::unit_vector ? 2 * type.bits : type.bits);
}

/// The value of a random code, so that it travels without rounding.
datum from_random_code(random_source& random, const node& type) {
  constexpr int most_tries = 64;
  const std::uint64_t last = last_code_of(type);
  for (int i = 0; i < most_tries; ++i) {
    std::uint64_t code = type.is(family::vector) ? random.up_to(last) : random.favouring_ends(last);
    constexpr std::uint64_t largest_half = 0x7bff;
    if (type.type == kind::half) code = (code & 0x8000U) | random.favouring_ends(largest_half);
    schema_output out;
    if (type.type == kind::rotator_angle) out.append(code != 0 ? 1 : 0, 1);
    out.append(code, bits_for(last));
    schema_input in(out.code.bytes, out.code.bits);
    if (datum value; read_real(in, type, value)) return value;
  }
  return {};
}

datum random_packed_vector(random_source& random, const node& type) {
  const unsigned bits = type.component_bits != 0 ? type.component_bits - 1 : 22;
  datum parts;
  for (int i = 0; i < 3; ++i) parts.push(datum::of(random_signed(random, bits) / static_cast<double>(type.scale)));
  return parts;
}

}  // namespace

datum random_whole(random_source& random, const node& type, const std::optional<std::pair<datum, datum>>& field) {
  if (type.type == kind::boolean) return datum::of(random.one_in(2));
  if (type.type == kind::flags) return datum::of(random.bits() & type.mask);
  if (type.type == kind::enumeration || type.type == kind::enumerator)
    return type.enumerators.empty() ? datum{} : number_of(random.among(type.enumerators).value, type.is_signed);
  auto [least, most] = bounds_of(type);
  if (type.has_bounds) {
    least = std::max(least, number_of(type.least, type.is_signed));
    most = std::min(most, number_of(type.most, type.is_signed));
  }
  if (field) {
    least = std::max(least, field->first);
    most = std::min(most, field->second);
  }
  return random_between(random, least, most);
}

datum random_real(random_source& random, const node& type) {
  if (type.type == kind::floating) return is_single(type) ? random_float<float>(random) : random_float<double>(random);
  if (type.type == kind::packed_vector) return random_packed_vector(random, type);
  if (type.type == kind::net_quat) return from_random_code(random, {.type = kind::quaternion, .bits = 20, .limit = 4});
  return from_random_code(random, type);
}

datum random_text(random_source& random, std::uint64_t size, unsigned unit_bits) {
  // Letters of 2, 3 and 4 bytes in UTF-8.
  constexpr std::array<std::string_view, 3> others{"\xc3\xa9", "\xe2\x82\xac", "\xf0\x9f\x8e\xae"};
  const bool is_ascii = random.one_in(2);
  std::string text;
  while (size != 0) {
    const std::string_view other = random.among(others);
    const std::size_t units = unit_bits == 8 ? other.size() : 1 + std::size_t{unit_bits == 16 && other.size() == 4};
    if (!is_ascii && units <= size && random.one_in(4)) {
      text += other;
      size -= units;
    } else {
      text += static_cast<char>(' ' + random.up_to('~' - ' '));
      --size;
    }
  }
  return datum::of(std::move(text));
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
