/* The C interface of libbitflect_client, for clients in other languages. docs/clients.md has an example.
 *
 * Every `error` may be null. A function that gives an int gives 0, or a bitflect_errc. Threads may share a schema, and
 * each other object is for one thread at a time. What a function points to belongs to its object, and lasts until the
 * object's next read, decode or encode. */
#ifndef BITFLECT_CLIENT_H
#define BITFLECT_CLIENT_H

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-identifier-naming): this is C99 */
#include <stddef.h>
#include <stdint.h>

#if defined(BITFLECT_CLIENT_EXPORTS) && defined(_WIN32)
#define BITFLECT_CLIENT_API __declspec(dllexport)
#elif defined(BITFLECT_CLIENT_EXPORTS)
#define BITFLECT_CLIENT_API __attribute__((visibility("default")))
#else
#define BITFLECT_CLIENT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The values of bitflect::errc, which <bitflect/core/error.hpp> explains. A lack of memory is BITFLECT_TOO_LARGE. */
typedef enum bitflect_errc {
  BITFLECT_OK,
  BITFLECT_BUFFER_TOO_SMALL,
  BITFLECT_TRUNCATED,
  BITFLECT_TRAILING_DATA,
  BITFLECT_OVER_LIMIT,
  BITFLECT_OUT_OF_RANGE,
  BITFLECT_INVALID_VALUE,
  BITFLECT_STRAY_BITS,
  BITFLECT_NOT_CANONICAL,
  BITFLECT_TOO_DEEP,
  BITFLECT_TOO_LARGE,
  BITFLECT_REJECTED,
  BITFLECT_UNKNOWN_TYPE,
  BITFLECT_OTHER_SCHEMA,
  BITFLECT_OUT_OF_DATE
} bitflect_errc;

/* It is filled only by a call that fails. */
typedef struct bitflect_error {
  int32_t code;
  char message[508]; /* The member and the cause, in UTF-8 and ended by a zero. */
} bitflect_error;

/* A message is a flat array of these, with one thing after another:
 *
 *   bool, integer, enum, flags     whole
 *   float, double                  real
 *   unit vector, quaternion        a real for each component
 *   struct                         its members in list order; one that did not travel has the value that C++ gives it
 *   optional, pointer              0, or 1 and the value
 *   array                          its elements
 *   sequence, set, map             the count, then each element, key, or key and value
 *   string                         the count of its code units, then the units as in memory, filled up with zeros
 *   variant                        the index of the alternative, then its value
 *   packet of a message set        the count of its messages, then each one's id and value */
typedef union bitflect_value {
  int64_t whole; /* A uint64_t keeps its bits. */
  double real;
} bitflect_value;

/* Schemas */

typedef struct bitflect_schema bitflect_schema;

/* Takes the output of `bitflect generate compact`. It refuses a schema with a user's codec. */
BITFLECT_CLIENT_API bitflect_schema* bitflect_schema_open(const void* bytes, size_t size, bitflect_error* error);
/* Receivers and coders that were opened with it stay usable. Each function that closes accepts null. */
BITFLECT_CLIENT_API void bitflect_schema_close(bitflect_schema* schema);
/* The C++ schema_hash. */
BITFLECT_CLIENT_API uint64_t bitflect_schema_hash(const bitflect_schema* schema);

/* Snapshots */

typedef struct bitflect_receiver bitflect_receiver;

/* `model` is the server's model file, or null if it has none. */
BITFLECT_CLIENT_API bitflect_receiver* bitflect_receiver_open(const bitflect_schema* schema, const void* model,
                                                              size_t model_size, bitflect_error* error);
BITFLECT_CLIENT_API void bitflect_receiver_close(bitflect_receiver* receiver);
/* Sets the members of bitflect::limits. A zero gives the default. */
BITFLECT_CLIENT_API void bitflect_receiver_set_limits(bitflect_receiver* receiver, size_t max_decoded_bytes,
                                                      size_t max_depth);

/* Takes one whole packet. After a failure the world is as it was, and there are no events. A late or repeated packet
 * gives BITFLECT_OUT_OF_DATE. */
BITFLECT_CLIENT_API int bitflect_receiver_read(bitflect_receiver* receiver, const void* packet, size_t size,
                                               bitflect_error* error);

#define BITFLECT_MAX_ACK_BYTES 16

