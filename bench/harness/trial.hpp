// Checks and times one codec on one set of messages.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "codecs/bytes.hpp"
#include "workloads/members.hpp"

namespace bench {

template <class M>
struct corpus {
  std::vector<M> messages;
  std::size_t batch = 1;   ///< Messages between two readings of the clock. It divides their number.
  std::size_t passes = 1;  ///< Times that a batch is gone through between them.
  std::size_t items = 1;   ///< Figures are for one of this many items in a message.
};

/// Made on first use, so that a filtered run makes only what it needs. Copies share the messages.
template <class M>
class lazy_corpus {
 public:
  explicit lazy_corpus(std::function<corpus<M>()> make) : make_(std::move(make)) {}

  const corpus<M>& operator*() const {
    if (!*made_) *made_ = make_();
    return **made_;
  }

 private:
  std::function<corpus<M>()> make_;
  std::shared_ptr<std::optional<corpus<M>>> made_ = std::make_shared<std::optional<corpus<M>>>();
};

/// A message with quantised members overloads this.
template <class M>
bool has_arrived(const M& sent, const M& got) {
  return sent == got;
}

struct figures {
  double bytes, encode_ns, decode_ns;
};

class trial {
 public:
  virtual ~trial() = default;
  /// Encodes and decodes every message.
  virtual void run_round() = 0;
  /// Each batch counts with its fastest round: noise only ever adds time.
  [[nodiscard]] virtual figures best() const = 0;
};

template <class Codec, class M>
class codec_trial final : public trial {
 public:
  /// Throws unless every message survives a round trip into a used object.
  explicit codec_trial(const corpus<M>& set)
      : set_(set),
        encode_ns_(set.messages.size() / set.batch, std::numeric_limits<double>::max()),
        decode_ns_(encode_ns_) {
    for (const M& message : set.messages) {
      input bytes = codec_.encode(message, buffer_);
      while (!bytes.data() && buffer_.size() < largest_buffer) {
        buffer_.resize(buffer_.size() * 2);
        bytes = codec_.encode(message, buffer_);
      }
      places_.push_back({wire_.size(), bytes.size()});
      wire_.insert(wire_.end(), bytes.begin(), bytes.end());
      // Some codecs need their input aligned, or a spare word after it.
      wire_.resize((wire_.size() + 15) / 8 * 8);
      if (!bytes.data() || !codec_.decode(received(places_.size() - 1), into_) || !has_arrived(message, into_))
        throw std::runtime_error("a message did not survive the round trip");
      total_bytes_ += bytes.size();
    }
  }

  void run_round() override {
    move_buffers();
    const output out = output(buffer_).subspan(shift_);
    for (std::size_t batch = 0; batch < encode_ns_.size(); ++batch) {
      const std::size_t first = batch * set_.batch;
      for (std::size_t i = first; i < first + set_.batch; ++i) prefetch(i);
      time(encode_ns_[batch], first, [&](std::size_t i) { return codec_.encode(set_.messages[i], out).size(); });
      time(decode_ns_[batch], first, [&](std::size_t i) { return codec_.decode(received(i), into_); });
    }
  }

  [[nodiscard]] figures best() const override {
    const auto items = static_cast<double>(set_.messages.size() * set_.items);
    const auto mean = [&](const std::vector<double>& times) {
      return std::accumulate(times.begin(), times.end(), 0.0) / items / static_cast<double>(set_.passes);
    };
    return {static_cast<double>(total_bytes_) / items, mean(encode_ns_), mean(decode_ns_)};
  }

 private:
  static constexpr std::size_t largest_buffer = 1 << 24;
  static constexpr std::size_t cache_line = 64;

  struct place {
    std::size_t offset, size;
  };

  [[nodiscard]] input received(std::size_t i) const {
    return {wire_.data() + shift_ + places_[i].offset, places_[i].size};
  }

  /// At an unlucky distance between source and destination, memcpy can take fifteen times as long.
  void move_buffers() {
    constexpr std::size_t step = 5 * cache_line;
    shift_ += step;
    buffer_.resize(buffer_.size() + step);
    wire_.insert(wire_.begin(), step, std::byte{});
  }

  /// Brings a message into the cache without branching on it, which would train the predictor.
  BENCH_INLINE void prefetch(std::size_t i) const {
    const M& message = set_.messages[i];
    for (std::size_t at = 0; at < sizeof message; at += cache_line)
      __builtin_prefetch(reinterpret_cast<const char*>(&message) + at);
    if constexpr (listed<M>) {
      each_member(message, []<class T>(const T& member) BENCH_INLINE {
        if constexpr (is_vector<T>) __builtin_prefetch(member.data());
      });
    }
    const input bytes = received(i);
    for (const std::size_t at : {std::size_t{0}, bytes.size() / 2, bytes.size()}) __builtin_prefetch(bytes.data() + at);
  }

  void time(double& fastest, std::size_t first, auto work) {
    using clock = std::chrono::steady_clock;
    const std::size_t last = first + set_.batch;
    const auto start = clock::now();
    for (std::size_t left = set_.passes; left > 0; --left)
      for (std::size_t i = first; i < last; ++i) sink_ = work(i);
    fastest = std::min(fastest, std::chrono::duration<double, std::nano>(clock::now() - start).count());
  }

  const corpus<M>& set_;
  Codec codec_;
  std::vector<std::byte> buffer_ = std::vector<std::byte>(1200);
  std::vector<std::byte> wire_;
  std::vector<place> places_;
  std::size_t shift_ = 0;
  std::size_t total_bytes_ = 0;
  std::vector<double> encode_ns_, decode_ns_;
  M into_{};
  volatile std::size_t sink_ = 0;
};

}  // namespace bench
