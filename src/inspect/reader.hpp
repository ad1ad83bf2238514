// Decodes by a schema. A property test holds it to the compiled codecs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sizes.hpp"
#include "values.hpp"

namespace bitflect::detail {

class schema_reader {
 public:
  schema_reader(const schema& source, std::span<const std::byte> input, std::uint64_t end, observer* watcher,
                const void* options)
      : in(input, end),
        schema_(&source),
        watcher_(watcher),
        options_(options),
        values_left_(most_free_values + 2 * end) {}

  bool read_packet(datum& value);
  bool read(const node& type, datum& value);

  schema_input in;

 private:
  static constexpr std::uint64_t most_free_values = 1 << 19;

  bool unseen(auto work) {
    observer* const watcher = std::exchange(watcher_, nullptr);
    const bool ok = work();
    watcher_ = watcher;
    return ok;
  }

  /// `work` fills `value`, and may clear `is_present`.
  bool inside(const step& next, const datum& value, auto work) {
    in.path.push_back(next);
    if (watcher_ != nullptr) watcher_->enter(next);
    bool is_present = true;
    if (!work(is_present)) return false;
    if (watcher_ != nullptr) watcher_->leave(is_present ? &value : nullptr);
    in.path.pop_back();
    return true;
  }

  /// A run of single bits, which in an aligned message rounds up as a whole.
  bool read_bit_run(auto work) { return in.in_bits(work) && (in.is_packed || read_padding()); }

  /// Tells the watcher of the bits from `start` on.
  bool show(role what, std::uint64_t start, const datum& value);
  bool read_element(std::size_t index, const node& type, datum& value);
  bool read_message(const message_node& message, std::uint64_t start, datum& value);
  bool read_padding();
  bool read_bool(role what, unsigned bits, bool& truth);
  bool read_one(const node& type, datum& value);
  bool read_opaque(const node& type, datum& value);
  bool read_present(const node& type, datum& value);
  bool read_choice(const node& type, datum& value);
  bool read_parts(const node& type, datum& value);
  bool read_container(const node& type, datum& value);
  bool read_elements(const node& type, std::uint64_t count, datum& value);
  bool read_entry(const node& type, datum& entries);
  bool skip(role what, std::uint64_t bits);

  // In struct_reader.cpp.
  bool read_memcpy(const node& type, datum& value);
  bool read_flag(const node& type, std::size_t flag, std::vector<bool>& flags);
  bool read_word(const node& type, std::vector<bool>& flags);
  /// `read_flags(is_known)` reads those that travel at the member's place.
  bool read_member(const node& type, std::size_t index, const std::vector<bool>& flags, datum& object, auto read_flags);
  bool read_payload(const member_node& member, const std::vector<bool>& flags, datum& value);
  bool read_struct(const node& type, datum& value);
  bool read_extensible(const node& type, datum& value);
  /// See `extensible_walk::decode_step`.
  bool read_body(const node& type, datum& value);

  const schema* schema_;
  observer* watcher_;
  const void* options_;
  std::uint64_t values_left_;
  size_finder sizes_;
};

}  // namespace bitflect::detail
