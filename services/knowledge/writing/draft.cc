#include "services/knowledge/writing/draft.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/status/macros.h"
#include "services/knowledge/writing/claims.h"

namespace codelore::knowledge {
namespace {

constexpr int kMostReported = 100;
// Clients commonly give up on a tool after a minute.
constexpr absl::Duration kLongestWaitForModel = absl::Seconds(45);
constexpr absl::Duration kTimeToStore = absl::Seconds(5);

absl::StatusOr<Versions> VersionsOf(const View& view, std::string_view id) {
  if (!IsId(id)) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", id.substr(0, 100), "\" is no id; recall shows the id of each item"));
  }
  ASSIGN_OR_RETURN(Versions versions, view.tables().All(id));
  if (versions.empty()) return absl::NotFoundError(absl::StrCat("nothing has the id ", id));
  return versions;
}

// The claims that somebody stated, and that are still believed.
absl::StatusOr<std::vector<std::string>> StatedAmong(const View& view, Link link,
                                                     std::string_view text) {
  ASSIGN_OR_RETURN(const auto keys, view.tables().Follow(link, text));
  std::vector<std::string> stated;
  for (const std::string& key : keys) {
    ASSIGN_OR_RETURN(const Versions versions, view.tables().Current(key));
    if (versions.empty() || versions[0].claim.implied() || !versions[0].claim.parent().empty())
      continue;
    stated.push_back(key);
  }
  return stated;
}

// An id, else all that a source stated, else the one entity of that name.
absl::StatusOr<std::vector<std::string>> FindSuperseded(const View& view, const std::string& name) {
  if (IsId(name)) {
    RETURN_IF_ERROR(VersionsOf(view, name).status());
    return std::vector{name};
  }
  ASSIGN_OR_RETURN(std::vector<std::string> ids, StatedAmong(view, Link::kBySource, name));
  if (!ids.empty()) return ids;
  ASSIGN_OR_RETURN(ids, StatedAmong(view, Link::kByName, name));
  for (std::string& key : ids) key.resize(kIdSize);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  if (ids.empty()) {
    ASSIGN_OR_RETURN(ids, view.IdsNamed(name));
  }
  if (ids.size() == 1) return ids;
  if (ids.empty()) {
    return absl::NotFoundError(absl::StrCat("`supersedes`: no id, entity or source is \"",
                                            name.substr(0, 200), "\"; nothing was stored"));
  }
  return absl::InvalidArgumentError(
      absl::StrCat("`supersedes`: ", ids.size(), " entities are named \"", name.substr(0, 200),
                   "\"; give an id, such as ", ids[0], " or ", ids[1]));
}

// Entities that were only named in a passage are left out.
template <typename Response>
absl::Status ReportEnded(const View& view, const Applied& applied, Response& response) {
  for (const std::string& id : applied.change.ended()) {
    if (response.ended_size() == kMostReported) {
      response.set_ended_total(response.ended_total() + !id.starts_with(kEntity));
      continue;
    }
    ASSIGN_OR_RETURN(const Versions versions, view.tables().All(id));
    ASSIGN_OR_RETURN(std::vector<Item> history, view.History(versions));
    const auto cut = std::ranges::find_if(history.rbegin(), history.rend(), [&](const Item& item) {
      return item.has_known_to() ? item.known_to() == applied.time : item.has_valid_to();
    });
    if (cut == history.rend() || (id.starts_with(kEntity) && IsExtracted(cut->parent()))) continue;
    response.set_ended_total(response.ended_total() + 1);
    *response.add_ended() = std::move(*cut);
  }
  response.set_known_at(applied.time);
  return absl::OkStatus();
}

std::vector<const pb::Claim*> ClaimsIn(const pb::Record& record) {
  std::vector<const pb::Claim*> claims;
  for (const pb::Assertion& assertion : record.write().assertions()) {
    claims.push_back(&assertion.claim());
  }
  if (record.has_document()) claims.push_back(&record.document().whole().claim());
  for (const pb::Claim& part : record.document().parts()) claims.push_back(&part);
  return claims;
}

absl::StatusOr<View> ViewAfter(Store& store, const pb::Record& record, const Applied& applied) {
  v1::KnowledgeMoment moment;
  moment.set_known_at(applied.time);
  return store.Read(record.repository(), moment);
}

}  // namespace

absl::StatusOr<KnowledgeSettings> SettingsFor(std::string_view model) {
  absl::StatusOr<KnowledgeSettings> settings = LoadKnowledgeSettings();
  if (!settings.ok()) return absl::FailedPreconditionError(settings.status().message());
  if (!model.empty()) settings->llm.model = model;
  return settings;
}

Extractor MakeExtractor(const KnowledgeSettings& settings, const Call& call) {
  return {settings.llm, std::min(call.deadline - kTimeToStore, absl::Now() + kLongestWaitForModel)};
}

