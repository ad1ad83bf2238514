// Finds the members of a world that send whole floats, and notes which values they take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "schema/schema.hpp"

namespace bitflect::tool {

/// A member on which `quantize` could be written: a float or a vector of them, perhaps in optionals and containers.
struct float_member {
  /// The largest usual step of which all the values are multiples, if there is any.
  [[nodiscard]] std::optional<double> exact_step() const;

  const detail::node* owner = nullptr;  ///< Its struct.
  std::size_t index = 0;
  const detail::node* number = nullptr;  ///< The type of its floats.
  std::vector<std::string> paths{};      ///< Such as "units.aim", for each place at which the world has its struct.

  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();
  bool is_finite = true;
  bool is_rotation = false;        ///< It has four components, and they always had unit length.
  std::uint32_t missed_steps = 0;  ///< A bit for each usual step that some value is no multiple of.
};

/// Whether the type is a struct or an array of just four floats.
bool has_four_floats(const detail::node& type);

class float_survey {
 public:
  explicit float_survey(const detail::schema& source);

  /// The world is as `decode_packet` gives it.
  void add(const detail::datum& world);

  [[nodiscard]] const std::vector<float_member>& members() const { return members_; }

 private:
  void find_members(const detail::node& type, const std::string& prefix, std::vector<const detail::node*>& open);
  void visit(const detail::node& type, const detail::datum& value, float_member* within);

  const detail::node* world_;
  std::size_t places_left_ = 4096;  // A schema can have far more places than it has bytes.
  std::vector<float_member> members_;
  std::map<const detail::member_node*, std::size_t> indices_;
};

}  // namespace bitflect::tool
