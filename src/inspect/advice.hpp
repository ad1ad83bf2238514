// What a profile gathers about one member, and the advice that follows from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "../schema/schema.hpp"

namespace bitflect::detail {

/// What was seen at one place in the messages: a message, a member, or the elements of a container.
struct member_figures {
  std::string path;
  const std::string* name = nullptr;  ///< Its address tells it from the other members of its struct.
  const node* parent = nullptr;
  const member_node* member = nullptr;
  bool packed = false;
  std::size_t above = 0;  ///< The index of the figures of what holds it.
  std::vector<std::size_t> children{};

  std::uint64_t chances = 0;  ///< Times that it could have travelled.
  std::uint64_t present = 0;
  std::uint64_t own_bits = 0;
  std::uint64_t default_count = 0;  ///< Times that it travelled with its default, or empty.
  std::uint64_t default_bits = 0;
  std::uint64_t varint_bits = 0;  ///< What its numbers would take as varints.
  std::uint64_t zigzag_bits = 0;  ///< The same if its type is signed.
  bool is_finite = true;
  std::optional<datum> least{}, greatest{};
};

/// Adds the options that would have made the packets smaller.
void advise(const schema& source, const member_figures& place, const node* type, bandwidth_profile& profile);

}  // namespace bitflect::detail
