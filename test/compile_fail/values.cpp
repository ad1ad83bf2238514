// Types that random_value cannot make, and misplaced retired members.
#include <map>
#include <random>
#include <string_view>
#include <vector>

#include <bitflect/snapshot.hpp>
#include <bitflect/values.hpp>
#include <bitflect/wire.hpp>

struct Token {
  int id = 0;
};

std::mt19937& generator();

#if defined(CASE_random_value_of_a_codec)  // error: random_value cannot make the type
// names: Token
template <>
struct bitflect::codec<Token> {
  static bool encode(auto& out, const Token& token) { return bitflect::encode_value(out, token.id); }
  static bool decode(auto& in, Token& token) { return bitflect::decode_value(in, token.id); }
};
const auto used = bitflect::random_value<std::vector<Token>>(generator());

#elif defined(CASE_view_as_received)  // error: a view would point into a temporary buffer
const auto used = bitflect::as_received(std::string_view("text"));

#elif defined(CASE_retired_member_still_there)  // error: the list lacks a member or a base
BITFLECT_STRUCT(Token, bitflect::retired<int>("id"));
const auto used = bitflect::measure(Token{});

#elif defined(CASE_when_retired)  // error: this member depends on a retired one
// names: "id"
BITFLECT_STRUCT(Token, bitflect::retired<bool>("old"), (id, when("old")));
const auto used = bitflect::measure(Token{});

#elif defined(CASE_unless_retired)  // error: this member depends on a retired one
// names: "id"
BITFLECT_STRUCT(Token, bitflect::retired<bool>("old"), (id, unless("old")));
const auto used = bitflect::measure(Token{});

#elif defined(CASE_gated_by_retired)  // error: this member depends on a retired one
// names: "id"
BITFLECT_STRUCT(Token, bitflect::retired<bool>("old"), (id, gated_by("old")));
const auto used = bitflect::measure(Token{});

#elif defined(CASE_same_as_retired)  // error: this member depends on a retired one
// names: "id"
BITFLECT_STRUCT(Token, bitflect::retired<int>("old"), (id, bitflect::same_as("old")));
const auto used = bitflect::measure(Token{});

#elif defined(CASE_equals_retired)  // error: this member depends on a retired one
// names: "id"
BITFLECT_STRUCT(Token, bitflect::retired<int>("old"), (id, when(bitflect::equals("old", 2))));
const auto used = bitflect::measure(Token{});

#elif defined(CASE_default_of_a_member)  // error: this is not an option for this place
// names: "id"
BITFLECT_STRUCT(Token, (id, bitflect::with_default(3)));
const auto used = bitflect::measure(Token{});

#elif defined(CASE_retired_member_in_each_as_delta)  // error: elements without a view, a retired member
// names: "tokens"
BITFLECT_STRUCT(Token, id, bitflect::retired<int>("age"));
struct Purse {
  std::vector<Token> tokens;
};
BITFLECT_STRUCT(Purse, (tokens, bitflect::each_as_delta));
const auto used = bitflect::measure(Purse{});

#elif defined(CASE_extensible_in_each_as_delta)  // error: cannot hold an extensible struct
// names: "tokens"
BITFLECT_STRUCT((Token, extensible), id);
struct Purse {
  std::vector<Token> tokens;
};
BITFLECT_STRUCT(Purse, (tokens, bitflect::each_as_delta));
const auto used = bitflect::measure(Purse{});

#elif defined(CASE_retired_entities)  // error: a map of entities cannot be retired
// names: "units"
BITFLECT_STRUCT(Token, id, (bitflect::retired<std::map<int, int>>("units")));
bitflect::snapshot_history<Token> history;
#endif
