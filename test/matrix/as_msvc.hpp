// Makes clang take the code that bitflect has for MSVC. It is included ahead of each file.
#pragma once

// These headers still need to know their compiler.
#include <bits/stdc++.h>
#include <boost/describe.hpp>
#include <boost/mp11.hpp>
#include <boost/pfr.hpp>
#include <emmintrin.h>

#undef __clang__
#undef __GNUC__

// NOLINTBEGIN(bugprone-reserved-identifier)
#define _MSC_VER 1940
#ifndef _MSVC_TRADITIONAL
#define _MSVC_TRADITIONAL 0
#endif
#define _M_X64 100
#define _byteswap_ushort __builtin_bswap16
#define _byteswap_ulong __builtin_bswap32
#define _byteswap_uint64 __builtin_bswap64
#define __builtin_zero_non_value_bits(pointer) static_cast<void>(pointer)
// NOLINTEND(bugprone-reserved-identifier)
