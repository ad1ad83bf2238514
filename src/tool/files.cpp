// Files and the standard streams.
#include "files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <iostream>
#include <random>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

#include "bad_input.hpp"

namespace bitflect::tool {
namespace {

namespace fs = std::filesystem;

using content_writer = std::function<void(std::ostream&)>;

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

void make_binary([[maybe_unused]] std::FILE* stream) {
#ifdef _WIN32
  _setmode(_fileno(stream), _O_BINARY);
#endif
}

std::error_code write_stream(std::ostream& out, const content_writer& content) {
  content(out);
  return out.flush() ? std::error_code() : last_error();
}

std::error_code write_in_place(const fs::path& path, const content_writer& content) {
  std::ofstream file(path, std::ios::binary);
  if (!file) return last_error();
  if (const std::error_code error = write_stream(file, content)) return error;
  file.close();
  return file ? std::error_code() : last_error();
}

std::error_code write_file(const fs::path& path, const content_writer& content) {
  std::error_code ignored;
  const fs::file_status before = fs::status(path, ignored);
  // A rename would put a plain file in the place of a pipe or a device, or of a link.
  if (fs::exists(before) && !fs::is_regular_file(before)) return write_in_place(path, content);
  std::error_code error;
  const fs::path target = fs::exists(before) ? fs::canonical(path, error) : path;
  if (error) return error;
  const fs::path temporary = fs::path(target).concat(".part" + std::to_string(std::random_device()()));
  try {
    error = write_in_place(temporary, content);
  } catch (...) {
    fs::remove(temporary, ignored);
    throw;
  }
  if (!error && fs::exists(before)) fs::permissions(temporary, before.permissions(), ignored);
  if (!error) fs::rename(temporary, target, error);
  if (error) fs::remove(temporary, ignored);
  return error;
}

/// Pipes and devices do not count, as writing to them destroys nothing.
bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  const auto full = [&](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path, error), error); };
  return !a.empty() && !b.empty() && full(a) == full(b) && !error;
}

}  // namespace

void expect_distinct(std::initializer_list<std::string> inputs, std::initializer_list<std::string> outputs) {
  if (std::ranges::count(inputs, "-") > 1) throw bad_input("standard input", "only one file can come from it");
  const auto file_of = [](const std::string& path, const char* stream) { return path == "-" ? stream : path; };
  for (const std::string& output : outputs) {
    const std::string name = output == "-" ? "standard output" : output;
    for (const std::string& input : inputs)
      if (is_same_file(file_of(input, "/dev/stdin"), file_of(output, "/dev/stdout")))
        throw bad_input(name, "it is also an input of this command; write to another file");
    for (const std::string* other = outputs.begin(); other != &output; ++other)
      if ((output != "-" || *other != "-") &&
          is_same_file(file_of(*other, "/dev/stdout"), file_of(output, "/dev/stdout")))
        throw bad_input(name, "both outputs would go to it; write one to another file");
  }
}

input_file::input_file(const std::string& path) : name(path == "-" ? "standard input" : path) {
  if (path == "-") {
    make_binary(stdin);
    return;
  }
  std::error_code error;
  if (fs::is_directory(path, error)) throw bad_input(name, "it is a folder, not a file");
  file_.open(path, std::ios::binary);
  if (!file_) throw bad_input(name, "it cannot be opened: " + last_error().message());
  if (const auto known = fs::file_size(path, error); !error) size = known;
}

std::istream& input_file::stream() { return file_.is_open() ? file_ : std::cin; }

std::string input_file::read_all() {
  std::string content;
  for (std::array<char, 4096> piece{}; stream();) {
    stream().read(piece.data(), piece.size());
    const auto arrived = static_cast<std::size_t>(stream().gcount());
    if (content.size() + arrived > most_file_bytes)
      throw bad_input(name, "it is over the limit of 64 MiB, which only a recording or a capture may pass");
    content.append(piece.data(), arrived);
  }
  if (stream().bad() || (!file_.is_open() && std::ferror(stdin) != 0))
    throw bad_input(name, "it cannot be read: " + last_error().message());
  return content;
}

void write_output(const std::string& path, std::string_view content) {
  stream_output(path, [content](std::ostream& out) { out << content; });
}

void stream_output(const std::string& path, const content_writer& write) {
  if (path == "-") make_binary(stdout);
  if (const std::error_code error = path == "-" ? write_stream(std::cout, write) : write_file(path, write))
    throw bad_input(path == "-" ? "standard output" : path, "it cannot be written: " + error.message());
}

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
  return _isatty(_fileno(stream)) != 0;
#else
  return isatty(fileno(stream)) != 0;
#endif
}

}  // namespace bitflect::tool
