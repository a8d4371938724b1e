// Changes that are gathered in memory and then written all together, or not at all.
#ifndef CODELORE_LIB_STORAGE_TRANSACTION_H_
#define CODELORE_LIB_STORAGE_TRANSACTION_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "lib/storage/reader.h"

namespace codelore::storage {

// Reads see the transaction's own changes over its base. It does not isolate itself from other
// writers, and is not thread-safe. It must not be changed from within its own Scan.
class Transaction : public Reader {
 public:
  // No value stands for a deletion.
  using Changes = std::map<std::string, std::optional<std::string>, std::less<>>;

  explicit Transaction(const Reader* base) : base_(base) {}

  void Put(const Key& key, std::string value) { changes_[key.bytes()] = std::move(value); }
  void Delete(const Key& key) { changes_[key.bytes()] = std::nullopt; }
  absl::Status DeleteRange(const KeyRange& range);
  // Takes over the changes of a transaction whose base is this one.
  void Absorb(Transaction&& inner);

  absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const override;
  absl::Status Scan(const KeyRange& range, Visitor visit) const override;
  absl::Status NoteDamage(absl::Status status) const override {
    return base_->NoteDamage(std::move(status));
  }

  const Changes& changes() const { return changes_; }

 private:
  const Reader* base_;
  Changes changes_;
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_TRANSACTION_H_
