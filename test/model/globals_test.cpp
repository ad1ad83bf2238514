// Objects that are built before `main`, when a `schema_hash` that is not a constant may still be zero.
#include <cstddef>
#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/inspect.hpp>
#include <bitflect/model.hpp>
#include <bitflect/protocol.hpp>
#include <bitflect/replay.hpp>

namespace {

/// Its default lies beside a map, so only the running program can compute its hash. Each `Which` is a type of its own
/// with the same wire, since the library keeps what it has made for a type.
template <int Which>
struct match {
  int round = 1;
  std::map<int, float> fuel;
  BITFLECT_CLASS(match, (round, omit_default), fuel);
};

using early = match<0>;
using early_trained = match<1>;
using late = match<2>;
using messages = bitflect::message_set<early, int>;

std::string replay_head() {
  std::ostringstream file;
  const bitflect::replay_writer<early> writer(file);
  return file.str();
}

// NOLINTBEGIN(cert-err58-cpp): these are the subject of the tests.
const bitflect::model<early> global_model;
const bitflect::trainer<early_trained> global_trainer;
const std::string global_schema = bitflect::schema_json<early>();
const std::string global_set_schema = bitflect::schema_json<messages>();
const std::string global_replay_head = replay_head();
// NOLINTEND(cert-err58-cpp)

TEST_CASE("a global model and a global trainer have the hash that later ones get") {
  CHECK(global_model.hash() == bitflect::model<late>().hash());
  CHECK(bitflect::model<late>::load(global_model.save()));
  CHECK(bitflect::model<late>::load(global_trainer.train().save()));
}

TEST_CASE("a schema and a replay that are written before main have the type's hash") {
  CHECK(global_schema == bitflect::schema_json<early>());
  CHECK(global_set_schema == bitflect::schema_json<messages>());
  CHECK(global_replay_head == replay_head());
}

}  // namespace
