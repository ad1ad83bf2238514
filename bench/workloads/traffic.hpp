// The four workloads, each made once and shared by every codec.
#pragma once

#include <string>

#include "harness/registry.hpp"
#include "workloads/dice.hpp"
#include "workloads/messages.hpp"

namespace bench {

inline constexpr group workloads{1, "workloads", "Four workloads", /*is_charted=*/true};

template <class M>
struct workload {
  std::string name;
  double target;  ///< Against the hand-written codec.
  lazy_corpus<M> messages;
};

template <presence Kind>
struct workloads_with {
  template <class M>
  static workload<M> make(const std::string& name, double random_target, double steady_target, auto draw) {
    return {name + suffix_of(Kind), Kind == presence::random ? random_target : steady_target, traffic(Kind, draw)};
  }

  static void visit(auto visitor) {
    static const auto actions = make<action>("action", 1.7, 0.6, [](dice& roll) {
      auto made = roll.message<action>();
      made.id %= 1000;
      return made;
    });
    static const auto effects = make<effect>("effect", 2, 0.6, [](dice& roll) { return roll.message<effect>(0.5, 3); });
    static const auto sparse = make<wide>("wide 10%", 1.4, 0.6, [](dice& roll) { return roll.message<wide>(0.1); });
    static const auto dense = make<wide>("wide 50%", 4, 0.7, [](dice& roll) { return roll.message<wide>(); });
    visitor(actions);
    visitor(effects);
    visitor(sparse);
    visitor(dense);
  }
};

void each_workload(auto visitor) {
  workloads_with<presence::random>::visit(visitor);
  workloads_with<presence::steady>::visit(visitor);
}

template <class Codec>
void add_to_workloads(const char* codec) {
  each_workload([&](const auto& load) { add<Codec>(workloads, load.name, codec, load.messages); });
}

}  // namespace bench
