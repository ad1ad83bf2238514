// A message as records of 32-bit numbers, which is the form in which a model sees it.
//
// A record is the message itself or one element of a container, with the structs, optionals and small arrays inside it.
// It has numbers, which are zero where they are absent, and parts. A part is a list of records or a run of bits, such
// as a string or what a user's codec wrote.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <bitflect/model/runtime.hpp>

#include "../schema/schema.hpp"

namespace bitflect::detail {

/// One of more than 32 bits is two of these.
struct number_form {
  /// The low bits of `code`, with the sign extended.
  [[nodiscard]] std::uint32_t extended(std::uint32_t code) const noexcept {
    const unsigned unused = 32 - width;
    return is_signed ? static_cast<std::uint32_t>(static_cast<std::int32_t>(code << unused) >> unused)
                     : code << unused >> unused;
  }

  unsigned width = 32;
  bool is_signed = false;
  bool is_float = false;
};

struct number_field : number_form {
  number_field(std::string place, unsigned bits, bool has_sign = false, bool is_single = false)
      : number_form{bits, has_sign, is_single}, path(std::move(place)) {}

  std::string path;
};

struct part_field {
  std::string path;
  std::size_t record = none;  ///< Of a list's elements.
};

/// One step between a record and its bits.
struct record_op {
  enum class kind : std::uint8_t {
    number,       ///< `count` bits into word `index`.
    words,        ///< `count` numbers of 32 bits that start on a byte.
    flags,        ///< `count` bits, each into a word of its own. `value` has those that are inverted.
    varint,       ///< Into `count` words.
    skip_unless,  ///< Goes to step `count` unless word `index` is `value`.
    list,         ///< Into part `index`. Its count is `type`, or else `value`.
    text,         ///< A count that is `type`, and `count` bits for each, as a run of bits.
    codec,        ///< A run of the next of the `codec_bits`.
    other,        ///< A run of bits that only the schema's reader can measure.
    body,         ///< The length of the steps before step `count`, which are an extensible struct.
    set_flag,     ///< Gives word `index`, the flag of a test, the value `value`.
    run_test,     ///< Gives that word what `test` says of the number that comes next, which is a `type`.
  };

  kind what;
  bool is_packed = true;  ///< Otherwise zeros follow, up to a whole byte.
  std::uint32_t index = 0;
  std::uint32_t count = 0;
  std::uint64_t value = 0;
  const node* type = nullptr;
  const step_test* test = nullptr;
};

struct record_type {
  /// In words. Each part has two after the numbers: where it is, and its elements or its bits.
  [[nodiscard]] std::size_t size() const noexcept { return numbers.size() + 2 * parts.size(); }

  std::vector<number_field> numbers;
  std::vector<part_field> parts;
  std::vector<record_op> ops;
  std::size_t key_numbers = 0;  ///< The first numbers and parts of an entry of a map or a set are its key.
  std::size_t key_parts = 0;
  std::size_t key_ops = 0;
  bool keys_ascend = false;  ///< The key is one number, in rising order.
  bool has_gaps = false;     ///< Some of its words may be absent.
};

struct record_layout {
  std::shared_ptr<const schema> source;
  value_measurer measure = nullptr;  ///< For the steps of kind `other`. It may be null if there are none.
  schema_hashes hashes;
  std::vector<record_type> records;        ///< The first is the message's.
  std::vector<std::size_t> entry_records;  ///< For each member of the message that is a map, the record of its entries.
  std::vector<std::size_t> entry_parts;    ///< And its part in the first record, if it has one.
  std::size_t time_number = none;          ///< In the first record.
  std::size_t time_record = none;          ///< It has only that number, which travels before all others.
  std::size_t largest_record = 0;
  record_type clock;  ///< The time as a message of its own. It has one or two numbers, or none.
  bool has_double_time = false;
  std::vector<std::uint32_t> zeros;  ///< A record of any type, for a value that has no baseline.
};

/// A record, and the words in which its parts lie.
struct record_ref {
  /// Where the part is, and its elements or its bits.
  [[nodiscard]] const std::uint32_t* part(const record_type& type, std::size_t index) const noexcept {
    return numbers + type.numbers.size() + 2 * index;
  }
  [[nodiscard]] record_ref at(std::uint32_t offset) const noexcept { return {store + offset, store}; }

