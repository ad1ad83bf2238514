// The commands on a capture.
#include "capture_commands.hpp"

#include <array>
#include <filesystem>
#include <iostream>
#include <string_view>

#include "capture_reader.hpp"
#include "inspect/report_text.hpp"
#include "schema/codec.hpp"
#include "tool/bad_input.hpp"
#include "tool/bad_packets.hpp"
#include "tool/progress.hpp"

namespace bitflect::tool {
namespace {

struct capture {
  explicit capture(const request& asked)
      : file(asked.input), packets(in_file(file.name, [&] { return capture_reader(file.stream(), asked); })) {}

  input_file file;
  capture_reader packets;
};

/// Writes what `print(packets, out)` gives for each packet. It returns the cause if that is a bad one.
int print_each(const request& asked, auto print) {
  capture input(asked);
  std::uint64_t good = 0;
  std::uint64_t bad = 0;
  std::string first_error;
  const auto summary = [&] {
    std::string text =
        bad == 0 ? "" : "Left out: " + detail::counted(bad, "bad packet") + ". The first is " + first_error + '.';
    detail::append_item(text, input.packets.left_out(), " ");
    if (bad + input.packets.unreadable() != 0) detail::append_item(text, input.packets.advice(), " ");
    return text;
  };
  stream_output(asked.output, [&](std::ostream& out) {
    progress_bar progress(input.file.name + ": read",
                          asked.output == "-" && is_terminal(stdout) ? unbounded : mebibyte);
    while (out && in_file(input.file.name, [&] { return input.packets.next(); })) {
      if (const std::string cause = print(input.packets, out); cause.empty())
        ++good;
      else if (bad++ == 0)
        first_error = input.packets.place() + ": " + cause;
      progress.show(input.packets.bytes_read(), input.file.size);
    }
    if (asked.frame && bad != 0) {
      detail::append_item(first_error, input.packets.advice(), ". ");
      throw bad_input(input.file.name, first_error);
    }
    if (good == 0) throw bad_input(input.file.name, "it has no good packet. " + summary());
    expect_most_good(asked, input.file.name, good, bad + input.packets.unreadable(), summary());
  });
  if (const std::string text = summary(); !text.empty())
    std::cerr << "bitflect: " << detail::printable(input.file.name + ": " + text) << '\n';
  return 0;
}

}  // namespace

bool is_capture(const request& asked) {
  if (asked.port || asked.frame || asked.is_enet) return true;
  if (asked.input == "-" || !std::filesystem::is_regular_file(asked.input)) return false;
  std::array<char, 4> start{};
  input_file(asked.input).stream().read(start.data(), start.size());
  return is_capture_magic({start.data(), start.size()});
}

int run_decode_capture(const request& asked) {
  const auto source = read_usable_schema(asked.schema);
  return print_each(asked, [&](const capture_reader& packets, std::ostream& out) -> std::string {
    detail::datum value;
    if (const detail::failure problem = detail::decode_packet(
            *source, packets.packet(), value, asked.frame ? detail::keeping::text : detail::keeping::tree, nullptr,
            {.quotes_wide_integers = asked.quotes_wide_integers}))
      return problem.message();
    if (asked.frame)
      out << detail::to_json(value) << '\n';
    else
      out << R"({"frame": )" << packets.frame() << R"(, "value": )" << detail::to_json_line(value) << "}\n";
    return "";
  });
}

int run_explain_capture(const request& asked) {
  const auto source = read_usable_schema(asked.schema);
  const char* gap = "";
  return print_each(asked, [&](const capture_reader& packets, std::ostream& out) {
    explanation parts = detail::explain_packet(*source, packets.packet());
    if (!asked.frame) parts.title = packets.place() + ": " + parts.title;
    out << std::exchange(gap, "\n") << parts.text(style_for(asked));
    return parts.message;
  });
}

int run_profile_capture(const request& asked) {
  if (asked.schema.empty())
    throw bad_input(asked.input == "-" ? "standard input" : asked.input, "a capture holds no schema; give --schema");
  const auto source = read_usable_schema(asked.schema);
  capture input(asked);
  return report_profile(asked, input.file, input.packets, source, false);
}

}  // namespace bitflect::tool
