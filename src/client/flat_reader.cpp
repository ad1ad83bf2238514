// Reads good input into flat values.
#include <bitflect/core/hide_macros.inc>

#include "flat_reader.hpp"

#include <array>
#include <utility>

#include <bitflect/codec/struct/steps.hpp>
#include <bitflect/core/float_bits.hpp>
#include <bitflect/core/text.hpp>

namespace bitflect::detail {
namespace {

/// Stands in for a cursor where only the verdict of a check is wanted.
struct verdict_only {
  static bool expect(bool holds, errc /*code*/, literal /*cause*/, auto... /*values*/) noexcept { return holds; }
};

/// `padded` has room to load a word at any of its bits.
BITFLECT_DETAIL_INLINE std::uint64_t field_at(const std::byte* padded, std::uint64_t bit, unsigned bits) noexcept {
  const std::byte* const first = padded + bit / 8;
  std::uint64_t code = load<8>(first) >> bit % 8;
  if (bits > bits_per_load) [[unlikely]]
    code |= load<1>(first + 8) << (63 - bit % 8) << 1U;
  return code & low_bits(bits);
}

/// For a plan that `has_fixed_size`.
BITFLECT_DETAIL_INLINE bool convert_code(const read_plan& plan, std::uint64_t code, flat_value& value) noexcept {
  using form = read_plan::form;
  if (plan.how == form::single) {
    value = flat_real(std::bit_cast<float>(narrow<std::uint32_t>(code)));
    return (code & float_format<float>::magnitude_mask) <= plan.most;
  }
  if (code > plan.most) return false;
  if (plan.how == form::number)
    value = (code ^ plan.sign) - plan.sign + plan.origin;
  else if (plan.grid)
    value = flat_real(plan.grid->value_of(code));
  else if (plan.how == form::angle)
    value = flat_real(static_cast<float>(product(static_cast<double>(code), plan.step)));
  else if (plan.how == form::flags)
    value = move_bits(code, plan.type->mask, true);
  else
    value = plan.type->enumerators[narrow<std::size_t>(code)].value;
  return true;
}

}  // namespace

void flat_reader::start(std::span<const std::byte> input, const limits& bounds, std::size_t depth) {
  constexpr std::size_t slack = 16;
  constexpr std::size_t most_spare = std::size_t{1} << 18U;
  if (padded_.size() < input.size() + slack || padded_.size() > 4 * input.size() + most_spare) [[unlikely]]
    std::vector<std::byte>(2 * input.size() + slack).swap(padded_);
  std::ranges::copy(input, padded_.data());
  size_ = input.size();
  bit_ = 0;
  end_ = std::uint64_t{8} * size_;
  bounds_ = bounds;
  depth_ = depth;
  has_general_started_ = false;
}

BITFLECT_DETAIL_INLINE bool flat_reader::take(unsigned bits, std::uint64_t& code) noexcept {
  if (bits > end_ - bit_) return false;
  code = field_at(padded_.data(), bit_, bits);
  bit_ += bits;
  return true;
}

bool flat_reader::read_padding() {
  std::uint64_t padding = 0;
  return take(narrow<unsigned>((0 - bit_) % 8), padding) && padding == 0;
}

BITFLECT_DETAIL_INLINE bool flat_reader::read_varint(std::uint64_t most, bool is_zigzag, flat_value& value) noexcept {
  std::uint64_t code = 0;
  std::uint64_t byte = 0x80;
  unsigned shift = 0;
  for (; byte >= 0x80; shift += 7) {
    if (shift == 70 || !take(8, byte)) return false;
    code |= (byte & 0x7fU) << shift;
  }
  value = is_zigzag ? static_cast<flat_value>(unzigzag(code)) : code;
  return code <= most && (byte != 0 || shift == 7) && (shift != 70 || byte == 1);
}

BITFLECT_DETAIL_INLINE bool flat_reader::read_value(const read_plan& plan, flat_values& to) {
  if (plan.how == read_plan::form::varint) return read_varint(plan.most, plan.sign != 0, *to.add(1));
  if (!plan.has_fixed_size()) return read_composite(plan, to);
  std::uint64_t code = 0;
  return take(plan.bits, code) && convert_code(plan, code, *to.add(1));
}

BITFLECT_DETAIL_INLINE bool flat_reader::read_run(const planned_step* first, flat_values& to) {
  if (first->bits > end_ - bit_) return false;
  std::uint64_t bit = std::exchange(bit_, bit_ + first->bits);
  const std::byte* const padded = padded_.data();
  flat_value* value = to.add(first->run);
  for (const planned_step& next : std::span(first, first->run)) {
    const read_plan& plan = *next.payload;
    if (!convert_code(plan, field_at(padded, bit, plan.bits), *value++)) return false;
    bit += plan.bits;
  }
  return true;
}

bool flat_reader::read(const read_plan& plan, flat_values& to) { return read_value(plan, to); }

bool flat_reader::read_composite(const read_plan& plan, flat_values& to) {
  using form = read_plan::form;
  std::uint64_t count = plan.most;
  switch (plan.how) {
    case form::structure:
      return read_struct(plan, to);
    case form::leaf:
      return read_leaf(plan, to);
    case form::text:
      return read_text(plan, to);
    case form::optional:
      if (!take(plan.bits, count) || count > 1) return false;
      to.push(count);
      return count == 0 || read(*plan.inner, to);
    case form::elements:
      if (plan.count != nullptr && !read_count(plan, to, count)) return false;
      for (; count != 0; --count)
        if (to.size() > flat_values::most || !read_value(*plan.inner, to)) return false;
      return true;
    case form::entries: {
      const std::pair start(bit_, to.size());
      if (!read_count(plan, to, count)) return false;
      if (count == 0) return true;
      bit_ = start.first;
      to.cut_to(start.second);
      return read_other(plan, to);
    }
    default:
      return read_other(plan, to);
  }
}

bool flat_reader::read_count(const read_plan& container, flat_values& to, std::uint64_t& count) {
  if (!read(*container.count, to)) return false;
  count = to.from(to.size() - 1)[0];
  return count <= container.most && count <= end_ - bit_;
}

bool flat_reader::read_text(const read_plan& plan, flat_values& to) {
  std::uint64_t count = 0;
  if (!read_count(plan, to, count) || count > (end_ - bit_) / 8) return false;
  const std::span text(to.add_bytes(narrow<std::size_t>(count)), narrow<std::size_t>(count));
  for (std::byte& next : text) {
    next = static_cast<std::byte>(load<2>(padded_.data() + bit_ / 8) >> bit_ % 8);
    bit_ += 8;
  }
  return !plan.must_be_utf8 || valid_utf8_prefix(text) == count;
}

bool flat_reader::read_struct(const read_plan& plan, flat_values& to) {
  // Anything near the limit on depth is left to the schema's reader.
  constexpr std::size_t deepest = 16;
  if (depth_ + plan.levels > lesser(bounds_.max_depth, deepest)) return false;
  ++depth_;
  bool ok = false;
  if (!plan.type->extensible) {
    ok = read_steps(plan, to);
  } else if (std::uint64_t length = 0; read_varint(unbounded, false, length) && length <= end_ - bit_) {
    // A body of another version is too short or too long, and is left to that reader too.
    const std::uint64_t outer_end = std::exchange(end_, bit_ + length);
    ok = read_steps(plan, to) && is_at_end();
    end_ = outer_end;
    ok = ok && (plan.is_packed || read_padding());
  }
  --depth_;
  return ok;
}

bool flat_reader::read_steps(const read_plan& plan, flat_values& to) {
  std::array<std::uint64_t, read_plan::most_state_words> words;
  words[0] = 0;
  if (plan.type->state_words != 1) words.fill(0);
  const step_state state{words.data(), nullptr};
  const planned_step* const end = plan.steps.data() + plan.steps.size();
  for (const planned_step* at = plan.steps.data(); at != end; at += greater<std::size_t>(at->run, 1)) {
    const planned_step& next = *at;
    if (next.run != 0) {
      if (!read_run(at, to)) return false;
    } else if (next.is_plain) {
      if (!read_value(*next.payload, to)) return false;
    } else if (next.member != nullptr) {
      if (!read_member(next, state, to)) return false;
    } else if (!next.info.is_flags()) {
      state.run_test(next.info, *next.details);
    } else if (next.info.conditions.hold(state)) {
      std::uint64_t code = 0;
      verdict_only check;
      if (!take(next.bits, code) || !store_flags(check, next.info, code, 0, words.data())) return false;
    }
  }
  return true;
}

BITFLECT_DETAIL_INLINE bool flat_reader::read_member(const planned_step& next, const step_state& state,
                                                     flat_values& to) {
  const bool is_flagged = next.info.has_flag() && state[next.info.flag] != 0;
  if (const bool is_allowed = next.info.conditions.hold(state); !is_allowed || (next.info.has_flag() && !is_flagged)) {
    for (const flat_value value : is_allowed ? next.if_clear : next.if_left_out) to.push(value);
    return !is_flagged || !next.info.owns_flag();
  }
  if (next.payload == nullptr || next.info.presence == rule::engaged) to.push(1);
  const std::pair start(bit_, to.size());
  if (next.payload != nullptr && !read_value(*next.payload, to)) return false;
  if (next.details != nullptr) state.note(*next.details, true, to.from(to.size() - 1)[0]);
  return !next.member->refuses_default || !is_default(next, start.first, to.from(start.second));
}

/// It may also say so of a value that is not the default.
bool flat_reader::is_default(const planned_step& next, std::uint64_t start, std::span<const flat_value> values) {
  if (next.payload == nullptr || values.empty()) return true;
  if (next.info.presence == rule::non_empty) {
    const node& plain = next.payload->type->unchecked();
    return plain.count == nullptr || values[0] == 0;
  }
  const auto& usual = next.member->default_code[next.payload->is_packed ? 1 : 0];
  if (!usual || usual->bits != bit_ - start) return false;
  const std::uint64_t end = std::exchange(bit_, start);
  bool is_same = true;
  for (std::size_t i = 0; is_same && bit_ != end; ++i) {
    std::uint64_t byte = 0;
    take(narrow<unsigned>(lesser<std::uint64_t>(end - bit_, 8)), byte);
    is_same = byte == load<1>(&usual->bytes[i]);
  }
  bit_ = end;
  return is_same;
}

schema_input& flat_reader::general_input(bool is_packed) {
  if (!std::exchange(has_general_started_, true)) general_.restart(std::span(padded_).first(size_), bounds_);
  general_.in.bit = bit_;
  general_.in.end = end_;
  general_.in.is_packed = is_packed;
  return general_.in;
}

bool flat_reader::read_leaf(const read_plan& plan, flat_values& to) {
  const node& type = *plan.type;
  schema_input& in = general_input(plan.is_packed);
  std::array<double, 4> parts{};
  datum whole;
  if (!(type.is_whole() ? read_whole(in, type, whole) : read_reals(in, type, parts))) return false;
  bit_ = in.bit;
  if (type.is_whole()) return flatten(type, whole, to);
  for (const double part : std::span(parts).first(type.is_scalar() ? 1 : narrow<std::size_t>(type.limit)))
    to.push(flat_real(part));
  return true;
}

bool flat_reader::read_other(const read_plan& plan, flat_values& to) {
  if (refuses_entities && (depth_ == 0 || (depth_ == 1 && plan.type->is(kind::map)))) return false;
  schema_input& in = general_input(plan.is_packed);
  in.max_depth = bounds_.max_depth - lesser(bounds_.max_depth, depth_);
  datum value;
  if (!general_.read(*plan.type, value)) return false;
  bit_ = in.bit;
  return flatten(*plan.type, value, to);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
