#include "services/knowledge/store/tables.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"
#include "lib/status/macros.h"

namespace codelore::knowledge {
namespace {

using storage::Key;

absl::Status Decode(const storage::Reader& reader,
                    absl::StatusOr<std::vector<storage::Version>> rows, Versions& versions) {
  RETURN_IF_ERROR(rows.status());
  versions.reserve(versions.size() + rows->size());
  for (const storage::Version& row : *rows) {
    ASSIGN_OR_RETURN(pb::Claim claim, reader.Checked(storage::Parse<pb::Claim>(row.value)));
    versions.push_back({std::move(claim), row.valid, row.known});
  }
  return absl::OkStatus();
}

std::string Origin(std::string_view parent, std::string_view source) {
  return MakeId('-', {parent, source});
}

}  // namespace

std::string KeyOf(const pb::Claim& claim) {
  return claim.id() + Origin(claim.implied() ? "implied" : claim.parent(), claim.source());
}

std::string OriginUnder(const pb::Claim& parent) { return Origin(parent.id(), parent.source()); }

std::optional<std::string> RepositoryOfKey(std::string_view key) {
  if (!key.starts_with('R')) return std::nullopt;
  std::string repository = Key::FirstText(key.substr(1));
  if (key.starts_with(Tables(nullptr, repository).VectorKey("").bytes())) return std::nullopt;
  return repository;
}

Tables::Tables(const storage::Reader* reader, std::string_view repository)
    : reader_(reader), root_(Key().Tag('R').Text(repository)) {}

Key Tables::DistinctKey(std::string_view left, std::string_view right) const {
  return root_.Tag('D').Rest(std::min(left, right)).Rest(std::max(left, right));
}

Key Tables::LinkKey(Link link, std::string_view text) const {
  const bool is_name =
      link == Link::kByName || link == Link::kByReplacedName || link == Link::kBySuccessorName;
  return root_.Tag(static_cast<char>(link)).Number(Hash64(is_name ? NormalName(text) : text));
}

Key Tables::EndKey(std::string_view name, std::string_view type) const {
  const Key key = root_.Tag('A').Number(Hash64(NormalName(name)));
  return type.empty() ? key : key.Number(Hash64(type));
}

std::vector<Key> Tables::LinkKeys(const pb::Claim& claim) const {
  const std::string claim_key = KeyOf(claim);
  std::vector<Key> keys;
  const auto add = [&](Link link, std::string_view text) {
    keys.push_back(LinkKey(link, text).Rest(claim_key));
  };
  add(Link::kByOrigin, claim_key.substr(kIdSize));
  if (!claim.source().empty()) add(Link::kBySource, claim.source());
  // A document that has a label is found by its path too.
  if (claim.digest() != 0 && !claim.citation().empty()) add(Link::kBySource, claim.citation());
  if (claim.id().starts_with(kEntity)) add(Link::kByName, claim.text());
  for (const std::string& name : claim.other_names()) add(Link::kByName, name);
  for (const std::string& name : claim.replaced_names()) add(Link::kByReplacedName, name);
  for (const std::string& name : claim.successor_names()) add(Link::kBySuccessorName, name);
  if (!claim.mentions().empty()) add(Link::kByMention, "");
  for (const std::string& mention : claim.mentions()) {
    for (const std::string& key : MentionKeys(mention)) add(Link::kByMention, key);
  }
  return keys;
}

std::vector<Key> Tables::EndKeys(const pb::Claim& relationship) const {
  if (!relationship.has_head()) return {};
  const std::string claim_key = KeyOf(relationship);
  return {EndKey(relationship.head().text(), relationship.type()).Rest(claim_key),
          EndKey(relationship.tail().text(), "").Number(0).Rest(claim_key)};
}

absl::StatusOr<pb::Summary> Tables::ReadSummary() const {
  ASSIGN_OR_RETURN(auto summary, reader_->GetMessage<pb::Summary>(SummaryKey()));
  return std::move(summary).value_or(pb::Summary());
}

absl::StatusOr<bool> Tables::Has(std::string_view claim_key) const {
  return reader_->Has(LinkKey(Link::kByOrigin, claim_key.substr(kIdSize)).Rest(claim_key));
}

absl::StatusOr<Versions> Tables::Current(std::string_view prefix) const {
  Versions versions;
  RETURN_IF_ERROR(Decode(*reader_, claims().Current(*reader_, prefix), versions));
  return versions;
}

// In this order, a version that a write ends meanwhile is seen twice, and is never missed.
absl::StatusOr<Versions> Tables::All(std::string_view prefix) const {
  ASSIGN_OR_RETURN(Versions versions, Current(prefix));
  RETURN_IF_ERROR(Decode(*reader_, claims().Superseded(*reader_, prefix), versions));
  return versions;
}

absl::StatusOr<std::vector<std::string>> Tables::Follow(Link link, std::string_view text) const {
  const Key start = LinkKey(link, text);
  std::vector<std::string> claim_keys;
  RETURN_IF_ERROR(reader_->Scan(start.range(), [&](std::string_view key, std::string_view) {
    claim_keys.emplace_back(key.substr(start.bytes().size()));
    return true;
  }));
  return claim_keys;
}

absl::StatusOr<Versions> Tables::Around(std::string_view name, std::string_view type) const {
  Versions versions;
  RETURN_IF_ERROR(reader_->ScanMessages<pb::ClaimHistory>(
      EndKey(name, type).range(), [&](std::string_view, pb::ClaimHistory& history) {
        for (pb::ClaimHistory::Version& row : *history.mutable_versions()) {
          versions.push_back({std::move(*row.mutable_claim()),
                              {row.valid_from(), row.valid_to()},
                              {row.known_from(), row.known_to()}});
        }
        return true;
      }));
  return versions;
}

// In slices by the first digit of the id, so that only a small share is in memory at a time.
absl::Status Tables::ForEachItem(char kind, ItemVisitor visit) const {
  for (const char digit : kIdDigits) {
    ASSIGN_OR_RETURN(Versions versions, All(std::string{kind, digit}));
    RETURN_IF_ERROR(GroupByItem(versions, visit));
  }
  return absl::OkStatus();
}

absl::Status GroupByItem(Versions& versions, ItemVisitor visit) {
  const auto id_of = [](const ClaimVersion& version) -> std::string_view {
    return version.claim.id();
  };
  if (!std::ranges::is_sorted(versions, {}, id_of)) std::ranges::stable_sort(versions, {}, id_of);
  for (auto first = versions.begin(), end = first; first != versions.end(); first = end) {
    while (end != versions.end() && id_of(*end) == id_of(*first)) ++end;
    RETURN_IF_ERROR(visit({first, end}));
  }
  return absl::OkStatus();
}

}  // namespace codelore::knowledge
