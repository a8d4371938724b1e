#include "services/graph/backend/mending.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "proto/stored/storage.pb.h"
#include "proto/v1/usage.pb.h"
#include "services/graph/catalog/ref_records.h"
#include "services/graph/store/file_record.h"
#include "services/graph/store/manifest_store.h"

namespace codelore::graph {
namespace {

using storage::Key;
using storage::Parse;

constexpr size_t kMostMarksNamed = 20;

struct Losses {
  std::vector<std::string> marks;
  size_t uncommitted_states = 0;
};

// Objects and manifests are checked apart.
bool Decodes(Space space, std::string_view value) {
  switch (space) {
    case Space::kUpkeep:
    case Space::kCheckouts:
      return Parse<stored::Moment>(value).ok();
    case Space::kLineage:
      return Parse<stored::LineageStep>(value).ok();
    case Space::kRefs:
      return Parse<stored::Version>(value).ok();
    case Space::kUsage:
      return Parse<v1::ToolUsage>(value).ok();
    case Space::kTurns:
      return Parse<stored::Turn>(value).ok();
    default:
      return true;
  }
}

// Deletes the rows of `range` that are unsound.
absl::Status Weed(storage::Database& database, const storage::KeyRange& range,
                  storage::Reader::Visitor is_sound) {
  storage::Transaction weeds(&database);
  RETURN_IF_ERROR(database.Scan(range, [&](std::string_view key, std::string_view value) {
    if (!is_sound(key, value)) weeds.Delete(Key().Rest(key));
    return true;
  }));
  return database.Write(weeds, storage::Durability::kBuffered);
}

class RepositoryMender {
 public:
  RepositoryMender(storage::Database* database, std::string id)
      : database_(*database), partition_{std::move(id), database, nullptr, absl::Now} {}

  absl::Status Run(Losses& losses) {
    RETURN_IF_ERROR(MendObjects());
    RETURN_IF_ERROR(MendManifests());
    return MendRefs(losses);
  }

 private:
  absl::Status MendObjects() {
    const Key space = partition_.key(Space::kObjects);
    // Such a record still unpacks as the base of others, until it is gone.
    bool met_bad_record = true;
    const auto is_sound = [&](std::string_view key, std::string_view /*value*/) {
      key.remove_prefix(space.bytes().size());
      if (key.empty()) return false;
      const auto kind = static_cast<stored::ObjectKind>(key.front());
      const absl::StatusOr<std::string> data = objects_.Read(kind, key.substr(1));
      if (!data.ok() || kind != stored::OBJECT_KIND_FILE) return data.ok();
      const bool decodes = DecodeFileRecord(*data).ok();
      met_bad_record |= !decodes;
      return decodes;
    };
    while (std::exchange(met_bad_record, false)) {
      RETURN_IF_ERROR(Weed(database_, space.range(), is_sound));
    }
    return absl::OkStatus();
  }

  bool Has(stored::ObjectKind kind, std::string_view key) const {
    return database_.Has(ObjectKey(partition_.repository, kind, key)).value_or(false);
  }

  bool HasObjectsOf(const stored::Manifest& manifest) const {
    const auto has_file = [&](const stored::ManifestEntry& entry) {
      const bool has_no_text = entry.size() == 0 || entry.blob_id().empty();
      return entry.record().empty() ||
             (Has(stored::OBJECT_KIND_FILE, entry.record()) &&
              (has_no_text || Has(stored::OBJECT_KIND_TEXT, entry.blob_id())));
    };
    const auto has_part = [&](const std::string& key) {
      const auto bytes = objects_.Read(stored::OBJECT_KIND_PART, key);
      const auto part = bytes.ok() ? Parse<stored::Manifest>(*bytes) : bytes.status();
      return part.ok() && std::ranges::all_of(part->entries(), has_file);
    };
    const auto has_imported = [&](auto& key) { return Has(stored::OBJECT_KIND_PART, key); };
    return std::ranges::all_of(manifest.entries(), has_file) &&
           std::ranges::all_of(manifest.parts(), has_part) &&
           std::ranges::all_of(manifest.imported_parts(), has_imported);
  }

