// The version. CMake, the packages and the tool take it from here.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): they are for `#if`
#define BITFLECT_VERSION_MAJOR 0
#define BITFLECT_VERSION_MINOR 3
#define BITFLECT_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// Such as "1.2.3".
#define BITFLECT_VERSION BITFLECT_DETAIL_VERSION(BITFLECT_VERSION_MAJOR, BITFLECT_VERSION_MINOR, BITFLECT_VERSION_PATCH)

#define BITFLECT_DETAIL_VERSION(...) BITFLECT_DETAIL_VERSION_TEXT(__VA_ARGS__)
#define BITFLECT_DETAIL_VERSION_TEXT(first, second, third) #first "." #second "." #third
