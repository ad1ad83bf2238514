// The `bitflect` tool's command line. CLI11 is slow to compile, so only this file includes it.
#include <charconv>
#include <cstdint>
#include <exception>
#include <iostream>
#include <limits>
#include <new>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <CLI/CLI.hpp>

#include <bitflect/schema/datum.hpp>
#include <bitflect/version.hpp>

#include "capture/capture_commands.hpp"
#include "commands.hpp"
#include "files.hpp"

namespace bitflect::tool {
namespace {

/// CLI11 by itself reads 010 as octal, and wraps -1 around.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
  const auto rewrite = [=](std::string& given) {
    const bool is_hex = given.starts_with("0x") || given.starts_with("0X");
    const std::string_view digits = std::string_view(given).substr(is_hex ? 2 : 0);
    std::uint64_t number = 0;
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, is_hex ? 16 : 10);
    if (error != std::errc{} || stop != digits.data() + digits.size() || number < least || number > most)
      return '"' + given + "\" is not a whole number from " + std::to_string(least) + " to " + std::to_string(most);
    given = std::to_string(number);
    return std::string();
  };
  return {rewrite, ""};
}

class command_line {
 public:
  command_line() {
    app_.set_version_flag("--version", "bitflect " BITFLECT_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "`bitflect COMMAND --help` shows a command's options.\n"
        "A schema is the text of bitflect::schema_json<T>(). The file - is standard input or output.\n"
        "Exit status: 0 for success, 1 for bad input or usage, 2 for a change that diff refuses.");

    CLI::App& decode = add_packet(add_schema(add(app_, "decode", "Print a packet as JSON", run_decode)));
    decode.add_flag_callback(
        "--int64-as-strings", [this] { asked_.quotes_wide_integers = true; },
        "Print 64-bit integers as strings, which JavaScript does not round");

    CLI::App& encode = add_schema(add(app_, "encode", "Turn JSON into a packet", run_encode));
    add_file(encode, "json", asked_.input, "The message; by default standard input");
    encode.add_flag_callback("--hex", [this] { asked_.writes_hex = true; }, "Write lower-case hex, not raw bytes");

    add_colour(add_schema(add(app_, "layout", "List each member's flag, presence, encoding and size", run_layout)));
    add_colour(add_packet(add_schema(add(app_, "explain", "Show what each bit of a packet is", run_explain))));

    CLI::App& profile =
        add_colour(add(app_, "profile", "Show where the bytes of a recording or a capture go", run_profile));
    add_file(profile, "recording", asked_.input, "A recording, or a pcap or pcapng file")->required();
    add_file(profile, "-s,--schema", asked_.schema, "For a capture: the schema");
    add_port_options(profile, "For a capture: the UDP port");
    add_file(profile, "--html", asked_.html, "Also write a page with a bit map and charts");
    profile.add_flag_callback(
        "--deltas", [this] { asked_.wants_deltas = true; }, "Also show each member's bits in a delta between packets");
    add_file(profile, "--model", asked_.model, "The model of the snapshots; it also adds a column to --deltas");
    add_recording_options(profile,
                          "For a recorded world and --deltas: the baseline is so many packets back; by default 1");
    add_sent_as(profile, "How the type travels; by default as snapshots if it has a map or a snapshot_time");
    profile.add_option("--link", asked_.link, "For a recorded world: the sender's kind of link; by default repeating")
        ->transform(CLI::IsMember({"repeating", "send_once", "reliable"}, CLI::ignore_case));

    CLI::App& train = add(app_, "train", "Train a model on recordings of whole snapshots", run_train);
    train.add_option("recordings", asked_.recordings, "One for each match")->type_name("FILE")->required();
    add_recording_options(train, "Baselines are up to so many snapshots back; by default 6");
    add_sent_as(train, "How the type travels; by default as snapshots if it has a map or a snapshot_time");

    CLI::App& diff = add_colour(add(app_, "diff", "Say if a schema is identical, compatible or breaking", run_diff));
    add_file(diff, "old", asked_.schema, "The schema that is in use")->required();
    add_file(diff, "new", asked_.input, "The schema that is to replace it")->required();
    diff.add_flag_callback("--strict", [this] { asked_.is_strict = true; }, "Exit with 2 for a compatible change too");
    diff.add_flag_callback(
        "--one-way", [this] { asked_.is_one_way = true; },
        "Ask only if the new program reads all that the old one wrote");

    CLI::App& generate = *app_.add_subcommand(
        "generate", "Write the other side's code: `generate csharp`, `typescript`, `compact` or `wireshark`");
    CLI::App& csharp =
        add(generate, "csharp", "Write C# structs for the native or the Unity dialect", run_generate_csharp);
    CLI::App& typescript = add(generate, "typescript", "Write TypeScript types and functions, for the npm package",
                               run_generate_typescript);
    for (CLI::App* const code : {&csharp, &typescript}) {
      code->add_option("-s,--schema", asked_.schemas, "The schema; several share their nested types")
          ->type_name("FILE")
          ->required();
      add_sent_as(*code,
                  "Give the first type a receiver, or give no type one; by default each with a map or a snapshot_time "
                  "gets one");
    }
    add_schema(add(generate, "compact", "Write the schema in binary, for bitflect_schema_open", run_generate_compact));
    csharp.add_option("--namespace", asked_.name_space, "The namespace of the structs; by default none")
        ->type_name("NAME");

    CLI::App& wireshark = add_schema(add(generate, "wireshark", "Write a dissector in Lua", run_generate_wireshark));
    wireshark.add_option("--name", asked_.protocol, "The protocol's name, with which its fields start")
        ->type_name("NAME")
        ->required();
    add_port_options(wireshark, "The UDP port; without one, use Wireshark's Decode As");
    add_file(wireshark, "--model", asked_.model, "The model of the game's snapshots, by which they are recognised");
    add_sent_as(wireshark, "What every packet is; by default the dissector finds out");
  }

