// Replaces the C++ library's two reports of a fatal error. The module has no output to print them on, and they would
// bring in all of printf.

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage,readability-identifier-naming)
extern "C" [[noreturn]] void abort_message(const char* /*format*/, ...) { __builtin_trap(); }

namespace std::inline __2 {

[[noreturn]] void __libcpp_verbose_abort(const char* /*format*/, ...) { __builtin_trap(); }

}  // namespace std::inline __2
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage,readability-identifier-naming)
