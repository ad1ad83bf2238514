// What can be worked out ahead about reading a type into flat values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "../schema/sizes.hpp"
#include "flat_values.hpp"

namespace bitflect::detail {

struct planned_step;

/// For one type, in an aligned or in a bit-packed message.
struct read_plan {
  enum class form : std::uint8_t {
    number,       ///< A code up to `most`, whose `sign` is extended, plus `origin`.
    enumeration,  ///< A code up to `most`, which is the place of the enumerator.
    flags,        ///< A code up to `most`, whose bits are spread over the type's mask.
    single,       ///< A float, whose magnitude has bits up to `most`.
    quantized,    ///< A float on `grid`.
    angle,        ///< A float, which is the code times `step`.
    varint,       ///< Up to `most`. With a `sign` it is in zigzag.
    leaf,         ///< Any other number or vector.
    text,         ///< Bytes, behind a `count`.
    elements,     ///< An array, or a sequence behind a `count`.
    entries,      ///< A set or a map, behind a `count`. Only an empty one is read here.
    optional,
    structure,
    other,  ///< It is left to the schema's reader.
  };

  [[nodiscard]] bool has_fixed_size() const noexcept { return how <= form::angle; }

  /// The most words of a struct's flag array.
  static constexpr std::size_t most_state_words = 32;

  form how = form::other;
  bool is_packed = false;
  bool must_be_utf8 = false;
  unsigned bits = 0;  ///< On the wire, for the forms up to `angle`, which have a fixed size.
  std::uint64_t most = 0;
  std::uint64_t sign = 0;
  std::uint64_t origin = 0;
  double step = 0;
  std::size_t levels = 1;  ///< Of a struct, with those whose steps have become its own.
  const node* type = nullptr;
  const read_plan* count = nullptr;
  const read_plan* inner = nullptr;
  std::vector<planned_step> steps;
  std::optional<quantizer<float>> grid;
};

struct planned_step {
  step info;
  bool is_plain = false;  ///< It is a payload that always travels, and that needs nothing but reading.
  unsigned bits = 0;      ///< Of flags, on the wire.
  std::size_t run = 0;    ///< The plain payloads of fixed size from this one on. `bits` then has the size of them all.
  const read_plan* payload = nullptr;
  const member_node* member = nullptr;
  const step_details* details = nullptr;
  std::vector<flat_value> if_clear{};
  std::vector<flat_value> if_left_out{};
};

class read_planner {
 public:
  explicit read_planner(const schema& source) : schema_(&source), sizes_(source) {}

  /// It lasts as long as this object.
  const read_plan& plan_for(const node& type, bool is_packed);

 private:
  void plan_whole(read_plan& to) const;
  void plan_real(read_plan& to) const;
  void plan_container(read_plan& to, const node& type);
  bool plan_steps(read_plan& to);
  bool plan_payload(planned_step& to, bool is_packed);

  const schema* schema_;
  size_finder sizes_;
  std::map<std::pair<const node*, bool>, read_plan> plans_;
  std::size_t depth_ = 0;
  std::size_t default_values_ = 0;
};

}  // namespace bitflect::detail
