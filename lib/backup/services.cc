#include "lib/backup/services.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/backup/files.h"
#include "lib/metrics/metrics.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "lib/storage/database.h"
#include "proto/v1/backup.grpc.pb.h"

namespace codelore::backup {
namespace {

namespace fs = std::filesystem;
using Writer = grpc::ServerWriter<v1::BackupPart>;

constexpr const char* kCheckpointsName = "checkpoints";
constexpr absl::Duration kLongestBackup = absl::Hours(24);
// Each keeps files on disk that the databases have done with.
constexpr int kMaxBackupsAtOnce = 2;

absl::Status CheckAdmin(const v1::RequestContext& context) {
  if (rpc::CheckAccess(context.rights(), "", v1::ACCESS_ADMIN).ok()) return absl::OkStatus();
  return absl::PermissionDeniedError("a backup needs admin access to all repositories");
}

absl::Status Send(Writer& writer, const v1::BackupPart& part) {
  return writer.Write(part) ? absl::OkStatus() : absl::CancelledError("the caller has gone");
}

class CheckpointService final : public v1::CheckpointService::Service {
 public:
  CheckpointService(fs::path data_folder, std::vector<std::string> names)
      : data_folder_(std::move(data_folder)), names_(std::move(names)) {
    // What a killed process left behind. Others that share the data folder have other names.
    std::error_code ignored;
    for (const std::string& name : names_) {
      fs::remove_all(data_folder_ / kCheckpointsName / name, ignored);
    }
  }

  grpc::Status ReadCheckpoint(grpc::ServerContext* /*context*/,
                              const v1::ReadCheckpointRequest* request, Writer* writer) override {
    return rpc::ToGrpc(Read(*request, *writer));
  }

 private:
  absl::Status Read(const v1::ReadCheckpointRequest& request, Writer& writer) {
    RETURN_IF_ERROR(CheckAdmin(request.context()));
    const std::string& name = request.database();
    if (std::ranges::find(names_, name) == names_.end()) {
      return absl::NotFoundError("this process has no such database");
    }
    const fs::path root = data_folder_ / kCheckpointsName / name / absl::StrCat(++count_);
    std::error_code error;
    const absl::Cleanup discard = [&] { fs::remove_all(root, error); };
    fs::create_directories(root, error);
    if (error) return absl::ErrnoToStatus(error.value(), "cannot create " + root.native());
    if (fs::is_regular_file(data_folder_ / name, error)) {
      fs::copy_file(data_folder_ / name, root / name, error);
      if (error) return absl::ErrnoToStatus(error.value(), "cannot copy " + name);
    } else if (fs::exists(data_folder_ / name, error)) {
      const absl::Status fixed =
          storage::Database::CheckpointFolder(data_folder_ / name, root / name);
      if (!absl::IsNotFound(fixed)) RETURN_IF_ERROR(fixed);
    }
    RETURN_IF_ERROR(Send(writer, {}));
    ASSIGN_OR_RETURN(const std::vector<std::string> paths, ListFiles(root));
    for (const std::string& path : paths) {
      RETURN_IF_ERROR(
          ReadParts(root, path, [&](const v1::BackupPart& part) { return Send(writer, part); }));
    }
    return absl::OkStatus();
  }

  const fs::path data_folder_;
  const std::vector<std::string> names_;
  std::atomic<uint64_t> count_ = 0;
};

// One call of ReadCheckpoint, which ends with this object at the latest.
class Checkpoint {
 public:
  Checkpoint(const Source& source, const v1::RequestContext& caller, const rpc::CallScope& scope)
      : name_(source.name), stub_(source.channel), context_(scope.NewContext(kLongestBackup)) {
    v1::ReadCheckpointRequest request;
    *request.mutable_context() = caller;
    request.set_database(name_);
    reader_ = stub_.ReadCheckpoint(context_.get(), request);
  }

  ~Checkpoint() {
    if (reader_ == nullptr) return;
    context_->TryCancel();
    for (v1::BackupPart part; reader_->Read(&part);) continue;
    reader_->Finish();
  }

  absl::Status WaitUntilFixed() {
    if (v1::BackupPart empty; reader_->Read(&empty)) return absl::OkStatus();
    RETURN_IF_ERROR(Finish());
    return absl::InternalError("no checkpoint came of " + name_);
  }

  absl::Status CopyTo(Writer& writer) {
    for (v1::BackupPart part; reader_->Read(&part);) RETURN_IF_ERROR(Send(writer, part));
    return Finish();
  }

 private:
  absl::Status Finish() {
    absl::Status status = rpc::FromGrpc(std::exchange(reader_, nullptr)->Finish());
    if (status.ok()) return status;
    return {status.code(), absl::StrCat("cannot back up ", name_, ": ", status.message())};
  }

  const std::string name_;
  v1::CheckpointService::Stub stub_;
  const std::unique_ptr<grpc::ClientContext> context_;
  std::unique_ptr<grpc::ClientReader<v1::BackupPart>> reader_;
};

class BackupService final : public v1::BackupService::Service {
 public:
  explicit BackupService(std::vector<Source> sources) : sources_(std::move(sources)) {}

  grpc::Status ReadBackup(grpc::ServerContext* context, const v1::ReadBackupRequest* request,
                          Writer* writer) override {
    return rpc::ToGrpc(Read(request->context(), rpc::CallScope(context), *writer));
  }

 private:
  absl::Status Read(const v1::RequestContext& caller, const rpc::CallScope& scope, Writer& writer) {
    RETURN_IF_ERROR(CheckAdmin(caller));
    if (sources_.empty()) {
      return absl::FailedPreconditionError(
          "a cluster makes no backup: its checkpoints in the bucket are one, so copy those");
    }
    const absl::Cleanup leave = [this] { --running_; };
    if (++running_ > kMaxBackupsAtOnce) {
      return absl::ResourceExhaustedError("two backups are running already");
    }
    std::deque<Checkpoint> checkpoints;
    for (const Source& source : sources_) {
      RETURN_IF_ERROR(checkpoints.emplace_back(source, caller, scope).WaitUntilFixed());
    }
    for (Checkpoint& checkpoint : checkpoints) RETURN_IF_ERROR(checkpoint.CopyTo(writer));
    metrics::Gauge("codelore_last_backup_timestamp_seconds", "When a backup was last sent whole.")
        .Set(absl::ToUnixSeconds(absl::Now()));
    return absl::OkStatus();
  }

  const std::vector<Source> sources_;
  std::atomic<int> running_ = 0;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCheckpointService(fs::path data_folder,
                                                     std::vector<std::string> names) {
  return std::make_unique<CheckpointService>(std::move(data_folder), std::move(names));
}

std::unique_ptr<grpc::Service> MakeBackupService(std::vector<Source> sources) {
  return std::make_unique<BackupService>(std::move(sources));
}

}  // namespace codelore::backup