/* Writes the snapshot_ack as a native message. Gives its size, or 0 if it does not fit. */
BITFLECT_CLIENT_API size_t bitflect_receiver_ack(const bitflect_receiver* receiver, void* buffer, size_t size);
/* Gives it as three values instead, for a message that holds it. */
BITFLECT_CLIENT_API void bitflect_receiver_ack_values(const bitflect_receiver* receiver, bitflect_value* values);

/* The world, as the tool prints it. It is null if memory runs out. */
BITFLECT_CLIENT_API const char* bitflect_receiver_json(bitflect_receiver* receiver);

typedef enum bitflect_event_kind {
  BITFLECT_ADDED,
  BITFLECT_CHANGED,
  BITFLECT_REMOVED,
  BITFLECT_GLOBALS, /* The world's members other than its maps have changed. */
  BITFLECT_TIME     /* Of those members, only the snapshot_time has. */
} bitflect_event_kind;

/* Its bytes are a native message of the key and then the entity, and its values are the same. A removal has the last
 * bytes, and the values of the key alone. BITFLECT_GLOBALS and BITFLECT_TIME have the world, with empty maps. */
typedef struct bitflect_event {
  uint32_t kind; /* A bitflect_event_kind. */
  uint32_t map;  /* Maps are numbered in the order of the world's members. The other members count as the last. */
  uint32_t id;   /* A small number that stands for the key in its map, from its addition to its removal. */
  uint32_t first_byte;
  uint32_t byte_count;
  uint32_t first_value;
  uint32_t value_count;
} bitflect_event;

typedef struct bitflect_changes {
  const bitflect_event* events; /* The other members come first, then each map, with its removals first. */
  size_t event_count;
  const uint8_t* bytes;
  size_t byte_count;
  const bitflect_value* values;
  size_t value_count;
} bitflect_changes;

/* What the last packet did. The address stays the same for the receiver's life. */
BITFLECT_CLIENT_API const bitflect_changes* bitflect_receiver_changes(const bitflect_receiver* receiver);

/* The number of the map with this member's name, or -1. */
BITFLECT_CLIENT_API int bitflect_receiver_map(const bitflect_receiver* receiver, const char* name);
/* The id of the entity whose key has these values, or -1. */
BITFLECT_CLIENT_API int64_t bitflect_receiver_find(const bitflect_receiver* receiver, uint32_t map,
                                                   const bitflect_value* key, size_t count);
/* Gives 1 and a snapshot_time at which the server had exactly the state that this client holds, or else 0. */
BITFLECT_CLIENT_API int bitflect_receiver_time_of(bitflect_receiver* receiver, uint32_t map, uint32_t id,
                                                  bitflect_value* time);

/* Whole messages, and packets of a message set */

typedef struct bitflect_coder bitflect_coder;

BITFLECT_CLIENT_API bitflect_coder* bitflect_coder_open(const bitflect_schema* schema, bitflect_error* error);
BITFLECT_CLIENT_API void bitflect_coder_close(bitflect_coder* coder);
BITFLECT_CLIENT_API void bitflect_coder_set_limits(bitflect_coder* coder, size_t max_decoded_bytes, size_t max_depth);

/* These give null after a failure. */
BITFLECT_CLIENT_API const bitflect_value* bitflect_coder_decode(bitflect_coder* coder, const void* packet, size_t size,
                                                                size_t* count, bitflect_error* error);
BITFLECT_CLIENT_API const char* bitflect_coder_json(bitflect_coder* coder, const void* packet, size_t size,
                                                    bitflect_error* error);
/* It sorts the keys of sets and maps. Those that a C++ operator of yours sorts must be given in that order. */
BITFLECT_CLIENT_API const uint8_t* bitflect_coder_encode(bitflect_coder* coder, const bitflect_value* values,
                                                         size_t count, size_t* size, bitflect_error* error);
/* The library cannot run your C++ predicates, so the call above fails at a member that has any. This call takes one
 * byte for each such member that is in `values`, in the order in which they start there: 1 to send it, or 0 to leave it
 * out. A member that a condition leaves out needs one too. */
BITFLECT_CLIENT_API const uint8_t* bitflect_coder_encode_with_answers(bitflect_coder* coder,
                                                                      const bitflect_value* values, size_t count,
                                                                      const uint8_t* answers, size_t answer_count,
                                                                      size_t* size, bitflect_error* error);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size,readability-identifier-naming) */
#endif
