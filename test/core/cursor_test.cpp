// The byte and bit cursors, against a writer that takes one bit at a time.
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

constexpr std::uint64_t ones(unsigned width) { return width == 0 ? 0 : ~std::uint64_t{0} >> (64 - width); }

struct reference_writer {
  void put(std::uint64_t value, unsigned width) {
    for (unsigned i = 0; i < width; ++i, ++size) {
      if (size % 8 == 0) data.emplace_back();
      data.back() |= static_cast<std::byte>((value >> i & 1U) << size % 8);
    }
  }
  bytes data;
  std::size_t size = 0;
};

struct placement {
  unsigned offset;
  unsigned width;
};

template <bool Packed>
struct field {
  std::uint64_t lead;
  std::uint64_t value;
  bool operator==(const field&) const = default;
};

struct shifted_text {
  std::vector<bool> lead;
  std::string text;
  std::uint8_t tail;
  bool operator==(const shifted_text&) const = default;
};
BITFLECT_STRUCT((shifted_text, bit_packed), (lead, max_size(7)), text, tail);

struct every_width {
  std::uint64_t w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15, w16, w17, w18, w19, w20, w21, w22,
      w23, w24, w25, w26, w27, w28, w29, w30, w31, w32, w33, w34, w35, w36, w37, w38, w39, w40, w41, w42, w43, w44, w45,
      w46, w47, w48, w49, w50, w51, w52, w53, w54, w55, w56, w57, w58, w59, w60, w61, w62, w63, w64;
};
BITFLECT_STRUCT(every_width, (w1, bits(1)), (w2, bits(2)), (w3, bits(3)), (w4, bits(4)), (w5, bits(5)), (w6, bits(6)),
                (w7, bits(7)), (w8, bits(8)), (w9, bits(9)), (w10, bits(10)), (w11, bits(11)), (w12, bits(12)),
                (w13, bits(13)), (w14, bits(14)), (w15, bits(15)), (w16, bits(16)), (w17, bits(17)), (w18, bits(18)),
                (w19, bits(19)), (w20, bits(20)), (w21, bits(21)), (w22, bits(22)), (w23, bits(23)), (w24, bits(24)),
                (w25, bits(25)), (w26, bits(26)), (w27, bits(27)), (w28, bits(28)), (w29, bits(29)), (w30, bits(30)),
                (w31, bits(31)), (w32, bits(32)), (w33, bits(33)), (w34, bits(34)), (w35, bits(35)), (w36, bits(36)),
                (w37, bits(37)), (w38, bits(38)), (w39, bits(39)), (w40, bits(40)), (w41, bits(41)), (w42, bits(42)),
                (w43, bits(43)), (w44, bits(44)), (w45, bits(45)), (w46, bits(46)), (w47, bits(47)), (w48, bits(48)),
                (w49, bits(49)), (w50, bits(50)), (w51, bits(51)), (w52, bits(52)), (w53, bits(53)), (w54, bits(54)),
                (w55, bits(55)), (w56, bits(56)), (w57, bits(57)), (w58, bits(58)), (w59, bits(59)), (w60, bits(60)),
                (w61, bits(61)), (w62, bits(62)), (w63, bits(63)), (w64, bits(64)));

struct shifted_widths {
  std::vector<bool> lead;
  every_width fields;
};
BITFLECT_STRUCT(shifted_widths, (lead, max_size(7)), fields);

reference_writer after_lead(unsigned length) {
  reference_writer expected;
  expected.put(length, 3);
  expected.put(ones(length), length);
  return expected;
}

}  // namespace

template <bool Packed>
struct bitflect::codec<field<Packed>> {
  static constexpr bool bit_packed = Packed;
  static bool encode(auto& out, const field<Packed>& from) {
    return out.write(from.lead, out.context().offset) && out.write(from.value, out.context().width);
  }
  static bool decode(auto& in, field<Packed>& to) {
    return in.read(to.lead, in.context().offset) && in.read(to.value, in.context().width);
  }
};

TEST_CASE("both cursors move every width at every offset") {
  random_bits random{1};
  for (unsigned offset = 0; offset < 16; ++offset) {
    for (unsigned width = 1; width <= 64; ++width) {
      INFO(width, " bits at ", offset);
      placement place{offset, width};
      const std::uint64_t lead = random() & ones(offset);
      const std::uint64_t value = (random() & ones(width)) | std::uint64_t{1} << (width - 1);
      reference_writer packed;
      packed.put(lead, offset);
      packed.put(value, width);
      check_bytes(field<true>{lead, value}, hex(packed.data), bitflect::with_context(place));
      if (offset > 1) continue;
      reference_writer aligned;
      aligned.put(lead, 8 * offset);
      aligned.put(value, (width + 7) / 8 * 8);
      check_bytes(field<false>{lead, value}, hex(aligned.data), bitflect::with_context(place));
    }
  }
}

TEST_CASE("a cursor refuses a value that is wider than its field") {
  placement place{0, 3};
  const auto options = bitflect::with_context(place);
  CHECK(encode_error(field<true>{0, 8}, options).message() == "field: 8 does not fit in 3 bits (at bit 0)");
  CHECK(encode_error(field<false>{0, 8}, options).code == errc::out_of_range);
  CHECK(decode_error<field<false>>("08", options).code == errc::stray_bits);
  place.width = 65;
  CHECK(encode_error(field<true>{0, 0}, options).code == errc::out_of_range);
}

TEST_CASE("a run moves every width at every offset") {
  random_bits random{2};
  for (unsigned length = 0; length < 8; ++length) {
    reference_writer expected = after_lead(length);
    std::array<std::uint64_t, 64> values{};
    for (unsigned width = 1; width <= 64; ++width) {
      values[width - 1] = (random() & ones(width)) | std::uint64_t{1} << (width - 1);
      expected.put(values[width - 1], width);
    }
    const shifted_widths sent{std::vector<bool>(length, true), std::bit_cast<every_width>(values)};
    bytes wire;
    REQUIRE(bitflect::encode(sent, wire));
    CHECK(hex(wire) == hex(expected.data));
    const auto got = bitflect::decode<shifted_widths>(from_hex(hex(wire)));
    CHECK(got.bits() == expected.size);
    CHECK(std::bit_cast<decltype(values)>(got->fields) == values);
  }
}

TEST_CASE("a block of bytes is copied to and from every bit offset") {
  random_bits random{3};
  for (unsigned length = 0; length < 8; ++length) {
    for (const unsigned size : {0U, 1U, 7U, 8U, 9U, 16U, 17U}) {
      shifted_text sent{std::vector<bool>(length, true), std::string(size, ' '), 0xa5};
      reference_writer expected = after_lead(length);
      expected.put(size, 8);
      for (char& c : sent.text) {
        c = static_cast<char>(random());
        expected.put(static_cast<unsigned char>(c), 8);
      }
      expected.put(sent.tail, 8);
      check_bytes(sent, hex(expected.data));
    }
  }
}
