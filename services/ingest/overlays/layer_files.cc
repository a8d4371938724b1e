#include "services/ingest/overlays/layer_files.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/encoding/file_name.h"
#include "lib/settings/config_file.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "services/ingest/overlays/limits.h"

namespace codelore::ingest {
namespace {

using Withheld = v1::LayerFile::Withheld;

constexpr size_t kTextsPerFetch = 16;

bool IsSoundPath(const std::string& path) {
  if (path.size() > kLongestLayerPath) return false;
  const std::string plain = UnescapeFileName(path);
  if (EscapeFileName(plain) != path || absl::StrContains(plain, '\0')) return false;
  const std::vector<std::string_view> names = absl::StrSplit(plain, '/');
  return std::ranges::none_of(
      names, [](std::string_view name) { return name.empty() || name == "." || name == ".."; });
}

bool IsSoundState(const v1::LayerFile& file) {
  switch (file.state_case()) {
    case v1::LayerFile::kRemoved:
      return file.removed();
    case v1::LayerFile::kText:
      return true;
    case v1::LayerFile::kTextId:
      return file.text_id().size() == sizeof(ObjectId);
    case v1::LayerFile::kWithheld:
      return file.withheld().id().size() == sizeof(ObjectId) &&
             (file.withheld().reason() == Withheld::REASON_BINARY ||
              file.withheld().reason() == Withheld::REASON_MINIFIED);
    case v1::LayerFile::kRefusal:
      return RefusalFor(file.refusal()) != Refusal::kNone;
    case v1::LayerFile::STATE_NOT_SET:
      break;
  }
  return false;
}

absl::Status TooLarge() {
  return absl::FailedPreconditionError(absl::StrCat("a layer may have at most ", kMostLayerFiles,
                                                    " files and ", kMostLayerBytes >> 20, " MiB"));
}

ObjectId PrivateBlob(std::string_view principal, std::string_view kind, std::string_view id) {
  const Digest digest = DigestOf({principal, kind, id});
  ObjectId blob;
  std::memcpy(blob.data(), digest.data(), blob.size());
  return blob;
}

bool IsExcluded(const FilePolicy& policy, std::string_view path) {
  const auto nothing = [](std::string_view) { return false; };
  for (size_t end = path.find('/'); end != std::string_view::npos; end = path.find('/', end + 1)) {
    if (policy.Excludes(path.substr(0, end), /*is_folder=*/true, nothing)) return true;
  }
  return policy.Excludes(path, /*is_folder=*/false, nothing);
}

}  // namespace

absl::Status CheckLayer(const v1::PutLayerRequest& request) {
  if (std::cmp_greater(request.files_size(), kMostLayerFiles)) return TooLarge();
  absl::flat_hash_set<std::string_view> paths;
  size_t bytes = 0;
  for (const v1::LayerFile& file : request.files()) {
    if (!IsSoundPath(file.path())) {
      return absl::InvalidArgumentError("a layer's paths must be plain, relative and short");
    }
    if (!IsSoundState(file) || !paths.insert(file.path()).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("the layer has ", file.path(), " twice, or in no known state"));
    }
    bytes += file.text().size();
  }
  return bytes > kMostLayerBytes ? TooLarge() : absl::OkStatus();
}

absl::StatusOr<LayerFiles> LayerFiles::Read(const v1::PutLayerRequest& request,
                                            const v1::Settings& settings,
                                            const GitRepository& mirror,
                                            const SnapshotStore& store) {
  LayerFiles layer(mirror);
  RETURN_IF_ERROR(layer.Gather(request, store));
  if (!layer.missing_.empty()) return layer;
  RETURN_IF_ERROR(layer.CountNewTexts(request, store));
  ASSIGN_OR_RETURN(const v1::Settings own, layer.SettingsOver(request, settings));
  const FilePolicy policy(own);
  for (const v1::LayerFile& sent : request.files()) {
    const std::string path = UnescapeFileName(sent.path());
    FileChange& change = layer.changes_.emplace_back(sent.path());
    if (sent.has_removed() || IsExcluded(policy, path)) continue;
    const auto file = layer.files_.find(sent.path());
    const Refusal refusal =
        sent.has_refusal() ? RefusalFor(sent.refusal()) : policy.RefusalOf(path, file->second.size);
    change.entry = refusal != Refusal::kNone
                       ? FileEntry::Refused(refusal)
                       : FileEntry{.language = policy.LanguageOf(path), .blob = file->second.blob};
  }
  return layer;
}

