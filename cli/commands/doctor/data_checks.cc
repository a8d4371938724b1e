// The data folder, the process that has it open, and its databases.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/commands/doctor/checks.h"
#include "cli/host/data_folder.h"
#include "cli/host/folder_lock.h"
#include "cli/host/peer.h"
#include "cli/host/platform.h"
#include "lib/files/folder_entries.h"
#include "lib/status/macros.h"
#include "lib/storage/database.h"
#include "lib/storage/format_stamp.h"
#include "lib/storage/set_aside.h"
#include "lib/storage/volumes.h"
#include "lib/text/moments.h"
#include "services/graph/backend/backend.h"
#include "services/graph/inspection/last_state.h"
#include "services/graph/registry/registry.h"
#include "services/knowledge/store/schema.h"
#include "services/mcp/version.h"

namespace codelore::cli::doctor {
namespace {

namespace fs = std::filesystem;
using Database = std::unique_ptr<storage::Database>;

constexpr uint64_t kLeastRoom = 20'000'000;
constexpr uint64_t kAmpleRoom = 1'000'000'000;
// A process that has a database open may delete one of its files between two of our reads.
constexpr int kAttempts = 3;

constexpr const char* kRebuild = "it rebuilds itself at the next question that meets the damage";
constexpr const char* kRestore =
    "run `codelore restore BACKUP --force`, or move that folder away to start empty";

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string Size(uint64_t bytes) {
  return bytes < 1e9 ? absl::StrFormat("%.1f MB", bytes / 1e6)
                     : absl::StrFormat("%.1f GB", bytes / 1e9);
}

absl::Status CheckWritable(const fs::path& path) {
  if (access(path.c_str(), R_OK | W_OK) == 0 || errno == ENOENT) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat("cannot write to ", path.native(), ": ", std::strerror(errno)));
}

// A command that ran under sudo leaves files of root's anywhere in the databases.
absl::Status CheckRights(const fs::path& folder) {
  if (std::error_code ignored; !fs::is_directory(folder, ignored)) {
    return absl::FailedPreconditionError(folder.native() + " is no folder");
  }
  for (const char* name : {"", kLockName, kLogName}) RETURN_IF_ERROR(CheckWritable(folder / name));
  for (const char* name : kBackedUpNames) {
    RETURN_IF_ERROR(CheckWritable(folder / name));
    for (const fs::path& entry : EntriesOf(folder / name)) RETURN_IF_ERROR(CheckWritable(entry));
  }
  return absl::OkStatus();
}

absl::StatusOr<Database> OpenAndVerify(const fs::path& folder, int format) {
  ASSIGN_OR_RETURN(Database database,
                   storage::Database::Open(folder, {.format_version = format, .read_only = true}));
  RETURN_IF_ERROR(database->Verify());
  return database;
}

struct Kept {
  const char* check;
  const char* name;
  int format;
  // If it is damaged.
  Level level;
  const char* remedy;
};

// Null unless it is there and sound.
Database CheckDatabase(const fs::path& data_folder, const Kept& kept, Findings& findings) {
  const fs::path folder = data_folder / kept.name;
  if (!Exists(folder)) return nullptr;
  if (const absl::StatusOr<int> found = storage::ReadFormat(folder);
      found.ok() && *found != kept.format) {
    findings.Add(kept.check, Level::kError,
                 absl::StrCat(folder.native(), " has format ", *found, ", and this Codelore reads ",
                              kept.format),
                 "install the release that wrote it, or set CODELORE_DATA_DIR to another folder");
    return nullptr;
  }
  absl::StatusOr<Database> database;
  for (int attempt = 0; attempt < kAttempts && !database.ok(); ++attempt) {
    database = OpenAndVerify(folder, kept.format);
  }
  if (absl::IsNotFound(database.status())) return nullptr;
  if (!database.ok()) {
    findings.Add(kept.check, kept.level, database.status().message(), kept.remedy);
    return nullptr;
  }
  findings.Add(kept.check, Level::kOk, absl::StrCat("format ", kept.format, ", no damage"));
  return *std::move(database);
}

void CheckIndex(const storage::Database* store, const ingest::ProjectSketch& project,
                Findings& findings) {
  absl::StatusOr<std::optional<graph::LastState>> state = std::nullopt;
  if (store != nullptr) state = graph::FindLastState(*store, project.worktree_ref);
  if (!state.ok()) {
    findings.Add("index", Level::kWarning, state.status().message(), kRebuild);
  } else if (!state->has_value()) {
    findings.Add("index", Level::kNote, "this project has none yet",
                 "run `codelore index`, or ask any question");
  } else {
    findings.Add(
        "index", Level::kOk,
        absl::StrCat((*state)->revision, ", last changed ", FormatMoment((*state)->since)));
  }
}

}  // namespace

