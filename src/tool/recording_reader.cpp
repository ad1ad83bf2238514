// Reads a file of recorded packets, one at a time.
#include "recording_reader.hpp"

#include <algorithm>
#include <istream>

#include "../inspect/recording.hpp"
#include "bad_input.hpp"
#include "json_reader.hpp"

namespace bitflect::tool {
namespace {

std::string byte_place(std::uint64_t offset) { return "byte " + std::to_string(offset); }

}  // namespace

recording_reader::recording_reader(std::istream& in, bool may_be_cut) : in_(&in), may_be_cut_(may_be_cut) {
  constexpr std::string_view magic = detail::recording_magic;
  constexpr std::size_t name_end = magic.find('\r');
  constexpr std::size_t version_at = magic.size() - 1;
  if (!take(magic.size()) || !record_.starts_with(magic.substr(0, name_end)))
    throw bad_input(byte_place(0), "this is not a recording; bitflect::recorder writes them");
  if (!record_.starts_with(magic.substr(0, version_at)))
    throw bad_input(byte_place(name_end), "the line ends were changed; write and copy a recording in binary mode");
  if (record_ != magic)
    throw bad_input(byte_place(version_at), "version " + std::to_string(static_cast<unsigned char>(record_.back())) +
                                                " is not known to this version of bitflect");
  if (!take_record()) throw bad_input(byte_place(magic.size()), "the file ends inside its schema");
  schema_ = in_file("its schema", [this] { return read_schema(record_); });
}

bool recording_reader::next() {
  const std::uint64_t start = bytes_read_;
  ++packets_;
  if (take_record()) return true;
  if (bytes_read_ == start || may_be_cut_) return false;
  throw bad_input(byte_place(start),
                  "the file ends inside packet " + std::to_string(packets_) + "; --partial takes those before it");
}

bool recording_reader::take_record() { return take(4) && take(detail::load<4>(packet().data())); }

/// Memory grows only with what has arrived, as `size` may be a lie.
bool recording_reader::take(std::uint64_t size) {
  constexpr std::uint64_t most_at_once = 1 << 16;
  record_.clear();
  while (record_.size() < size && *in_) {
    const std::size_t held = record_.size();
    record_.resize(held + static_cast<std::size_t>(std::min(size - held, most_at_once)));
    in_->read(&record_[held], static_cast<std::streamsize>(record_.size() - held));
    record_.resize(held + static_cast<std::size_t>(in_->gcount()));
  }
  bytes_read_ += record_.size();
  if (in_->bad()) throw bad_input(byte_place(bytes_read_), "it cannot be read");
  return record_.size() == size;
}

}  // namespace bitflect::tool
