// Random numbers, vectors and texts that suit their nodes.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "../schema/schema.hpp"
#include "random_source.hpp"

namespace bitflect::detail {

/// For the kinds from `boolean` to `net_guid`, and `enumerator`. `field` is what a bit-field can hold.
datum random_whole(random_source& random, const node& type, const std::optional<std::pair<datum, datum>>& field = {});

/// For the kinds from `floating` to `net_quat`. It is always finite.
datum random_real(random_source& random, const node& type);

/// Well-formed text without a zero, of exactly `size` code units of `unit_bits` bits.
datum random_text(random_source& random, std::uint64_t size, unsigned unit_bits);

}  // namespace bitflect::detail