absl::StatusOr<v1::WriteOptions> OptionsOf(const v1::RequestContext& context,
                                           v1::WriteOptions options) {
  RETURN_IF_ERROR(CheckOptions(options));
  if (options.provenance().author().empty()) {
    options.mutable_provenance()->set_author(context.rights().principal());
  }
  return options;
}

absl::Status ApplyOptions(const View& view, const v1::WriteOptions& options,
                          pb::Assertion& assertion) {
  if (options.has_valid_from()) assertion.set_valid_from(options.valid_from());
  if (options.has_valid_to()) assertion.set_valid_to(options.valid_to());
  for (const std::string& name : options.supersedes()) {
    ASSIGN_OR_RETURN(const auto ids, FindSuperseded(view, name));
    assertion.mutable_supersedes()->Add(ids.begin(), ids.end());
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::RememberResponse> Commit(Store& store, const pb::Record& record,
                                            const std::vector<std::string>& warnings) {
  ASSIGN_OR_RETURN(const Applied applied, store.Append(record));
  ASSIGN_OR_RETURN(const View view, ViewAfter(store, record, applied));
  v1::RememberResponse response;
  absl::flat_hash_set<std::string_view> seen;
  for (const pb::Claim* claim : ClaimsIn(record)) {
    const std::string& id = claim->id();
    if (!seen.insert(id).second) continue;
    if (id.starts_with(kEntity)) response.set_entities(response.entities() + 1);
    if (id.starts_with(kPassage)) response.set_passages(response.passages() + 1);
    if (id.starts_with(kRelationship)) response.set_relationships(response.relationships() + 1);
    if (response.items_size() >= kMostReported) {
      if (claim->mentions().empty()) continue;
      Item& item = *response.add_items();
      item.set_id(id);
      *item.mutable_mentions() = claim->mentions();
      continue;
    }
    ASSIGN_OR_RETURN(const Versions versions, view.tables().Current(KeyOf(*claim)));
    ASSIGN_OR_RETURN(std::vector<Item> history, view.History(versions));
    if (history.empty()) continue;
    *response.add_items() = std::move(*std::ranges::max_element(history, {}, &Item::written_at));
  }
  response.set_added(applied.change.added_size());
  response.set_updated(applied.change.updated_size());
  RETURN_IF_ERROR(ReportEnded(view, applied, response));
  for (const std::string& warning : warnings) {
    if (!warning.empty()) response.add_warnings(warning);
  }
  return response;
}

absl::StatusOr<v1::RetractResponse> Retract(Store& store, const v1::RetractRequest& request) {
  ASSIGN_OR_RETURN(const View before, store.Read(request.context().repository()));
  ASSIGN_OR_RETURN(const Versions versions, VersionsOf(before, request.id()));
  pb::Record record;
  record.set_repository(request.context().repository());
  pb::Record::End& end = *record.mutable_end();
  end.add_ids(request.id());
  end.set_reason(request.has_valid_to() ? pb::REASON_ENDED : pb::REASON_RETRACTED);
  end.set_from(request.has_valid_to() ? std::min(request.valid_to(), kNever - 1) : kAlways);
  ASSIGN_OR_RETURN(const Applied applied, store.Append(record));
  ASSIGN_OR_RETURN(const View after, ViewAfter(store, record, applied));
  v1::RetractResponse response;
  RETURN_IF_ERROR(ReportEnded(after, applied, response));
  if (std::ranges::count(applied.change.ended(), request.id()) > 0 &&
      std::ranges::count(response.ended(), request.id(), &Item::id) == 0) {
    ASSIGN_OR_RETURN(const Versions left, after.tables().All(request.id()));
    ASSIGN_OR_RETURN(const std::vector<Item> history, after.History(left));
    if (!history.empty()) *response.add_ended() = history.back();
    response.set_ended_total(response.ended_total() + 1);
  }
  return response;
}

absl::StatusOr<v1::EraseResponse> Erase(Store& store, const v1::EraseRequest& request) {
  pb::Record record;
  record.set_repository(request.context().repository());
  std::set<std::string> passages;
  if (request.has_id()) {
    ASSIGN_OR_RETURN(const View view, store.Read(record.repository()));
    ASSIGN_OR_RETURN(const Versions versions, VersionsOf(view, request.id()));
    for (const ClaimVersion& version : versions) {
      if (IsExtracted(version.claim.parent())) passages.insert(version.claim.parent());
    }
    record.set_erase_id(request.id());
  } else if (request.everything()) {
    record.set_erase_all(true);
  } else if (!request.source().empty()) {
    record.set_erase_source(request.source());
  } else {
    return absl::InvalidArgumentError("erase needs an id or a source");
  }
  ASSIGN_OR_RETURN(const Applied applied, store.Append(record));
  v1::EraseResponse response;
  response.set_items(applied.change.erased());
  response.mutable_still_quoted_in()->Add(passages.begin(), passages.end());
  return response;
}

}  // namespace codelore::knowledge
