// The macros that an engine defines before a module's first line. libstdc++ undefines two of them when it is first
// read.
#pragma once

#include <version>

#define min(a, b) bitflect_used_the_min_macro
#define max(a, b) bitflect_used_the_max_macro
#define check(condition) bitflect_used_the_check_macro
#define verify(condition) bitflect_used_the_verify_macro
