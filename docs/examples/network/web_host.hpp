// Serves a folder's files and WebSockets on 127.0.0.1. It knows no message types.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "bad_network.hpp"

class WebLink {
 public:
  virtual ~WebLink() = default;

  virtual void send(std::span<const std::byte> packet) = 0;
  virtual std::vector<Packet> take_received() = 0;
  /// After all that waits has been sent.
  virtual void close() = 0;
  [[nodiscard]] virtual bool is_open() const = 0;
};

/// All its work is done inside `run_until`.
class WebHost {
 public:
  /// Opens a free port.
  explicit WebHost(const std::filesystem::path& folder);

  [[nodiscard]] std::uint16_t port() const;
  void run_until(std::chrono::steady_clock::time_point end);
  std::vector<std::shared_ptr<WebLink>> take_new_links();

 private:
  struct State;
  std::shared_ptr<State> state_;
};
