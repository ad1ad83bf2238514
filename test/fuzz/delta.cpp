// Untrusted deltas against decoded baselines, and deltas between decoded values.
#include <bitflect/delta.hpp>

#include "harness/message.hpp"
#include "harness/unusual_types.hpp"

namespace fuzz {
namespace {

/// The delta gives a used object what a full round trip does.
template <class T>
void check_pair(const T& baseline, const T& value, T& used) {
  const bitflect::limits limits;
  bytes wire;
  const bitflect::result sent = bitflect::encode_delta(baseline, value, wire, limits);
  require_success(sent);
  if (is_thorough()) require_same(sent, bitflect::measure_delta(baseline, value, limits));
  wire.shrink_to_fit();

  require_same(sent, bitflect::decode_delta(wire, baseline, used, limits));
  require_equal(used, decoded<T>(encoded(value)));
}

bool is_at_limit(const bitflect::result& outcome) {
  return outcome.error().code == bitflect::errc::too_large || outcome.error().code == bitflect::errc::too_deep;
}

/// The input is a packet of a whole baseline and a delta. What they give is near the baseline; the earlier message
/// is usually far from it.
template <class T>
bitflect::error check(const trial& input) {
  const bitflect::limits limits{.max_decoded_bytes = 16 << 10};
  bitflect::packet_reader packet(input.data);
  T baseline = T();
  if (const bitflect::result got = packet.read(baseline, limits); !got) return got.error();

  bitflect::packet_reader again = packet;
  T value = T();
  T own = T();
  static_cast<void>(bitflect::packet_reader(input.earlier).read(value, limits));
  require_success(bitflect::packet_reader(input.data).read(own, limits));
  const bitflect::result got = packet.read_delta(baseline, value, input.limits);
  const bitflect::result in_place = again.read_delta(own, own, input.limits);
  // In place the reader makes other copies, so it meets a limit elsewhere.
  if (is_at_limit(got) || is_at_limit(in_place)) return (got ? in_place : got).error();
  // In place it can also see that a key is a duplicate before it reads what lies between the two.
  if (!got && in_place.error().code == bitflect::errc::not_canonical) return got.error();
  require_same(got, in_place);
  if (!got) return got.error();
  require_alike(value, own);

  check_pair(baseline, value, own);
  if (T far = T(); is_thorough() && bitflect::packet_reader(input.earlier).read(far, limits)) {
    check_pair(value, baseline, own);
    check_pair(far, value, own);
  }

  bitflect::error rest;
  rest.code = packet.done() ? bitflect::errc::none : bitflect::errc::trailing_data;
  rest.bit_offset = 8 * packet.position();
  return rest;
}

}  // namespace

std::vector<subject> subjects() {
  return {{check<std::vector<presence>>},
          {check<containers>},
          {check<bulk>},
          {check<std::vector<loose>>},
          {check<foreign>},
          {check<node>},
          {check<paired>}};
}

}  // namespace fuzz
