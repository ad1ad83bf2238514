// The functions of <bitflect/client.h>.
#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <bitflect/client.h>
#include <bitflect/core/text.hpp>
#include <bitflect/snapshot/ack.hpp>

#include "../../schema/compact/compact.hpp"
#include "../schema_coder.hpp"
#include "../schema_receiver.hpp"
#include "../schema_uses.hpp"

namespace detail = bitflect::detail;
using bitflect::errc;
using detail::client_error;

static_assert(static_cast<int>(errc::out_of_date) == BITFLECT_OUT_OF_DATE);
static_assert(bitflect::max_bytes<bitflect::snapshot_ack> == BITFLECT_MAX_ACK_BYTES);
static_assert(sizeof(bitflect_value) == sizeof(detail::flat_value));

struct bitflect_schema {
  std::shared_ptr<const detail::schema> source;
};

struct bitflect_receiver : detail::schema_receiver {
  using schema_receiver::schema_receiver;

  std::string json;
};

struct bitflect_coder : detail::schema_coder {
  using schema_coder::schema_coder;

  std::string json;
  std::vector<std::byte> packet;
};

namespace {

int give(errc code, std::string_view message, bitflect_error* error) noexcept {
  if (error != nullptr && code != errc::none) {
    message = message.substr(0, sizeof error->message - 1);
    message = message.substr(0, detail::valid_utf8_prefix(std::as_bytes(std::span(message))));
    error->code = static_cast<int>(code);
    *std::ranges::copy(message, std::begin(error->message)).out = '\0';
  }
  return static_cast<int>(code);
}

/// Runs `work`, which gives a `client_error`. Only a lack of memory throws.
int guarded(bitflect_error* error, auto work) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
#endif
    const client_error problem = work();
    return give(problem.code, problem.message, error);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  } catch (...) {
    return give(errc::too_large, "there is not enough memory", error);
  }
#endif
}

/// For the result of a call that has failed.
client_error is_null(const char* name) { return {errc::invalid_value, std::string("the ") + name + " is null"}; }

std::span<const std::byte> bytes_at(const void* data, std::size_t size) {
  return {static_cast<const std::byte*>(data), data != nullptr ? size : 0};
}

std::vector<detail::flat_value> copy_of(const bitflect_value* values, std::size_t count) {
  std::vector<detail::flat_value> copy(values != nullptr ? count : 0);
  std::ranges::copy(bytes_at(values, count * sizeof *values), std::as_writable_bytes(std::span(copy)).begin());
  return copy;
}

bitflect::limits limits_of(std::size_t max_decoded_bytes, std::size_t max_depth) {
  const bitflect::limits usual;
  return {max_decoded_bytes != 0 ? max_decoded_bytes : usual.max_decoded_bytes,
          max_depth != 0 ? max_depth : usual.max_depth};
}

}  // namespace

bitflect_schema* bitflect_schema_open(const void* bytes, size_t size, bitflect_error* error) {
  bitflect_schema* opened = nullptr;
  guarded(error, [&]() -> client_error {
    std::string problem;
    auto source = detail::load_compact_schema(bytes_at(bytes, size), problem);
    if (source == nullptr) return {errc::invalid_value, detail::printable(problem)};
    if (problem = detail::why_only_cpp(*source); !problem.empty()) return {errc::unknown_type, problem};
    opened = new bitflect_schema{std::move(source)};
    return {};
  });
  return opened;
}

void bitflect_schema_close(bitflect_schema* schema) { delete schema; }

uint64_t bitflect_schema_hash(const bitflect_schema* schema) {
  return detail::find_hash(*schema->source, "hash").value_or(0);
}

bitflect_receiver* bitflect_receiver_open(const bitflect_schema* schema, const void* model, size_t model_size,
                                          bitflect_error* error) {
  bitflect_receiver* opened = nullptr;
  guarded(error, [&]() -> client_error {
    if (schema == nullptr) return is_null("schema");
    const detail::schema& world = *schema->source;
    if (const std::string cause = detail::why_no_world(world); !cause.empty())
      return {errc::unknown_type, detail::printable(world.name + ": " + cause)};
    auto layout = detail::lay_out_records(schema->source, detail::hashes_in(world).value_or(detail::schema_hashes{}));
    detail::report failure;
    const auto tables = model == nullptr ? detail::untrained_model(std::move(layout))
                                         : detail::load_model(std::move(layout), bytes_at(model, model_size), failure);
    if (tables == nullptr) return detail::error_of(failure, world);
    opened = new bitflect_receiver(tables);
    return {};
  });
  return opened;
}

void bitflect_receiver_close(bitflect_receiver* receiver) { delete receiver; }

void bitflect_receiver_set_limits(bitflect_receiver* receiver, size_t max_decoded_bytes, size_t max_depth) {
  receiver->bounds = limits_of(max_decoded_bytes, max_depth);
}

int bitflect_receiver_read(bitflect_receiver* receiver, const void* packet, size_t size, bitflect_error* error) {
  return guarded(error,
                 [&] { return receiver != nullptr ? receiver->read(bytes_at(packet, size)) : is_null("receiver"); });
}

