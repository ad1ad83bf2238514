// A bandwidth profile: where the bits of many packets go.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "../schema/codec.hpp"
#include "advice.hpp"
#include "report_text.hpp"
#include "usual_members.hpp"

namespace bitflect {
namespace detail {

class profile_builder : public observer {
 public:
  explicit profile_builder(std::shared_ptr<const schema> source)
      : schema_(std::move(source)), figures_(1), usual_(*schema_) {}

  bool add(std::span<const std::byte> packet, const reading_options& options) {
    datum value;
    // A bad packet must leave no trace in the figures, so it is first read unwatched.
    if (const failure problem = decode_packet(*schema_, packet, value, keeping::nothing, nullptr, options)) {
      if (totals_.bad_packets++ == 0)
        totals_.first_error = "packet " + std::to_string(totals_.packets + 1) + ": " + problem.message();
      return false;
    }
    open_ = {{0, 0}};
    decode_packet(*schema_, packet, value, keeping::nothing, this, options);
    ++totals_.packets;
    totals_.bytes += packet.size();
    return true;
  }

  [[nodiscard]] bandwidth_profile report() const {
    bandwidth_profile profile = totals_;
    profile.title = schema_->title();
    for (const std::size_t message : figures_[0].children) add_rows(message, 0, nullptr, profile);
    usual_.advise(profile);
    std::ranges::sort(profile.advice, [](const auto& a, const auto& b) {
      return a.saved_bytes != b.saved_bytes ? a.saved_bytes > b.saved_bytes : a.text < b.text;
    });
    return profile;
  }

  void enter(const path_step& next) override {
    const std::size_t index = figures_for(next);
    ++figures_[index].chances;
    open_.push_back({index, bits_});
  }

  void leave(const datum* value, bool is_default) override {
    member_figures& place = figures_[open_.back().index];
    const std::uint64_t bits = bits_ - open_.back().first_bit;
    open_.pop_back();
    usual_.note({.parent = place.parent, .member = place.member}, open_.size(), value != nullptr);
    if (value == nullptr) return;
    ++place.present;
    if (place.member == nullptr) return;
    const bool is_empty = (value->type == datum::form::list || value->type == datum::form::text) &&
                          value->items.empty() && value->text.empty();
    if (place.member->default_value ? is_default : is_empty) {
      ++place.default_count;
      place.default_bits += bits;
    }
  }

  void field(std::span<const path_step> /*path*/, role what, std::uint64_t /*first_bit*/, std::uint64_t bit_count,
             const datum& value) override {
    member_figures& place = figures_[open_.back().index];
    place.own_bits += bit_count;
    bits_ += bit_count;
    if ((what == role::value || what == role::count) && value.is_number()) note_number(place, value);
  }

 private:
  struct visit {
    std::size_t index;
    std::uint64_t first_bit;
  };

  static void note_number(member_figures& place, const datum& value) {
    place.is_finite = place.is_finite && is_finite(value.number());
    if (is_nan(value.number())) return;
    if (!place.least || value < *place.least) place.least = value;
    if (!place.greatest || *place.greatest < value) place.greatest = value;
    place.varint_bits += varint_bits(value.bits);
    place.zigzag_bits += varint_bits(zigzag(static_cast<std::int64_t>(value.bits)));
  }

  /// A member of a recursive type has one set of figures, however deep it is.
  std::size_t figures_for(const path_step& next) {
    std::size_t parent = open_.back().index;
    for (const visit& outer : open_)
      if (next.parent != nullptr && figures_[outer.index].parent == next.parent) parent = figures_[outer.index].above;
    for (const std::size_t child : figures_[parent].children)
      if (figures_[child].name == next.name) return child;
    member_figures place{figures_[parent].path, next.name, next.parent, next.member, figures_[parent].packed, parent};
    place.path += next.name == nullptr ? "[]" : (parent == 0 ? "" : ".") + *next.name;
    place.packed = place.packed || (next.parent != nullptr && next.parent->extensible);
    for (const message_node& message : schema_->messages)
      if (&message.name == next.name) place.packed = message.packed;
    figures_[parent].children.push_back(figures_.size());
    figures_.push_back(std::move(place));
    return figures_.size() - 1;
  }

  /// Returns the row's bits. `outer` is the type of the row around it.
  std::uint64_t add_rows(std::size_t index, std::size_t depth, const node* outer, bandwidth_profile& profile) const {
    const member_figures& place = figures_[index];
    const node* type = place.member != nullptr ? place.member->value : nullptr;
    if (place.name == nullptr && outer != nullptr && outer->key == nullptr && outer->type != kind::optional)
      type = outer->unchecked().value;
    const auto text_of = [](const std::optional<datum>& number) { return number ? to_json(*number) : ""; };
    const std::size_t row = profile.rows.size();
    profile.rows.push_back({place.path, depth, place.own_bits, place.own_bits, place.chances, place.present,
                            text_of(place.least), text_of(place.greatest)});
    advise(*schema_, place, type, profile);
    for (const std::size_t child : place.children) {
      const std::uint64_t bits = add_rows(child, depth + 1, type, profile);
      profile.rows[row].bits += bits;
    }
    return profile.rows[row].bits;
  }

  std::shared_ptr<const schema> schema_;
  std::vector<member_figures> figures_;  // The first holds the messages.
  std::vector<visit> open_;
  usual_members usual_;
  std::uint64_t bits_ = 0;
  bandwidth_profile totals_;
};

profile_totals::profile_totals(std::shared_ptr<const schema> source)
    : builder_(std::make_unique<profile_builder>(std::move(source))) {}
profile_totals::profile_totals(profile_totals&& other) noexcept = default;
profile_totals& profile_totals::operator=(profile_totals&& other) noexcept = default;
profile_totals::~profile_totals() = default;

bool profile_totals::add(std::span<const std::byte> packet, const reading_options& options) {
  return builder_->add(packet, options);
}
bandwidth_profile profile_totals::report() const { return builder_->report(); }

}  // namespace detail

std::string bandwidth_profile::text(style look) const {
  using detail::fixed_text;
  using detail::ink;
  const auto each = [this](std::uint64_t total, double unit) {
    return fixed_text(packets == 0 ? 0 : static_cast<double>(total) / unit / static_cast<double>(packets), 1);
  };
  detail::text_table table({{"member", false, ink::cyan},
                            {"share", true, ink::yellow},
                            {"bytes a packet", true},
                            {"present", true},
                            {"least", true, ink::green},
                            {"greatest", true, ink::green}});
  for (const row& next : rows)
    table.add({next.path, detail::percent_text(next.bits, 8 * bytes), each(next.bits, 8),
               detail::percent_text(next.present, next.chances), next.least, next.greatest});
  std::string out =
      detail::painted(title + ": " + detail::counted(packets, "packet") + " of " + each(bytes, 1) + " bytes on average",
                      ink::bold, look) +
      '\n';
  if (bad_packets != 0)
    out += detail::painted("Left out: " + detail::counted(bad_packets, "bad packet") + ". The first is " + first_error,
                           ink::red, look) +
           '\n';
  out += '\n' + table.text(look);
  if (!advice.empty()) out += '\n' + detail::painted("Advice", ink::bold, look) + '\n';
  for (const suggestion& next : advice) out += "- " + detail::printable(next.text) + '\n';
  return out;
}

}  // namespace bitflect

#include <bitflect/core/restore_macros.inc>
