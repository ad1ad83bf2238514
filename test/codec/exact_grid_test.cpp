// Grids whose steps are as fine as the type's own, and whose points it holds exactly.
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;

template <class T, auto Grid>
struct points {
  std::vector<T> values;
  bool operator==(const points&) const = default;
  BITFLECT_CLASS(points, (values, Grid));
};

template <class T, auto Grid>
void check_grid(double lo, double hi, double step) {
  points<T, Grid> sent;
  random_bits random{1};
  const auto steps = static_cast<std::uint64_t>((hi - lo) / step);
  for (int i = 0; i < 8; ++i)
    for (const double value : {lo + i * step, hi - i * step, lo + static_cast<double>(random() % steps) * step})
      sent.values.push_back(static_cast<T>(value));
  check_wire(sent);
}

TEST_CASE("every point of a grid that the type holds exactly arrives") {
  using bitflect::quantize;
  check_grid<float, quantize(0, 16777215, 1)>(0, 16777215, 1);
  check_grid<float, quantize(-16777216, 16777216, 1)>(-16777216, 16777216, 1);
  check_grid<float, bitflect::quantize_bits(0, 0x1p20 - 0x1p-4, 24)>(0, 0x1p20 - 0x1p-4, 0x1p-4);
  check_grid<float, quantize(-0x1p25, -0x1p24, 2)>(-0x1p25, -0x1p24, 2);
  check_grid<double, quantize(0x1p52, 0x1p52 + 3000, 3)>(0x1p52, 0x1p52 + 3000, 3);
  check_grid<double, quantize(0, 0x1p53 - 1, 1)>(0, 0x1p53 - 1, 1);
  check_grid<double, quantize(-0x1p53, 0x1p53, 1)>(-0x1p53, 0x1p53, 1);
}

TEST_CASE("a grid with a point that the type cannot hold is still refused") {
  using bitflect::detail::grid;
  CHECK(!grid::by_step(0, 16777218, 1).suits<float>());
  CHECK(!grid::by_step(0, 16777215, 0.5).suits<float>());
  CHECK(!grid::by_step(0, 0x1p53 + 2, 1).suits<double>());
}

}  // namespace
