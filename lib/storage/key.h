// Composite keys whose byte order is the order of their parts, and ranges of keys.
#ifndef CODELORE_LIB_STORAGE_KEY_H_
#define CODELORE_LIB_STORAGE_KEY_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace codelore::storage {

// The keys from `begin` up to but without `end`. An empty `end` is no limit.
struct KeyRange {
  static KeyRange WithPrefix(std::string_view prefix);

  std::string begin;
  std::string end;
};

// Key().Text("repository").Tag('r').Number(7).bytes()
class Key {
 public:
  Key() = default;

  Key Tag(char tag) const { return Key(bytes_ + tag); }
  // Any bytes. They are delimited, so the keys under "a" never mix with those under "ab".
  Key Text(std::string_view text) const;
  // A prefix of the keys that Text gives for all texts that start with `start`.
  Key TextStart(std::string_view start) const;
  Key Number(int64_t number) const;
  // Any bytes, as they are. Only for the last part.
  Key Rest(std::string_view rest) const { return Key(std::string(bytes_).append(rest)); }

  const std::string& bytes() const { return bytes_; }
  // This key and all that extend it.
  KeyRange range() const { return KeyRange::WithPrefix(bytes_); }

  // The text that is the first part of `key`.
  static std::string FirstText(std::string_view key);

 private:
  explicit Key(std::string bytes) : bytes_(std::move(bytes)) {}

  std::string bytes_;
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_KEY_H_
