// The buffers of a codec, which is a class with these two functions:
//   input encode(const M&, output)  returns the message's bytes, wherever they are, or a null span on failure
//   bool decode(input, M&)
#pragma once

#include <cstddef>
#include <span>

namespace bench {

using input = std::span<const std::byte>;
using output = std::span<std::byte>;

}  // namespace bench