  absl::Status MendManifests() {
    const Key space = partition_.key(Space::kManifests);
    const auto id_in = [&](std::string_view key) { return key.substr(space.bytes().size()); };
    absl::flat_hash_map<std::string, std::vector<std::string>> children;
    RETURN_IF_ERROR(
        database_.Scan(space.range(), [&](std::string_view key, std::string_view value) {
          const auto manifest = Parse<stored::Manifest>(value);
          if (manifest.ok() && HasObjectsOf(*manifest)) {
            children[manifest->parent()].emplace_back(id_in(key));
          }
          return true;
        }));
    for (std::vector<std::string> reached = children[""]; !reached.empty();) {
      const auto [id, is_new] = whole_.insert(std::move(reached.back()));
      reached.pop_back();
      if (is_new) std::ranges::copy(children[*id], std::back_inserter(reached));
    }
    const auto is_whole = [&](std::string_view key, auto) { return whole_.contains(id_in(key)); };
    return Weed(database_, space.range(), is_whole);
  }

  absl::Status MendRefs(Losses& losses) {
    const storage::BitemporalTable table = RefTable(partition_.repository);
    storage::Transaction changes(&database_);
    std::vector<std::string> marks;
    RETURN_IF_ERROR(table.Expire(changes, [&](const storage::Version& version) {
      const auto target = Parse<stored::RefTarget>(version.value);
      if (target.ok() && whole_.contains(target->snapshot())) return false;
      if (version.known.to != storage::kNever) return true;
      if (version.valid.to != storage::kNever) {
        losses.uncommitted_states += target.ok() && target->uncommitted();
      } else if (version.key.starts_with("marks/")) {
        marks.push_back(version.key);
      }
      return true;
    }));
    for (const std::string& mark : marks) {
      RETURN_IF_ERROR(table.Erase(changes, mark));
      losses.marks.emplace_back(absl::StripPrefix(mark, "marks/"));
    }
    return database_.Write(changes, storage::Durability::kBuffered);
  }

  storage::Database& database_;
  const Partition partition_;
  Leases leases_{absl::Now};
  const ObjectStore objects_{&partition_, &leases_};
  absl::flat_hash_set<std::string> whole_;
};

std::string Describe(Losses losses) {
  std::string text = "Lost: ";
  if (!losses.marks.empty()) {
    const size_t count = losses.marks.size();
    losses.marks.resize(std::min(count, kMostMarksNamed));
    absl::StrAppend(&text, count == 1 ? "the mark " : "the marks ",
                    absl::StrJoin(losses.marks, ", "));
    if (count > kMostMarksNamed) absl::StrAppend(&text, " and ", count - kMostMarksNamed, " more");
    text += "; ";
  }
  if (losses.uncommitted_states > 0) {
    absl::StrAppend(&text, losses.uncommitted_states, " of the past uncommitted states; ");
  }
  return text + "any marks and past uncommitted states that only the damaged part recorded.";
}

}  // namespace

absl::StatusOr<std::string> MendIndex(storage::Database& salvaged) {
  std::set<std::string> repositories;
  const auto is_sound = [&](std::string_view key, std::string_view value) {
    if (key == storage::Replica::AppliedKey().bytes()) {
      return Parse<stored::AppliedRecord>(value).ok();
    }
    if (key.starts_with(storage::kOwnKeys)) return true;
    const std::string& id = *repositories.insert(Key::FirstText(key)).first;
    const size_t letter = Key().Text(id).bytes().size();
    return letter < key.size() && Decodes(static_cast<Space>(key[letter]), value);
  };
  RETURN_IF_ERROR(Weed(salvaged, {}, is_sound));
  Losses losses;
  for (const std::string& id : repositories) {
    RETURN_IF_ERROR(RepositoryMender(&salvaged, id).Run(losses));
  }
  return Describe(std::move(losses));
}

}  // namespace codelore::graph
