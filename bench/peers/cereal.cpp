// The workloads through cereal's binary archives, reused, over a stream that works in place.
#include <cstring>
#include <istream>
#include <streambuf>

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/vector.hpp>

#include "workloads/traffic.hpp"

namespace bench {

template <class Archive, listed M>
void serialize(Archive& archive, M& message) {
  each_member(message, [&](auto& member) { archive(member); });
}

namespace {

/// Spares cereal the allocations and copies of a string stream.
class span_stream : public std::streambuf {
 public:
  input unread;
  output unwritten;

 private:
  std::streamsize xsputn(const char* from, std::streamsize count) override {
    const auto size = static_cast<std::size_t>(count);
    if (size == 0 || size > unwritten.size()) return 0;
    std::memcpy(unwritten.data(), from, size);
    unwritten = unwritten.subspan(size);
    return count;
  }

  std::streamsize xsgetn(char* to, std::streamsize count) override {
    const auto size = static_cast<std::size_t>(count);
    if (size == 0 || size > unread.size()) return 0;
    std::memcpy(to, unread.data(), size);
    unread = unread.subspan(size);
    return count;
  }
};

/// cereal reports failure by an exception, which ends the run.
class cereal_codec {
 public:
  template <class M>
  [[gnu::noinline]] input encode(const M& message, output out) {
    bytes_.unwritten = out;
    writer_(message);
    return out.first(out.size() - bytes_.unwritten.size());
  }

  template <class M>
  [[gnu::noinline]] bool decode(input in, M& message) {
    bytes_.unread = in;
    reader_(message);
    return true;
  }

 private:
  span_stream bytes_;
  std::iostream stream_{&bytes_};
  cereal::BinaryOutputArchive writer_{stream_};
  cereal::BinaryInputArchive reader_{stream_};
};

const registration rows([] { add_to_workloads<cereal_codec>("cereal"); });

}  // namespace
}  // namespace bench
