// Types whose members cannot be found, or whose list is wrong.
#include <optional>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include <bitflect/bitflect.hpp>

#include "reflect/many_names.hpp"
#include "round_trip.hpp"

struct Listed {
  int id;
};
BITFLECT_STRUCT(Listed, id);

struct Inside {
  int id;
  BITFLECT_CLASS(Inside, id);
};

struct Described {
  int id;
};
BOOST_DESCRIBE_STRUCT(Described, (), (id))

#if defined(CASE_struct_macro_in_another_namespace)  // error: BITFLECT_STRUCT goes right after the type
namespace game {
struct Subject {
  int id;
};
}  // namespace game
BITFLECT_STRUCT(game::Subject, id);

#elif defined(CASE_struct_macro_inside_the_class)  // error: BITFLECT_STRUCT goes right after the type
struct Subject {
  int id;
  BITFLECT_STRUCT(Subject, id);
};

#elif defined(CASE_class_macro_outside_the_class)  // errors: BITFLECT_CLASS goes inside the class that it names
// The compiler also refuses the macro's friend declaration.
struct Subject {
  int id;
};
BITFLECT_CLASS(Subject, id);

#elif defined(CASE_class_macro_names_the_base)  // error: BITFLECT_CLASS goes inside the class that it names
struct Subject : Inside {
  int own;
  BITFLECT_CLASS(Inside, id, own);
};

#elif defined(CASE_class_macro_in_a_template_names_another)  // error: needs an annotation of its own
template <class T>
struct Subject {
  T id;
  BITFLECT_CLASS(Listed, id);
};
const bool used = round_trip<Subject<int>>();

#elif defined(CASE_aggregate_derived_from_listed)  // error: needs an annotation of its own
// names: Subject
struct Subject : Listed {
  int own;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_aggregate_derived_from_inside)  // error: needs an annotation of its own
// names: Subject
struct Subject : Inside {
  int own;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_aggregate_derived_from_described)  // error: needs an annotation of its own
// names: Subject
struct Subject : Described {
  int own;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_class_derived_from_listed)  // error: this type cannot be sent
// names: Subject
struct Subject : Listed {
  virtual ~Subject() = default;
  int own = 0;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_class_derived_from_inside)  // error: needs an annotation of its own
// names: Subject
struct Subject : Inside {
  virtual ~Subject() = default;
  int own = 0;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_class_derived_from_described)  // error: this type cannot be sent
// names: Subject
struct Subject : Described {
  virtual ~Subject() = default;
  int own = 0;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_unannotated_array)  // error: a struct with a C array
// names: Subject
struct Subject {
  int id;
  float xyz[3];
};
const bool used = round_trip<Subject>();

#elif defined(CASE_unannotated_reference)  // error: a reference or a union member needs BITFLECT_STRUCT
struct Subject {
  int id;
  int& other;
};
bool use(Subject& subject) { return round_trip(subject); }

#elif defined(CASE_unannotated_large_array)  // error: a struct with a C array
struct Subject {
  char pixels[256][256];
};
const bool used = round_trip<Subject>();

#elif defined(CASE_unannotated_bit_field)  // errors: bit-field
// A structured binding cannot be probed, so the compiler's own words have to do.
struct Subject {
  unsigned fire : 1;
  int id;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_unannotated_bit_field_encoded_only)  // errors: bit-field
struct Subject {
  unsigned fire : 1;
  int id;
};
const bitflect::result size = bitflect::measure(Subject{});

#elif defined(CASE_too_many_plain_members)  // error: more than 100 members
// names: Subject
struct Subject {
  int BITFLECT_TEST_100(m), extra;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_too_many_listed_members)  // error: at most 256 members
struct Subject {
  int BITFLECT_TEST_256(m), extra;
};
BITFLECT_STRUCT(Subject, BITFLECT_TEST_256(m), extra);

#elif defined(CASE_raw_pointer)  // error: this type cannot be sent
// names: "target"
struct Subject {
  int* target;
};
BITFLECT_STRUCT(Subject, target);
const bool used = round_trip<Subject>();

#elif defined(CASE_raw_pointer_in_a_plain_struct)  // error: this type cannot be sent
// names: "1"
struct Subject {
  int id;
  const char* name;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_const_member)  // error: a const member cannot be decoded
// names: "id"
struct Subject {
  const int id = 1;
};
BITFLECT_STRUCT(Subject, id);
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_member)  // error: the list lacks a member or a base
// names: Subject
struct Subject {
  int id;
  std::optional<int> armour;
};
BITFLECT_STRUCT(Subject, id);
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_beside_an_array)  // error: the list lacks a member or a base
// names: Subject
struct Subject {
  float grid[2][3];
  int id;
};
BITFLECT_STRUCT(Subject, grid);
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_beside_a_large_array)  // error: the list lacks a member or a base
// names: Subject
struct Subject {
  char pixels[256][256];
  int id;
};
BITFLECT_STRUCT(Subject, pixels);
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_in_a_nested_struct)  // error: the list lacks a member or a base
// names: Part
struct Part {
  int id, armour;
};
BITFLECT_STRUCT(Part, id);
struct Subject {
  Part first;
  std::vector<Part> others;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_base)  // error: the list lacks a member or a base
