// Makes the schema that a world would have with one more option on one of its members.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "float_survey.hpp"

namespace bitflect::tool {

struct option_trial {
  const float_member* member;
  std::string finding;  ///< Such as "is from -3 to 12".
  std::string option;   ///< As a user would write it.
  std::string loss;     ///< Such as "moves it by at most 0.005".
  std::shared_ptr<const detail::schema> changed;
};

/// These give nothing if the option does not suit the values that the member had.
std::optional<option_trial> quantize_trial(const detail::schema& source, const float_member& member);
std::optional<option_trial> quaternion_trial(const detail::schema& source, const float_member& member);

}  // namespace bitflect::tool
