#include "services/graph/usage/usage_service.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/log/log.h"
#include "absl/synchronization/mutex.h"
#include "lib/privacy/privacy.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "proto/v1/usage.grpc.pb.h"
#include "services/graph/store/store.h"
#include "services/graph/usage/usage_records.h"

namespace codelore::graph {
namespace {

constexpr absl::Duration kWriteDelay = absl::Seconds(1);
constexpr size_t kMaxWaiting = 10'000;
constexpr size_t kMaxToolBytes = 128;
constexpr int kMaxCitedPaths = 1000;
constexpr uint64_t kBytesPerToken = 4;

uint64_t CitedBytes(SnapshotSource& snapshots, const v1::RecordUsageRequest& call) {
  if (call.snapshot().empty() || call.cited_paths().empty()) return 0;
  const auto snapshot = snapshots.Open(call.context().repository(), call.snapshot());
  if (!snapshot.ok()) return 0;
  uint64_t bytes = 0;
  for (const std::string_view path :
       std::set<std::string_view>(call.cited_paths().begin(), call.cited_paths().end())) {
    const std::optional<File> file = (*snapshot)->FindFile(path);
    if (file && !file->skipped()) bytes += file->size();
  }
  return bytes;
}

v1::ToolUsage CountsOf(SnapshotSource& snapshots, const v1::RecordUsageRequest& call) {
  const uint64_t cited = CitedBytes(snapshots, call) / kBytesPerToken;
  v1::ToolUsage usage;
  usage.set_calls(1);
  usage.set_failures(call.failed() ? 1 : 0);
  usage.set_tokens_returned(call.tokens());
  usage.set_tokens_cited(cited);
  usage.set_tokens_saved(cited - std::min<uint64_t>(cited, call.tokens()));
  return usage;
}

// A call only joins a list. Looking up its files and waiting for the journal, which an index may
// hold for long, happen on another thread.
class UsageService final : public v1::UsageService::Service {
 public:
  explicit UsageService(Store& store) : store_(store), writer_([this] { WriteUntilStopped(); }) {}

  ~UsageService() override {
    const absl::MutexLock lock(mutex_);
    stopping_ = true;
  }

  grpc::Status RecordUsage(grpc::ServerContext* /*context*/, const v1::RecordUsageRequest* request,
                           v1::RecordUsageResponse* /*response*/) override {
    absl::Status status = Enqueue(*request);
    for (const v1::RecordUsageRequest& call : request->more()) status.Update(Enqueue(call));
    return rpc::ToGrpc(status);
  }

  grpc::Status GetUsage(grpc::ServerContext* /*context*/, const v1::GetUsageRequest* request,
                        v1::GetUsageResponse* response) override {
    return rpc::Reply(Read(*request), response);
  }

 private:
  absl::Status Enqueue(const v1::RecordUsageRequest& call) {
    RETURN_IF_ERROR(privacy::CheckRead(call.context(), call.snapshot()));
    if (call.tool().empty() || call.tool().size() > kMaxToolBytes ||
        call.cited_paths_size() > kMaxCitedPaths) {
      return absl::InvalidArgumentError(absl::StrCat("a call needs a tool of 1 to ", kMaxToolBytes,
                                                     " bytes, and has at most ", kMaxCitedPaths,
                                                     " cited paths"));
    }
    const absl::MutexLock lock(mutex_);
    if (waiting_.size() >= kMaxWaiting) {
      return absl::ResourceExhaustedError("too many calls wait to be counted");
    }
    waiting_.emplace_back(call).clear_more();
    return absl::OkStatus();
  }

  absl::StatusOr<v1::GetUsageResponse> Read(const v1::GetUsageRequest& request) {
    RETURN_IF_ERROR(rpc::CheckAccess(request.context(), v1::ACCESS_READ));
    RETURN_IF_ERROR(WriteWaiting());
    return ReadUsage(store_.repository(request.context().repository()).partition, request.days());
  }

  absl::Status WriteWaiting() ABSL_LOCKS_EXCLUDED(mutex_) {
    const absl::MutexLock writing(write_mutex_);
    std::vector<v1::RecordUsageRequest> calls;
    {
      const absl::MutexLock lock(mutex_);
      calls.swap(waiting_);
    }
    std::map<std::pair<std::string_view, std::string_view>, v1::ToolUsage> sums;
    for (const v1::RecordUsageRequest& call : calls) {
      AddCounts(CountsOf(store_, call), sums[{call.context().repository(), call.tool()}]);
    }
    absl::Status status;
    for (auto& [names, sum] : sums) {
      sum.set_tool(names.second);
      status.Update(AddUsage(store_.repository(names.first).partition, sum));
    }
    return status;
  }

  bool HasWork() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return stopping_ || !waiting_.empty(); }

  void WriteUntilStopped() {
    for (bool is_last = false; !is_last;) {
      {
        const absl::MutexLock lock(mutex_, absl::Condition(this, &UsageService::HasWork));
        is_last = mutex_.AwaitWithTimeout(absl::Condition(&stopping_), kWriteDelay);
      }
      const absl::Status status = WriteWaiting();
      LOG_IF(WARNING, !status.ok()) << "Cannot count tool calls: " << status;
    }
  }

  Store& store_;
  // Held from taking calls off the list until they are written, so that a reader misses none.
  absl::Mutex write_mutex_ ABSL_ACQUIRED_BEFORE(mutex_);
  absl::Mutex mutex_;
  std::vector<v1::RecordUsageRequest> waiting_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread writer_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewUsageService(Store* store) {
  return std::make_unique<UsageService>(*store);
}

}  // namespace codelore::graph
