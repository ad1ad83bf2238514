// Decodes by a schema. A property test holds it to the compiled codecs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "list_builder.hpp"
#include "sizes.hpp"
#include "values.hpp"

namespace bitflect::detail {

class schema_reader {
 public:
  schema_reader(const schema& source, std::span<const std::byte> input, std::uint64_t end, keeping kept,
                observer* watcher, const reading_options& options);

  bool read_packet(datum& value);
  bool read(const node& type, datum& value);

  schema_input in;

 private:
  /// Elements that take no bits are all alike, so no more than this many of a container are read.
  static constexpr std::uint64_t most_empty_elements = 16;

  /// What `inside` learns of a value.
  struct visit {
    bool is_present = true;
    bool is_default = false;
  };

  /// Runs `work`, which with `is_needed` keeps the whole of a value that is to be compared.
  bool keeping_tree(bool is_needed, auto work) {
    if (!is_needed || kept_ == keeping::tree) return work();
    tree_left_ = most_in_tree_;
    const keeping before = std::exchange(kept_, keeping::tree);
    const bool ok = work();
    kept_ = before;
    return ok;
  }

  bool unseen(auto work) {
    observer* const watcher = std::exchange(watcher_, nullptr);
    const bool ok = work();
    watcher_ = watcher;
    return ok;
  }

  /// `work(visit&)` fills `value`.
  bool inside(const path_step& next, const datum& value, auto work) {
    in.path.push_back(next);
    if (watcher_ != nullptr) watcher_->enter(next);
    visit seen;
    if (!work(seen)) return false;
    if (watcher_ != nullptr) watcher_->leave(seen.is_present ? &value : nullptr, seen.is_default);
    in.path.pop_back();
    return true;
  }

  /// A run of single bits, which in an aligned message rounds up as a whole.
  bool read_bit_run(auto work) { return in.in_bits(work) && (in.is_packed || read_padding()); }

  /// Counts values that may take no bits, and the size of their JSON. Only a schema without its notes on memory, or one
  /// that no type made, gets as far as these limits.
  bool spend(std::uint64_t values, std::uint64_t text = 0);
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
  /// Stands in for reading more of an element that takes no bits, and counts `memory` for each.
  bool repeat(const datum& element, std::uint64_t times, std::uint64_t memory, list_builder& list);
  bool read_text(const node& type, std::uint64_t count, datum& value);
  /// What the entries of a set or a map are checked against.
  struct earlier_entries {
    std::uint64_t count;  ///< Of all, later ones too.
    datum last{};
    std::set<std::string> keys{};  ///< Where the order is the container's own.
  };
  bool read_entry(const node& type, std::size_t index, earlier_entries& earlier, datum& entry);
  bool skip(role what, std::uint64_t bits);

  // In struct_reader.cpp.
  bool read_memcpy(const node& type, datum& value);
  bool read_flag(const node& type, std::size_t flag, std::vector<bool>& flags);
  bool read_word(const node& type, std::vector<bool>& flags);
  /// `read_flags(is_known)` reads those that travel at the member's place.
  bool read_member(const node& type, std::size_t index, const std::vector<bool>& flags, datum& object, auto read_flags);
  bool read_payload(const member_node& member, const std::vector<bool>& flags, datum& value, bool& is_default);
  bool store_default(const member_node& member, datum& value);
  /// For a `same_as` member that is absent.
  bool check_copy(const node& type, std::size_t index, const std::vector<bool>& flags, const datum& object);
  /// Whether a payload can be read where the input ends.
  bool can_be_empty(const member_node& member);
  bool read_struct(const node& type, datum& value);
  bool read_extensible(const node& type, datum& value);
  /// See `extensible_walk::decode_step`.
  bool read_body(const node& type, datum& value);

  const schema* schema_;
  observer* watcher_;
  const void* options_;
  keeping kept_;
  std::uint64_t values_left_;
  std::uint64_t text_left_;
  std::uint64_t most_in_tree_;
  std::uint64_t tree_left_;
  size_finder sizes_;
};

}  // namespace bitflect::detail