bool CheckDataFolder(const fs::path& folder, Findings& findings) {
  fs::path nearest = folder;
  while (!Exists(nearest) && nearest.has_relative_path()) nearest = nearest.parent_path();
  const bool is_there = nearest == folder;
  std::error_code error;
  const bool is_parent = !is_there && fs::is_directory(nearest, error);
  if (const absl::Status rights = is_parent ? CheckWritable(nearest) : CheckRights(nearest);
      !rights.ok()) {
    findings.Add("data", Level::kError, rights.message(),
                 "make it yours with chown and chmod, or set CODELORE_DATA_DIR to another folder");
    return false;
  }
  if (const absl::Status whole = CheckNoRestoreIsUnfinished(folder); !whole.ok()) {
    findings.Add("data", Level::kError, whole.message(), "run `codelore restore BACKUP --force`");
    return false;
  }
  const uint64_t room = fs::space(nearest, error).available;
  const Level level = room < kLeastRoom   ? Level::kError
                      : room < kAmpleRoom ? Level::kWarning
                                          : Level::kOk;
  findings.Add("data", level,
               absl::StrCat(folder.native(), is_there ? "" : " (made on first use)", ", ",
                            Size(room), " free"),
               level == Level::kOk ? "" : "make room, or set CODELORE_DATA_DIR to a larger disk");
  return true;
}

pid_t CheckHost(const fs::path& folder, Findings& findings) {
  Descriptor file(open((folder / kLockName).c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
  const bool has_lock_file = file.valid();
  const FolderLock lock(folder, std::move(file));
  const absl::StatusOr<Peer> peer = ConnectToHost(lock);
  if (!has_lock_file || (!peer.ok() && flock(lock.descriptor(), LOCK_SH | LOCK_NB) == 0)) {
    findings.Add("process", Level::kOk, "none is running; the next command starts one");
    return 0;
  }
  if (!peer.ok()) {
    findings.Add("process", Level::kWarning,
                 absl::StrCat("a process holds the data folder, but ", peer.status().message()),
                 "try again; in a sandbox or a container, use --local or CODELORE_DATA_DIR");
    return 0;
  }
  const absl::StatusOr<host::DescribeResponse> host = DescribeHost(peer->channel);
  if (!host.ok()) {
    findings.Add("process", Level::kError,
                 absl::StrCat("pid ", peer->pid, " does not answer: ", host.status().message()),
                 "run `codelore stop`");
    return peer->pid;
  }
  const std::string who = absl::StrCat("pid ", host->pid(), ", version ", host->version());
  if (host->version() == mcp::kVersion && host->binary_time() == OwnBinaryTime()) {
    findings.Add("process", Level::kOk, who);
  } else {
    findings.Add("process", Level::kWarning, who + ", runs another binary than this one",
                 host->background() ? "run `codelore stop`"
                                    : "restart the server or the agent that it belongs to");
  }
  return peer->pid;
}

void CheckDatabases(const fs::path& folder, const ingest::ProjectSketch* project,
                    Findings& findings) {
  const Database store = CheckDatabase(
      folder,
      {"store", kStoreName, graph::Backend::Schema().format_version, Level::kWarning, kRebuild},
      findings);
  for (const storage::SetAside& old : storage::ListSetAside(folder)) {
    findings.Add("damaged", Level::kNote, old.report,
                 "delete " + old.folder.native() + " when you no longer need it");
  }
  if (project != nullptr) CheckIndex(store.get(), *project, findings);
  CheckDatabase(folder,
                {"knowledge", kKnowledgeName, knowledge::KnowledgeSchema().format_version,
                 Level::kError, kRestore},
                findings);
  CheckDatabase(
      folder,
      {"catalog", kCatalogName, graph::CatalogSchema().format_version, Level::kError, kRestore},
      findings);
}

}  // namespace codelore::cli::doctor