  int run(int count, const char* const* arguments) {
    try {
      app_.parse(count, arguments);
    } catch (const CLI::Success& done) {
      std::ostringstream text;
      const int status = app_.exit(done, text);
      write_output("-", text.str());
      return status;
    } catch (const CLI::ParseError& misuse) {
      throw std::runtime_error(misuse.what() + std::string("; see --help"));
    }
    if (chosen_ == nullptr) {
      std::cerr << app_.help();
      return bad_input_status;
    }
    if (chosen_ == run_layout || chosen_ == run_generate_csharp || chosen_ == run_generate_typescript ||
        chosen_ == run_generate_compact || chosen_ == run_generate_wireshark || chosen_ == run_train)
      asked_.input.clear();
    check_files(asked_);
    for (const auto& [usual, on_capture] : {std::pair<command, command>{run_decode, run_decode_capture},
                                            {run_explain, run_explain_capture},
                                            {run_profile, run_profile_capture}})
      if (chosen_ == usual && is_capture(asked_)) return on_capture(asked_);
    return chosen_(asked_);
  }

 private:
  using command = int (*)(const request&);

  static CLI::Option* add_file(CLI::App& to, const char* name, std::string& path, const char* help) {
    const auto check = [](const std::string& given) { return std::string(given.empty() ? "the path is empty" : ""); };
    return to.add_option(name, path, help)->type_name("FILE")->check(check);
  }

  CLI::App& add(CLI::App& parent, const char* name, const char* help, command action) {
    CLI::App& added = *parent.add_subcommand(name, help)->callback([this, action] { chosen_ = action; });
    add_file(added, "-o,--output", asked_.output, "Write here, not to standard output");
    return added;
  }

  CLI::App& add_schema(CLI::App& to) {
    add_file(to, "-s,--schema", asked_.schema, "The schema")->required();
    return to;
  }

