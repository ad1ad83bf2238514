// Files and the standard streams. The path "-" stands for standard input or output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

namespace bitflect::tool {

/// For a file that is held whole: a packet, its hex, JSON, a schema or a model.
inline constexpr std::size_t most_file_bytes = std::size_t{64} << 20U;

class input_file {
 public:
  /// Throws `bad_input`.
  explicit input_file(const std::string& path);

  std::istream& stream();
  /// Throws `bad_input` for more than `most_file_bytes`.
  std::string read_all();

  std::string name;        ///< For messages.
  std::uint64_t size = 0;  ///< 0 if it is not known.

 private:
  std::ifstream file_;
};

/// Throws `bad_input` if an output is also an input or another output, by any name, or if two inputs are standard
/// input. An empty path stands for none.
void expect_distinct(std::initializer_list<std::string> inputs, std::initializer_list<std::string> outputs);

/// A file gets all of `content` or stays as it was. Throws `bad_input`.
void write_output(const std::string& path, std::string_view content);

/// The same for content that `write` gives piece by piece. A file also stays as it was if that throws.
void stream_output(const std::string& path, const std::function<void(std::ostream&)>& write);

bool is_terminal(std::FILE* stream);

}  // namespace bitflect::tool
