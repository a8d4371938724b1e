// A router's view of one graph or knowledge process, which a thread keeps up to date.
#ifndef CODELORE_CLI_SERVER_CLUSTER_MEMBER_H_
#define CODELORE_CLI_SERVER_CLUSTER_MEMBER_H_

#include <memory>
#include <string>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "lib/metrics/metrics.h"
#include "lib/rpc/call_scope.h"
#include "proto/v1/cluster.grpc.pb.h"

namespace codelore::cli {

// Thread-safe.
class Member {
 public:
  // How likely it is to serve a partition, best first. It only orders attempts.
  enum class Prospect { kLeads, kFollows, kTroubled, kUnknown, kDown, kHoldsOthers };

  Member(std::string address, std::shared_ptr<grpc::Channel> channel);
  ~Member();

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }
  bool up() const;
  Prospect ProspectFor(const v1::CatchUpRequest& wanted) const;

  // As ClusterService.CatchUp.
  absl::StatusOr<v1::PartitionReplica> CatchUp(const rpc::CallScope& scope,
                                               const v1::CatchUpRequest& wanted);

 private:
  void Watch();
  void Note(const absl::Status& reached);

  const std::string address_;
  const std::shared_ptr<grpc::Channel> channel_;
  const std::unique_ptr<v1::ClusterService::Stub> stub_;
  const metrics::Gauge up_gauge_;
  mutable absl::Mutex mutex_;
  absl::Status reached_ ABSL_GUARDED_BY(mutex_) = absl::UnknownError("");
  // The last that it gave.
  v1::DescribeShardResponse description_ ABSL_GUARDED_BY(mutex_);
  absl::Notification stopping_;
  std::jthread watcher_;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_CLUSTER_MEMBER_H_
