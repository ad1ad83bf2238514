// Windows and Unreal define these, and Boost and the standard library use them as names. Each entry header and each source
// file of the library starts with this, and ends with restore_macros.inc.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("check")
#pragma push_macro("verify")
#undef min
#undef max
#undef check
#undef verify
