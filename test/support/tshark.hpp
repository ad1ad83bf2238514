// Runs tshark with a generated dissector, on captures that text2pcap makes.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/wire.hpp"
#include "tool/wireshark/wireshark.hpp"

namespace support {

// NOLINTBEGIN(cert-env33-c): the commands are the test's own

inline bool has_tshark() {
  static const bool is_found = std::system("command -v tshark >/dev/null && command -v text2pcap >/dev/null") == 0;
  if (!is_found) MESSAGE("skipped: it needs tshark and text2pcap");
  return is_found;
}

class tshark {
 public:
  /// The dissector is called "game". `transport` is text2pcap's option for the ports.
  tshark(const std::shared_ptr<const bitflect::detail::schema>& source, const std::vector<bytes>& packets,
         const std::string& transport = "-u 50123,7777",
         const bitflect::tool::dissector_options& options = {"game", 7777}) {
    std::filesystem::create_directory(folder_);
    std::ofstream(folder_ / "game.lua") << bitflect::tool::generate_wireshark(source, options);
    std::ofstream dump(folder_ / "dump");
    for (const bytes& packet : packets) {
      dump << "000000";
      for (const std::byte next : packet) dump << ' ' << hex(std::array{next});
      dump << '\n';
    }
    dump.close();
    run("text2pcap -q " + transport + " dump capture");
  }
  tshark(const tshark&) = delete;
  tshark& operator=(const tshark&) = delete;
  ~tshark() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string output(const std::string& arguments) const {
    const std::string text =
        run("bash '" BITFLECT_TEST_DATA "/../support/tshark.sh' -n -X lua_script:game.lua -r capture " + arguments);
    CHECK_MESSAGE(text.find("Lua Error") == std::string::npos, text);
    return text;
  }

  /// For each packet, an object with the list of each field's values.
  [[nodiscard]] std::vector<nlohmann::json> fields(const std::vector<std::string>& names,
                                                   std::string arguments = "") const {
    for (const std::string& name : names) arguments += " -e " + name;
    std::vector<nlohmann::json> packets;
    for (const nlohmann::json& packet : nlohmann::json::parse(output("-T json -e _ws.expert.message " + arguments)))
      packets.push_back(packet["_source"]["layers"]);
    return packets;
  }

  /// The numbers of the frames that pass a filter, each with a line end.
  [[nodiscard]] std::string frames(const std::string& filter) const {
    return output("-T fields -e frame.number -Y '" + filter + "'");
  }

 private:
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  std::string run(const std::string& command) const {
    const int status = std::system(("cd '" + folder_.string() + "' && " + command + " >out 2>err").c_str());
    const auto content = [this](const char* name) {
      return (std::ostringstream() << std::ifstream(folder_ / name).rdbuf()).str();
    };
    REQUIRE_MESSAGE((status == 0 && content("err").find("Lua") == std::string::npos), content("err"));
    return content("out");
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("bitflect-tshark-" + std::to_string(std::random_device()()));
};

// NOLINTEND(cert-env33-c)

}  // namespace support
