// Records an error and turns it into text.
#include <bitflect/core/hide_macros.inc>

#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include <bitflect/core/cursor.hpp>
#include <bitflect/core/error.hpp>
#include <bitflect/core/result.hpp>
#include <bitflect/core/text.hpp>

namespace bitflect {
namespace {

/// It is an object and not a literal, so that its address tells it from a codec's cause with the same words.
constexpr auto out_of_room_cause = std::to_array("the message does not fit the buffer of {} bytes");

template <class Number>
std::string shortest_text(Number value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string to_text(const detail::argument& value) {
  using kind = detail::argument::kind;
  switch (value.type) {
    case kind::natural:
      return std::to_string(value.bits);
    case kind::integer:
      return std::to_string(static_cast<std::int64_t>(value.bits));
    case kind::single:
      return shortest_text(static_cast<float>(std::bit_cast<double>(value.bits)));
    case kind::real:
      return shortest_text(std::bit_cast<double>(value.bits));
    case kind::type:
      return detail::type_name(value.text);
    case kind::text:
      break;
  }
  return value.text;
}

/// The template argument in a signature: "[with T = X]" on g++, "[T = X]" on clang, "signature_of<X>(" on MSVC.
std::string_view template_argument(std::string_view signature) {
  if (const std::size_t at = signature.find("T = "); at != std::string_view::npos)
    return signature.substr(at + 4, signature.rfind(']') - at - 4);
  const std::size_t open = signature.find('<');
  if (open == std::string_view::npos) return "message";
  return signature.substr(open + 1, signature.rfind('>') - open - 1);
}

}  // namespace

std::string detail::type_name(const char* signature) {
  const std::string_view full = template_argument(signature);
  std::string name;
  int depth = 0;
  for (const char next : full) {
    if (next == '<' || next == '(') ++depth;
    if (depth == 0) name += next;
    if (next == '>' || next == ')') --depth;
    if (name.ends_with("::") || name == "struct " || name == "class ") name.clear();
  }
  return name.empty() ? "message" : name;
}

std::string detail::quoted_key(std::string_view key) {
  std::string text = "\"";
  for (std::string_view rest = key.substr(0, shown_key_bytes); !rest.empty();) {
    std::span<const std::byte> after = std::as_bytes(std::span(rest));
    const char32_t character = take_utf8(after);
    const bool is_shown = character != not_a_character && character >= 0x20 && (character < 0x7f || character >= 0xa0);
    const std::size_t length = is_shown ? rest.size() - after.size() : 1;
    if (character == '"' || character == '\\') text += '\\';
    if (is_shown) {
      text += rest.substr(0, length);
    } else {
      constexpr std::string_view digits = "0123456789abcdef";
      const auto byte = static_cast<unsigned char>(rest.front());
      text += {'\\', 'x', digits[byte / 16U], digits[byte % 16U]};
    }
    rest.remove_prefix(length);
  }
  return text.append(key.size() > shown_key_bytes ? "...\"" : "\"");
}

std::string error::path() const {
  std::string text = root_ != nullptr ? detail::type_name(root_) : "";
  const auto append = [&](const step& next) {
    // With `+` and a literal on the left, g++ 12 gives a false -Wrestrict at -O3.
    if (next.type == step::kind::member) {
      text.append(".").append(next.value.text);
    } else if (next.type == step::kind::text) {
      const char* const stored = key_texts_.data() + next.value.bits;
      text.append("[").append(detail::quoted_key({stored + 1, static_cast<std::size_t>(*stored)})).append("]");
    } else {
      text.append(next.type == step::kind::position ? "[#" : "[").append(to_text(next.value)).append("]");
    }
  };
  // The first half of `steps_` holds the innermost steps; the second is a ring that ends up with the outermost.
  const std::size_t half = steps_.size() / 2;
  const std::size_t outer = depth_ > half ? detail::lesser(depth_ - half, half) : 0;
  for (std::size_t i = 1; i <= outer; ++i) append(steps_[half + (depth_ - i) % half]);
  if (depth_ > steps_.size()) text.append(".(").append(std::to_string(depth_ - steps_.size())).append(" more)");
  for (std::size_t i = detail::lesser(depth_, half); i-- > 0;) append(steps_[i]);
  return text;
}

std::string detail::cause_text(const char* cause, const std::array<argument, 3>& values) {
  std::string text;
  std::string_view rest = cause;
  for (const argument& value : values) {
    const std::size_t at = rest.find("{}");
    if (at == std::string_view::npos) break;
    text.append(rest.substr(0, at)).append(to_text(value));
    rest.remove_prefix(at + 2);
  }
  return text.append(rest);
}

std::string error::message() const {
  if (code == errc::none) return cause_;
  std::string text = path();
  if (!text.empty()) text += ": ";
  return text + detail::cause_text(cause_, arguments_) + " (at bit " + std::to_string(bit_offset) + ")";
}

void detail::report::start(errc code, std::uint64_t bit_offset, const char* cause, argument a, argument b,
                           argument c) noexcept {
  if (failed()) return;
  error& first = *::new (&slot_.value) error;
  slot_.filled = true;
  first.code = code;
  first.bit_offset = bit_offset;
  first.cause_ = cause;
  first.arguments_ = {a, b, c};
}

void detail::report::start_out_of_room(std::uint64_t bit_offset, std::size_t capacity) noexcept {
  start(errc::buffer_too_small, bit_offset, out_of_room_cause.data(), argument(capacity));
}

bool detail::report::is_out_of_room(const error& failure) noexcept {
  return failure.cause_ == out_of_room_cause.data();
}

void detail::report::add_step(const char* member, std::size_t index) noexcept {
  if (member != nullptr)
    add({error::step::kind::member, argument(static_text{member})});
  else
    add_key(argument(index));
}

void detail::report::add_position(std::size_t position) noexcept {
  add({error::step::kind::position, argument(position)});
}

void detail::report::add_key(argument number) noexcept { add({error::step::kind::number, number}); }

void detail::report::add_key(std::string_view text, std::size_t position) noexcept {
  error& target = slot_.value;
  const std::size_t start = target.key_texts_size_;
  const std::size_t length = lesser(text.size(), shown_key_bytes + 1);  // One more shows that it was cut.
  if (start + 1 + length > target.key_texts_.size()) {
    add_position(position);
    return;
  }
  target.key_texts_[start] = static_cast<char>(length);
  target.key_texts_size_ += 1 + text.copy(target.key_texts_.data() + start + 1, length);
  add({error::step::kind::text, argument(start)});
}

void detail::report::add(const error::step& next) noexcept {
  error& target = slot_.value;
  const std::size_t half = target.steps_.size() / 2;
  target.steps_[target.depth_ < half ? target.depth_ : half + target.depth_ % half] = next;
  ++target.depth_;
}

result detail::report::finish(const char* root_signature) noexcept {
  slot_.value.root_ = root_signature;
  return result(slot_.value);
}

}  // namespace bitflect

#include <bitflect/core/restore_macros.inc>
