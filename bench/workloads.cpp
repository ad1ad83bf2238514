// The four workloads through bitflect and the hand-written codec. The files in peers/ add theirs to the same rows.
#include "codecs/hand_written.hpp"
#include "codecs/library.hpp"
#include "workloads/annotations.hpp"
#include "workloads/traffic.hpp"

namespace bench {
namespace {

const registration rows([] {
  add_to_workloads<library<>>(ours);
  each_workload(
      [](const auto& load) { add<hand_written>(workloads, load.name, "hand-written", load.messages, load.target); });
});

}  // namespace
}  // namespace bench
