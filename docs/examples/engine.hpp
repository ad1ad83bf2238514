// Stands in for a game engine: types that a game uses but cannot edit. Nothing here knows of bitflect.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "vec3.hpp"

namespace engine {

struct Object {
  std::string name;
};

using ObjectRef = std::weak_ptr<Object>;

inline bool is_gone(const ObjectRef& reference) { return reference.expired(); }

/// One machine's objects, by network id. Id 0 is no object.
class ObjectMap {
 public:
  ObjectRef spawn(std::string name) { return objects_.emplace_back(std::make_shared<Object>(Object{std::move(name)})); }

  [[nodiscard]] std::uint32_t id_of(const ObjectRef& reference) const {
    const auto object = reference.lock();
    for (std::uint32_t id = 0; id < objects_.size(); ++id)
      if (objects_[id] == object) return id;
    return 0;
  }

  [[nodiscard]] ObjectRef find(std::uint32_t id) const { return id < objects_.size() ? objects_[id] : nullptr; }

 private:
  std::vector<std::shared_ptr<Object>> objects_{nullptr};
};

struct HitResult {
  bool blocking = false;
  Vec3 impact_point;
  std::optional<Vec3> normal;
  bool operator==(const HitResult&) const = default;
};

/// Who caused an effect, with what, and where.
class EffectContext {
 public:
  virtual ~EffectContext() = default;

  void set_instigator(ObjectRef instigator, ObjectRef causer) {
    instigator_ = std::move(instigator);
    effect_causer_ = std::move(causer);
    replicate_instigator_ = replicate_effect_causer_ = true;
    refresh_cache();
  }
  void set_ability(ObjectRef ability) { ability_ = std::move(ability); }
  void set_source_object(ObjectRef source, bool replicate) {
    source_object_ = std::move(source);
    replicate_source_object_ = replicate;
  }
  void add_actor(ObjectRef actor) { actors_.push_back(std::move(actor)); }
  void set_hit_result(const HitResult& hit) { hit_result_ = std::make_shared<HitResult>(hit); }
  void set_origin(Vec3 origin) {
    world_origin_ = origin;
    has_world_origin_ = true;
  }

  [[nodiscard]] const ObjectRef& instigator() const { return instigator_; }
  [[nodiscard]] const ObjectRef& effect_causer() const { return effect_causer_; }
  [[nodiscard]] const ObjectRef& ability() const { return ability_; }
  [[nodiscard]] const ObjectRef& source_object() const { return source_object_; }
  [[nodiscard]] const std::vector<ObjectRef>& actors() const { return actors_; }
  [[nodiscard]] const HitResult* hit_result() const { return hit_result_.get(); }
  [[nodiscard]] const Vec3* origin() const { return has_world_origin_ ? &world_origin_ : nullptr; }
  [[nodiscard]] const std::string& credit() const { return cached_credit_; }

 protected:
  void refresh_cache() {
    const auto instigator = instigator_.lock();
    const auto causer = effect_causer_.lock();
    cached_credit_ = instigator && causer ? instigator->name + "'s " + causer->name : "";
  }

  ObjectRef instigator_;
  ObjectRef effect_causer_;
  ObjectRef ability_;
  ObjectRef source_object_;
  std::vector<ObjectRef> actors_;
  std::shared_ptr<HitResult> hit_result_;
  Vec3 world_origin_;
  int ability_level_ = 1;
  std::string cached_credit_;
  std::uint8_t has_world_origin_ : 1 = false;
  std::uint8_t replicate_instigator_ : 1 = false;
  std::uint8_t replicate_effect_causer_ : 1 = false;
  std::uint8_t replicate_source_object_ : 1 = false;
};

}  // namespace engine