absl::Status LayerFiles::Gather(const v1::PutLayerRequest& request, const SnapshotStore& store) {
  const std::string& principal = request.context().rights().principal();
  std::vector<std::string> named;
  size_t bytes = 0;
  for (const v1::LayerFile& sent : request.files()) {
    if (sent.has_removed() || sent.has_refusal()) continue;
    File& file = files_[sent.path()];
    const ObjectId id =
        sent.has_text() ? BlobIdOf(sent.text())
                        : ObjectIdFrom(sent.has_text_id() ? sent.text_id() : sent.withheld().id());
    if (const absl::StatusOr<uint64_t> size = mirror_->BlobSize(id); size.ok()) {
      file = {.blob = id, .is_shared = true, .size = *size};
    } else if (sent.has_withheld()) {
      const bool is_binary = sent.withheld().reason() == Withheld::REASON_BINARY;
      file.skip_reason = is_binary ? "binary" : "minified";
      file.blob = PrivateBlob(principal, file.skip_reason, BytesOf(id));
    } else {
      file = {.blob = PrivateBlob(principal, "text", BytesOf(id)),
              .size = sent.text().size(),
              .text = sent.text()};
      if (sent.has_text_id()) named.push_back(sent.path());
    }
    bytes += std::min<uint64_t>(file.size, kLargestFileSize);
  }
  for (size_t first = 0; first < named.size() && bytes <= kMostLayerBytes;
       first += kTextsPerFetch) {
    const std::span paths =
        std::span(named).subspan(first, std::min(kTextsPerFetch, named.size() - first));
    std::vector<std::string> keys;
    for (const std::string& path : paths) keys.emplace_back(BytesOf(files_[path].blob));
    ASSIGN_OR_RETURN(const auto texts, store.GetObjects(v1::OBJECT_KIND_TEXT, keys));
    for (const std::string& path : paths) {
      File& file = files_[path];
      const auto text = texts.find(BytesOf(file.blob));
      if (text == texts.end()) {
        missing_.push_back(path);
        continue;
      }
      file.text = text->second;
      file.size = file.text.size();
      bytes += file.size;
    }
  }
  return bytes > kMostLayerBytes ? TooLarge() : absl::OkStatus();
}

absl::Status LayerFiles::CountNewTexts(const v1::PutLayerRequest& request,
                                       const SnapshotStore& store) {
  std::vector<std::string> keys;
  for (const v1::LayerFile& sent : request.files()) {
    if (sent.has_text()) keys.emplace_back(BytesOf(files_.at(sent.path()).blob));
  }
  ASSIGN_OR_RETURN(const auto stored,
                   store.GetObjects(v1::OBJECT_KIND_TEXT, keys, /*without_data=*/true));
  for (const v1::LayerFile& sent : request.files()) {
    if (!sent.has_text()) continue;
    const File& file = files_.at(sent.path());
    if (!stored.contains(BytesOf(file.blob))) sent_bytes_ += file.text.size();
  }
  return absl::OkStatus();
}

// The layer's own .codelore.toml holds for its files.
absl::StatusOr<v1::Settings> LayerFiles::SettingsOver(const v1::PutLayerRequest& request,
                                                      const v1::Settings& base) const {
  const auto sent = std::ranges::find(request.files(), kRepositoryConfigName, &v1::LayerFile::path);
  if (sent == request.files().end()) return base;
  const auto file = files_.find(sent->path());
  if (file == files_.end() || file->second.size > kLargestConfigSize) return DefaultSettings();
  ASSIGN_OR_RETURN(FileContent config, Content(sent->path(), {}));
  return OverlaySettings(ParseConfig(std::move(config.bytes), kRepositoryConfigName).settings,
                         DefaultSettings());
}

absl::StatusOr<FileContent> LayerFiles::Content(const std::string& path,
                                                const FileEntry& entry) const {
  const auto found = files_.find(path);
  if (found != files_.end() && !found->second.is_shared) {
    return FileContent{entry, found->second.text, found->second.skip_reason};
  }
  ASSIGN_OR_RETURN(std::string bytes,
                   mirror_->ReadBlob(found == files_.end() ? entry.blob : found->second.blob));
  return FileContent{entry, std::move(bytes)};
}

}  // namespace codelore::ingest
