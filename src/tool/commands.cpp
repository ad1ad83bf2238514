// The tool's commands.
#include "commands.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "bad_input.hpp"
#include "datagrams.hpp"
#include "deltas/model_schema.hpp"
#include "dump_reader.hpp"
#include "files.hpp"
#include "hex_reader.hpp"
#include "inspect/diff.hpp"
#include "inspect/report_text.hpp"
#include "json_reader.hpp"
#include "schema/codec.hpp"
#include "tool/compact_literal.hpp"
#include "tool/csharp/csharp.hpp"
#include "tool/typescript/typescript.hpp"
#include "tool/wireshark/wireshark.hpp"

namespace bitflect::tool {

style style_for(const request& asked) {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  const bool suits =
      asked.output == "-" && is_terminal(stdout) && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  return asked.colour.value_or(suits) ? style::colour : style::plain;
}

void refuse_opaque(const detail::schema& source) {
  if (const std::string cause = why_only_cpp(source); !cause.empty()) throw std::runtime_error(cause);
}

namespace {

/// Reads a whole file with `reader`.
auto read_file(const std::string& path, auto reader) {
  input_file file(path);
  const std::string content = file.read_all();
  return in_file(file.name, [&] { return reader(content); });
}

/// The file that a command reads besides its schema, if any.
std::string input_of(const request& asked) {
  if (asked.hex) return "";
  if (!asked.hex_dump.empty()) return asked.hex_dump;
  return asked.hex_file.empty() ? asked.input : asked.hex_file;
}

/// The packet of a decode or an explain.
struct given_packet {
  explicit given_packet(const request& asked) {
    if (asked.hex)
      bytes = in_file(name, [&] { return read_hex(*asked.hex); });
    else
      read(asked);
    if (const auto payload = guess_payload(bytes)) {
      const auto headers = static_cast<std::size_t>(payload->data() - bytes.data());
      // Ethernet pads a short frame, and may add a checksum.
      if (asked.skip >= headers) bytes.resize(headers + payload->size());
      if (asked.skip != headers) hint = "; if it starts with the headers of IP, give --skip " + std::to_string(headers);
    }
    if (asked.skip > bytes.size())
      throw bad_input(name, "it has only " + detail::counted(bytes.size(), "byte") + ", fewer than --skip");
    bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(asked.skip));
  }

  void read(const request& asked) {
    input_file file(input_of(asked));
    name = file.name;
    const std::string content = file.read_all();
    if (!asked.hex_dump.empty() || !asked.hex_file.empty()) {
      bytes = in_file(name, [&] { return asked.hex_dump.empty() ? read_hex(content) : read_dump(content); });
      return;
    }
    const auto raw = std::as_bytes(std::span(content));
    bytes.assign(raw.begin(), raw.end());
    if (looks_like_dump(content))
      hint = "; if the file holds a hex dump, give it with --hex-dump";
    else if (!raw.empty() && content.find_first_not_of("0123456789abcdefABCDEFxX, \r\n") == std::string::npos)
      hint = "; if the file holds hex, give it with --hex-file";
  }

  [[noreturn]] void refuse(const std::string& cause) const { throw bad_input(name, cause + hint); }

  std::string name = "--hex";
  std::vector<std::byte> bytes;
  std::string hint;
};

}  // namespace

std::shared_ptr<const detail::schema> read_usable_schema(const std::string& path) {
  return read_file(path, [](std::string_view content) {
    auto source = read_schema(content);
    refuse_opaque(*source);
    return source;
  });
}

void check_files(const request& asked) {
  expect_distinct({asked.schema, input_of(asked), asked.model}, {asked.html, asked.output});
  for (const auto& inputs : {asked.recordings, asked.schemas})
    for (const std::string& input : inputs) expect_distinct({input}, {asked.output});
}

int run_decode(const request& asked) {
  const auto source = read_usable_schema(asked.schema);
  const given_packet packet(asked);
  detail::datum value;
  if (const detail::failure problem =
          detail::decode_packet(*source, packet.bytes, value, detail::keeping::text, nullptr,
                                {.quotes_wide_integers = asked.quotes_wide_integers}))
    packet.refuse(problem.message());
  write_output(asked.output, detail::to_json(value) + '\n');
  return 0;
}

