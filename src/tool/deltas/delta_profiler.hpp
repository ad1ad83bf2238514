// Profiles the deltas between the whole messages of a recording, plain and under a model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <bitflect/inspect/reports.hpp>
#include <bitflect/model/runtime.hpp>

#include "modelled_bits.hpp"

namespace bitflect::tool {

struct delta_profile {
  struct row {
    std::string path;
    std::size_t depth;
    double plain;  ///< In bits a packet, with the members inside it.
    double modelled;
  };

  [[nodiscard]] std::string title() const;
  [[nodiscard]] std::string text(style look) const;

  std::uint64_t pairs = 0;
  std::size_t back = 1;
  bool has_plain = false;  ///< The schema describes its deltas.
  bool has_model = false;
  std::vector<row> rows;  ///< The first is the message. Members that cost nothing are left out.
};

class delta_profiler {
 public:
  /// `model` may be null. Each baseline is `back` snapshots old.
  delta_profiler(std::shared_ptr<const detail::record_layout> layout, std::shared_ptr<const detail::coding_model> model,
                 std::size_t back);

  /// The packet is a good one.
  void add(std::span<const std::byte> packet);
  [[nodiscard]] delta_profile report() const;

 private:
  struct snapshot {
    detail::encoded_value encoding;
    detail::datum value;
  };

  /// `baseline` becomes `value`.
  void count_plain(detail::datum& baseline, const detail::datum& value);
  void count_modelled(const detail::encoded_value& baseline, const detail::encoded_value& value);

  std::shared_ptr<const detail::record_layout> layout_;
  std::shared_ptr<const detail::coding_model> model_;
  std::size_t back_;
  std::deque<snapshot> recent_;
  std::uint64_t pairs_ = 0;
  member_bits members_;
  modelled_bits modelled_;
};

}  // namespace bitflect::tool