size_t bitflect_receiver_ack(const bitflect_receiver* receiver, void* buffer, size_t size) {
  const bitflect::result written =
      bitflect::encode(receiver->ack(), std::span(static_cast<std::byte*>(buffer), buffer != nullptr ? size : 0));
  return written ? written.bytes() : 0;
}

void bitflect_receiver_ack_values(const bitflect_receiver* receiver, bitflect_value* values) {
  const bitflect::snapshot_ack ack = receiver->ack();
  values[0].whole = ack.sequence;
  values[1].whole = static_cast<std::int64_t>(ack.missed);
  values[2].whole = ack.check;
}

const char* bitflect_receiver_json(bitflect_receiver* receiver) {
  const int code = guarded(nullptr, [&] {
    receiver->json = detail::to_json(receiver->world());
    return client_error{};
  });
  return code == 0 ? receiver->json.c_str() : nullptr;
}

const bitflect_changes* bitflect_receiver_changes(const bitflect_receiver* receiver) { return &receiver->changes(); }

int bitflect_receiver_map(const bitflect_receiver* receiver, const char* name) {
  const std::size_t map = receiver->find_map(name);
  return map != detail::none ? static_cast<int>(map) : -1;
}

int64_t bitflect_receiver_find(const bitflect_receiver* receiver, uint32_t map, const bitflect_value* key,
                               size_t count) {
  std::uint32_t id = detail::no_slot;
  guarded(nullptr, [&] {
    id = receiver->find(map, copy_of(key, count));
    return client_error{};
  });
  return id != detail::no_slot ? std::int64_t{id} : -1;
}

int bitflect_receiver_time_of(bitflect_receiver* receiver, uint32_t map, uint32_t id, bitflect_value* time) {
  std::optional<detail::flat_value> found;
  guarded(nullptr, [&] {
    found = receiver->time_of(map, id);
    return client_error{};
  });
  if (found) *time = std::bit_cast<bitflect_value>(*found);
  return found ? 1 : 0;
}

bitflect_coder* bitflect_coder_open(const bitflect_schema* schema, bitflect_error* error) {
  bitflect_coder* opened = nullptr;
  guarded(error, [&] {
    if (schema == nullptr) return is_null("schema");
    opened = new bitflect_coder(schema->source);
    return client_error{};
  });
  return opened;
}

void bitflect_coder_close(bitflect_coder* coder) { delete coder; }

void bitflect_coder_set_limits(bitflect_coder* coder, size_t max_decoded_bytes, size_t max_depth) {
  coder->bounds = limits_of(max_decoded_bytes, max_depth);
}

// A message may have no values and no bytes, and null means failure.

const bitflect_value* bitflect_coder_decode(bitflect_coder* coder, const void* packet, size_t size, size_t* count,
                                            bitflect_error* error) {
  static constexpr bitflect_value nothing{};
  const int code = guarded(error, [&] {
    return coder != nullptr ? detail::error_of(coder->decode(bytes_at(packet, size))) : is_null("coder");
  });
  const std::span values = code == 0 ? coder->values.from(0) : std::span<const detail::flat_value>();
  if (count != nullptr) *count = values.size();
  if (code != 0) return nullptr;
  return values.empty() ? &nothing : reinterpret_cast<const bitflect_value*>(values.data());
}

const char* bitflect_coder_json(bitflect_coder* coder, const void* packet, size_t size, bitflect_error* error) {
  const int code = guarded(error, [&] {
    if (coder == nullptr) return is_null("coder");
    detail::datum value;
    const detail::failure problem = detail::decode_packet(coder->source(), bytes_at(packet, size), value,
                                                          detail::keeping::text, nullptr, {.bounds = coder->bounds});
    if (!problem) coder->json = detail::to_json(value);
    return detail::error_of(problem);
  });
  return code == 0 ? coder->json.c_str() : nullptr;
}

const uint8_t* bitflect_coder_encode(bitflect_coder* coder, const bitflect_value* values, size_t count, size_t* size,
                                     bitflect_error* error) {
  return bitflect_coder_encode_with_answers(coder, values, count, nullptr, 0, size, error);
}

const uint8_t* bitflect_coder_encode_with_answers(bitflect_coder* coder, const bitflect_value* values, size_t count,
                                                  const uint8_t* answers, size_t answer_count, size_t* size,
                                                  bitflect_error* error) {
  static constexpr std::uint8_t nothing = 0;
  const int code = guarded(error, [&] {
    if (coder == nullptr) return is_null("coder");
    const std::span given(answers, answers != nullptr ? answer_count : 0);
    const detail::failure problem =
        detail::encode_flat(coder->source(), copy_of(values, count), {given}, coder->packet);
    return client_error{problem.code, problem ? problem.text() : ""};
  });
  if (size != nullptr) *size = code == 0 ? coder->packet.size() : 0;
  if (code != 0) return nullptr;
  return coder->packet.empty() ? &nothing : reinterpret_cast<const std::uint8_t*>(coder->packet.data());
}
