#include <unistd.h>

#include <array>
#include <climits>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "cli/server/cluster/parts.h"
#include "lib/cluster/log_volumes.h"
#include "lib/encoding/utf8.h"
#include "lib/rpc/current_call.h"
#include "lib/rpc/status.h"
#include "proto/v1/cluster.grpc.pb.h"

namespace codelore::cli {
namespace {

using cluster::KafkaJournal;
using cluster::LogVolumes;

constexpr const char* kPartitionsName = "partitions";
// Past this the router is better off with another replica.
constexpr absl::Duration kCatchUpPatience = absl::Seconds(1);

int OrdinalInHostName() {
  std::array<char, HOST_NAME_MAX + 1> buffer = {};
  gethostname(buffer.data(), HOST_NAME_MAX);
  std::string_view name = buffer.data();
  name = name.substr(0, name.find('.'));
  const size_t dash = name.rfind('-');
  int ordinal = 0;
  return dash != name.npos && absl::SimpleAtoi(name.substr(dash + 1), &ordinal) ? ordinal : 0;
}

absl::StatusOr<cluster::Placement> PlacementOf(const ClusterOptions& options) {
  const int processes = options.shards * options.replicas;
  int ordinal = options.ordinal;
  if (ordinal < 0) ordinal = processes == 1 ? 0 : OrdinalInHostName();
  if (ordinal < processes) return cluster::Placement{options.shards, options.replicas, ordinal};
  return absl::InvalidArgumentError(absl::StrCat(
      "--ordinal is ", ordinal, ", but must be less than --shards times --replicas, ", processes));
}

v1::PartitionReplica Describe(const LogVolumes& volumes, int partition,
                              const KafkaJournal::Standing& standing) {
  v1::PartitionReplica replica;
  replica.set_log(volumes.log().name);
  replica.set_partition(partition);
  replica.set_position(standing.position);
  replica.set_leads(volumes.placement().Leads(partition));
  replica.set_holders(volumes.placement().replicas);
  if (!standing.stopped.ok()) {
    replica.set_state(v1::REPLICA_STATE_STOPPED);
    replica.set_problem(ToValidUtf8(standing.stopped.message()));
  } else if (!standing.end.ok()) {
    replica.set_state(v1::REPLICA_STATE_CUT_OFF);
    replica.set_problem(ToValidUtf8(standing.end.status().message()));
  } else {
    replica.set_state(standing.position >= *standing.end ? v1::REPLICA_STATE_CURRENT
                                                         : v1::REPLICA_STATE_BEHIND);
  }
  return replica;
}

class KafkaShard final : public Shard, private v1::ClusterService::Service {
 public:
  KafkaShard(std::shared_ptr<LogVolumes> volumes, std::shared_ptr<LogVolumes> catalog)
      : volumes_(std::move(volumes)), catalog_(std::move(catalog)) {}

  std::shared_ptr<storage::Volumes> volumes() override { return volumes_; }
  std::shared_ptr<storage::Volumes> catalog() override { return catalog_; }
  grpc::Service* service() override { return this; }

  absl::Status Ready() const override {
    return ForEachPartition([](const LogVolumes& volumes, int partition) {
      return volumes.journal(partition)->standing().stopped;
    });
  }

  // A restart finds that the log has been trimmed past the database, and loads a checkpoint.
  absl::Status Alive() const override {
    return ForEachPartition([](const LogVolumes& volumes, int partition) {
      const absl::Status stopped = volumes.journal(partition)->standing().stopped;
      return absl::IsOutOfRange(stopped) ? stopped : absl::OkStatus();
    });
  }

 private:
  grpc::Status DescribeShard(grpc::ServerContext* /*context*/,
                             const v1::DescribeShardRequest* request,
                             v1::DescribeShardResponse* response) override {
    response->set_partitions(volumes_->log().partitions);
    return rpc::ToGrpc(
        ForEachPartition([&](const LogVolumes& volumes, int partition) -> absl::Status {
          v1::PartitionReplica& replica = *response->add_replicas();
          replica = Describe(volumes, partition, volumes.journal(partition)->standing());
          if (!request->with_digests()) return absl::OkStatus();
          ASSIGN_OR_RETURN(const LogVolumes::Digest digest, volumes.DigestOf(partition));
          replica.set_position(digest.position);
          replica.set_digest(digest.hash);
          return absl::OkStatus();
        }));
  }

  grpc::Status CatchUp(grpc::ServerContext* /*context*/, const v1::CatchUpRequest* request,
                       v1::CatchUpResponse* response) override {
    const LogVolumes* const volumes = request->catalog() ? catalog_.get() : volumes_.get();
    const int partition =
        volumes == nullptr ? 0 : volumes->log().PartitionOf(request->repository());
    KafkaJournal* const journal = volumes == nullptr ? nullptr : volumes->journal(partition);
    if (journal == nullptr) return {grpc::StatusCode::NOT_FOUND, "another shard has the partition"};
    *response->mutable_replica() =
        Describe(*volumes, partition, journal->CatchUp(kCatchUpPatience));
    return grpc::Status::OK;
  }

  absl::Status ForEachPartition(
      absl::FunctionRef<absl::Status(const LogVolumes&, int)> visit) const {
    for (const LogVolumes* volumes : {volumes_.get(), catalog_.get()}) {
      if (volumes == nullptr) continue;
      for (const int partition : volumes->partitions()) RETURN_IF_ERROR(visit(*volumes, partition));
    }
    return absl::OkStatus();
  }

  const std::shared_ptr<LogVolumes> volumes_;
  const std::shared_ptr<LogVolumes> catalog_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Shard>> Shard::Open(Role role, const ClusterOptions& options,
                                                   const std::filesystem::path& data_folder,
                                                   const std::function<bool()>& stopping) {
  RETURN_IF_ERROR(CheckOptions(options));
  if (options.s3_url.empty()) {
    return absl::InvalidArgumentError("a cluster needs --s3-url, for its checkpoints");
  }
  ASSIGN_OR_RETURN(const cluster::Placement placement, PlacementOf(options));
  ASSIGN_OR_RETURN(const kafka::Config config, KafkaConfigOf(options));
  ASSIGN_OR_RETURN(const auto kafka, cluster::Kafka::Connect(config));
  cluster::LogVolumesOptions chosen = {.log = LogOptionsOf(LogOf(role), options),
                                       .placement = placement,
                                       .folder = data_folder / kPartitionsName,
                                       .bucket = BucketOptionsOf(options.s3_url, options),
                                       .call_id = [] { return rpc::IncomingMetadata(kCallIdKey); },
                                       .stopping = stopping};
  ASSIGN_OR_RETURN(auto volumes, LogVolumes::Open(kafka, chosen));
  std::shared_ptr<LogVolumes> catalog;
  if (role == Role::kGraph) {
    // Every call needs the catalog, so it must outlive any one shard.
    chosen.log = LogOptionsOf(kCatalogLog, options);
    chosen.placement = {1, placement.shards * placement.replicas, placement.ordinal};
    ASSIGN_OR_RETURN(catalog, LogVolumes::Open(kafka, chosen));
  }
  return std::make_unique<KafkaShard>(std::move(volumes), std::move(catalog));
}

}  // namespace codelore::cli
