// What must not compile with C++26's reflection. See test/cmake/expect_compile_error.cmake.
#ifdef __cpp_impl_reflection
// clang-format off
#include <queue>

#include "../compile_fail/round_trip.hpp"

class subject {
  int health = 0;

#if defined(CASE_forgotten_member)  // error: bitflect: the list lacks a member or a base
  // names: stamina
  int stamina = 0;
  BITFLECT_CLASS(subject, health);
#endif

#if defined(CASE_forgotten_base)  // error: bitflect: the list lacks a member or a base
  // names: serial
  struct entity { int serial = 0; };
  class actor : public entity {
    int mood = 0;
    BITFLECT_CLASS(actor, mood);
  } pawn;
#endif

#if defined(CASE_standard_type)  // error: bitflect: this type cannot be sent
  // names: waiting
  std::queue<int> waiting;
#endif

#if defined(CASE_union)  // error: bitflect: this type cannot be sent
  // names: overlaid
  union either { int whole; float real; } overlaid{};
#endif

#if defined(CASE_anonymous_union)  // error: bitflect: this type cannot be sent
  union { int whole; float real; };
#endif

#if defined(CASE_misplaced_option)  // error: bitflect: this is not an option for this place
  // names: stamina
  [[=bitflect::bit_packed]] int stamina = 0;
#endif
};

bool use() { return round_trip<subject>(); }
// clang-format on
#endif
