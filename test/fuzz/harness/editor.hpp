// Changes a value as an input's bytes say, the way that a game would: without rounding it or clearing what is hidden.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>

#include <boost/describe/enumerators.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>

namespace fuzz {

class editor {
 public:
  explicit editor(std::span<const std::byte> script) : rest_(script) {}

  [[nodiscard]] std::span<const std::byte> rest() const { return rest_; }

  /// A number below `count`. After the end of the script it is zero.
  std::size_t choose(std::size_t count) {
    if (rest_.empty()) return 0;
    const auto next = std::to_integer<std::size_t>(rest_.front());
    rest_ = rest_.subspan(1);
    return next % count;
  }

  /// Makes one change somewhere in `value`. A type that is none of these kinds has an `edit(editor&, T&)`.
  template <class T>
  void change(T& value) {
    if constexpr (requires { edit(*this, value); })
      edit(*this, value);
    else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>)
      value = changed_number(value);
    else if constexpr (requires { value.time_since_epoch(); })
      value += typename T::duration(choose(256));
    else if constexpr (requires { value.reset(), *value; })
      change_optional(value);
    else if constexpr (requires { value.index(); })
      change_variant(value);
    else if constexpr (requires { typename T::key_type; })
      change_keyed(value);
    else if constexpr (requires { value.resize(1); })
      change_sequence(value);
    else if constexpr (requires { value.begin(); })
      change(value[choose(value.size())]);
    else if constexpr (!std::is_empty_v<T>)
      boost::mp11::mp_with_index<boost::pfr::tuple_size_v<T>>(
          choose(boost::pfr::tuple_size_v<T>), [&](auto index) { change(boost::pfr::get<index>(value)); });
  }

 private:
  /// Containers stay small, as the time that an input takes grows with them.
  static constexpr std::size_t most_elements = 24;

  template <class T>
  T changed_number(T value) {
    const std::size_t choice = std::is_same_v<T, bool> ? 0 : choose(256);
    if constexpr (std::is_same_v<T, bool>) {
      return !value;
    } else if constexpr (boost::describe::has_describe_enumerators<T>::value) {
      using names = boost::describe::describe_enumerators<T>;
      return boost::mp11::mp_with_index<boost::mp11::mp_size<names>>(
          choice % boost::mp11::mp_size<names>::value,
          [](auto index) { return boost::mp11::mp_at<names, decltype(index)>::value; });
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(choice % 4);
    } else if constexpr (std::is_floating_point_v<T>) {
      const auto quarter = choice / 4;
      const auto number = static_cast<T>(quarter);
      if (choice % 4 == 0) return value + (number - 32) / 256;
      return choice % 4 == 1 ? -value : number / (choice % 4 == 2 ? 8 : 1);
    } else {
      if (choice < 128) return static_cast<T>(choice % 8);
      return static_cast<T>(choice < 224 ? static_cast<std::size_t>(value) + choice % 8 - 3 : choose(256));
    }
  }

  /// An earlier copy may share the object of a pointer, so the change is made to a new one.
  template <class T>
  void change_optional(T& value) {
    using held = std::remove_cvref_t<decltype(*value)>;
    if (value && choose(4) == 0) return value.reset();
    held next = value ? *value : held();
    change(next);
    if constexpr (std::is_same_v<T, std::shared_ptr<held>>)
      value = std::make_shared<held>(std::move(next));
    else
      value = std::move(next);
  }

  template <class T>
  void change_variant(T& value) {
    boost::mp11::mp_with_index<std::variant_size_v<T>>(choose(std::variant_size_v<T>), [&](auto index) {
      change(value.index() == index ? std::get<index>(value) : value.template emplace<index>());
    });
  }

  auto some_place(auto& container, std::size_t count) {
    return std::next(container.begin(), static_cast<std::ptrdiff_t>(choose(count)));
  }

  template <class T>
  void change_sequence(T& list) {
    const std::size_t size = list.size();
    const std::size_t action = size == 0 ? 0 : choose(8);
    if (action == 0) {
      list.resize(choose(4) != 0 ? std::min(size + 1, most_elements) : choose(most_elements));
      for (std::size_t i = size; i < list.size(); ++i) change(*std::next(list.begin(), static_cast<std::ptrdiff_t>(i)));
    } else if (action <= 3) {
      // A removal or an insertion, for a container that may have neither `erase` nor `insert`.
      if (action == 3 && size < most_elements) list.resize(size + 1);
      const auto place = some_place(list, list.size());
      std::rotate(place, action == 3 ? std::prev(list.end()) : std::next(place), list.end());
      if (action == 1) list.resize(size - 1);
    } else if (action == 4 && choose(2) == 0) {
      for (auto& element : list) change(element);
    } else {
      change(*some_place(list, size));
    }
  }

  template <class T>
  void change_keyed(T& container) {
    constexpr bool is_map = requires { typename T::mapped_type; };
    const std::size_t action = container.empty() ? 0 : choose(4);
    if (action == 0 && container.size() < most_elements) {
      typename T::key_type key{};
      for (std::size_t count = 1 + choose(2); count != 0; --count) change(key);
      if constexpr (is_map)
        container.insert(container.end(), typename T::value_type(std::move(key), typename T::mapped_type()));
      else
        container.insert(std::move(key));
    } else if (action == 1) {
      container.erase(some_place(container, container.size()));
    } else if constexpr (is_map) {
      change(some_place(container, container.size())->second);
    } else {
      auto node = container.extract(some_place(container, container.size()));
      change(node.value());
      container.insert(std::move(node));
    }
  }

  std::span<const std::byte> rest_;
};

}  // namespace fuzz
