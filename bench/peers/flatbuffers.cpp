// The workloads through FlatBuffers, with one reused builder. Each input is verified, and every member is read.
#include <cstdint>
#include <optional>
#include <vector>

#include <messages_generated.h>

#include "workloads/traffic.hpp"

namespace bench {
namespace {

using builder = flatbuffers::FlatBufferBuilder;

fb::Vec3 stored(const vec3& value) { return {value.x, value.y, value.z}; }
fb::Hit stored(const hit_result& hit) { return {stored(hit.point), stored(hit.normal), hit.distance, hit.blocking}; }

template <class T>
auto stored(builder& out, const std::vector<T>& list) {
  return list.empty() ? flatbuffers::Offset<flatbuffers::Vector<T>>() : out.CreateVector(list);
}

/// The struct that a pointer argument refers to, or null.
template <class T>
const auto* stored(const std::optional<T>& value, decltype(stored(*value))&& room = {}) {
  return value ? &(room = stored(*value)) : nullptr;
}

auto build(builder& out, const action& from) {
  return fb::CreateAction(out, from.id, stored(from.position), stored(from.direction), stored(out, from.targets),
                          from.amount, from.queue, from.close, from.cancel);
}

auto build(builder& out, const effect& from) {
  return fb::CreateEffect(out, from.instigator, from.causer, from.ability, from.source, stored(out, from.actors),
                          stored(from.hit), stored(from.origin), from.blocked, from.critical);
}

auto build(builder& out, const wide& from) {
  flatbuffers::Offset<fb::Wide> table;
  wide::list(from, [&](const auto&... members) { table = fb::CreateWide(out, members...); });
  return table;
}

vec3 value_of(const fb::Vec3& from) { return {from.x(), from.y(), from.z()}; }

hit_result value_of(const fb::Hit& from) {
  return {value_of(from.point()), value_of(from.normal()), from.distance(), from.blocking()};
}

template <class T>
void get(const auto* from, std::optional<T>& to) {
  to = from ? std::optional(value_of(*from)) : std::nullopt;
}

template <class T>
void get(const flatbuffers::Vector<T>* from, std::vector<T>& to) {
  if (from)
    to.assign(from->begin(), from->end());
  else
    to.clear();
}

#define GET(name) to.name = from.name();

void read(const fb::Action& from, action& to) {
  get(from.position(), to.position);
  get(from.direction(), to.direction);
  get(from.targets(), to.targets);
  GET(id) GET(amount) GET(queue) GET(close) GET(cancel)
}

void read(const fb::Effect& from, effect& to) {
  get(from.actors(), to.actors);
  get(from.hit(), to.hit);
  get(from.origin(), to.origin);
  GET(instigator) GET(causer) GET(ability) GET(source) GET(blocked) GET(critical)
}

void read(const fb::Wide& from, wide& to) {
  BENCH_WIDE_NUMBERS(GET)
  BENCH_WIDE_BOOLS(GET)
}

template <class Table>
bool verify_and_read(input in, auto& message, flatbuffers::Offset<Table>) {
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(in.data()), in.size());
  if (!verifier.VerifyBuffer<Table>(nullptr)) return false;
  read(*flatbuffers::GetRoot<Table>(in.data()), message);
  return true;
}

class flatbuffers_codec {
 public:
  /// The bytes stay in the builder, from where they would be sent.
  template <class M>
  [[gnu::noinline]] input encode(const M& message, output) {
    builder_.Clear();
    builder_.Finish(build(builder_, message));
    return std::as_bytes(std::span(builder_.GetBufferPointer(), builder_.GetSize()));
  }

  template <class M>
  [[gnu::noinline]] bool decode(input in, M& message) {
    return verify_and_read(in, message, decltype(build(builder_, message)){});
  }

 private:
  builder builder_;
};

const registration rows([] { add_to_workloads<flatbuffers_codec>("FlatBuffers"); });

}  // namespace
}  // namespace bench
