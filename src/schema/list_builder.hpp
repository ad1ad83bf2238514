// Gathers the elements of a list, and keeps no more of them than it is asked to.
#pragma once

#include <algorithm>
#include <utility>

#include "codec.hpp"

namespace bitflect::detail {

class list_builder {
 public:
  explicit list_builder(keeping kept) : kept_(kept) {}

  void add(datum element) {
    if (kept_ == keeping::tree) {
      list_.push(std::move(element));
      return;
    }
    list_.type = datum::form::written;
    if (kept_ == keeping::nothing) return;
    breaks_ = breaks_ || element.has_parts();
    list_.text += list_.text.empty() ? "[\n" : ",\n";
    list_.text += to_json_lines(element);
  }

  datum finish() {
    if (!list_.text.empty()) {
      if (!breaks_) std::ranges::replace(list_.text.erase(1, 1), '\n', ' ');
      list_.text += breaks_ ? "\n]" : "]";
    }
    return std::move(list_);
  }

 private:
  keeping kept_;
  datum list_{datum::form::list};
  bool breaks_ = false;
};

}  // namespace bitflect::detail
