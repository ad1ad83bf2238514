// Hand-written snapshots: for each cube a changed bit, and then its full quantised state.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "codecs/bit_packer.hpp"
#include "workloads/cubes.hpp"

namespace bench {

/// Like bitflect, it compares by code, but not for a cube whose floats are the same.
class cube_packer {
 public:
  [[gnu::noinline, gnu::flatten]] static input encode(const cubes& baseline, const cubes& now, output out) {
    if (out.size() < 12 * now.size()) return {};
    bit_writer writer(out);
    for (std::size_t i = 0; i < now.size(); ++i) {
      codes next{};
      bool is_changed = std::memcmp(&now[i], &baseline[i], offsetof(cube, touched) + 1) !=
                        0;  // NOLINT(bugprone-suspicious-memory-comparison)
      if (is_changed) {
        const place& at = now[i].position;
        if (!level::holds(at.x) || !level::holds(at.y) || !height::holds(at.z)) return {};
        next = codes_of(now[i]);
        is_changed = next != codes_of(baseline[i]);
      }
      writer.put_bits(is_changed, 1);
      if (is_changed)
        for (std::size_t k = 0; k < widths.size(); ++k) writer.put_bits(next[k], widths[k]);
    }
    return writer.finish();
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input in, const cubes& baseline, cubes& now) {
    bit_reader reader(in);
    now.resize(baseline.size());
    for (std::size_t i = 0; i < now.size(); ++i) {
      std::uint32_t bits = 0;
      if (!reader.get_bits(bits, 1)) return false;
      if (bits == 0) {
        now[i] = baseline[i];
        continue;
      }
      place& at = now[i].position;
      if (!reader.get<level>(at.x) || !reader.get<level>(at.y) || !reader.get<height>(at.z) ||
          !reader.get_bits(bits, widths[3]))
        return false;
      now[i].rotation = turn_of(bits / 2);
      now[i].touched = bits % 2 != 0;
    }
    return reader.is_done();
  }

 private:
  using level = scale<-256, 256, 500>;
  using height = scale<0, 32, 500>;
  using codes = std::array<std::uint32_t, 4>;
  static constexpr std::array widths{level::bits, level::bits, height::bits, 2U + 3 * 9 + 1};
  static constexpr float reach = 255 * 1.41421356F;

  static codes codes_of(const cube& body) {
    const std::array q{body.rotation.x, body.rotation.y, body.rotation.z, body.rotation.w};
    std::uint32_t largest = 0;
    for (std::uint32_t k = 1; k < 4; ++k) largest = std::abs(q[k]) > std::abs(q[largest]) ? k : largest;
    const float factor = std::copysign(reach, q[largest]);
    std::uint32_t code = largest;
    for (std::uint32_t k = 0; k < 3; ++k)
      code |= static_cast<std::uint32_t>(q[k + (k >= largest)] * factor + 255.5F)
              << (2 + 9 * k);  // NOLINT(bugprone-incorrect-roundings)
    return {level::code_of(body.position.x), level::code_of(body.position.y), height::code_of(body.position.z),
            2 * code + body.touched};
  }

  static turn turn_of(std::uint32_t code) {
    std::array<float, 4> q{};
    float rest = 1;
    for (std::uint32_t k = 0; k < 3; ++k) {
      const float part = static_cast<float>(static_cast<int>(code >> (2 + 9 * k) & 511) - 255) * (1 / reach);
      q[k + (k >= code % 4)] = part;
      rest -= part * part;
    }
    q[code % 4] = std::sqrt(std::max(rest, 0.0F));
    return {q[0], q[1], q[2], q[3]};
  }
};

}  // namespace bench
