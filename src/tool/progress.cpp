// Shows on standard error how far a long command has come.
#include "progress.hpp"

#include <algorithm>
#include <iostream>

#include <bitflect/schema/datum.hpp>

namespace bitflect::tool {

progress_bar::progress_bar(const std::string& label, std::uint64_t silent_for)
    : label_(detail::printable(label)), least_step_(silent_for), next_(silent_for) {}

progress_bar::~progress_bar() {
  if (redraws_ && has_shown_) std::cerr << '\n';
}

void progress_bar::show(std::uint64_t done, std::uint64_t all) {
  if (done < next_ && (done != all || !has_shown_)) return;
  has_shown_ = true;
  next_ = done + (redraws_ ? least_step_ / 4 : std::max(std::max(all, done) / 10, least_step_));
  std::string line =
      label_ + ' ' + (done <= all ? std::to_string(100 * done / all) + '%' : std::to_string(done / mebibyte) + " MiB");
  if (redraws_ && done <= all) {
    const auto filled = static_cast<std::size_t>(30 * done / all);
    line += " [" + std::string(filled, '#') + std::string(30 - filled, ' ') + ']';
  }
  std::cerr << (redraws_ ? '\r' + line : line + '\n');
}

}  // namespace bitflect::tool
