// What models and snapshots need of the codecs, beyond encoding and decoding.
#pragma once

#include <cstdint>
#include <utility>

#include <bitflect/core/cursor.hpp>

namespace bitflect::detail {

/// Such a cursor encodes a baseline. It leaves out or blanks all that a predicate, a codec or a conversion of the
/// user's decides, since the reader could not work that out again.
template <class Cursor>
concept blanks_user_code = Cursor::mode_type::serves == purpose::baseline;

/// With such a cursor, `assign` makes a copy that shares nothing that travels, and has the local members too.
template <class Cursor>
concept copies_everything = Cursor::mode_type::serves == purpose::copy;

/// Calls `write`, and logs how many bits that took, unless it is inside another such call or only counts them.
template <class Out>
bool write_logged([[maybe_unused]] Out& out, auto write) {
  if constexpr (requires { out.finish(); }) {
    if (codec_log* const log = std::exchange(out.state().options.codec_bits, nullptr); log != nullptr) {
      const std::uint64_t start = out.position();
      const bool ok = write();
      log->add(*log, out.position() - start);
      out.state().options.codec_bits = log;
      return ok;
    }
  }
  return write();
}

}  // namespace bitflect::detail