  CLI::App& add_packet(CLI::App& to) {
    CLI::Option* const raw = add_file(to, "packet", asked_.input,
                                      "The packet as raw bytes, or a pcap or pcapng file; by default standard input");
    CLI::Option* const file = add_file(to, "--hex-file", asked_.hex_file, "The packet as hex, in a file");
    CLI::Option* const dump = add_file(to, "--hex-dump", asked_.hex_dump,
                                       "The packet as a dump with offsets: xxd, hexdump -C, od, tcpdump, Wireshark");
    CLI::Option* const port = add_port_options(to, "For a capture: the UDP port");
    CLI::Option* const frame = to.add_option_function<std::uint64_t>(
        "--frame", [this](std::uint64_t number) { asked_.frame = number; },
        "For a capture: only the packet with this number in Wireshark");
    frame->type_name("N")->transform(whole_number(1, std::numeric_limits<std::int64_t>::max()));
    add_partial(to, "For a capture: succeed although most packets are bad");
    CLI::Option* const enet = to.get_option("--enet");
    const auto take = [this](const std::string& hex) { asked_.hex = hex; };
    to.add_option_function<std::string>("--hex", take, "The packet as hex; quote it if it has spaces")
        ->type_name("HEX")
        ->excludes(raw, port, frame, enet, file->excludes(raw, port, frame, enet),
                   dump->excludes(raw, file, port, frame, enet));
    return to;
  }

  /// Returns the option for the port.
  CLI::Option* add_port_options(CLI::App& to, const char* help) {
    CLI::Option* const port =
        to.add_option_function<std::uint16_t>("--port", [this](std::uint16_t number) { asked_.port = number; }, help);
    port->type_name("PORT")->transform(whole_number(1, 65535));
    to.add_option("--direction", asked_.direction, "Only packets to the port, or only those from it")
        ->transform(CLI::IsMember({"to", "from"}, CLI::ignore_case))
        ->needs(port);
    to.add_option("--skip", asked_.skip, "Leave out this many bytes at the start of a packet, such as a header")
        ->type_name("BYTES")
        ->transform(whole_number(0, most_file_bytes));
    CLI::Option* const enet =
        to.add_flag_callback("--enet", [this] { asked_.is_enet = true; }, "The packets travel in ENet's datagrams");
    to.add_option_function<unsigned>(
          "--channel", [this](unsigned number) { asked_.channel = static_cast<std::uint8_t>(number); },
          "Only the packets on this channel of ENet")
        ->type_name("N")
        ->transform(whole_number(0, 254))
        ->needs(enet);
    return port;
  }

  void add_partial(CLI::App& to, const char* help) {
    to.add_flag_callback("--partial", [this] { asked_.is_partial = true; }, help);
  }

  void add_recording_options(CLI::App& to, const char* help_for_back) {
    add_partial(to, "Allow a packet that a crash has cut off, and a file in which most packets are bad");
    to.add_option_function<std::size_t>(
          "--back", [this](std::size_t back) { asked_.back = back; }, help_for_back)
        ->type_name("N")
        ->transform(whole_number(1, 64));
  }

  void add_sent_as(CLI::App& to, const char* help) {
    to.add_option("--as", asked_.sent_as, help)->transform(CLI::IsMember({"snapshots", "messages"}, CLI::ignore_case));
  }

  CLI::App& add_colour(CLI::App& to) {
    to.add_flag_callback("--colour,--color", [this] { asked_.colour = true; }, "Use colour even without a terminal");
    to.add_flag_callback("--no-colour,--no-color", [this] { asked_.colour = false; }, "Use none, as NO_COLOR does");
    return to;
  }

  CLI::App app_{"Decodes, explains and profiles bitflect's packets by their schema.", "bitflect"};
  request asked_;
  command chosen_ = nullptr;
};

}  // namespace
}  // namespace bitflect::tool

int main(int count, char** arguments) {
  try {
    return bitflect::tool::command_line().run(count, arguments);
  } catch (const std::bad_alloc&) {
    std::cerr << "bitflect: the input is too large for the memory that is free; give a smaller one, or more memory\n";
    return bitflect::tool::bad_input_status;
  } catch (const std::exception& problem) {
    std::cerr << "bitflect: " << bitflect::detail::printable(problem.what()) << '\n';
    return bitflect::tool::bad_input_status;
  }
}
