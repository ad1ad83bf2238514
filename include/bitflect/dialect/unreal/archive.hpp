// Cursors over an engine's archive.
//
// A memory archive rounds each call of `SerializeBits` up to whole bytes. So every codec must write in the same pieces
// as it reads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/reader.hpp>
#include <bitflect/core/writer.hpp>

namespace bitflect::detail {

/// The engine's side of one call.
template <class Archive, class Map>
struct engine_link {
  Archive* archive;
  Map* map;
  std::uint64_t bits = 0;  ///< Moved by bitflect itself. An archive need not tell what the engine's code has moved.
  bool is_mapped = true;   ///< What the nested `NetSerialize` calls have returned.
  static_text first_failure{nullptr};  ///< The type whose `NetSerialize` has reported one.
};

/// `Cursor` is an `input_cursor` or an `output_cursor`.
template <class Cursor, class Link>
class archive_cursor : public Cursor {
 public:
  archive_cursor(call& shared, Link& engine) noexcept : Cursor(shared), link_(&engine) {}

  /// For a codec that hands a value to the game's own code.
  [[nodiscard]] auto& archive() const noexcept { return *link_->archive; }
  [[nodiscard]] auto* package_map() const noexcept { return link_->map; }

  [[nodiscard]] Link& link() const noexcept { return *link_; }
  [[nodiscard]] std::uint64_t position() const noexcept { return link_->bits; }

  bool expect_no_error() {
    return link_->archive->IsSaving()
               ? this->expect(!link_->archive->IsError(), errc::buffer_too_small, "the archive has failed to write")
               : this->expect(!link_->archive->IsError(), errc::truncated, "the archive has failed to read");
  }

 protected:
  bool transfer(void* data, std::uint64_t bits) {
    if (bits != 0) link_->archive->SerializeBits(data, static_cast<std::int64_t>(bits));
    if (!expect_no_error()) return false;
    link_->bits += bits;
    return true;
  }

 private:
  Link* link_;
};

template <class Mode, class Link>
class archive_writer : public archive_cursor<output_cursor<archive_writer<Mode, Link>, Mode>, Link> {
 public:
  using archive_cursor<output_cursor<archive_writer, Mode>, Link>::archive_cursor;

  template <unsigned Bits>
  bool put(std::uint64_t value) {
    return append(value, Bits);
  }

  bool append(std::uint64_t value, unsigned bits) {
    std::array<std::byte, 8> bytes{};
    store<8>(bytes.data(), value);
    return this->transfer(bytes.data(), bits);
  }

  /// An archive takes a pointer to mutable data in both directions.
  bool write_bytes(const void* data, std::size_t size) {
    return this->transfer(const_cast<void*>(data), std::uint64_t{8} * size);
  }
};

template <class Mode, class Link>
class archive_reader : public archive_cursor<input_cursor<archive_reader<Mode, Link>, Mode>, Link> {
 public:
  using archive_cursor<input_cursor<archive_reader, Mode>, Link>::archive_cursor;

  template <unsigned Bits>
  bool take(std::uint64_t& value) {
    return read(value, Bits);
  }

  bool read(std::uint64_t& value, unsigned bits) {
    std::array<std::byte, 8> bytes{};
    this->point_at(this->position());
    if (!this->transfer(bytes.data(), bits)) return false;
    value = load<8>(bytes.data()) & low_bits(bits);
    return true;
  }

  bool read_bytes(void* data, std::size_t size) {
    this->point_at(this->position());
    return this->transfer(data, std::uint64_t{8} * size);
  }

  /// Only a bit reader knows; behind a plain archive, the limit on decoded data is all that bounds a count.
  [[nodiscard]] std::uint64_t remaining_bits() const {
    if constexpr (requires { this->link().archive->GetBitsLeft(); })
      return static_cast<std::uint64_t>(this->link().archive->GetBitsLeft());
    else
      return unbounded;
  }
};

}  // namespace bitflect::detail
