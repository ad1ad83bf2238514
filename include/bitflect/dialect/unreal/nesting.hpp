// Passes the limits and the error between a net_serialize and those that the engine's code calls inside it.
#pragma once

#include <cstddef>

#include <bitflect/core/cursor.hpp>

namespace bitflect::detail {

/// A `NetSerialize` has no argument that could carry the limits, so each thread notes its innermost call.
class nested_call {
 public:
  /// Lowers the limits of `state` to what the call around it has left.
  nested_call(call& state, const void* archive) noexcept
      : outer_(innermost()),
        archive_(archive),
        depth_{&state.options.limits.max_depth, &state.depth_left},
        bytes_{&state.byte_limit, &state.bytes_left},
        failure_(&state.failure) {
    if (outer_ != nullptr) {
      depth_.keep_within(outer_->depth_);
      bytes_.keep_within(outer_->bytes_);
    }
    first_bytes_ = state.bytes_left;
    innermost() = this;
  }
  nested_call(const nested_call&) = delete;
  nested_call& operator=(const nested_call&) = delete;

  ~nested_call() {
    innermost() = outer_;
    if (outer_ != nullptr) *outer_->bytes_.left -= first_bytes_ - *bytes_.left;
  }

  /// The call around this one would otherwise learn only that its archive has failed.
  void pass_failure_on() const noexcept {
    if (outer_ != nullptr && outer_->archive_ == archive_ && !outer_->failure_->failed()) *outer_->failure_ = *failure_;
  }

 private:
  struct allowance {
    void keep_within(const allowance& outer) const noexcept {
      if (*outer.left > *left) return;
      *limit = *outer.limit;
      *left = *outer.left;
    }

    std::size_t* limit;
    std::size_t* left;
  };

  /// It is in the library, so that all modules of a program share it.
  BITFLECT_EXPORT static nested_call*& innermost() noexcept;

  nested_call* outer_;
  const void* archive_;
  allowance depth_;
  allowance bytes_;
  report* failure_;
  std::size_t first_bytes_ = 0;
};

}  // namespace bitflect::detail
