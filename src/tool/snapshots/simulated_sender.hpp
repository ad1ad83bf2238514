// Runs a real sender over recorded worlds, for one client that sees everything and loses nothing.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "training/recorded_world.hpp"

namespace bitflect::tool {

struct simulated_link {
  detail::link_kind kind = detail::link_kind::repeating;
  std::size_t back = 1;  ///< The newest packet that is acknowledged is so many back. A reliable link ignores it.
};

class simulated_sender {
 public:
  simulated_sender(const std::shared_ptr<const detail::coding_model>& model, simulated_link link);

  /// Takes the whole message of the next tick. The packet lasts until the next call, and is empty after a failure.
  std::span<const std::byte> send(std::span<const std::byte> world);

 private:
  std::shared_ptr<const detail::schema> source_;
  simulated_link link_;
  detail::recorded_world world_;
  std::shared_ptr<detail::sender_core> sender_;
};

}  // namespace bitflect::tool
