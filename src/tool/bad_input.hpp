// The error that the tool's readers throw.
#pragma once

#include <stdexcept>
#include <string>

#include <bitflect/schema/datum.hpp>

namespace bitflect::tool {

/// Its text is printable.
class bad_input : public std::runtime_error {
 public:
  bad_input(const std::string& place, const std::string& cause)
      : std::runtime_error(detail::printable(place + ": " + cause)) {}
};

/// Runs `work`, and puts the name of the file before any complaint.
auto in_file(const std::string& name, auto work) {
  try {
    return work();
  } catch (const std::runtime_error& problem) {
    throw bad_input(name, problem.what());
  }
}

}  // namespace bitflect::tool
