// Finds the structs whose messages nearly always have the same members, for the advice to use `usually`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include <bitflect/inspect/reports.hpp>

#include "../schema/codec.hpp"

namespace bitflect::detail {

class usual_members {
 public:
  explicit usual_members(const schema& source);

  /// Takes each member of each struct as it ends. `depth` is the length of its path.
  void note(const path_step& member, std::size_t depth, bool is_present);
  void advise(bandwidth_profile& profile) const;

 private:
  struct struct_figures {
    std::vector<bool> matters;  ///< By member: it is small, and only its flag changes its size.
    std::map<std::vector<bool>, std::uint64_t> patterns{};
    std::uint64_t count = 0;
  };

  struct open_struct {
    std::vector<bool> pattern;
    std::size_t members_seen = 0;
  };

  std::map<const node*, struct_figures> structs_;
  std::vector<open_struct> open_;  // By the depth of their members.
};

}  // namespace bitflect::detail
