#include "cli/server/cluster/member.h"

#include <utility>

#include "absl/log/log.h"
#include "cli/server/cluster/parts.h"
#include "lib/rpc/client.h"

namespace codelore::cli {
namespace {

using Stub = v1::ClusterService::Stub;

constexpr absl::Duration kWatchPeriod = absl::Seconds(1);
constexpr absl::Duration kWatchPeriodWhileDown = absl::Milliseconds(200);
// A member that lives answers either call within two seconds, unless it is overloaded.
constexpr absl::Duration kPatience = absl::Seconds(3);

}  // namespace

Member::Member(std::string address, std::shared_ptr<grpc::Channel> channel)
    : address_(std::move(address)),
      channel_(std::move(channel)),
      stub_(v1::ClusterService::NewStub(channel_)),
      up_gauge_("codelore_router_member_up", "1 while that graph or knowledge process answers.",
                {{"member", address_}}),
      watcher_([this] { Watch(); }) {}

Member::~Member() { stopping_.Notify(); }

bool Member::up() const {
  const absl::MutexLock lock(mutex_);
  return reached_.ok();
}

Member::Prospect Member::ProspectFor(const v1::CatchUpRequest& wanted) const {
  const absl::MutexLock lock(mutex_);
  if (description_.partitions() == 0) return Prospect::kUnknown;
  const uint32_t partition =
      wanted.catalog() ? 0 : kafka::PartitionOf(wanted.repository(), description_.partitions());
  for (const v1::PartitionReplica& replica : description_.replicas()) {
    if (replica.partition() != partition || (replica.log() == kCatalogLog) != wanted.catalog()) {
      continue;
    }
    if (!reached_.ok()) return Prospect::kDown;
    if (!replica.problem().empty()) return Prospect::kTroubled;
    // The catalog has no caches to keep warm, so each router may choose another replica.
    return replica.leads() && !wanted.catalog() ? Prospect::kLeads : Prospect::kFollows;
  }
  return Prospect::kHoldsOthers;
}

absl::StatusOr<v1::PartitionReplica> Member::CatchUp(const rpc::CallScope& scope,
                                                     const v1::CatchUpRequest& wanted) {
  absl::StatusOr<v1::CatchUpResponse> response =
      rpc::Call(scope, *stub_, &Stub::CatchUp, wanted, kPatience);
  if (response.ok()) return std::move(*response->mutable_replica());
  if (!absl::IsNotFound(response.status()) && scope.CheckAlive().ok()) Note(response.status());
  return response.status();
}

void Member::Watch() {
  do {
    absl::StatusOr<v1::DescribeShardResponse> description = rpc::Call(
        rpc::CallScope(), *stub_, &Stub::DescribeShard, v1::DescribeShardRequest(), kPatience);
    if (description.ok()) {
      const absl::MutexLock lock(mutex_);
      description_ = std::move(*description);
    }
    Note(description.status());
  } while (!stopping_.WaitForNotificationWithTimeout(up() ? kWatchPeriod : kWatchPeriodWhileDown));
}

void Member::Note(const absl::Status& reached) {
  const absl::MutexLock lock(mutex_);
  up_gauge_.Set(reached.ok() ? 1 : 0);
  if (std::exchange(reached_, reached).code() == reached.code()) return;
  LOG_IF(INFO, reached.ok()) << "connected to " << address_;
  LOG_IF(WARNING, !reached.ok()) << "not connected to " << address_ << ": " << reached.message();
}

}  // namespace codelore::cli
