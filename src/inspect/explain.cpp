// A packet explained: each bit range with its member and value.
#include <array>
#include <string>

#include "codec.hpp"
#include "text.hpp"

namespace bitflect {
namespace detail {
namespace {

class range_lister : public observer {
 public:
  explicit range_lister(explanation& result) : result_(&result) {}

  void field(std::span<const step> path, role what, std::uint64_t first_bit, std::uint64_t bit_count,
             const datum& value) override {
    constexpr std::array names{"", "flags", "flag", "count", "type", "length", "echo", "padding", "unknown members"};
    const bool has_value = what != role::padding && what != role::unknown;
    result_->ranges.push_back({first_bit, bit_count, path_text(path), names[static_cast<std::size_t>(what)],
                               has_value ? to_json_line(value) : ""});
  }

 private:
  explanation* result_;
};

}  // namespace

explanation explain_packet(const schema& source, std::span<const std::byte> packet, const void* options) {
  explanation result;
  result.title = source.name + " in " + source.dialect + ", " + counted(packet.size(), "byte");
  range_lister lister(result);
  datum value;
  if (const failure problem = decode_packet(source, packet, value, &lister, options)) {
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
    table.add({std::to_string(next.first_bit), std::to_string(next.bit_count),
               next.path + (next.role.empty() ? "" : " (" + next.role + ')'), next.value},
              is_blamed ? ink::red : ink::normal);
  }
  if (code != errc::none) table.add({std::to_string(bit_offset), "", "^ error", message}, ink::red);
  return detail::painted(title, ink::bold, look) + "\n\n" + table.text(look);
}

}  // namespace bitflect
