// Untrusted deltas against decoded baselines, and deltas between decoded values.
#include <bitflect/delta.hpp>

#include "harness/message.hpp"
#include "harness/types.hpp"

namespace fuzz {
namespace {

/// The delta gives what a full round trip does: from the writer's baseline into a used object, and in place on what
/// that baseline decodes to.
template <class T>
void check_pair(const T& baseline, const T& value, T& used) {
  const bitflect::limits limits;
  bytes wire;
  const bitflect::result sent = bitflect::encode_delta(baseline, value, wire, limits);
  require_success(sent);
  require_same(sent, bitflect::measure_delta(baseline, value, limits));
  wire.shrink_to_fit();

  const T expected = decoded<T>(encoded(value));
  require_same(sent, bitflect::decode_delta(wire, baseline, used, limits));
  require_equal(used, expected);
  T own = decoded<T>(encoded(baseline));
  require_same(sent, bitflect::decode_delta(wire, own, own, limits));
  require_equal(own, expected);
}

bool is_at_limit(const bitflect::result& outcome) {
  return outcome.error().code == bitflect::errc::too_large || outcome.error().code == bitflect::errc::too_deep;
}

/// The input is a packet of a whole baseline and a delta. What they give is near the baseline; the earlier message
/// is usually far from it.
template <class T>
bitflect::error check(const trial& input) {
  const bitflect::limits limits{.max_decoded_bytes = 64 << 10};
  const auto first_of = [&](const bytes& packet) {
    T value = T();
    return bitflect::packet_reader(packet).read(value, limits) ? std::move(value) : T();
  };
  bitflect::packet_reader packet(input.data);
  T baseline = T();
  if (const bitflect::result got = packet.read(baseline, limits); !got) return got.error();

  bitflect::packet_reader again = packet;
  T value = first_of(input.earlier);
  T own = first_of(input.data);
  const bitflect::result got = packet.read_delta(baseline, value, input.limits);
  const bitflect::result in_place = again.read_delta(own, own, input.limits);
  // In place the reader makes other copies, so it meets a limit elsewhere.
  if (is_at_limit(got) || is_at_limit(in_place)) return (got ? in_place : got).error();
  require_same(got, in_place);
  if (!got) return got.error();
  require_equal(value, own);

  check_pair(baseline, value, own);
  check_pair(value, baseline, own);
  check_pair(first_of(input.earlier), value, own);

  bitflect::error rest;
  rest.code = packet.done() ? bitflect::errc::none : bitflect::errc::trailing_data;
  rest.bit_offset = 8 * packet.position();
  return rest;
}

}  // namespace

std::vector<subject> subjects() {
  return {{check<std::vector<presence>>}, {check<containers>}, {check<bulk>}, {check<std::vector<loose>>}};
}

}  // namespace fuzz
