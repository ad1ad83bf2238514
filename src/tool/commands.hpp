// The tool's commands. Each returns its exit status, or throws `std::runtime_error`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/inspect/reports.hpp>
#include <bitflect/model/runtime.hpp>

#include "files.hpp"
#include "packet_source.hpp"
#include "schema/schema.hpp"

namespace bitflect::tool {

inline constexpr int bad_input_status = 1;
inline constexpr int changed_status = 2;

/// What the command line says.
struct request {
  std::string schema;  ///< Also the old one of a diff.
  std::string input = "-";
  std::string output = "-";
  std::optional<std::string> hex;
  std::string hex_file;
  std::string hex_dump;
  std::size_t skip = 0;
  std::optional<std::uint16_t> port;
  std::string direction;  ///< "to" or "from" the port, or empty for both.
  std::optional<std::uint64_t> frame;
  bool is_enet = false;
  std::optional<std::uint8_t> channel;  ///< Of ENet.
  std::string protocol;                 ///< Of a dissector.
  std::string html;
  std::vector<std::string> recordings;  ///< To train on.
  std::vector<std::string> schemas;     ///< To generate code from.
  std::string model;
  std::optional<std::size_t> back;  ///< How old a baseline is.
  bool wants_deltas = false;
  std::string sent_as;  ///< "snapshots" or "messages"; or empty, which leaves it to the schema and the packets.
  std::string link;     ///< "repeating", "send_once" or "reliable"; or empty.
  std::string name_space;
  bool writes_hex = false;
  bool is_partial = false;
  bool is_strict = false;
  bool is_one_way = false;
  bool quotes_wide_integers = false;
  std::optional<bool> colour;  ///< None leaves it to the terminal and NO_COLOR.
};

/// Throws if the command would write over a file that it reads.
void check_files(const request& asked);

style style_for(const request& asked);

/// Throws if only compiled code can read a part of it.
void refuse_opaque(const detail::schema& source);

/// Reads a schema's file, and refuses one with an opaque part.
std::shared_ptr<const detail::schema> read_usable_schema(const std::string& path);

/// The model of `--model`, or null if there is none.
std::shared_ptr<const detail::coding_model> given_model(const request& asked,
                                                        const std::shared_ptr<const detail::record_layout>& layout);

/// The work of `profile`, once its file is open.
int report_profile(const request& asked, const input_file& file, packet_source& packets,
                   const std::shared_ptr<const detail::schema>& source, bool is_recording);

int run_decode(const request& asked);
int run_encode(const request& asked);
int run_layout(const request& asked);
int run_explain(const request& asked);
int run_profile(const request& asked);
int run_train(const request& asked);
int run_diff(const request& asked);
int run_generate_csharp(const request& asked);
int run_generate_typescript(const request& asked);
int run_generate_compact(const request& asked);
int run_generate_wireshark(const request& asked);

}  // namespace bitflect::tool
