#include "cli/commands/models/models_command.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cli/client.h"
#include "cli/host/data_folder.h"
#include "cli/output.h"
#include "lib/embedding/choice.h"
#include "lib/embedding/hub.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/message_json.h"
#include "services/mcp/render/printable.h"
#include "services/mcp/tools/vectors/vector_status.h"

namespace codelore::cli {
namespace {

using embedding::ModelSettings;
using embedding::Purpose;
using embedding::Shelf;
using Kind = Option::Kind;

constexpr std::pair<Purpose, const char*> kPurposes[] = {
    {Purpose::kCode, "code"}, {Purpose::kProse, "prose"}, {Purpose::kReranking, "reranking"}};
constexpr uint32_t kProgressMilliseconds = 500;
constexpr size_t kShortRevision = 7;

absl::StatusOr<ModelSettings> Settings() {
  std::error_code ignored;
  return embedding::LoadModelSettings(std::filesystem::current_path(ignored));
}

absl::Status Show(const Invocation& invocation, const std::vector<std::string>& lines,
                  const mcp::Json& data) {
  if (invocation.Flag("json")) return PrintJson(data);
  return PrintLine(mcp::Printable(absl::StrJoin(lines, "\n")));
}

std::string Describe(const Shelf::Entry& model) {
  return absl::StrFormat("%s@%s, %.0f MB", model.name, model.revision.substr(0, kShortRevision),
                         model.bytes / 1e6);
}

mcp::Json ToJson(const Shelf::Entry& model) {
  return {{"name", model.name}, {"revision", model.revision}, {"bytes", model.bytes}};
}

// The chosen models that come from the hub, or the default where no embedder is chosen.
std::vector<std::string> WantedModels(const ModelSettings& settings) {
  std::vector<std::string> names;
  for (const auto& [purpose, word] : kPurposes) {
    std::string name = ChosenName(settings, purpose);
    if (name.empty() && purpose == Purpose::kCode) name = embedding::kDefaultEmbedder;
    if (embedding::IsHubName(name) && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

absl::StatusOr<embedding::Pulled> PullWithProgress(const std::string& name, const Shelf& shelf) {
  uint64_t shown = UINT64_MAX;
  auto pulled = embedding::Pull(name, shelf, [&](uint64_t bytes, uint64_t total) {
    if (std::exchange(shown, bytes / 1'000'000) == bytes / 1'000'000) return;
    ShowProgress(absl::StrCat(name, ": ", shown, " of ", total / 1'000'000, " MB"));
  });
  ShowProgress("");
  return pulled;
}

// With no name, pulls what is wanted. A model that is named becomes the one to use.
absl::Status Pull(const Invocation& invocation) {
  const std::string name = invocation.Value("model");
  ASSIGN_OR_RETURN(const ModelSettings settings, Settings());
  if (const auto data = UserDataFolder(); data.ok() && *data / "models" == settings.models_dir) {
    RETURN_IF_ERROR(CreateDataFolder(*data));
  }
  const Shelf shelf(settings.models_dir);
  std::vector<std::string> lines;
  mcp::Json models = mcp::Json::array();
  for (const std::string& wanted : name.empty() ? WantedModels(settings) : std::vector{name}) {
    ASSIGN_OR_RETURN(const embedding::Pulled pulled, PullWithProgress(wanted, shelf));
    const bool embeds = pulled.job == embedding::Job::kEmbedder;
    if (!name.empty()) RETURN_IF_ERROR(shelf.SetLastPulled(pulled.job, pulled.model.name));
    lines.push_back((pulled.downloaded ? "pulled " : "up to date: ") + Describe(pulled.model));
    const std::string chosen = ChosenName(settings, embeds ? Purpose::kCode : Purpose::kReranking);
    if (!name.empty() && chosen != pulled.model.name) {
      lines.push_back(absl::StrCat("it is not in use, as the setting ",
                                   embeds ? "embedder" : "reranker", " is ", chosen));
    }
    models.push_back(ToJson(pulled.model));
    models.back()["downloaded"] = pulled.downloaded;
  }
  if (lines.empty()) lines.emplace_back("nothing to pull: the settings name no model of the hub");
  return Show(invocation, lines, {{"models", models}});
}

absl::Status List(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const ModelSettings settings, Settings());
  std::vector<std::string> lines;
  mcp::Json data = {{"folder", mcp::Printable(settings.models_dir)},
                    {"models", mcp::Json::array()}};
  for (const auto& [purpose, word] : kPurposes) {
    const absl::StatusOr<embedding::Choice> choice = Choose(settings, purpose);
    lines.push_back(choice.ok() ? absl::StrCat(word, ": ", choice->name)
                                : absl::StrCat(word, ": none, as ", choice.status().message()));
    data[word] = choice.ok() ? mcp::Json(choice->name) : mcp::Json();
  }
  for (const Shelf::Entry& model : Shelf(settings.models_dir).List()) {
    if (data["models"].empty()) lines.push_back("installed in " + settings.models_dir + ":");
    lines.push_back("  " + Describe(model));
    data["models"].push_back(ToJson(model));
  }
  return Show(invocation, lines, data);
}

absl::Status Remove(const Invocation& invocation) {
  const std::string name = invocation.Value("model");
  if (!embedding::IsHubName(name)) {
    return absl::InvalidArgumentError("name the model to remove as `codelore models list` does");
  }
  ASSIGN_OR_RETURN(const ModelSettings settings, Settings());
  RETURN_IF_ERROR(Shelf(settings.models_dir).Remove(name));
  return Show(invocation, {"removed " + name}, {{"removed", name}});
}

absl::Status Embed(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  v1::DescribeVectorsResponse vectors;
  const absl::Status status = client->Run([&](mcp::ToolCall& call) -> absl::Status {
    ASSIGN_OR_RETURN(const mcp::Snapshot snapshot, call.Resolve());
    v1::DescribeVectorsRequest request;
    request.set_wait_ms(kProgressMilliseconds);
    request.set_retry(true);
    do {
      ASSIGN_OR_RETURN(vectors, mcp::DescribeVectors(call, snapshot, request));
      request.set_retry(false);
      ShowProgress(mcp::Printable(absl::StrCat("vectors: ", vectors.ready(), " of ",
                                               vectors.total(), " ", vectors.problem())));
    } while (vectors.state() == v1::VECTOR_STATE_BUILDING);
    return absl::OkStatus();
  });
  ShowProgress("");
  RETURN_IF_ERROR(status);
  if (vectors.state() != v1::VECTOR_STATE_COMPLETE) {
    return absl::FailedPreconditionError("cannot make vectors: " + vectors.problem());
  }
  return Show(invocation, {mcp::VectorLines(vectors)}, mcp::MessageToJson(vectors));
}

}  // namespace

Command ModelsCommand() {
  return {
      .name = "models",
      .summary = "Download and manage the models for semantic search",
      .run = List,
      .subcommands = {
          {.name = "pull",
           .summary = "Download or update a model, and use it from then on",
           .examples = {"models pull", "models pull cross-encoder/ms-marco-MiniLM-L6-v2"},
           .options = {{"model", Kind::kWord, "MODEL",
                        "OWNER/NAME[@REVISION] on Hugging Face. Default: those of the settings"}},
           .run = Pull},
          {.name = "list",
           .summary = "Show which models are chosen, and which are installed",
           .examples = {"models list"},
           .run = List},
          {.name = "remove",
           .summary = "Delete a model",
           .examples = {"models remove cross-encoder/ms-marco-MiniLM-L6-v2"},
           .options = {{"model", Kind::kWord, "MODEL", "As list names it", /*required=*/true}},
           .run = Remove},
          {.name = "embed",
           .summary = "Wait until the project has all its vectors",
           .examples = {"models embed"},
           .run = Embed},
      }};
}

bool LacksModels() {
  const absl::StatusOr<ModelSettings> settings = Settings();
  if (!settings.ok()) return false;
  const std::string name = ChosenName(*settings, Purpose::kCode);
  return name.empty() || (embedding::IsHubName(name) && !Shelf(settings->models_dir).Has(name));
}

absl::Status PullModels(const Invocation& invocation) { return Pull(invocation); }

}  // namespace codelore::cli
