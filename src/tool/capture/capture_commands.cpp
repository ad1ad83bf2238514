// The commands on a capture.
#include "capture_commands.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <string_view>

#include "capture_reader.hpp"
#include "inspect/report_text.hpp"
#include "schema/codec.hpp"
#include "tool/bad_input.hpp"
#include "tool/progress.hpp"

namespace bitflect::tool {
namespace {

struct capture {
  explicit capture(const request& asked)
      : file(asked.input),
        packets(in_file(file.name, [&] { return capture_reader(file.take_as_c_stream(), asked); })) {}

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
    if (good == 0) throw bad_input(input.file.name, asked.frame ? first_error : "it has no good packet. " + summary());
  });
  if (const std::string text = summary(); !text.empty())
    std::cerr << "bitflect: " << detail::printable(input.file.name + ": " + text) << '\n';
  return 0;
}

}  // namespace

bool is_capture(const request& asked) {
  if (asked.port || asked.frame) return true;
  if (asked.input == "-" || !std::filesystem::is_regular_file(asked.input)) return false;
  // Those of pcap, with microseconds or nanoseconds and in both byte orders, and that of pcapng.
  constexpr std::array<std::string_view, 5> starts{"\xa1\xb2\xc3\xd4", "\xd4\xc3\xb2\xa1", "\xa1\xb2\x3c\x4d",
                                                   "\x4d\x3c\xb2\xa1", "\n\r\r\n"};
  std::array<char, 4> start{};
  input_file(asked.input).stream().read(start.data(), start.size());
  return std::ranges::count(starts, std::string_view(start.data(), start.size())) != 0;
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
