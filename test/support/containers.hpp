// Containers that do not behave as the standard ones do, after those of embedded and mathematical libraries.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <utility>
#include <vector>

namespace support {

/// Its `resize` and `emplace_back` stop at the capacity, and nothing tells that capacity ahead.
template <class T, std::size_t Capacity>
class capped_list {
 public:
  using value_type = T;
  [[nodiscard]] T* data() { return items_.data(); }
  [[nodiscard]] const T* data() const { return items_.data(); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  void resize(std::size_t size) { size_ = std::min(size, Capacity); }
  void emplace_back() { resize(size_ + 1); }
  void pop_back() { --size_; }
  void erase(T* first, T* last) { size_ = static_cast<std::size_t>(std::move(last, end(), first) - begin()); }

 private:
  std::size_t size_ = 0;
  std::array<T, Capacity> items_{};
};

/// Its `resize` discards the elements, as a matrix's does.
class matrix {
 public:
  using value_type = int;
  matrix() = default;
  matrix(std::initializer_list<int> values, std::size_t columns = 1) : values_(values), columns_(columns) {}
  [[nodiscard]] auto begin() { return values_.begin(); }
  [[nodiscard]] auto end() { return values_.end(); }
  [[nodiscard]] auto begin() const { return values_.begin(); }
  [[nodiscard]] auto end() const { return values_.end(); }
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] std::size_t rows() const { return size() / columns_; }
  [[nodiscard]] std::size_t cols() const { return columns_; }
  void resize(std::size_t size) {
    if (size != values_.size()) values_.assign(size, 0);
  }
  bool operator==(const matrix&) const = default;

 private:
  std::vector<int> values_;
  std::size_t columns_ = 1;
};

/// A map that looks like a hash table and keeps its order of insertion.
template <class Key, class Value>
class insertion_map {
 public:
  using key_type = Key;
  using mapped_type = Value;
  using value_type = std::pair<Key, Value>;
  using iterator = typename std::vector<value_type>::iterator;

  insertion_map() = default;
  insertion_map(std::initializer_list<value_type> entries) : entries_(entries) {}
  [[nodiscard]] auto begin() { return entries_.begin(); }
  [[nodiscard]] auto end() { return entries_.end(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::hash<Key> hash_function() const { return {}; }
  [[nodiscard]] iterator find(const Key& key) { return std::ranges::find(entries_, key, &value_type::first); }
  [[nodiscard]] auto count(const Key& key) const { return std::ranges::count(entries_, key, &value_type::first); }
  void clear() { entries_.clear(); }
  std::pair<iterator, bool> insert(value_type entry) {
    if (const auto found = find(entry.first); found != end()) return {found, false};
    return {entries_.insert(end(), std::move(entry)), true};
  }
  iterator insert(iterator /*hint*/, value_type entry) { return insert(std::move(entry)).first; }
  bool operator==(const insertion_map&) const = default;

 private:
  std::vector<value_type> entries_;
};

}  // namespace support
