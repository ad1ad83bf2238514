// A queue that allocates only when it grows, which std::deque does not promise.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

/// An item that has been taken off keeps its memory, and `push` hands it out again as it was.
template <class T>
class ring {
 public:
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

  /// The oldest is at 0. The index may be the size, after `reserve` has made room for it.
  T& operator[](std::size_t index) noexcept { return items_[place_of(index)]; }
  const T& operator[](std::size_t index) const noexcept { return items_[place_of(index)]; }
  T& front() noexcept { return items_[first_]; }
  T& back() noexcept { return (*this)[size_ - 1]; }

  void reserve(std::size_t count) {
    if (count <= capacity_) return;
    std::vector<T> larger(greater(count, capacity_ + capacity_ / 4));
    for (std::size_t i = 0; i < capacity_; ++i) larger[i] = std::move((*this)[i]);
    items_.swap(larger);
    capacity_ = items_.size();
    first_ = 0;
  }

  T& push() {
    reserve(size_ + 1);
    return (*this)[size_++];
  }

  void pop() noexcept {
    first_ = place_of(1);
    --size_;
  }

  void clear() noexcept { size_ = 0; }

 private:
  [[nodiscard]] std::size_t place_of(std::size_t index) const noexcept {
    return first_ + index - (first_ + index >= capacity_ ? capacity_ : 0);
  }

  std::vector<T> items_;
  std::size_t capacity_ = 0;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace bitflect::detail
