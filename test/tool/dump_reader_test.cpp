#include "tool/dump_reader.hpp"

#include <stdexcept>
#include <string>

#include <doctest/doctest.h>

#include "schema/formatting.hpp"
#include "tool/hex_reader.hpp"

namespace {

using doctest::Contains;

/// The bytes in hex, or the refusal.
template <class Reader>
doctest::String outcome(Reader reader) {
  try {
    return bitflect::detail::hex_of(reader()).c_str();
  } catch (const std::runtime_error& refusal) {
    return refusal.what();
  }
}

doctest::String dump(const std::string& text) {
  return outcome([&] { return bitflect::tool::read_dump(text); });
}

doctest::String plain(const std::string& text) {
  return outcome([&] { return bitflect::tool::read_hex(text); });
}

TEST_CASE("a dump's text column is never data") {
  CHECK(dump("00000000: 6162                                     ab\n") == "6162");
  CHECK(dump("00000000: 6162 ab") == "6162");
  CHECK(dump("0000   61 62 20 63 64                                    ab cd\r\n") == "6162206364");
  CHECK(dump("00000000  31 32 33 34 35 36 37 38  39 30   12345678 90\n") == "31323334353637383930");
  CHECK(dump("0000 00 01 ..\n0002 61 62 ab\n") == "00016162");
  CHECK(dump("0000  61  a\r0001  62  b\r") == "6162");
  CHECK(dump("0000000 61 62 ab\n0000003\n") == "6162ab");
  CHECK(dump("0000   61 63   ab\n") == Contains("line 1: the text column"));
}

TEST_CASE("a dump's offsets are checked") {
  CHECK(dump("0000  01 02\n0004  05 06\n") == Contains("line 1: its bytes do not reach"));
  CHECK(dump("0010  01 02\n") == Contains("first offset"));
  CHECK(dump("0000  01 02\n0000  03 04\n") == Contains("second dump"));
  CHECK(dump("01 02 03 04\n") == Contains("--hex-file"));
}

TEST_CASE("Wireshark's summary and details above a dump are not part of it") {
  for (const std::string above :
       {"    0100 .... = Version: 4", "0000 00.. = Codepoint: Default (0)", "0000 0000 0000 0001 = Length: 1",
        "   1234 10 10.0.0.1 10.0.0.2 UDP", "Face: 12 bytes"})
    CHECK(dump(above + "\n\n0000  01 3d   .=\n") == "013d");
  CHECK(dump("0010  01 02   ..\n0000  03 04   ..\n") == Contains("first offset"));
}

TEST_CASE("a star in a dump repeats the line before it, within a limit") {
  CHECK(dump("00000000  01 02  |..|\n*\n00000006  03     |.|\n00000007\n") == "01020102010203");
  CHECK(dump("0000000 01 02 03 04 05 06 07 08\n*\n0000020\n") == "01020304050607080102030405060708");
  CHECK(dump("0000000 01 02\n*\n0000010\n") == Contains("od -v"));
  CHECK(dump("00000000  01 02\n*\n") == Contains("size is not known"));
  CHECK(dump("00000000  01 02\n*\nfffffffffffffffe\n") == Contains("more than 67108864 bytes"));
}

TEST_CASE("words that may be byte-swapped are refused") {
  CHECK(dump("00000000: 04030201  ....\n") == Contains("xxd -e"));
  CHECK(dump("00000000:     0201  ..\n") == Contains("xxd -e"));
  CHECK(dump("00000000: 01020304 05  .....\n") == "0102030405");
}

TEST_CASE("plain hex never takes an offset for data") {
  for (const char* text : {"0000   39 00 20 03", "000000 39 00\n000002", "0010  39 00", "0010 39 00\n0012 20",
                           "IP a > b\n\t0x0000:  4500 0024"})
    CHECK(plain(text) == Contains("--hex-dump"));
  CHECK(plain("0000 3900 2003\n0080") == "0000390020030080");
  CHECK(plain("39002003 00 80") == "390020030080");
}

}  // namespace
