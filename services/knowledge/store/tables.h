// Where one repository's knowledge lies in the database, and how it is read.
//
// Claims and merges are rows of bitemporal tables. A claim's key is its item's id and then its
// origin, which is a hash of its source and of the item that it was taken from. Links lead to
// claims from what they are found by. They are not versioned: a link stays until its claim is
// erased. No key holds a user's words, since RocksDB copies keys to places that erasure cannot
// reach.
#ifndef CODELORE_SERVICES_KNOWLEDGE_STORE_TABLES_H_
#define CODELORE_SERVICES_KNOWLEDGE_STORE_TABLES_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "lib/storage/bitemporal_table.h"
#include "lib/storage/key.h"
#include "lib/storage/reader.h"
#include "proto/stored/knowledge.pb.h"
#include "services/knowledge/store/names.h"

namespace codelore::knowledge {

namespace pb = stored::knowledge;
using storage::Interval;
using storage::kAlways;
using storage::kNever;
using storage::Micros;

struct ClaimVersion {
  pb::Claim claim;
  Interval valid;
  Interval known;
};
using Versions = std::vector<ClaimVersion>;
// Gets all versions of all claims of one item.
using ItemVisitor = absl::FunctionRef<absl::Status(std::span<const ClaimVersion>)>;

enum class Link : char {
  kByName = 'n',
  kByReplacedName = 'o',
  kBySuccessorName = 'q',
  kByMention = 'm',  // The empty text leads to every claim that has a mention.
  kBySource = 's',
  kByOrigin = 'p',
};

std::string KeyOf(const pb::Claim& claim);
inline std::string_view IdIn(std::string_view claim_key) { return claim_key.substr(0, kIdSize); }
// The origin of the claims that were taken from this one.
std::string OriginUnder(const pb::Claim& parent);
inline bool IsExtracted(std::string_view parent) { return parent.starts_with(kPassage); }

// As storage::Schema::repository_of.
std::optional<std::string> RepositoryOfKey(std::string_view key);

// A cheap value. `reader` must outlive it.
class Tables {
 public:
  Tables(const storage::Reader* reader, std::string_view repository);

  const storage::Reader& reader() const { return *reader_; }
  const storage::Key& root() const { return root_; }
  storage::BitemporalTable claims() const { return storage::BitemporalTable(root_.Tag('C')); }
  storage::BitemporalTable merges() const { return storage::BitemporalTable(root_.Tag('M')); }

  storage::Key SummaryKey() const { return root_.Tag('S'); }
  storage::Key Changes() const { return root_.Tag('L'); }
  storage::Key EndingsKey(std::string_view claim_key) const {
    return root_.Tag('E').Rest(claim_key);
  }
  storage::Key UseKey(std::string_view id) const { return root_.Tag('U').Rest(id); }
  storage::Key VectorKey(std::string_view id) const { return root_.Tag('V').Rest(id); }
  // Set for two entities whose merge was undone.
  storage::Key DistinctKey(std::string_view left, std::string_view right) const;

  std::vector<storage::Key> LinkKeys(const pb::Claim& claim) const;
  // Each end of a relationship has a copy of the claim's history, under the end's normal name. So
  // one seek finds all that is known of an entity, however much else there is.
  std::vector<storage::Key> EndKeys(const pb::Claim& relationship) const;

  absl::StatusOr<pb::Summary> ReadSummary() const;
  // Whether the claim has ever been made. It is quicker than a look at its versions.
  absl::StatusOr<bool> Has(std::string_view claim_key) const;
  // Of an id or a claim's key: what is believed now, and that with all that once was.
  absl::StatusOr<Versions> Current(std::string_view prefix) const;
  absl::StatusOr<Versions> All(std::string_view prefix) const;
  // Sorted keys of claims.
  absl::StatusOr<std::vector<std::string>> Follow(Link link, std::string_view text) const;
  // The versions of the relationships with an end of that name, by id; with a type, of those
  // relationships of the type that have it as their head.
  absl::StatusOr<Versions> Around(std::string_view name, std::string_view type = "") const;

  absl::Status ForEachItem(char kind, ItemVisitor visit) const;

 private:
  storage::Key LinkKey(Link link, std::string_view text) const;
  storage::Key EndKey(std::string_view name, std::string_view type) const;

  const storage::Reader* reader_;
  storage::Key root_;
};

// Sorts `versions`, and visits those of each item.
absl::Status GroupByItem(Versions& versions, ItemVisitor visit);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_STORE_TABLES_H_
