// Turns records back into a value's encoding.
#include <bitflect/core/hide_macros.inc>

#include <cstring>
#include <vector>

#include "records.hpp"

namespace bitflect::detail {
namespace {

class joiner {
 public:
  joiner(const record_layout& layout, const std::uint32_t* store, encoded_value& value)
      : layout_(&layout), words_(store), value_(&value) {
    value.codec_bits.clear();
    make_room(0);
    value.bytes[0] = {};
  }

  bool join(const record_type& type, const std::uint32_t* record) { return run(type, record, 0, type.ops.size()); }
  [[nodiscard]] std::uint64_t position() const { return bit_; }

 private:
  using op = record_op::kind;

  void make_room(std::size_t size) {
    const std::size_t needed = narrow<std::size_t>(bit_ / 8) + size + 2 * encoded_value::slack;
    if (value_->bytes.size() < needed) value_->bytes.resize(2 * needed);
  }

  /// Up to 32 bits. The byte that holds the next bit always has zeros from there on.
  void put(std::uint64_t code, unsigned bits) {
    make_room(0);
    std::byte* const at = value_->bytes.data() + bit_ / 8;
    store<8>(at, load<1>(at) | (code & low_bits(bits)) << bit_ % 8);
    bit_ += bits;
  }

  void put_varint(std::uint64_t code, bool marks_low) {
    for (; code > 0x7f; code >>= 7U) put(marks_low ? code << 1U | 1U : code | 0x80U, 8);
    put(marks_low ? code << 1U : code, 8);
  }

  bool put_count(const record_op& next, std::uint32_t count) {
    if (next.type == nullptr) return count == next.value;
    if (next.type->type == kind::varint) return put_varint(count, next.type->marks_low), true;
    const unsigned bits = field_bits(next.type->bits, next.is_packed);
    put(count, lesser(bits, 32U));
    put(0, bits - lesser(bits, 32U));
    return count <= low_bits(next.type->bits);
  }

  bool run(const record_type& type, const std::uint32_t* words, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      const record_op& next = type.ops[i];
      if (next.what == op::number) {
        put(words[next.index], next.count);
      } else if (next.what == op::skip_unless) {
        if (words[next.index] != next.value) i = next.count - 1;
      } else if (next.what == op::body) {
        if (!put_body(type, words, i + 1, next.count)) return false;
        i = next.count - 1;
      } else if (next.what <= op::varint) {
        put_numbers(next, words + next.index);
      } else if (next.what >= op::set_flag) {
        continue;  // The flag of a test does not travel in the value's encoding.
      } else if (!put_part(type, next, words + type.numbers.size() + 2 * std::size_t{next.index})) {
        return false;
      }
      if (!next.is_packed) put(0, narrow<unsigned>((0 - bit_) % 8));
    }
    return true;
  }

  void put_numbers(const record_op& next, const std::uint32_t* words) {
    if (next.what == op::words) {
      make_room(std::size_t{4} * next.count);
      std::memcpy(value_->bytes.data() + bit_ / 8, words, std::size_t{4} * next.count);
      bit_ += std::uint64_t{32} * next.count;
      value_->bytes[narrow<std::size_t>(bit_ / 8)] = {};
    } else if (next.what == op::flags) {
      for (unsigned i = 0; i < next.count; ++i) put(words[i] ^ next.value >> i, 1);
    } else {
      const std::uint64_t code = words[0] | (next.count == 2 ? std::uint64_t{words[1]} << 32U : 0);
      const bool is_folded = next.type->is_signed && !next.type->twos_complement;
      put_varint((is_folded ? zigzag(sign_extend(code, next.type->bits)) : code) & low_bits(next.type->bits),
                 next.type->marks_low);
    }
  }

  bool put_part(const record_type& type, const record_op& next, const std::uint32_t* part) {
    const std::uint32_t* const contents = words_ + part[0];
    if (next.what == op::text && part[1] == 0) return put_count(next, 0);
    if (next.what != op::list) {
      for (std::uint32_t done = 0; done < part[1]; done += 32) put(contents[done / 32], lesser(part[1] - done, 32U));
      if (next.what == op::codec) value_->codec_bits.push_back(part[1]);
      return true;
    }
    if (!put_count(next, part[1])) return false;
    const record_type& element = layout_->records[type.parts[next.index].record];
    for (std::size_t i = 0; i < part[1]; ++i)
      if (!join(element, words_ + contents[i])) return false;
    return true;
  }

  /// The length comes first, and a varint has whole bytes. So the body is written, and then moved up by so many.
  bool put_body(const record_type& type, const std::uint32_t* words, std::size_t first, std::size_t end) {
    const std::uint64_t start = bit_;
    if (!run(type, words, first, end)) return false;
    const std::uint64_t length = bit_ - start;
    const auto extra = narrow<std::size_t>(varint_bits(length) / 8);
    make_room(extra + encoded_value::slack);
    std::byte* const at = value_->bytes.data() + start / 8;
    std::memmove(at + extra, at, narrow<std::size_t>(bit_ / 8 - start / 8) + 1);
    std::uint64_t carried = load<1>(at) & low_bits(start % 8);
    for (std::size_t i = 0; i < extra; ++i, carried >>= 8U) {
      carried |= ((length >> 7 * i & 0x7fU) | (i + 1 < extra ? 0x80U : 0U)) << start % 8;
      store<1>(at + i, carried);
    }
    store<1>(at + extra, (load<1>(at + extra) & ~low_bits(start % 8)) | carried);
    bit_ += 8 * extra;
    return true;
  }

  const record_layout* layout_;
  const std::uint32_t* words_;
  encoded_value* value_;
  std::uint64_t bit_ = 0;
};

}  // namespace

bool join_value(const record_layout& layout, const record_type& type, record_ref record, encoded_value& value) {
  joiner out(layout, record.store, value);
  const bool ok = out.join(type, record.numbers);
  value.bits = out.position();
  return ok;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
