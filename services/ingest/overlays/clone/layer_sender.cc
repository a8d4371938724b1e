#include "services/ingest/overlays/clone/layer_sender.h"

#include <map>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/overlays.grpc.pb.h"
#include "services/ingest/overlays/clone/git_details.h"
#include "services/ingest/overlays/limits.h"
#include "services/ingest/sources/source_text.h"

namespace codelore::ingest {
namespace {

using Stub = v1::OverlayService::Stub;
using Withheld = v1::LayerFile::Withheld;

// Nearly always enough, and quick to list.
constexpr size_t kFewCandidates = 32;
// Up to here, sending texts that the server may have costs less than asking first.
constexpr size_t kMostUnaskedBytes = 256 << 10;
constexpr size_t kMostKnownTexts = 100'000;

template <typename Method, typename Request>
auto Call(const Remote& remote, Method method, Request& request) {
  request.mutable_context()->set_repository(remote.repository);
  Stub stub(remote.channel);
  return rpc::Call(rpc::CallScope(), stub, method, request, rpc::kIndexingTimeout);
}

// Names the folder with the most changes, which is often one that should be ignored.
absl::Status TooLarge(const std::vector<FileChange>& changes, std::string_view commit) {
  std::map<std::string_view, size_t> counts;
  std::string_view most;
  for (const FileChange& change : changes) {
    const std::string_view top = std::string_view(change.path).substr(0, change.path.find('/'));
    if (++counts[top] > counts[most]) most = top;
  }
  return absl::FailedPreconditionError(absl::StrCat(
      changes.size(), " files differ from the server's commit ", commit.substr(0, 7), ", ",
      counts[most], " of them in ", most, ", and a server takes at most ", kMostLayerFiles,
      " files and ", kMostLayerBytes >> 20, " MiB of private edits; push them, ignore what is ",
      "generated, or ask about a revision"));
}

// Leaves the state unset for a file that the server is not to hear of.
void Describe(FileContent content, bool is_in_base, v1::LayerFile& file) {
  if (!content.entry.has_value()) {
    if (is_in_base) file.set_removed(true);
    return;
  }
  const FileEntry& entry = *content.entry;
  Refusal refusal = entry.refusal;
  if (refusal == Refusal::kNone) {
    absl::StatusOr<std::string> text =
        SourceText(std::move(content.bytes), file.path(), entry.language);
    if (text.ok()) {
      file.set_text(*std::move(text));
      return;
    }
    const std::string_view why = text.status().message();
    if (why == "binary" || why == "minified") {
      Withheld& withheld = *file.mutable_withheld();
      withheld.set_reason(why == "binary" ? Withheld::REASON_BINARY : Withheld::REASON_MINIFIED);
      withheld.set_id(BytesOf(entry.blob));
      return;
    }
    refusal = Refusal::kSecret;
  }
  if (refusal != Refusal::kSecret || is_in_base) file.set_refusal(ReasonFor(refusal));
}

}  // namespace

absl::StatusOr<std::string> FindServerCommit(const Remote& remote, const GitRepository& git,
                                             const std::string& commit) {
  for (const size_t limit : {kFewCandidates, kMostBaseCandidates}) {
    const std::vector<std::string> commits = Ancestors(git, commit, limit);
    v1::FindBaseRequest request;
    request.mutable_commits()->Assign(commits.begin(), commits.end());
    ASSIGN_OR_RETURN(const v1::FindBaseResponse found, Call(remote, &Stub::FindBase, request));
    if (!found.commit().empty() || commits.size() < limit) return found.commit();
  }
  return "";
}

absl::StatusOr<v1::ListTreeResponse> ListServerTree(const Remote& remote,
                                                    const std::string& commit) {
  v1::ListTreeRequest request;
  request.set_commit(commit);
  return Call(remote, &Stub::ListTree, request);
}

absl::StatusOr<LayerSender::Sent> LayerSender::Send(const Remote& remote, const std::string& commit,
                                                    const Manifest& base,
                                                    const std::vector<FileChange>& changes,
                                                    const FileReader& read) {
  if (changes.size() > kMostLayerFiles) return TooLarge(changes, commit);
  Sent sent;
  v1::PutLayerRequest request;
  request.set_base(commit);
  request.set_wait_ms(remote.wait_ms);
  // The texts that the request only names, by path.
  absl::flat_hash_map<std::string, std::string> held_back;
  std::vector<ObjectId> ids;
  size_t bytes = 0;
  size_t unasked_bytes = 0;
  for (const FileChange& change : changes) {
    FileContent content = {.entry = change.entry};
    if (change.entry.has_value() && change.entry->refusal == Refusal::kNone) {
      ASSIGN_OR_RETURN(content, read(change.path, *change.entry));
      sent.is_newer |= !content.entry.has_value() || !content.entry->HasInputOf(*change.entry);
    }
    v1::LayerFile file;
    file.set_path(change.path);
    Describe(std::move(content), base.Find(change.path) != nullptr, file);
    if (file.has_text()) {
      bytes += file.text().size();
      if (bytes > kMostLayerBytes) return TooLarge(changes, commit);
      const ObjectId& id = ids.emplace_back(BlobIdOf(file.text()));
      if (known_texts_.contains(id) || unasked_bytes + file.text().size() > kMostUnaskedBytes) {
        held_back[change.path] = std::move(*file.mutable_text());
        file.set_text_id(BytesOf(id));
      }
      unasked_bytes += file.text().size();
    }
    if (file.state_case() != v1::LayerFile::STATE_NOT_SET) *request.add_files() = std::move(file);
  }
  if (request.files().empty()) return sent;

  ASSIGN_OR_RETURN(v1::PutLayerResponse response, Call(remote, &Stub::PutLayer, request));
  if (response.snapshot().empty()) {
    const absl::flat_hash_set<std::string> missing(response.missing().begin(),
                                                   response.missing().end());
    for (v1::LayerFile& file : *request.mutable_files()) {
      if (file.has_text_id() && missing.contains(file.path())) {
        file.set_text(std::move(held_back[file.path()]));
      }
    }
    ASSIGN_OR_RETURN(response, Call(remote, &Stub::PutLayer, request));
  }
  if (response.snapshot().empty()) return absl::UnavailableError("it lost files that it had");
  if (known_texts_.size() > kMostKnownTexts) known_texts_.clear();
  known_texts_.insert(ids.begin(), ids.end());
  sent.snapshot = response.snapshot();
  return sent;
}

}  // namespace codelore::ingest