// names: Subject
struct Subject : Listed {
  int own;
};
BITFLECT_STRUCT(Subject, own);
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_by_describe)  // error: the list lacks a member or a base
// names: Subject
struct Subject {
  int id, armour;
};
BOOST_DESCRIBE_STRUCT(Subject, (), (id))
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_but_described)  // error: the list lacks a member or a base
// names: "armour_"
class Subject {
  int id_ = 0;
  int armour_ = 0;
  BOOST_DESCRIBE_CLASS(Subject, (), (), (), (id_, armour_))
  BITFLECT_CLASS(Subject, id_);
};
const bool used = round_trip<Subject>();

#elif defined(CASE_duplicate_member)  // error: a member is listed twice
// names: "id"
struct Subject {
  int id;
};
BITFLECT_STRUCT(Subject, id, id);
const bool used = round_trip<Subject>();

#elif defined(CASE_not_a_base)  // error: not a base class
// names: Subject
struct Subject {
  int id;
};
BITFLECT_STRUCT((Subject, base<Listed>), id);
const bool used = round_trip<Subject>();

#elif defined(CASE_size_changed)  // error: differs from expect_sizeof
// names: Subject
class Subject {
  char id_ = 0;
  char added_ = 0;
  BITFLECT_CLASS((Subject, expect_sizeof(1)), id_);
};
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_with_constructor)  // error: which lies in memory before
// names: "gold"
struct Subject {
  Subject() {}
  int health, armour, gold;
};
BITFLECT_STRUCT(Subject, gold, health);
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_after_an_engines_base)  // error: which lies in memory before
// names: the end of the class
struct Engine {
  virtual ~Engine() = default;
  int frame = 0;
};
class Subject : Engine {
  double time_ = 0;
  bool added_ = false;
  BITFLECT_CLASS(Subject, time_);
};
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_first_in_a_described_class)  // error: which lies in memory before
// names: "id"
struct Subject {
  virtual ~Subject() = default;
  double added = 0;
  int id = 0;
};
BOOST_DESCRIBE_STRUCT(Subject, (), (id))
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_base_with_constructor)  // error: the list lacks a member or a base
struct Subject : Listed {
  Subject() {}
  int own;
};
BITFLECT_STRUCT(Subject, own);
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_base_with_class_macro)  // error: the list lacks a member or a base
class Subject : Inside {
  int own_ = 0;
  BITFLECT_CLASS(Subject, own_);
};
const bool used = round_trip<Subject>();

#elif defined(CASE_forgotten_container_base)  // error: the list lacks a member or a base
struct Subject : std::vector<int> {
  Subject() = default;
  int gold = 0;
};
BITFLECT_STRUCT(Subject, gold);
const bool used = round_trip<Subject>();

#elif defined(CASE_container_with_a_member)  // error: needs an annotation of its own
struct Subject : std::vector<int> {
  Subject() = default;
  int gold = 0;
};
const bool used = round_trip<Subject>();

#elif defined(CASE_anonymous_union)  // error: shares its memory with another
// names: "button"
struct Subject {
  bool is_axis;
  union {
    float axis;
    int button;
  };
};
BITFLECT_STRUCT(Subject, is_axis, (axis, when("is_axis")), (button, unless("is_axis")));
const bool used = round_trip<Subject>();

#elif defined(CASE_own_get_and_not_copyable)  // error: its members cannot be found
struct Subject {
  std::vector<int> ids;
  template <std::size_t>
  std::vector<int> get() const;
};
template <>
struct std::tuple_size<Subject> : std::integral_constant<std::size_t, 1> {};
const bool used = round_trip<Subject>();

#elif defined(CASE_enum_described_elsewhere)  // error: outside the enum's namespace
namespace game {
enum class Stance { stand, crouch };
}
BOOST_DESCRIBE_ENUM(game::Stance, stand, crouch)
const bool used = round_trip<game::Stance>();

#elif defined(CASE_annotation_after_first_use)  // errors: before its first use
struct Subject {
  int id;
};
constexpr std::size_t size = bitflect::max_bytes<Subject>;
BITFLECT_STRUCT(Subject, (id, varint));

#elif defined(CASE_conversion_after_first_use)  // errors: after instantiation
struct Subject {
  int id;
};
constexpr std::size_t size = bitflect::max_bytes<Subject>;
template <>
struct bitflect::sent_as<Subject> {};

#elif defined(CASE_misspelt_member)  // error: no member of this name
// names: "helth"
// lines with g++: 30
struct Subject {
  int id, health;
};
BITFLECT_STRUCT(Subject, id, helth);
const bool used = round_trip<Subject>();

#elif defined(CASE_misspelt_option)  // error: rnage
// lines with g++: 30
struct Subject {
  int id, health;
};
BITFLECT_STRUCT(Subject, id, (health, rnage(0, 100)));
const bool used = round_trip<Subject>();

#elif defined(CASE_option_without_qualifier)  // error: same_as
// lines with g++: 30
struct Subject {
  int id, owner;
};
BITFLECT_STRUCT(Subject, id, (owner, same_as("id")));
const bool used = round_trip<Subject>();
#endif