  const std::uint32_t* numbers = nullptr;
  const std::uint32_t* store = nullptr;
};

inline record_ref zeros_of(const record_layout& layout) noexcept { return {layout.zeros.data(), layout.zeros.data()}; }

/// Holds records, which refer to each other by their offsets. No record has the offset 0.
class record_store {
 public:
  void reset() {
    size = 0;
    pending.clear();
    add_zeros(1);
  }

  /// It is valid until the store grows.
  [[nodiscard]] record_ref at(std::uint32_t offset) const noexcept { return {words.data() + offset, words.data()}; }

  /// Returns the offset of so many new words, which the caller fills.
  std::uint32_t add(std::size_t count) {
    size += count;
    if (size > words.size()) words.resize(size + size / 2);
    return narrow<std::uint32_t>(size - count);
  }

  std::uint32_t add_zeros(std::size_t count) {
    const std::uint32_t offset = add(count);
    std::fill_n(words.data() + offset, count, 0);
    return offset;
  }

  /// Makes a list of the offsets in `pending` from `first` on, and puts it in the part at `place`.
  void close_list(std::size_t first, std::size_t place) {
    const std::uint32_t offset = add(pending.size() - first);
    words[place] = offset;
    words[place + 1] = narrow<std::uint32_t>(pending.size() - first);
    std::copy(pending.data() + first, pending.data() + pending.size(), words.data() + offset);
    pending.resize(first);
  }

  /// Copies a record of another store, with all its parts.
  std::uint32_t add_copy(const record_layout& layout, const record_type& type, record_ref from);
  /// The same for one part, which goes to `place`.
  void copy_part(const record_layout& layout, const part_field& field, record_ref owner, const std::uint32_t* part,
                 std::size_t place);

  /// Offsets have 32 bits.
  static constexpr std::size_t most_words = std::size_t{1} << 29U;

  std::vector<std::uint32_t> words;
  std::size_t size = 0;                ///< The words in use.
  std::vector<std::uint32_t> pending;  ///< The elements of the lists that are being built.
};

/// How deep records may be under a limit on the depth of structs, between which there may be lists of lists.
inline std::size_t record_depth(const limits& bounds) { return 16 + 4 * lesser(bounds.max_depth, none / 8); }

/// What a split may take.
struct split_limits {
  std::size_t depth = record_depth({});
  std::size_t words = record_store::most_words;
  bool only_key = false;  ///< The rest of the record stays zero.
};

/// Returns the offset of the record, or 0 if the value is not one of that type.
std::uint32_t split_value(const record_layout& layout, const record_type& type, const encoded_value& value,
                          record_store& store, const split_limits& most = {});

/// The opposite. It fails for an array with the wrong number of elements, and for a count that does not fit.
bool join_value(const record_layout& layout, const record_type& type, record_ref record, encoded_value& value);

/// Compares the first so many numbers and parts.
bool same_fields(const record_layout& layout, const record_type& type, record_ref a, record_ref b, std::size_t numbers,
                 std::size_t parts);
bool same_part(const record_layout& layout, const record_type& type, std::size_t index, record_ref a, record_ref b);

inline bool same_record(const record_layout& layout, const record_type& type, record_ref a, record_ref b) {
  return same_fields(layout, type, a, b, type.numbers.size(), type.parts.size());
}

/// A hash of an entry's key. A key of one number is its own hash.
std::uint64_t hash_of_key(const record_layout& layout, const record_type& type, record_ref entry);

}  // namespace bitflect::detail
