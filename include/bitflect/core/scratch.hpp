// Working space that is on the stack while it is small.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>

namespace bitflect::detail {

template <class T, std::size_t OnStack>
class scratch {
 public:
  scratch() noexcept {}  // NOLINT(modernize-use-equals-default): the stack part is left unfilled
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() = default;

  /// Makes room for `size` items, of unspecified value.
  std::span<T> reset(std::size_t size) {
    if (size > OnStack) heap_ = std::make_unique<T[]>(size);  // NOLINT(modernize-avoid-c-arrays)
    items_ = {size > OnStack ? heap_.get() : stack_.data(), size};
    return items_;
  }

  [[nodiscard]] std::span<T> items() const noexcept { return items_; }

 private:
  std::array<T, OnStack> stack_;
  std::unique_ptr<T[]> heap_;  // NOLINT(modernize-avoid-c-arrays)
  std::span<T> items_;
};

}  // namespace bitflect::detail
