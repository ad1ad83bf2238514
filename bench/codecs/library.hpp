// bitflect as a codec of the benchmark.
#pragma once

#include <bitflect/bitflect.hpp>

#include "codecs/bytes.hpp"

namespace bench {

template <class Dialect = bitflect::native>
struct library {
  template <class M>
  [[gnu::noinline]] static input encode(const M& message, output out) {
    const auto result = bitflect::encode<Dialect>(message, out);
    return result ? out.first(result.bytes()) : input{};
  }

  template <class M>
  [[gnu::noinline]] static bool decode(input in, M& message) {
    return static_cast<bool>(bitflect::decode<Dialect>(in, message));
  }
};

}  // namespace bench
