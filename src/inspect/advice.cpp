// Advice from a profile. Each saving is counted on the packets that were seen, as if that option alone were added.
#include <bitflect/core/hide_macros.inc>

#include "advice.hpp"

#include <cmath>
#include <string>

#include "report_text.hpp"

namespace bitflect::detail {
namespace {

/// What one more flag adds to a struct.
std::uint64_t flag_cost(const schema& source, const member_figures& place) {
  const node& parent = *place.parent;
  if (place.packed) return parent.extensible || parent.flag_bits == parent.word_flags ? 1 : 0;
  const std::size_t room = 8 * bytes_for(parent.flag_bits);
  if (parent.word_flags < room) return 0;
  return field_bits(source.format->word_unit, false);
}

class adviser {
 public:
  adviser(const member_figures& place, bandwidth_profile& profile, bool is_set)
      : place_(&place), profile_(&profile), is_set_(is_set) {}

  /// `before` and `after` are bits in all packets.
  void suggest(const std::string& finding, const std::string& option, std::uint64_t before, std::uint64_t after,
               const char* caveat = "") const {
    const double saved =
        (static_cast<double>(before) - static_cast<double>(after)) / 8 / static_cast<double>(profile_->packets);
    if (saved < 0.05) return;
    const std::string name = place_->path.substr(is_set_ ? 0 : place_->path.find('.') + 1);
    profile_->advice.push_back({place_->path,
                                '`' + name + "` " + finding + ": `" + option + "` saves " + fixed_text(saved, 1) +
                                    " bytes a " + unit() + caveat,
                                saved});
  }

  [[nodiscard]] std::string unit() const { return is_set_ ? "packet" : "message"; }

 private:
  const member_figures* place_;
  bandwidth_profile* profile_;
  bool is_set_;
};

std::string short_text(const datum& value) {
  std::string text = to_json_line(value);
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text.size() <= 24 ? text : "its default";
}

void advise_omitting(const schema& source, const member_figures& place, const adviser& advice, std::uint64_t packets) {
  const member_node* const member = place.member;
  if (member == nullptr || member->has_flag() || member->options.before_flags ||
      place.parent->type != kind::structure || place.default_count == 0)
    return;
  const bool is_emptied = !member->default_value || *member->default_value == datum{datum::form::list} ||
                          *member->default_value == datum{datum::form::text};
  const std::string often = percent_text(place.default_count, place.chances) + " of " +
                            (place.chances == packets ? advice.unit() + 's' : "cases");
  advice.suggest("is " + (is_emptied ? "empty" : short_text(*member->default_value)) + " in " + often,
                 is_emptied ? "omit_empty" : "omit_default", place.default_bits,
                 flag_cost(source, place) * place.chances);
}

}  // namespace

void advise(const schema& source, const member_figures& place, const node* type, bandwidth_profile& profile) {
  // The other end of a declared protocol would not know a change.
  if (type == nullptr || place.present == 0 || !is_built_in(*source.format) ||
      (place.parent != nullptr && place.parent->has_rows))
    return;
  const adviser advice(place, profile, source.is_set);
  advise_omitting(source, place, advice, profile.packets);
  // A format with a fixed alignment is an engine's, whose other end would not know the encodings below.
  if (source.format->alignment != alignment::by_content || !place.least || !place.greatest) return;
  const char* const packs = place.packed ? "" : ", and makes it bit-packed";
  const std::string span = "is from " + short_text(*place.least) + " to " + short_text(*place.greatest);
  const std::uint64_t now = place.present * type->bits;
  if (type->type == kind::integer) {
    const std::uint64_t ranged = place.present * bits_for(place.greatest->bits - place.least->bits);
    const std::uint64_t varints = type->is_signed ? place.zigzag_bits : place.varint_bits;
    // A range refuses what was not seen, so it must be clearly better.
    if (2 * ranged > varints || place.least == place.greatest)
      advice.suggest(span, "varint", now, varints);
    else
      advice.suggest(span, "range(" + to_json(*place.least) + ", " + to_json(*place.greatest) + ')', now, ranged,
                     packs);
  }
  if (type->type == kind::floating && place.is_finite) {
    const double lo = std::floor(place.least->number());
    const double hi = std::ceil(place.greatest->number());
    if (lo < hi && lo > -1e5 && hi < 1e5)
      advice.suggest(span, "quantize(" + fixed_text(lo, 0) + ", " + fixed_text(hi + 0.0, 0) + ", 0.01)", now,
                     place.present * bits_for(grid::by_step(lo, hi, 0.01).last_code()), packs);
  }
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
