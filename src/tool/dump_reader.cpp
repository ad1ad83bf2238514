// Hex dumps with offsets and perhaps a text column: xxd, hexdump -C, od, tcpdump and Wireshark.
#include "dump_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "bad_input.hpp"
#include "text_reader.hpp"

namespace bitflect::tool {
namespace {

constexpr std::string_view blanks = " \t";
constexpr std::string_view hex_digits = "0123456789abcdefABCDEF";

/// Removes the first `size` characters, or as many as there are, and returns them.
std::string_view take(std::string_view& text, std::size_t size) {
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = take(text, text.find_first_of("\r\n"));
  take(text, text.starts_with("\r\n") ? 2 : 1);
  take(line, line.find_first_not_of(blanks));
  return line.substr(0, line.find_last_not_of(blanks) + 1);
}

std::optional<std::uint64_t> number_in(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return error == std::errc{} && stop == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

/// A line as its spaces divide it. `offset` is empty if it is not a line of a dump.
struct columns {
  explicit columns(std::string_view line) : rest(line) {
    has_prefix = rest.starts_with("0x");
    take(rest, has_prefix ? 2 : 0);
    offset = take(rest, rest.find_first_not_of(hex_digits));
    has_colon = rest.starts_with(':');
    take(rest, has_colon ? 1 : 0);
    first_gap = std::min(rest.find_first_not_of(blanks), rest.size());
    if (offset.size() < 4 || (first_gap == 0 && !rest.empty())) offset = {};
    while (!offset.empty() && take_group()) continue;
  }

  bool take_group() {
    const std::size_t gap = take(rest, rest.find_first_not_of(blanks)).size();
    const std::string_view next = rest.substr(0, rest.find_first_of(blanks));
    // hexdump -C and Wireshark put a second space after eight bytes.
    const std::size_t widest_gap = !has_colon && groups.size() % 8 == 0 ? 2 : 1;
    is_text_apart = !groups.empty() && gap > widest_gap;
    if (next.empty() || is_text_apart || next.find_first_not_of(hex_digits) != std::string::npos) return false;
    groups.push_back(take(rest, next.size()));
    digits += next.size();
    return true;
  }

  [[nodiscard]] bool is_xxd() const { return has_colon && !has_prefix; }

  std::string_view rest;  ///< The text column.
  std::string_view offset;
  std::vector<std::string_view> groups;
  std::size_t digits = 0;
  std::size_t first_gap = 0;
  bool has_prefix = false;
  bool has_colon = false;
  bool is_text_apart = false;
};

std::string bytes_of(std::span<const std::string_view> groups, bool swaps = false) {
  std::string bytes;
  for (const std::string_view group : groups)
    for (std::size_t i = 0; i + 2 <= group.size(); i += 2)
      bytes += static_cast<char>(number_in(group.substr(swaps ? group.size() - 2 - i : i, 2), 16).value_or(0));
  return bytes;
}

/// Whether `text` shows `bytes`. Spaces do not count, as programs add them and editors drop them.
bool shows(std::string_view text, std::string_view bytes) {
  const auto visible = [](std::string_view characters, bool is_utf8) {
    std::string shown;
    for (const char next : characters)
      if (next != ' ' && (!is_utf8 || (next & 0xc0) != 0x80)) shown += next > ' ' && next <= '~' ? next : '.';
    return shown;
  };
  const std::string given = visible(text, true);
  const std::string wanted = visible(bytes, false);
  std::string dotted(bytes);  // tcpdump shows a space as a dot.
  std::ranges::replace(dotted, ' ', '.');
  return given == wanted || given == visible(dotted, false) || given == '|' + wanted + '|' ||
         given == '>' + wanted + '<';
}

class dump_parser {
 public:
  explicit dump_parser(std::size_t most_repeated) : most_repeated_(most_repeated) {}

  std::vector<std::byte> read(std::string_view text) {
    bool has_other_lines = false;
    while (!text.empty()) {
      ++line_;
      const std::string_view line = take_line(text);
      if (line.empty() || is_summary(line)) continue;
      if (columns parts(line); !parts.offset.empty() && !(rows_.empty() && is_detail(parts, line)))
        add_row(parts, line);
      else if (rows_.empty())
        has_other_lines = true;
      else if (line == "*")
        rows_.back().is_repeated = true;
      else
        refuse("it does not start with an offset; the file must hold the dump of one packet");
    }
    if (rows_.empty() && has_other_lines)
      throw std::runtime_error("no line starts with an offset; --hex-file reads hex that has none");
    if (doubtful_line_ != 0 && !is_order_known_)
      throw bad_input(
          place(doubtful_line_),
          "nothing shows whether these words are byte-swapped, as by xxd -e; dump the packet with plain xxd");
    return rows_.empty() ? std::vector<std::byte>() : join_rows();
  }

 private:
  struct row {
    std::size_t line;
    std::string_view offset;
    std::string bytes;
    bool is_repeated = false;
  };

  /// What the offsets say in one base.
  struct reading {
    std::vector<std::uint64_t> ends{};  ///< Of each row and its repeats, up to a fault.
    std::string fault{};
  };

  static std::string place(std::size_t line) { return "line " + std::to_string(line); }
  [[noreturn]] void refuse(const std::string& cause) const { throw bad_input(place(line_), cause); }

  /// tcpdump ends with these.
  static bool is_summary(std::string_view line) {
    return !take(line, line.find_first_not_of("0123456789")).empty() && line.starts_with(" packet");
  }

  /// Whether a line above the dump only seems to start with an offset. Wireshark's details have lines such as
  /// "0100 .... = Version: 4", and a summary starts with the number of its frame.
  static bool is_detail(const columns& parts, std::string_view line) {
    const std::size_t bits_end = line.find_first_not_of("01. ");
    if (bits_end != std::string::npos && line[bits_end] == '=') return true;
    if (number_in(parts.offset, 16) == 0) return parts.groups.empty() && !parts.rest.empty();
    return parts.groups.empty() || (!parts.rest.empty() && !shows(parts.rest, bytes_of(parts.groups)));
  }

  /// Where spaces have been squeezed, only its content shows where the text column starts.
  static void find_text(columns& parts, std::string_view line) {
    constexpr std::size_t most_groups = 64;
    if (parts.groups.size() > most_groups || (!parts.rest.empty() && shows(parts.rest, bytes_of(parts.groups)))) return;
    for (std::size_t count = 1; count < parts.groups.size(); ++count) {
      const std::string_view text = line.substr(static_cast<std::size_t>(parts.groups[count].data() - line.data()));
      if (!shows(text, bytes_of(std::span(parts.groups).first(count)))) continue;
      parts.groups.resize(count);
      parts.rest = text;
    }
  }

  void add_row(columns& parts, std::string_view line) {
    if (rows_.empty()) is_od_ = !parts.has_colon && parts.offset.size() == 7;
    if (!parts.is_text_apart && (has_text_ || parts.is_xxd() || !parts.rest.empty())) find_text(parts, line);
    has_text_ = has_text_ || !parts.rest.empty();
    for (const std::string_view group : parts.groups) {
      if (!parts.has_colon && group.size() != 2)
        refuse(
            "these are not bytes in hex: plain hexdump and od -x swap the bytes of each word, and plain od is octal; "
            "use hexdump -C or od -t x1");
      if (group.size() % 2 != 0) refuse("a group has an odd number of hex digits");
    }
    std::string bytes = bytes_of(parts.groups);
    const bool is_right_aligned = parts.is_xxd() && parts.first_gap > 2 && !bytes.empty();
    if (is_right_aligned || (!parts.rest.empty() && !shows(parts.rest, bytes)))
      refuse(std::string("the text column does not show the bytes before it") +
             (parts.is_xxd() ? "; if xxd -e has swapped them, dump the packet without -e" : ""));
    if (parts.is_xxd() && !bytes.empty()) note_order(parts, bytes);
    rows_.push_back({line_, parts.offset, std::move(bytes)});
  }

  /// xxd -e looks like xxd -g 4, unless the text column or a short last group tells them apart.
  void note_order(const columns& parts, const std::string& bytes) {
    if (rows_.empty()) group_digits_ = parts.groups[0].size();
    const std::string swapped = bytes_of(parts.groups, true);
    if (doubtful_line_ == 0 && swapped != bytes && (group_digits_ == 8 || group_digits_ == 16)) doubtful_line_ = line_;
    is_order_known_ = is_order_known_ || parts.groups.back().size() != group_digits_ ||
                      (!parts.rest.empty() && !shows(parts.rest, swapped));
  }

  [[nodiscard]] reading read_offsets(int base) const {
    reading result;
    std::uint64_t start = 0;
    std::uint64_t repeats_left = most_repeated_;
    for (std::size_t i = 0; i < rows_.size() && result.fault.empty(); ++i) {
      const row& next = rows_[i];
      const std::uint64_t size = next.bytes.size();
      const bool is_last = i + 1 == rows_.size();
      const std::uint64_t end = is_last ? start + size : number_in(rows_[i + 1].offset, base).value_or(0);
      if (is_last && next.is_repeated)
        result.fault = "no offset follows the * after it, so the size is not known";
      else if (!is_last && number_in(rows_[i + 1].offset, 16) == 0)
        result.fault = "a second dump starts after it; the file must hold one packet";
      else if (next.is_repeated ? size == 0 || end <= start || (end - start) % size != 0 : end != start + size)
        result.fault = "its bytes do not reach from its offset to the next, " + std::string(rows_[i + 1].offset) +
                       "; a line or a byte is missing or extra";
      else if (end - start - size >
               std::exchange(repeats_left, repeats_left - std::min(repeats_left, end - start - size)))
        result.fault = "the * after it stands for more than " + std::to_string(most_repeated_) + " bytes";
      else
        result.ends.push_back(start = end);
    }
    return result;
  }

  /// Where the offsets fit more than one base, od has its own by their width, and the others have hex.
  [[nodiscard]] std::vector<std::byte> join_rows() const {
    if (number_in(rows_[0].offset, 16) != 0)
      throw bad_input(place(rows_[0].line),
                      "the first offset is not 0; give the whole dump, and --skip for its headers");
    reading best = read_offsets(is_od_ ? 8 : 16);
    for (const int base : {10, is_od_ ? 16 : 8}) {
      reading other = read_offsets(base);
      if (is_od_ && base == 10 && best.fault.empty() && other.fault.empty() && other.ends != best.ends)
        throw std::runtime_error("the offset after a * may be octal or decimal; dump the packet with od -v");
      if (other.ends.size() > best.ends.size()) best = std::move(other);
    }
    if (!best.fault.empty()) throw bad_input(place(rows_[best.ends.size()].line), best.fault);
    std::vector<std::byte> packet;
    for (std::size_t i = 0; i < rows_.size(); ++i)
      for (const auto bytes = std::as_bytes(std::span(rows_[i].bytes)); packet.size() < best.ends[i];)
        packet.insert(packet.end(), bytes.begin(), bytes.end());
    return packet;
  }

  std::size_t most_repeated_;
  std::vector<row> rows_;
  std::size_t line_ = 0;
  std::size_t group_digits_ = 0;
  std::size_t doubtful_line_ = 0;
  bool is_order_known_ = false;
  bool has_text_ = false;
  bool is_od_ = false;
};

/// Whether the first line of some hex starts with an offset, going by that line and the `next`.
bool starts_with_offset(const columns& first, const columns& next) {
  if (first.groups.empty()) return false;
  const std::size_t width = first.groups[0].size();
  const bool stands_out =
      width != first.offset.size() &&
      std::ranges::all_of(first.groups, [&](std::string_view group) { return group.size() == width; });
  if (stands_out && (number_in(first.offset, 16) == 0 || (first.first_gap > 1 && width == 2) || !first.rest.empty()))
    return true;
  return (stands_out || first.digits >= 16) && next.offset.size() == first.offset.size() &&
         std::ranges::any_of(std::initializer_list<int>{16, 10, 8}, [&](int base) {
           const auto start = number_in(first.offset, base);
           return start && number_in(next.offset, base) == *start + first.digits / 2;
         });
}

}  // namespace

std::vector<std::byte> read_dump(std::string_view file, std::size_t most_repeated) {
  return dump_parser(most_repeated).read(with_plain_spaces(utf8_text(file)));
}

bool looks_like_dump(std::string_view text) {
  for (bool is_first = true; !text.empty();) {
    const std::string_view line = take_line(text);
    const columns parts(line);
    std::string_view after = text;
    if (line == "*" || (parts.has_colon && !parts.groups.empty()) ||
        (is_first && starts_with_offset(parts, columns(take_line(after)))))
      return true;
    is_first = is_first && line.empty();
  }
  return false;
}

}  // namespace bitflect::tool
