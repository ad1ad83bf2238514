// The smallest file that encodes and decodes the three messages. HAND_WRITTEN chooses the codec, and ONLY one message.
#include "workloads/messages.hpp"

#ifdef HAND_WRITTEN
#include "codecs/hand_written.hpp"
using codec = bench::hand_written;
#else
#include "codecs/library.hpp"
#include "workloads/annotations.hpp"
using codec = bench::library<>;
#endif

template <class M>
struct calls {
  static bench::input encode(const M& message, bench::output out) { return codec::encode(message, out); }
  static bool decode(bench::input in, M& message) { return codec::decode(in, message); }
};

#ifdef ONLY
template struct calls<bench::ONLY>;
#else
template struct calls<bench::action>;
template struct calls<bench::effect>;
template struct calls<bench::wide>;
#endif
