// Counts the instructions of each call beside those of its plain neighbour. A call that has left its fast path, or
// that g++ has not flattened, takes several times as many. It steps through a child process, so it needs Linux.
#include <array>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

struct unit_id {
  explicit unit_id(std::uint32_t given = 0) : number(given) {}
  std::uint32_t number;
};

template <>
struct bitflect::sent_as<unit_id> {
  using type = std::uint32_t;
  static type to_wire(const unit_id& id) { return id.number; }
  static void from_wire(type number, unit_id& id) { id.number = number; }
};

namespace {

constexpr int skipped = 77;

template <class Kind = void, class Id = std::uint32_t>
struct unit {
  Id id{7};
  std::optional<float> speed = 1.5F, yaw;
  std::optional<std::uint32_t> target = 9, owner;
  std::optional<std::uint16_t> ammo = 3, health = 4;
  bool is_firing = true;
};

using hooked = unit<struct with_hook>;
BITFLECT_STRUCT((hooked, after_decode([](auto& value) { return value.id != 0; })), id, speed, yaw, target, owner, ammo,
                health, is_firing);
using growable = unit<struct with_length>;
BITFLECT_STRUCT((growable, extensible), id, speed, yaw, target, owner, ammo, health, is_firing);
using steady = unit<struct with_usual_flags>;
BITFLECT_STRUCT((steady, bitflect::usually("speed", "target", "ammo", "health")), id, speed, yaw, target, owner, ammo,
                health, is_firing);

struct spell {
  std::vector<std::uint32_t> targets{1, 2};
};
BITFLECT_STRUCT(spell, (targets, max_size(31)));

/// The instructions between two stops of a child that calls `work`, which has run once before.
std::size_t steps_with(auto work) {
  const pid_t child = fork();
  if (child == 0) {
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) _exit(skipped);
    bool ok = true;
    for (int round = 0; round < 2; ++round) {
      static_cast<void>(std::raise(SIGSTOP));
      ok = work() && ok;
      static_cast<void>(std::raise(SIGSTOP));
    }
    _exit(ok ? 0 : 1);
  }
  std::size_t steps = 0;
  int stops = 0;
  int status = 0;
  while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
    if (WSTOPSIG(status) == SIGSTOP)
      ++stops;
    else if (WSTOPSIG(status) == SIGTRAP)
      ++steps;
    else
      static_cast<void>(kill(child, SIGKILL));
    ptrace(stops == 3 ? PTRACE_SINGLESTEP : PTRACE_CONT, child, nullptr, nullptr);
  }
  if (status != 0) std::exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);  // NOLINT(concurrency-mt-unsafe)
  return steps;
}

[[gnu::noinline]] bool call(auto& work) { return work(); }

double instructions_of(auto work) {
  static const std::size_t overhead = steps_with([] { return true; });
  return static_cast<double>(steps_with([&] { return call(work); }) - overhead);
}

struct costs {
  double encode, decode;
};

std::array<std::byte, 16384> buffer;

template <class Dialect = bitflect::native, class T>
costs costs_of(T value) {
  const std::span<const std::byte> packet(buffer.data(), bitflect::encode<Dialect>(value, buffer).bytes());
  return {instructions_of([&] { return static_cast<bool>(bitflect::encode<Dialect>(value, buffer)); }),
          instructions_of([&] { return static_cast<bool>(bitflect::decode<Dialect>(packet, value)); })};
}

/// For each of 16 messages of a set.
template <class T>
costs costs_in_set(const T& value, std::vector<std::byte> bytes) {
  using set = bitflect::message_set<unit<>, spell>;
  constexpr int count = 16;
  bitflect::packet_writer packet(bytes);
  const auto write = [&] {
    packet.rewind();
    for (int i = 0; i < count; ++i)
      if (!set::write(packet, value)) return false;
    return true;
  };
  const double encode = instructions_of(write);
  write();
  const auto read = [&] { return static_cast<bool>(set::dispatch(packet.bytes(), [](const auto& /*message*/) {})); };
  return {encode / count, instructions_of(read) / count};
}

int failures = 0;

void expect_within(const char* what, costs got, costs neighbour, costs most) {
  const costs ratio{got.encode / neighbour.encode, got.decode / neighbour.decode};
  const bool is_good = ratio.encode <= most.encode && ratio.decode <= most.decode;
  std::printf("%-28s %6.0f %6.0f instructions, %.2f and %.2f times its neighbour's%s\n", what, got.encode, got.decode,
              ratio.encode, ratio.decode, is_good ? "" : ": TOO MANY");
  static_cast<void>(std::fflush(stdout));
  if (!is_good) ++failures;
}

}  // namespace

int main() {
  const costs plain = costs_of(unit<>());
  expect_within("a plain struct, by member", plain, {8, 8}, {16, 18});
  expect_within("a hook", costs_of(hooked()), plain, {1.2, 1.4});
  expect_within("a conversion", costs_of(unit<void, unit_id>()), plain, {1.2, 1.3});
  expect_within("extensible", costs_of(growable()), plain, {2.6, 3.6});
  expect_within("usually", costs_of(steady()), plain, {0.97, 0.9});
  expect_within("a variant", costs_of(std::variant<unit<>, spell>()), plain, {1.5, 1.6});
  expect_within("a message set", costs_in_set(unit<>(), std::vector<std::byte>(1200)), plain, {1.6, 1.8});
  expect_within("a set, into a growing vector", costs_in_set(unit<>(), {}), plain, {3.8, 1.8});
  // Each message of a set is a new value, so its list is allocated.
  expect_within("a set with a list", costs_in_set(spell(), std::vector<std::byte>(1200)), plain, {1.6, 6});

  const std::vector<unit<>> crowd(400);
  const std::span<std::byte> exact(buffer.data(), bitflect::measure(crowd).bytes());
  std::vector<std::byte> growing;
  const double roomy = instructions_of([&] { return static_cast<bool>(bitflect::encode(crowd, buffer)); });
  const costs tight{
      instructions_of([&] { return static_cast<bool>(bitflect::encode(crowd, exact)); }),
      instructions_of([&] { return static_cast<bool>(bitflect::packet_writer(growing, 65536).write(crowd)); })};
  expect_within("exact room; a growing packet", tight, {roomy, roomy}, {1.1, 3});

  const std::string line(200, 'a');
  const costs text = costs_of(line);
  expect_within("Unity's text", costs_of<bitflect::unity::ngo>(line), text, {7, 5});
  expect_within("Unreal's text", costs_of<bitflect::unreal::ue5>(line), text, {6, 5});

  unit<> value;
  const std::span<const std::byte> packet(buffer.data(), bitflect::encode(value, buffer).bytes());
  const costs careful{instructions_of([&] { return bitflect::measure(value).bytes() == packet.size(); }),
                      instructions_of([&] { return static_cast<bool>(bitflect::decode_atomic(packet, value)); })};
  expect_within("measure; decode_atomic", careful, plain, {0.8, 1.6});
  return failures != 0 ? 1 : 0;
}
