// The read interface of an ordered key-value store.
#ifndef CODELORE_LIB_STORAGE_READER_H_
#define CODELORE_LIB_STORAGE_READER_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"
#include "lib/storage/key.h"

namespace codelore::storage {

// DATA_LOSS unless `bytes` are a Protocol Buffer message of that type.
template <typename Message>
absl::StatusOr<Message> Parse(std::string_view bytes) {
  Message message;
  if (message.ParseFromString(bytes)) return message;
  return absl::DataLossError(absl::StrCat("a stored ", message.GetTypeName(), " is damaged"));
}

class Reader {
 public:
  // Returns whether to go on. Its arguments are valid only during the call.
  using Visitor = absl::FunctionRef<bool(std::string_view key, std::string_view value)>;

  virtual ~Reader() = default;

  virtual absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const = 0;
  // In ascending order. One scan sees one state of the store.
  virtual absl::Status Scan(const KeyRange& range, Visitor visit) const = 0;

  // For a failure to decode what was read: a DATA_LOSS is then treated like a failed checksum.
  // Gives the status to pass on.
  virtual absl::Status NoteDamage(absl::Status status) const { return status; }
  template <typename Value>
  absl::StatusOr<Value> Checked(absl::StatusOr<Value> decoded) const {
    if (decoded.ok()) return decoded;
    return NoteDamage(std::move(decoded).status());
  }

  absl::StatusOr<bool> Has(const Key& key) const {
    ASSIGN_OR_RETURN(const std::optional<std::string> value, Get(key.bytes()));
    return value.has_value();
  }

  template <typename Message>
  absl::StatusOr<std::optional<Message>> GetMessage(const Key& key) const {
    ASSIGN_OR_RETURN(const std::optional<std::string> value, Get(key.bytes()));
    if (!value) return std::nullopt;
    return Checked(Parse<Message>(*value));
  }

  // Calls `visit(key, Message&) -> bool` like Scan.
  template <typename Message, typename Visit>
  absl::Status ScanMessages(const KeyRange& range, Visit visit) const {
    absl::Status parsed;
    RETURN_IF_ERROR(Scan(range, [&](std::string_view key, std::string_view value) {
      absl::StatusOr<Message> message = Parse<Message>(value);
      parsed = message.status();
      return message.ok() && visit(key, *message);
    }));
    return NoteDamage(std::move(parsed));
  }
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_READER_H_
