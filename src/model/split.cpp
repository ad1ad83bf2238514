// Turns a value's encoding into records.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <cstring>

#include <bitflect/core/reader.hpp>

#include "records.hpp"

namespace bitflect::detail {
namespace {

/// The number that a whole number's bits on the wire stand for.
std::uint64_t number_of_code(const node& type, std::uint64_t code) {
  if (type.type == kind::enumeration)
    return code < type.enumerators.size() ? type.enumerators[narrow<std::size_t>(code)].value : 0;
  if (type.type == kind::flags) return type.full_width ? code : move_bits(code, type.mask, true);
  if (type.type == kind::range && !type.full_width) return type.lo + code;
  if (!type.is_signed || type.bits == 0) return code;
  const bool is_folded = type.type == kind::varint && !type.twos_complement;
  return static_cast<std::uint64_t>(is_folded ? unzigzag(code) : sign_extend(code, type.bits));
}

class splitter {
 public:
  splitter(const record_layout& layout, const encoded_value& value, const split_limits& most, record_store& store)
      : layout_(&layout),
        value_(&value),
        store_(&store),
        depth_left_(most.depth),
        most_words_(most.words),
        source_{value.bytes.data(), value.bytes.size() - 8} {}

  std::uint32_t split(const record_type& type) {
    if (depth_left_ == 0 || store_->size > most_words_) return 0;
    --depth_left_;
    const std::uint32_t offset = type.has_gaps ? store_->add_zeros(type.size()) : store_->add(type.size());
    const bool ok = run(type, offset, 0, type.ops.size());
    ++depth_left_;
    return ok ? offset : 0;
  }

  std::uint32_t split_key(const record_type& type) {
    const std::uint32_t offset = store_->add_zeros(type.size());
    return run(type, offset, 0, type.key_ops) ? offset : 0;
  }

 private:
  using op = record_op::kind;

  /// Beyond the end it gives any bits, which `run` then notices.
  std::uint64_t take(unsigned bits) {
    bit_ += bits;
    return source_.peek(bit_ - bits) & low_bits(bits);
  }

  [[nodiscard]] bool has(std::uint64_t bits) const { return bit_ <= value_->bits && bits <= value_->bits - bit_; }

  std::uint64_t take_varint(bool marks_low) {
    std::uint64_t code = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = take(8);
      code |= (marks_low ? byte >> 1U : byte & 0x7fU) << shift;
      if ((byte & (marks_low ? 1U : 0x80U)) == 0) break;
    }
    return code;
  }

  std::uint64_t take_count(const record_op& next) {
    if (next.type == nullptr) return next.value;
    if (next.type->type == kind::varint) return take_varint(next.type->marks_low);
    return take_field(next.type->bits, next.is_packed);
  }

  bool run(const record_type& type, std::uint32_t offset, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      const record_op& next = type.ops[i];
      std::uint32_t* const words = store_->words.data() + offset;
      if (next.what == op::number) {
        words[next.index] = type.numbers[next.index].extended(narrow<std::uint32_t>(take(next.count)));
      } else if (next.what == op::skip_unless) {
        if (words[next.index] != next.value) i = next.count - 1;
      } else if (next.what == op::body) {
        take_varint(false);
        if (!run(type, offset, i + 1, next.count)) return false;
        i = next.count - 1;
      } else if (next.what >= op::set_flag) {
        words[next.index] = next.what == op::set_flag ? narrow<std::uint32_t>(next.value) : run_test(next);
        continue;
      } else if (next.what <= op::varint ? !take_numbers(type, next, words + next.index)
                                         : !take_part(type, next, offset)) {
        return false;
      }
      if (!next.is_packed) bit_ = 8 * bytes_for(bit_);
    }
    return bit_ <= 8 * bytes_for(value_->bits);
  }

  /// 0 or 1. The position stays where it is.
  std::uint32_t run_test(const record_op& next) {
    const std::uint64_t start = bit_;
    const std::uint64_t number = take_number(*next.type, next.is_packed);
    bit_ = start;
    return next.test->accepts(number & low_bits(next.test->operands[0].width)) ? 1 : 0;
  }

  std::uint64_t take_field(unsigned bits, bool is_packed) {
    bits = field_bits(bits, is_packed);
    const std::uint64_t low = take(lesser(bits, 32U));
    return low | take(bits - lesser(bits, 32U)) << 32U;
  }

