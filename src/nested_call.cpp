// The innermost net_serialize of each thread.
#include <bitflect/core/hide_macros.inc>

#include <bitflect/dialect/unreal/nesting.hpp>

namespace bitflect::detail {

nested_call*& nested_call::innermost() noexcept {
  thread_local nested_call* running = nullptr;  // NOLINT(misc-use-internal-linkage): it is a local
  return running;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
