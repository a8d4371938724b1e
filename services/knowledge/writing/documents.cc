#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "re2/re2.h"
#include "services/knowledge/documents/document.h"
#include "services/knowledge/documents/download.h"
#include "services/knowledge/writing/claims.h"
#include "services/knowledge/writing/draft.h"
#include "services/knowledge/writing/writes.h"

namespace codelore::knowledge {
namespace {

using Names = google::protobuf::RepeatedPtrField<std::string>;

// Adds the names under which the document at `location` is filed, or seeks another. A path stands
// for its file's name too. "0007-use-chi.md" and "ADR-007" are both decision record 7, but only
// among the documents of one folder, since each folder counts from 1.
void AddNames(std::string_view name, std::string_view location, bool is_own, Names& names) {
  static const LazyRE2 kFile = {R"((?:.*/)?([^/]+)\.(?:md|markdown|txt|html?|pdf|docx|csv))"};
  static const LazyRE2 kRecord = {R"((?i)^(?:adr[-_ ]?0*(\d+)|0+(\d+)-|(\d+)\. ))"};
  RE2::FullMatch(name, *kFile, &name);
  std::string_view numbers[3];
  if (RE2::PartialMatch(name, *kRecord, &numbers[0], &numbers[1], &numbers[2])) {
    const std::string record = absl::StrCat("ADR ", numbers[0], numbers[1], numbers[2]);
    names.Add(absl::StrCat(record, " in ", location.substr(0, location.rfind('/') + 1)));
    if (is_own) names.Add(std::string(record));
    if (NormalName(name).size() <= std::string_view("adr0000").size()) return;
  }
  if (!name.empty()) names.Add(std::string(name));
}

// The other documents that have one of the claim's `sought` names as their own, or that have one of
// its own names under `link`.
absl::StatusOr<Versions> RelatedDocuments(const View& view, const pb::Claim& claim,
                                          const Names& sought, Link link) {
  Versions found;
  for (const auto& [names, by] :
       {std::pair(&sought, Link::kByName), {&claim.other_names(), link}}) {
    for (const std::string& name : *names) {
      ASSIGN_OR_RETURN(const auto keys, view.tables().Follow(by, name));
      for (const std::string& key : keys) {
        ASSIGN_OR_RETURN(Versions versions, view.tables().Current(key));
        if (versions.empty() || IdIn(key) == claim.id()) continue;
        // A link outlives the version that made it.
        const pb::Claim& last = versions.back().claim;
        const Names& stated = by == Link::kByName           ? last.other_names()
                              : by == Link::kByReplacedName ? last.replaced_names()
                                                            : last.successor_names();
        if (std::ranges::count(stated, NormalName(name), NormalName) > 0) {
          found.push_back(std::move(versions.front()));
        }
      }
    }
  }
  return found;
}

// A document ends where its successor starts, whichever of them says so and is added first.
absl::Status LinkSuccession(const View& view, pb::Assertion& whole) {
  const pb::Claim& claim = whole.claim();

  ASSIGN_OR_RETURN(const Versions replaced,
                   RelatedDocuments(view, claim, claim.replaced_names(), Link::kBySuccessorName));
  for (const ClaimVersion& old : replaced) whole.add_supersedes(old.claim.id());
  if (whole.has_valid_to()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Versions successors,
                   RelatedDocuments(view, claim, claim.successor_names(), Link::kByReplacedName));
  for (const ClaimVersion& successor : successors) {
    // Dates that contradict the order still leave the document a moment in history.
    Micros end = successor.valid.from;
    if (whole.has_valid_from()) end = std::max(end, whole.valid_from() + 1);
    whole.set_valid_to(std::min(end, whole.has_valid_to() ? whole.valid_to() : kNever));
  }
  return absl::OkStatus();
}

std::string PropertiesOf(const Document& document) {
  nlohmann::json properties = document.properties;
  properties["format"] = document.format;
  if (!document.status.empty()) properties["status"] = document.status;
  return properties.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

pb::Claim WholeClaim(const pb::Claim& stamp, const Document& document, std::string_view location,
                     const v1::WriteOptions& options) {
  pb::Claim claim = stamp;
  claim.set_id(MakeId(kEntity, {"version of", location.empty() ? stamp.source() : location}));
  claim.set_type(kDocumentType);
  claim.set_text(document.title.empty() ? stamp.source() : document.title);
  claim.set_properties(PropertiesOf(document));
  if (location != stamp.source()) claim.set_citation(location);
  const auto id = document.properties.find("id");
  const std::string_view own_id = id == document.properties.end() ? std::string_view() : id->second;
  for (const std::string_view name : {own_id, location, std::string_view(document.title)}) {
    AddNames(name, location, /*is_own=*/true, *claim.mutable_other_names());
  }
  for (const std::string& name : document.supersedes) {
    AddNames(name, location, /*is_own=*/false, *claim.mutable_replaced_names());
  }
  for (const std::string& name : document.superseded_by) {
    AddNames(name, location, /*is_own=*/false, *claim.mutable_successor_names());
  }
  std::vector<std::string> about(options.about().begin(), options.about().end());
  about.insert(about.end(), document.about.begin(), document.about.end());
  AddStatedMentions(about, claim);
  return claim;
}

absl::Status AddParts(const pb::Claim& stamp, const Document& document, Extractor& extractor,
                      const Call& call, pb::Record::Document& record) {
  const std::string& id = record.whole().claim().id();
  absl::flat_hash_map<std::string, int> repeats;
  for (const Chunk& chunk : document.chunks) {
    RETURN_IF_ERROR(call.check_alive());
    pb::Claim& passage = *record.add_parts() = stamp;
    const std::string content = MakeId(kPassage, {id, chunk.heading, chunk.text});
    passage.set_id(MakeId(kPassage, {content, absl::StrCat(repeats[content]++)}));
    passage.set_type(kPassageType);
    passage.set_text(chunk.text);
    passage.set_heading(chunk.heading);
    passage.set_citation(chunk.citation);
    passage.set_title(document.title);
    passage.set_parent(id);
    passage.set_position(&chunk - document.chunks.data());
    if (!document.status.empty()) {
      passage.set_properties(nlohmann::json{{"status", document.status}}.dump());
    }
    for (pb::Claim& claim : ExtractClaims(extractor, passage))
      *record.add_parts() = std::move(claim);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::RememberResponse> AddDocument(Store& store,
                                                 const v1::AddDocumentRequest& request,
                                                 const Call& call) {
  ASSIGN_OR_RETURN(v1::WriteOptions options, OptionsOf(request.context(), request.options()));
  ASSIGN_OR_RETURN(const KnowledgeSettings settings, SettingsFor(options.model()));
  Download input = {.url = request.path(), .bytes = request.content()};
  if (request.has_url()) {
    ASSIGN_OR_RETURN(input, DownloadDocument(request.url(), settings, call.deadline,
                                             call.check_alive, call.allowed_hosts));
  }
  const std::string& location = input.url;
  const uint64_t digest = Hash64(input.bytes, request.chunk_tokens()) | 1;
  DocumentOptions reading = {.name = location,
                             .media_type = input.media_type,
                             .date_order = settings.date_order,
                             .deadline = call.deadline};
  if (request.chunk_tokens() != 0) reading.max_tokens = request.chunk_tokens();
  absl::StatusOr<Document> document = ReadDocument(std::move(input.bytes), reading);
  if (!document.ok()) {
    return absl::Status(document.status().code(),
                        absl::StrCat("cannot add ", location.empty() ? "the text" : location, ": ",
                                     document.status().message()));
  }

  pb::Record record;
  record.set_repository(request.context().repository());
  pb::Record::Document& version = *record.mutable_document();
  version.set_backdated(options.has_valid_from());
  v1::Provenance& provenance = *options.mutable_provenance();
  if (!document->author.empty()) {
    // Anyone can write a name into a document, so a team is also told who added it.
    const bool is_shared = call.allowed_hosts != nullptr;
    provenance.set_author(is_shared
                              ? absl::StrCat(provenance.author(), ", citing ", document->author)
                              : document->author);
  }
  if (provenance.source().empty()) {
    provenance.set_source(location.empty() ? "text" + MakeId('-', {request.content()}) : location);
  }
  if (!options.has_valid_from() && document->valid_from) {
    options.set_valid_from(absl::ToUnixMicros(*document->valid_from));
  }
  if (!options.has_valid_to() && document->valid_to) {
    options.set_valid_to(absl::ToUnixMicros(*document->valid_to));
  }
  RETURN_IF_ERROR(CheckOptions(options));
  const pb::Claim stamp = Stamp(options);
  pb::Assertion& whole = *version.mutable_whole();
  *whole.mutable_claim() = WholeClaim(stamp, *document, location, options);
  whole.mutable_claim()->set_digest(digest);
  ASSIGN_OR_RETURN(const View view, store.Read(record.repository()));
  RETURN_IF_ERROR(ApplyOptions(view, options, whole));
  RETURN_IF_ERROR(LinkSuccession(view, whole));
  Extractor extractor = MakeExtractor(settings, call);
  RETURN_IF_ERROR(AddParts(stamp, *document, extractor, call, version));
  document->warnings.push_back(extractor.warning());
  return Commit(store, record, document->warnings);
}

}  // namespace codelore::knowledge
