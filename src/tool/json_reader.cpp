// Reads JSON, and schemas in it. nlohmann/json is slow to compile, so only this file includes it.
#include "json_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include <bitflect/core/limits.hpp>

#include "bad_input.hpp"
#include "schema/cursors.hpp"
#include "text_reader.hpp"

namespace bitflect::tool {
namespace {

using detail::datum;

/// Above what any message that decodes can reach: a value takes at most two levels.
constexpr std::size_t deepest = 2 * detail::nodes_a_struct * limits{}.max_depth + 8;

/// Each takes about 100 bytes of memory.
constexpr std::size_t most_values = 4'000'000;

/// Whether a JSON number has a digit other than 0 after the point, once its exponent has moved that.
bool has_fraction(const std::string& number) {
  const std::size_t end = std::min(number.find_first_of("eE"), number.size());
  const std::size_t last = number.find_last_of("123456789", end);
  const std::size_t point = std::min(number.find('.'), end);
  const long long places = static_cast<long long>(last) - static_cast<long long>(point) + (last < point ? 1 : 0);
  return last != std::string::npos && places > (end != number.size() ? std::strtoll(&number[end + 1], nullptr, 10) : 0);
}

/// The members that nlohmann's SAX parser calls.
class datum_builder {
 public:
  explicit datum_builder(const std::string& text) : in_(text) {}

  datum read() {
    nlohmann::json::sax_parse(in_, this);
    return std::move(root_);
  }

  bool null() { return put({}); }
  bool boolean(bool value) { return put(datum::of(value)); }
  /// It is called only after a minus sign.
  bool number_integer(std::int64_t value) { return put(value == 0 ? datum::of(-0.0) : datum::of(value)); }
  bool number_unsigned(std::uint64_t value) { return put(datum::of(value)); }
  bool number_float(double value, const std::string& text) {
    datum number = datum::of(value);
    if (value == std::trunc(value) && has_fraction(text)) number.text = text;
    return put(std::move(number));
  }
  bool string(const std::string& value) { return put(datum::of(value)); }
  bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(datum::form::object); }
  bool start_array(std::size_t /*size*/) { return open(datum::form::list); }
  bool end_object() { return end_array(); }

  bool end_array() {
    datum whole = std::move(open_.back().value);
    open_.pop_back();
    return put(std::move(whole));
  }

  bool key(const std::string& name) {
    if (!open_.back().keys.insert(name).second) refuse(bytes_read(), "the key \"" + name + "\" is there twice");
    open_.back().key = name;
    return true;
  }

  bool parse_error(std::size_t end, const std::string& /*token*/, const nlohmann::json::exception& error) {
    // The text starts with the error's number and its own idea of the place, and may quote a token of any length.
    std::string cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find("] ") + 2);
    if (cause.starts_with("invalid literal"))
      cause = R"(it has no comments or bare words; text, "NaN" and "Infinity" need double quotes)";
    refuse(end, "bad JSON: " + cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 160)));
  }

 private:
  struct level {
    datum value;
    std::string key{};
    std::set<std::string> keys{};
  };

  bool open(datum::form type) {
    if (open_.size() == deepest) refuse(bytes_read(), "the nesting is deeper than " + std::to_string(deepest));
    open_.push_back({{type}});
    return true;
  }

  bool put(datum value) {
    if (++values_ > most_values)
      refuse(bytes_read(), "the JSON is over the limit of " + std::to_string(most_values) + " values");
    if (open_.empty())
      root_ = std::move(value);
    else if (level& parent = open_.back(); parent.value.type == datum::form::list)
      parent.value.push(std::move(value));
    else
      parent.value.add(parent.key, std::move(value));
    return true;
  }

  std::size_t bytes_read() { return static_cast<std::size_t>(std::streamoff(in_.tellg())); }

  [[noreturn]] void refuse(std::size_t end, const std::string& cause) const {
    throw bad_input(place_in(in_.str(), end - 1), cause);
  }

  std::istringstream in_;
  std::vector<level> open_;
  datum root_;
  std::size_t values_ = 0;
};

}  // namespace

datum read_json(std::string_view file) { return datum_builder(utf8_text(file)).read(); }

std::shared_ptr<const detail::schema> read_schema(std::string_view file) {
  std::string problem;
  if (auto sound = detail::load_schema({read_json(file), {}}, problem)) return sound;
  throw bad_input("bad schema", problem);
}

}  // namespace bitflect::tool
