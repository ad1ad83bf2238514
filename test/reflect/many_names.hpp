// Long lists of member names, for the tests of the routes' limits.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): these make names, not expressions
#define BITFLECT_TEST_4(x) x##0, x##1, x##2, x##3
#define BITFLECT_TEST_16(x) BITFLECT_TEST_4(x##0), BITFLECT_TEST_4(x##1), BITFLECT_TEST_4(x##2), BITFLECT_TEST_4(x##3)
#define BITFLECT_TEST_32(x) BITFLECT_TEST_16(x##0), BITFLECT_TEST_16(x##1)
#define BITFLECT_TEST_64(x) BITFLECT_TEST_32(x##0), BITFLECT_TEST_32(x##1)
#define BITFLECT_TEST_100(x) BITFLECT_TEST_64(x##a), BITFLECT_TEST_32(x##b), BITFLECT_TEST_4(x##c)
#define BITFLECT_TEST_128(x) BITFLECT_TEST_64(x##0), BITFLECT_TEST_64(x##1)
#define BITFLECT_TEST_256(x) BITFLECT_TEST_128(x##0), BITFLECT_TEST_128(x##1)
// NOLINTEND(bugprone-macro-parentheses)
