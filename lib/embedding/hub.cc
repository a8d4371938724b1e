#include "lib/embedding/hub.h"

#include <openssl/sha.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/embedding/files.h"
#include "lib/embedding/json_view.h"
#include "lib/embedding/local/bert_graph.h"
#include "lib/embedding/local/local_model.h"
#include "lib/embedding/local/model_folder.h"
#include "lib/embedding/model_settings.h"
#include "lib/files/replace_file.h"
#include "lib/http/http.h"
#include "lib/status/macros.h"

namespace codelore::embedding {
namespace {

namespace fs = std::filesystem;

constexpr int kAttempts = 4;
constexpr absl::Duration kApiTimeout = absl::Minutes(5);
constexpr absl::Duration kDownloadTimeout = absl::Hours(6);

struct HubFile {
  uint64_t size;
  // The hub knows it only for large files.
  std::string sha256;
};

std::string Sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return absl::BytesToHexString(digest);
}

absl::Status Save(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;  // Writing fails too, and says why.
  fs::create_directories(path.parent_path(), ignored);
  return ReplaceFile(path, bytes);
}

// One model on the hub.
class Source {
 public:
  explicit Source(std::string name) : name_(std::move(name)), endpoint_(Variable("HF_ENDPOINT")) {
    if (endpoint_.empty()) endpoint_ = "https://huggingface.co";
    while (endpoint_.ends_with('/')) endpoint_.pop_back();
  }

  const std::string& commit() const { return commit_; }

  absl::Status FindCommit(std::string_view revision) {
    ASSIGN_OR_RETURN(const JsonView model, AskApi(absl::StrCat("revision/", revision)));
    commit_ = model["sha"].String();
    if (!commit_.empty() && std::ranges::all_of(commit_, absl::ascii_isxdigit)) {
      return absl::OkStatus();
    }
    return absl::FailedPreconditionError("the server's answer names no commit");
  }

  // The small files come first, so that a model of the wrong kind is refused before its weights.
  absl::Status Download(const fs::path& folder, PullProgress progress) {
    RETURN_IF_ERROR(ListFiles());
    for (const std::string_view file : kDescriptionFiles) {
      if (!files_.contains(file)) continue;
      ASSIGN_OR_RETURN(const std::string text,
                       Fetch(file, kLargestJson, [](uint64_t, uint64_t) {}));
      RETURN_IF_ERROR(Save(folder / file, text));
    }
    ASSIGN_OR_RETURN(const ModelDescription description, ModelDescription::Read(folder));
    const auto has = [&](std::string_view file) { return files_.contains(file); };
    ASSIGN_OR_RETURN(const std::string_view file, description.ChooseWeights(has));
    ASSIGN_OR_RETURN(const std::string weights, Fetch(file, kLargestWeights, progress));
    if (file != kSafetensorsFile || description.is_static()) return Save(folder / file, weights);
    ASSIGN_OR_RETURN(const std::string converted, BertToOnnx(description.config, weights));
    return Save(folder / kQuantizedFile, converted);
  }

 private:
  absl::StatusOr<std::string> Get(std::string_view path, http::Request request) const {
    request.url = absl::StrCat(endpoint_, "/", path);
    request.attempts = kAttempts;
    if (const std::string token = Variable("HF_TOKEN"); !token.empty()) {
      request.headers.emplace_back("Authorization", "Bearer " + token);
    }
    ASSIGN_OR_RETURN(http::Response response, http::Send(request));
    if (response.ok()) return std::move(response.body);
    // The hub does not tell a model that is private from one that does not exist.
    const bool may_be_private = response.status == 401 || response.status == 404;
    return absl::FailedPreconditionError(
        absl::StrCat(http::StatusOf(response).message(),
                     may_be_private ? "; check the name, and set HF_TOKEN if it is private" : ""));
  }

  absl::StatusOr<JsonView> AskApi(std::string_view path) const {
    ASSIGN_OR_RETURN(const std::string body,
                     Get(absl::StrCat("api/models/", name_, "/", path), {.timeout = kApiTimeout}));
    return JsonView::Parse(body);
  }

  absl::Status ListFiles() {
    ASSIGN_OR_RETURN(const JsonView tree, AskApi("tree/" + commit_ + "?recursive=true"));
    for (const JsonView& file : tree.Items()) {
      files_.emplace(file["path"].String(), HubFile{static_cast<uint64_t>(file["size"].Integer()),
                                                    std::string(file["lfs"]["oid"].String())});
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Fetch(std::string_view path, uint64_t limit,
                                    PullProgress progress) const {
    const HubFile& file = files_.find(path)->second;
    if (file.size > limit) {
      return absl::FailedPreconditionError(absl::StrCat(path, " is over ", limit, " bytes"));
    }
    std::string bytes;
    const auto receive = [&](uint64_t offset, std::string_view piece) {
      bytes.resize(offset);
      bytes += piece;
      progress(bytes.size(), file.size);
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(Get(absl::StrCat(name_, "/resolve/", commit_, "/", path),
                        {.max_bytes = file.size, .timeout = kDownloadTimeout, .receive = receive})
                        .status());
    if (bytes.size() == file.size && (file.sha256.empty() || Sha256(bytes) == file.sha256)) {
      return bytes;
    }
    return absl::DataLossError(absl::StrCat(path, " arrived damaged; try again"));
  }

  const std::string name_;
  std::string endpoint_;
  std::string commit_;
  std::map<std::string, HubFile, std::less<>> files_;
};

absl::StatusOr<Pulled> PullRevision(const std::string& name, std::string_view revision,
                                    const Shelf& shelf, PullProgress progress) {
  Source source(name);
  RETURN_IF_ERROR(source.FindCommit(revision));
  absl::StatusOr<Model> model;
  if (shelf.Describe(name).revision == source.commit()) {
    model = LoadLocalModel(shelf.FolderOf(name), name);
  }
  const bool downloads = !model.ok();
  if (downloads) {
    RETURN_IF_ERROR(shelf.Install(name, source.commit(), [&](const fs::path& folder) {
      RETURN_IF_ERROR(source.Download(folder, progress));
      model = LoadLocalModel(folder, name);
      return model.status();
    }));
  }
  return Pulled{shelf.Describe(name), model->embedder != nullptr ? Job::kEmbedder : Job::kReranker,
                downloads};
}

}  // namespace

absl::StatusOr<Pulled> Pull(std::string_view name, const Shelf& shelf, PullProgress progress) {
  std::pair<std::string, std::string> parts = absl::StrSplit(name, absl::MaxSplits('@', 1));
  auto& [model, revision] = parts;
  if (revision.empty()) revision = "main";
  if (!IsHubName(model) || !IsHubName("revision/" + revision)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "name a model as Hugging Face does, such as ", kDefaultEmbedder,
        ", with @REVISION if need be; a folder or a provider goes into the setting `embedder`"));
  }
  absl::StatusOr<Pulled> pulled = PullRevision(model, revision, shelf, progress);
  if (pulled.ok()) return pulled;
  return absl::FailedPreconditionError(
      absl::StrCat("cannot pull ", model, ": ", pulled.status().message()));
}

}  // namespace codelore::embedding
