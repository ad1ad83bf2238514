// The workloads through protobuf, with one reused message of each type.
#include <memory>
#include <optional>

#include <messages.pb.h>

#include "workloads/traffic.hpp"

// A false bool is left unset, which costs no bytes.
#define SET_BOOL(name) \
  if (from.name) to.set_##name(true);
#define SET_NUMBER(name) \
  if (from.name) to.set_##name(*from.name);
#define GET_BOOL(name) to.name = from.name();
#define GET_NUMBER(name) get_if(from.has_##name(), from.name(), to.name);

namespace bench {
namespace {

void set(const vec3& from, pb::Vec3& to) {
  to.set_x(from.x);
  to.set_y(from.y);
  to.set_z(from.z);
}

void set(const action& from, pb::Action& to) {
  to.set_id(from.id);
  if (from.position) set(*from.position, *to.mutable_position());
  if (from.direction) set(*from.direction, *to.mutable_direction());
  to.mutable_targets()->Add(from.targets.begin(), from.targets.end());
  SET_NUMBER(amount)
  SET_BOOL(queue)
  SET_BOOL(close)
  SET_BOOL(cancel)
}

void set(const hit_result& from, pb::Hit& to) {
  set(from.point, *to.mutable_point());
  set(from.normal, *to.mutable_normal());
  to.set_distance(from.distance);
  SET_BOOL(blocking)
}

void set(const effect& from, pb::Effect& to) {
  SET_NUMBER(instigator)
  SET_NUMBER(causer)
  SET_NUMBER(ability)
  SET_NUMBER(source)
  to.mutable_actors()->Add(from.actors.begin(), from.actors.end());
  if (from.hit) set(*from.hit, *to.mutable_hit());
  if (from.origin) set(*from.origin, *to.mutable_origin());
  SET_BOOL(blocked)
  SET_BOOL(critical)
}

void set(const wide& from, pb::Wide& to){BENCH_WIDE_NUMBERS(SET_NUMBER) BENCH_WIDE_BOOLS(SET_BOOL)}

vec3 value_of(const pb::Vec3& from) {
  return {from.x(), from.y(), from.z()};
}

hit_result value_of(const pb::Hit& from) {
  return {value_of(from.point()), value_of(from.normal()), from.distance(), from.blocking()};
}

template <class T>
BENCH_INLINE inline void get_if(bool is_present, const auto& from, std::optional<T>& to) {
  if (!is_present)
    std::construct_at(&to);
  else if constexpr (std::is_arithmetic_v<T>)
    std::construct_at(&to, static_cast<T>(from));
  else
    std::construct_at(&to, value_of(from));
}

void get(const pb::Action& from, action& to) {
  to.id = from.id();
  get_if(from.has_position(), from.position(), to.position);
  get_if(from.has_direction(), from.direction(), to.direction);
  to.targets.assign(from.targets().begin(), from.targets().end());
  GET_NUMBER(amount)
  GET_BOOL(queue)
  GET_BOOL(close)
  GET_BOOL(cancel)
}

void get(const pb::Effect& from, effect& to) {
  GET_NUMBER(instigator)
  GET_NUMBER(causer)
  GET_NUMBER(ability)
  GET_NUMBER(source)
  to.actors.assign(from.actors().begin(), from.actors().end());
  get_if(from.has_hit(), from.hit(), to.hit);
  get_if(from.has_origin(), from.origin(), to.origin);
  GET_BOOL(blocked)
  GET_BOOL(critical)
}

void get(const pb::Wide& from, wide& to) {
  BENCH_WIDE_NUMBERS(GET_NUMBER)
  BENCH_WIDE_BOOLS(GET_BOOL)
}

class protobuf_codec {
 public:
  template <class M>
  [[gnu::noinline]] input encode(const M& message, output out) {
    auto& generated = reused_for(message);
    generated.Clear();
    set(message, generated);
    const std::size_t size = generated.ByteSizeLong();
    if (size > out.size()) return {};
    generated.SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(out.data()));
    return out.first(size);
  }

  template <class M>
  [[gnu::noinline]] bool decode(input in, M& message) {
    auto& generated = reused_for(message);
    if (!generated.ParseFromArray(in.data(), static_cast<int>(in.size()))) return false;
    get(generated, message);
    return true;
  }

 private:
  pb::Action& reused_for(const action&) { return action_; }
  pb::Effect& reused_for(const effect&) { return effect_; }
  pb::Wide& reused_for(const wide&) { return wide_; }

  pb::Action action_;
  pb::Effect effect_;
  pb::Wide wide_;
};

const registration rows([] { add_to_workloads<protobuf_codec>("protobuf"); });

}  // namespace
}  // namespace bench