int run_encode(const request& asked) {
  const auto source = read_usable_schema(asked.schema);
  if (!asked.writes_hex && asked.output == "-" && is_terminal(stdout))
    throw bad_input("standard output", "raw bytes are not written to a terminal; give --hex or -o FILE");
  std::vector<std::byte> packet;
  read_file(asked.input, [&](std::string_view json) {
    if (const detail::failure problem = detail::encode_packet(*source, read_json(json), packet))
      throw std::runtime_error(problem.text());
  });
  const std::string_view raw(reinterpret_cast<const char*>(packet.data()), packet.size());
  write_output(asked.output, asked.writes_hex ? detail::hex_of(packet) + '\n' : std::string(raw));
  return 0;
}

int run_layout(const request& asked) {
  write_output(asked.output, detail::layout_of(*read_file(asked.schema, read_schema)).text(style_for(asked)));
  return 0;
}

int run_explain(const request& asked) {
  const auto source = read_usable_schema(asked.schema);
  const given_packet packet(asked);
  const explanation result = detail::explain_packet(*source, packet.bytes);
  write_output(asked.output, result.text(style_for(asked)));
  if (!result) packet.refuse(result.message);
  return 0;
}

int run_diff(const request& asked) {
  using detail::ink;
  using verdict = detail::schema_diff::verdict;
  const auto old = read_file(asked.schema, read_schema);
  const detail::schema_diff change =
      diff_schemas(*old, *read_file(asked.input, read_schema),
                   asked.is_one_way ? detail::diff_direction::old_to_new : detail::diff_direction::both_ways);
  constexpr std::array<std::pair<const char*, ink>, 3> titles{
      {{"identical", ink::green}, {"compatible", ink::yellow}, {"breaking", ink::red}}};
  const auto& [title, colour] = titles[static_cast<std::size_t>(change.result)];
  std::string text = detail::painted(title, colour, style_for(asked)) + '\n';
  for (const std::string& reason : change.reasons) text += "- " + detail::printable(reason) + '\n';
  write_output(asked.output, text);
  return change.result > (asked.is_strict ? verdict::identical : verdict::compatible) ? changed_status : 0;
}

int run_generate_wireshark(const request& asked) {
  const auto source = read_file(asked.schema, read_schema);
  dissector_options options{asked.protocol, asked.port, asked.direction, asked.skip, asked.sent_as};
  options.is_enet = asked.is_enet;
  options.channel = asked.channel;
  if (!asked.model.empty() || asked.sent_as == "snapshots") {
    const auto layout = in_file(asked.schema, [&] { return snapshot_layout(source); });
    options.model = given_model(asked, layout);
  }
  write_output(asked.output, generate_wireshark(source, options));
  return 0;
}

namespace {

/// `generate` takes the schemas of the command line.
int write_code(const request& asked, auto generate) {
  std::vector<std::shared_ptr<const detail::schema>> loaded;
  std::vector<const detail::schema*> sources;
  std::string names;
  for (const std::string& path : asked.schemas) {
    sources.push_back(loaded.emplace_back(read_usable_schema(path)).get());
    names += (names.empty() ? "" : ", ") + (path == "-" ? "standard input" : path);
  }
  write_output(asked.output, in_file(names, [&] { return generate(sources); }));
  return 0;
}

}  // namespace

int run_generate_csharp(const request& asked) {
  return write_code(asked,
                    [&](const auto& sources) { return generate_csharp(sources, asked.name_space, asked.sent_as); });
}

int run_generate_typescript(const request& asked) {
  return write_code(asked, [&](const auto& sources) { return generate_typescript(sources, asked.sent_as); });
}

int run_generate_compact(const request& asked) {
  const auto source = read_usable_schema(asked.schema);
  if (asked.output == "-" && is_terminal(stdout))
    throw bad_input("standard output", "raw bytes are not written to a terminal; give -o FILE");
  const std::vector<std::byte> file = in_file(asked.schema, [&] { return compact_file(*source); });
  write_output(asked.output, std::string(reinterpret_cast<const char*>(file.data()), file.size()));
  return 0;
}

}  // namespace bitflect::tool
