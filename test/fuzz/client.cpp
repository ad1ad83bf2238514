// The C interface: untrusted snapshots beside a C++ receiver, messages, flat values and compact schemas.
// Links: bitflect_client_static
#include <cstring>
#include <utility>

#include "../client/twins.hpp"
#include "../client/zoo.hpp"
#include "../support/forgery.hpp"
#include "harness/target.hpp"

namespace fuzz {
namespace {

namespace detail = bitflect::detail;

void require_agreement(const std::string& difference) { require(difference.empty(), difference); }

/// The first packets of one link.
const std::vector<bytes>& snapshots() {
  static const std::vector<bytes> all = [] {
    std::vector<bytes> packets;
    bitflect::snapshot_receiver<zoo::world> receiver;
    zoo::play({}, {}, 0, 12, [&](const bytes& packet) {
      if (packets.size() < 6) require_success(receiver.read(packets.emplace_back(packet)));
      return receiver.ack();
    });
    return packets;
  }();
  return all;
}

/// The input's first byte says how many good packets come before the rest of it.
bitflect::error check_snapshot(const trial& input) {
  static const bitflect::model<zoo::world> model;
  if (input.data.size() < 4) return {};
  twins::receivers<zoo::world> both(model);
  const std::size_t before = std::to_integer<std::size_t>(input.data[0]) % snapshots().size();
  for (std::size_t i = 0; i < before; ++i) require_agreement(both.read(snapshots()[i]));
  const std::string world = is_thorough() ? both.json() : "";
  bytes packet(input.data.begin() + 1, input.data.end());
  support::mend_check(packet, model, both.typed.ack().check);
  require_agreement(both.read(packet));
  if (is_thorough()) require(both.json() == world || static_cast<bool>(both.outcome), "a failure changes nothing");
  require_agreement(both.read(snapshots()[before]));
  return {};
}

std::vector<bytes> snapshot_examples() {
  std::vector<bytes> examples = snapshots();
  for (std::size_t i = 0; i < examples.size(); ++i) examples[i].insert(examples[i].begin(), static_cast<std::byte>(i));
  return examples;
}

template <class T>
bitflect::error check_message(const trial& input) {
  static detail::schema_coder coder(detail::schema_of<T, bitflect::native>());
  coder.bounds = input.limits;
  bitflect::error fault;
  require_agreement(twins::compare_readers(coder, input.data, fault));
  return fault;
}

/// Each byte is one value.
bitflect::error check_values(const trial& input) {
  static detail::schema_coder coder(detail::schema_of<zoo::messages, bitflect::native>());
  std::vector<detail::flat_value> values;
  for (const std::byte next : input.data) {
    const auto number = std::to_integer<std::uint64_t>(next);
    values.push_back(number < 128   ? number
                     : number < 192 ? detail::flat_real(static_cast<double>(number - 128) / 8)
                                    : 191 - number);
  }
  if (bytes packet; !detail::encode_flat(coder.source(), values, {}, packet))
    require(!coder.decode(packet), "what was encoded decodes");
  return {};
}

struct small {
  std::map<std::uint8_t, std::optional<std::uint8_t>> m;
};

/// The input's pairs of bytes overwrite places in a good schema, whose check is then mended.
bitflect::error check_schema(const trial& input) {
  static const bytes good = detail::compact_schema(*detail::schema_of<small, bitflect::native>());
  constexpr std::size_t head = 18;
  bytes file = good;
  for (std::size_t i = 0; i + 3 <= input.data.size() && i < 12; i += 3)
    file[head + detail::load<2>(&input.data[i]) % (file.size() - head)] = input.data[i + 2];
  detail::store<8>(&file[head - 8], detail::hash_of_bytes(std::span(file).subspan(head), 0));
  const twins::owned<bitflect_schema> schema(bitflect_schema_open(file.data(), file.size(), nullptr),
                                             bitflect_schema_close);
  const twins::owned<bitflect_coder> coder(bitflect_coder_open(schema.get(), nullptr), bitflect_coder_close);
  const twins::owned<bitflect_receiver> receiver(bitflect_receiver_open(schema.get(), nullptr, 0, nullptr),
                                                 bitflect_receiver_close);
  bitflect_coder_decode(coder.get(), input.earlier.data(), input.earlier.size(), nullptr, nullptr);
  if (receiver != nullptr) require(bitflect_receiver_json(receiver.get()) != nullptr, "an empty world prints");
  return {};
}

}  // namespace

std::vector<subject> subjects() {
  return {{check_snapshot, snapshot_examples()},
          {check_message<zoo::animal>},
          {check_message<zoo::keeper>},
          {check_message<zoo::messages>},
          {check_values, {{std::byte{1}, std::byte{0}, std::byte{1}, std::byte{2}, std::byte{3}, std::byte{4}}}},
          {check_schema}};
}

}  // namespace fuzz
