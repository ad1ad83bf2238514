// A packet explained: each bit range with its member and value.
#include <bitflect/core/hide_macros.inc>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "../schema/codec.hpp"
#include "report_text.hpp"

namespace bitflect {
namespace detail {
namespace {

class range_lister : public observer {
 public:
  range_lister(explanation& result, std::uint64_t most_bytes) : result_(&result), bytes_left_(most_bytes) {}

  void field(std::span<const path_step> path, role what, std::uint64_t first_bit, std::uint64_t bit_count,
             const datum& value) override {
    std::vector<explanation::range>& ranges = result_->ranges;
    if (bytes_left_ == 0) {
      if (!std::exchange(is_cut_, true)) ranges.push_back({first_bit, 0, *path[0].name, "not listed", ""});
      ranges.back().bit_count += bit_count;
      return;
    }
    constexpr std::array names{"",       "flags", "flag",     "count",   "type",
                               "length", "echo",  "constant", "padding", "unknown members"};
    const bool has_value = what != role::padding && what != role::unknown;
    ranges.push_back({first_bit, bit_count, path_text(path), names[static_cast<std::size_t>(what)],
                      has_value ? to_json_line(value) : ""});
    const std::size_t size = sizeof ranges.back() + ranges.back().path.size() + ranges.back().value.size();
    bytes_left_ -= lesser<std::uint64_t>(bytes_left_, size);
  }

 private:
  explanation* result_;
  std::uint64_t bytes_left_;
  bool is_cut_ = false;
};

}  // namespace

explanation explain_packet(const schema& source, std::span<const std::byte> packet, const reading_options& options) {
  explanation result;
  result.title = source.title() + ", " + counted(packet.size(), "byte");
  // Ordinary paths leave room for a range for each bit, up to the limit on memory.
  const std::uint64_t in_step = (std::uint64_t{4} << 20U) + std::uint64_t{2048} * packet.size();
  // That limit must not grow with the packet here, since the text of the ranges takes several times as much again.
  const auto allowed = greater(memory_limit(options.bounds, 0), memory_limit({}, 0));
  range_lister lister(result, lesser<std::uint64_t>(in_step, allowed));
  datum value;
  if (const failure problem = decode_packet(source, packet, value, keeping::nothing, &lister, options)) {
    result.code = problem.code;
    result.bit_offset = problem.bit;
    result.message = problem.message();
  }
  return result;
}

}  // namespace detail

std::string explanation::text(style look) const {
  using detail::ink;
  detail::text_table table({{"bit", true, ink::faint},
                            {"bits", true, ink::yellow},
                            {"member", false, ink::cyan},
                            {"value", false, ink::green}});
  for (const range& next : ranges) {
    const bool is_blamed = code != errc::none && next.first_bit + next.bit_count > bit_offset;
    table.add({std::to_string(next.first_bit), std::to_string(next.bit_count), detail::member_text(next), next.value},
              is_blamed ? ink::red : ink::normal);
  }
  if (code != errc::none) table.add({std::to_string(bit_offset), "", "^ error", message}, ink::red);
  return detail::painted(title, ink::bold, look) + "\n\n" + table.text(look);
}

}  // namespace bitflect

#include <bitflect/core/restore_macros.inc>
