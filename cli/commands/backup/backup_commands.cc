#include "cli/commands/backup/backup_commands.h"

#include <filesystem>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/client.h"
#include "cli/commands/backup/restore.h"
#include "cli/commands/serve/cluster_flags.h"
#include "cli/commands/serve/flags.h"
#include "cli/common_options.h"
#include "cli/host/data_folder.h"
#include "cli/output.h"
#include "lib/backup/folder.h"
#include "lib/encoding/file_name.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/backup.grpc.pb.h"
#include "services/mcp/version.h"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;
using Kind = Option::Kind;

constexpr absl::Duration kLongestBackup = absl::Hours(24);

// `done` is a sentence that the counts go on with.
absl::Status Report(const Invocation& invocation, const v1::BackupManifest& manifest,
                    std::string_view done, const fs::path& replaced = {}) {
  uint64_t bytes = 0;
  for (const v1::BackupFile& file : manifest.files()) bytes += file.size();
  if (invocation.Flag("json")) {
    mcp::Json data = {{"path", EscapeFileName(invocation.Value("path"))},
                      {"createdAt", manifest.created_at()},
                      {"files", manifest.files_size()},
                      {"bytes", bytes}};
    if (!replaced.empty()) data["replaced"] = EscapeFileName(replaced.native());
    return PrintJson(data);
  }
  return PrintLine(
      absl::StrFormat("%s: %d files, %.1f MB, as of %s%s", done, manifest.files_size(), bytes / 1e6,
                      manifest.created_at(),
                      replaced.empty() ? "" : "\nwhat it replaced is in " + replaced.native()));
}

absl::Status ReadBackup(const Channel& channel, backup::PartSink sink) {
  using Stub = v1::BackupService::Stub;
  Stub stub(channel);
  v1::ReadBackupRequest request;
  *request.mutable_context() = rpc::OwnerContext();
  uint64_t bytes = 0;
  const auto take = [&](const v1::BackupPart& part) {
    bytes += part.data().size();
    ShowProgress(absl::StrCat("backup: ", bytes / 1'000'000, " MB"));
    return sink(part);
  };
  const absl::Status status =
      rpc::ReadStream({}, stub, &Stub::ReadBackup, request, take, kLongestBackup);
  ShowProgress("");
  return status;
}

absl::Status RunBackup(const Invocation& invocation) {
  const std::string path = invocation.Value("path");
  if (path.empty()) return absl::InvalidArgumentError("backup needs PATH");
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  RETURN_IF_ERROR(client->WithChannel([&](const Channel& channel) {
    const auto produce = [&](backup::PartSink sink) { return ReadBackup(channel, sink); };
    return backup::Write(path, mcp::kVersion, produce).status();
  }));
  ASSIGN_OR_RETURN(const v1::BackupManifest manifest, backup::Verify(path));
  return Report(invocation, manifest, "backed up to " + path);
}

std::vector<std::string> NamesOf(std::string_view service) {
  if (service == "graph") return {kCatalogName, kStoreName};
  if (service == "knowledge") return {kKnowledgeName};
  return {kBackedUpNames.begin(), kBackedUpNames.end()};
}

absl::Status RunRestore(const Invocation& invocation) {
  const std::string path = invocation.Value("path");
  Flags flags(invocation);
  const std::string service = flags.Choice("service", {"all", "graph", "knowledge"});
  const std::optional<ClusterOptions> cluster = ReadClusterOptions(flags);
  RETURN_IF_ERROR(flags.status());
  if (invocation.Has("server")) {
    return absl::InvalidArgumentError(
        "restore takes no --server: run it on the server's data folder, with the server stopped");
  }
  if (path.starts_with("https://") || path.starts_with("http://")) {
    if (!cluster || invocation.Flag("check")) {
      return absl::InvalidArgumentError("checkpoints need --kafka-brokers, and take no --check");
    }
    RETURN_IF_ERROR(RestoreFromCheckpoints(path, *cluster));
    return invocation.Flag("json") ? PrintJson({{"path", path}})
                                   : PrintLine("restored the checkpoints into the cluster");
  }
  ASSIGN_OR_RETURN(const v1::BackupManifest manifest, CheckBackup(path));
  if (invocation.Flag("check")) return Report(invocation, manifest, path + " is sound");
  if (cluster) {
    RETURN_IF_ERROR(RestoreIntoCluster(path, *cluster));
    return Report(invocation, manifest, "restored into the cluster");
  }
  RestoreOptions options = {.names = NamesOf(service), .replace = invocation.Flag("force")};
  ASSIGN_OR_RETURN(options.data_folder, DataFolder(invocation));
  ASSIGN_OR_RETURN(const fs::path replaced, Restore(path, options));
  return Report(invocation, manifest, "restored into " + options.data_folder.native(), replaced);
}

}  // namespace

std::vector<Command> BackupCommands() {
  return {
      {.name = "backup",
       .summary = "Copy all data into a new folder, while the services go on",
       .examples = {"backup ~/backups/monday",
                    "backup monday --server https://codelore.example.com"},
       .options = {{"path", Kind::kWord, "PATH", "A new or empty folder", true}},
       .run = RunBackup},
      {.name = "restore",
       .summary = "Verify a backup, and put it into the data folder or a new cluster",
       .examples = {"restore ~/backups/monday", "restore monday --check"},
       .options = WithClusterOptions(
           {{"path", Kind::kWord, "PATH",
             "A folder that backup made, or the URL of a cluster's checkpoints", true},
            {"check", Kind::kFlag, "", "Only verify it"},
            {"force", Kind::kFlag, "", "Move aside the data that is there"},
            {"service", Kind::kValue, "NAME", "Only the data of graph or of knowledge"}}),
       .run = RunRestore},
  };
}

}  // namespace codelore::cli
