// Preprocessor helpers: a loop over up to 256 arguments, and `(name, options...)` taken apart.
#pragma once

// g++ then leaves these macros out of the notes that follow an error in a list, which would run to a hundred lines.
#if defined(__GNUC__) && !defined(__clang__) && __INCLUDE_LEVEL__ != 0
#pragma GCC system_header
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): these pass on tokens, not expressions
// clang-format off
#define BITFLECT_DETAIL_CALL(macro, ...) macro(__VA_ARGS__)
#define BITFLECT_DETAIL_HEAD(head, ...) head
#define BITFLECT_DETAIL_TAIL(head, ...) __VA_ARGS__
#define BITFLECT_DETAIL_SECOND(...) BITFLECT_DETAIL_SECOND_NOW(__VA_ARGS__)
#define BITFLECT_DETAIL_SECOND_NOW(first, second, ...) second

// `x` and `(x, y)` become `x` and `x, y`. Either way a marker is left in front, which is then pasted away.
#define BITFLECT_DETAIL_UNWRAP(argument) BITFLECT_DETAIL_UNMARK(BITFLECT_DETAIL_MARK argument)
#define BITFLECT_DETAIL_MARK(...) BITFLECT_DETAIL_MARK __VA_ARGS__
#define BITFLECT_DETAIL_UNMARK(...) BITFLECT_DETAIL_UNMARK_NOW(__VA_ARGS__)
#define BITFLECT_DETAIL_UNMARK_NOW(...) BITFLECT_DETAIL_GONE_##__VA_ARGS__
#define BITFLECT_DETAIL_GONE_BITFLECT_DETAIL_MARK

// The loop pads the list with empty arguments and cuts it into fixed pieces. The usual recursive loop scans its whole
// output hundreds of times, which takes seconds on a wide struct.
#define BITFLECT_DETAIL_FOR_EACH(m, ...) BITFLECT_DETAIL_EACH_256(m, __VA_ARGS__, BITFLECT_DETAIL_PAD_256)
// The two further commas keep what is left from being a single one, which clang-cl does not take for a separator.
#define BITFLECT_DETAIL_FITS_FOR_EACH(...) \
  BITFLECT_DETAIL_CALL(BITFLECT_DETAIL_IS_EMPTY, BITFLECT_DETAIL_FIRST(BITFLECT_DETAIL_DROP_256(__VA_ARGS__, BITFLECT_DETAIL_PAD_256,,)))
#define BITFLECT_DETAIL_FIRST(...) BITFLECT_DETAIL_HEAD(__VA_ARGS__)
#define BITFLECT_DETAIL_IS_EMPTY(...) (true __VA_OPT__(&& false))

#define BITFLECT_DETAIL_PAD_64 ,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,
#define BITFLECT_DETAIL_PAD_256 BITFLECT_DETAIL_PAD_64 BITFLECT_DETAIL_PAD_64 BITFLECT_DETAIL_PAD_64 BITFLECT_DETAIL_PAD_64

#define BITFLECT_DETAIL_DROP_16_NOW(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) __VA_ARGS__
#define BITFLECT_DETAIL_DROP_16(...) BITFLECT_DETAIL_DROP_16_NOW(__VA_ARGS__)
#define BITFLECT_DETAIL_DROP_32(...) BITFLECT_DETAIL_DROP_16(BITFLECT_DETAIL_DROP_16(__VA_ARGS__))
#define BITFLECT_DETAIL_DROP_64(...) BITFLECT_DETAIL_DROP_32(BITFLECT_DETAIL_DROP_32(__VA_ARGS__))
#define BITFLECT_DETAIL_DROP_128(...) BITFLECT_DETAIL_DROP_64(BITFLECT_DETAIL_DROP_64(__VA_ARGS__))
#define BITFLECT_DETAIL_DROP_256(...) BITFLECT_DETAIL_DROP_128(BITFLECT_DETAIL_DROP_128(__VA_ARGS__))

#define BITFLECT_DETAIL_EACH_1(m, ...) __VA_OPT__(m(__VA_ARGS__))
#define BITFLECT_DETAIL_EACH_4(m, a, b, c, d) \
  BITFLECT_DETAIL_EACH_1(m, a) BITFLECT_DETAIL_EACH_1(m, b) BITFLECT_DETAIL_EACH_1(m, c) BITFLECT_DETAIL_EACH_1(m, d)
#define BITFLECT_DETAIL_EACH_16_NOW(z, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) \
  BITFLECT_DETAIL_EACH_4(z, a, b, c, d) BITFLECT_DETAIL_EACH_4(z, e, f, g, h) \
  BITFLECT_DETAIL_EACH_4(z, i, j, k, l) BITFLECT_DETAIL_EACH_4(z, m, n, o, p)
#define BITFLECT_DETAIL_EACH_16(m, ...) BITFLECT_DETAIL_EACH_16_NOW(m, __VA_ARGS__)
#define BITFLECT_DETAIL_EACH_32(m, ...) \
  BITFLECT_DETAIL_EACH_16(m, __VA_ARGS__) BITFLECT_DETAIL_EACH_16(m, BITFLECT_DETAIL_DROP_16(__VA_ARGS__))
#define BITFLECT_DETAIL_EACH_64(m, ...) \
  BITFLECT_DETAIL_EACH_32(m, __VA_ARGS__) BITFLECT_DETAIL_EACH_32(m, BITFLECT_DETAIL_DROP_32(__VA_ARGS__))
#define BITFLECT_DETAIL_EACH_128(m, ...) \
  BITFLECT_DETAIL_EACH_64(m, __VA_ARGS__) BITFLECT_DETAIL_EACH_64(m, BITFLECT_DETAIL_DROP_64(__VA_ARGS__))
#define BITFLECT_DETAIL_EACH_256(m, ...) \
  BITFLECT_DETAIL_EACH_128(m, __VA_ARGS__) BITFLECT_DETAIL_EACH_128(m, BITFLECT_DETAIL_DROP_128(__VA_ARGS__))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