  /// A member's value as a test sees it.
  std::uint64_t take_number(const node& type, bool is_packed) {
    if (type.is_check() || type.type == kind::padded) return take_number(*type.value, is_packed);
    if (type.type == kind::optional) return take_field(1, is_packed) != 0 ? take_number(*type.value, is_packed) : 0;
    if (type.type != kind::forms)
      return number_of_code(type,
                            type.type == kind::varint ? take_varint(type.marks_low) : take_field(type.bits, is_packed));
    const std::uint64_t code = take_number(*type.selector, is_packed);
    const auto form = static_cast<std::size_t>(std::ranges::find(type.codes, code) - type.codes.begin());
    return code < type.direct || form == type.codes.size() ? code : take_number(*type.alternatives[form], is_packed);
  }

  bool take_numbers(const record_type& type, const record_op& next, std::uint32_t* words) {
    if (next.what == op::words) {
      if (!has(std::uint64_t{32} * next.count)) return false;
      std::memcpy(words, source_.data + bit_ / 8, std::size_t{4} * next.count);
      bit_ += std::uint64_t{32} * next.count;
    } else if (next.what == op::flags) {
      for (unsigned i = 0; i < next.count; ++i) words[i] = narrow<std::uint32_t>(take(1) ^ (next.value >> i & 1U));
    } else {
      std::uint64_t code = take_varint(next.type->marks_low);
      if (next.type->is_signed && !next.type->twos_complement) code = static_cast<std::uint64_t>(unzigzag(code));
      words[0] = type.numbers[next.index].extended(narrow<std::uint32_t>(code));
      if (next.count == 2) words[1] = narrow<std::uint32_t>(code >> 32U);
    }
    return true;
  }

  bool take_part(const record_type& type, const record_op& next, std::uint32_t offset) {
    const std::size_t place = offset + type.numbers.size() + 2 * std::size_t{next.index};
    if (next.what == op::list)
      return take_list(layout_->records[type.parts[next.index].record], take_count(next), place);
    const std::uint64_t start = bit_;
    std::uint64_t bits = unbounded;
    if (next.what == op::text) {
      const std::uint64_t units = saturating_multiply(take_count(next), next.count);
      bits = saturating_add(bit_ - start, units);
      // An empty one is no bits, as in the record of zeros.
      if (units == 0 && next.count != 0) return store_->words[place] = store_->words[place + 1] = 0, true;
    } else if (next.what == op::other) {
      bits = measure(next);
    } else if (codecs_ < value_->codec_bits.size()) {
      bits = value_->codec_bits[codecs_++];
    }
    bit_ = start;
    if (!has(bits) || bits > low_bits(31)) return false;
    const std::uint32_t at = store_->add(narrow<std::size_t>((bits + 31) / 32));
    store_->words[place] = at;
    store_->words[place + 1] = narrow<std::uint32_t>(bits);
    for (std::uint64_t done = 0; done < bits; done += 32)
      store_->words[narrow<std::size_t>(at + done / 32)] =
          narrow<std::uint32_t>(take(narrow<unsigned>(lesser<std::uint64_t>(bits - done, 32))));
    return true;
  }

  bool take_list(const record_type& element, std::uint64_t count, std::size_t place) {
    // Elements may take no bits, so the count is held to what the default limit on memory could let through.
    if (count > value_->bits + limits::automatic / 16) return false;
    const std::size_t first = store_->pending.size();
    for (; count != 0; --count) {
      const std::uint32_t offset = split(element);
      if (offset == 0) return false;
      store_->pending.push_back(offset);
    }
    store_->close_list(first, place);
    return true;
  }

  /// `unbounded` if the value cannot be read.
  [[nodiscard]] std::uint64_t measure(const record_op& next) const {
    if (!has(0)) return unbounded;
    return layout_->measure(*layout_->source, *next.type, value_->message(), bit_, value_->bits, next.is_packed);
  }

  const record_layout* layout_;
  const encoded_value* value_;
  record_store* store_;
  std::size_t depth_left_;
  std::size_t most_words_;
  bit_source source_;
  std::uint64_t bit_ = 0;
  std::size_t codecs_ = 0;
};

}  // namespace

std::uint32_t split_value(const record_layout& layout, const record_type& type, const encoded_value& value,
                          record_store& store, const split_limits& most) {
  store.reset();
  splitter reader(layout, value, most, store);
  return most.only_key ? reader.split_key(type) : reader.split(type);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
