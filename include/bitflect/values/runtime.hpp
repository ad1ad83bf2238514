// The compiled half of <bitflect/values.hpp>, which works on packets by their schema.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <bitflect/schema/runtime.hpp>

namespace bitflect::detail {

BITFLECT_EXPORT std::string json_of_packet(const schema& source, std::span<const std::byte> packet,
                                           const reading_options& options);
/// An object with the one member "error".
BITFLECT_EXPORT std::string json_of_error(const std::string& cause);

/// The path of the first member in which two packets differ. Their bytes must not be equal.
BITFLECT_EXPORT std::string path_of_difference(const schema& source, std::span<const std::byte> a,
                                               std::span<const std::byte> b, const reading_options& options);

/// Folds a number into a seed.
BITFLECT_EXPORT std::uint64_t mixed_seed(std::uint64_t seed, std::uint64_t number) noexcept;

/// Makes a random packet, or returns why this attempt has failed. Later attempts give simpler values.
BITFLECT_EXPORT std::string make_random_packet(const schema& source, std::uint64_t seed, unsigned attempt,
                                               std::vector<std::byte>& packet);

/// Prints the cause, and ends the program.
[[noreturn]] BITFLECT_EXPORT void give_up_on_random_value(const schema& source, const std::string& cause);

}  // namespace bitflect::detail
