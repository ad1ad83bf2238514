// Takes checked values out of a schema's JSON. After the first problem, every value is harmless.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <bitflect/schema/datum.hpp>

namespace bitflect::detail {

/// An object's member, or the JSON value null if it has none of that name.
const datum& child(const datum& object, std::string_view key);

/// Its functions are not inline and take no strings, because the loader calls them in hundreds of places.
class json_fields {
 public:
  json_fields(const datum& object, std::string path, std::string& problem);

  [[nodiscard]] bool ok() const noexcept { return problem_->empty(); }
  [[nodiscard]] const datum* find(const char* key) const noexcept;
  [[nodiscard]] const datum& object() const noexcept { return *object_; }

  /// Records the problem unless it `holds`, and returns whether it does.
  bool require(bool holds, std::string_view key, std::string_view cause) const;

  [[nodiscard]] bool flag(const char* key) const;

  /// Signed or not, as 64 bits.
  [[nodiscard]] std::uint64_t whole(const char* key) const;
  [[nodiscard]] std::uint64_t whole_or(const char* key, std::uint64_t otherwise) const;

  template <class T = unsigned>
  [[nodiscard]] T number(const char* key, std::uint64_t least, std::uint64_t most) const {
    return static_cast<T>(natural(key, least, most));
  }

  [[nodiscard]] double finite(const char* key) const;
  [[nodiscard]] std::string text(const char* key) const;

  /// The place of its text among `names`.
  [[nodiscard]] std::size_t one_of(const char* key, std::span<const char* const> names) const;

  [[nodiscard]] json_fields part(const char* key) const;
  [[nodiscard]] json_fields within(const datum& value, std::string_view key) const;

  /// The objects of a list, which may be left out if it is empty.
  [[nodiscard]] std::vector<json_fields> list(const char* key) const;

 private:
  [[nodiscard]] std::uint64_t natural(const char* key, std::uint64_t least, std::uint64_t most) const;
  [[nodiscard]] std::string path_of(std::string_view key) const;

  const datum* object_;
  std::string path_;
  std::string* problem_;
};

}  // namespace bitflect::detail
