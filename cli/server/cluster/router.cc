// Passes each call to a replica that has every acknowledged write of the call's partition.
//
// A replica proves that by asking Kafka where the log ends. If none can reach Kafka but all answer,
// the one that is furthest on is as good: a write is acknowledged only after its replica has it.
#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/log/log.h"
#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/server/cluster/member.h"
#include "cli/server/cluster/parts.h"
#include "lib/relay/relay.h"
#include "lib/rpc/channel.h"
#include "lib/rpc/server.h"
#include "lib/status/macros.h"

namespace codelore::cli {
namespace {

using Prospect = Member::Prospect;

// Longer than Kafka takes to replace a broker that has died.
constexpr absl::Duration kPatience = absl::Seconds(30);
// Pauses double, so that an overloaded cluster is not asked ever more.
constexpr absl::Duration kFirstPause = absl::Milliseconds(50);
constexpr absl::Duration kLongestPause = absl::Seconds(1);
// A longer client stream cannot move to another replica.
constexpr size_t kReplayBytes = 8 << 20;

// Those that the program lacks are left out.
std::vector<std::string_view> ServicesOf(Role role) {
  if (role == Role::kKnowledge) return {"Knowledge"};
  return {"Access", "Catalog", "Graph",     "History",  "Inventory", "Map",   "Notes",
          "Query",  "Removal", "Selection", "Snapshot", "Usage",     "Vector"};
}

bool IsAboutCatalog(const relay::Method& method) {
  const std::string_view service = method.service()->name();
  return service == "AccessService" || service == "CatalogService";
}

// Such a call reads immutable snapshots, and gives NOT_FOUND for one that its replica lacks.
bool NeedsOnlySnapshots(const relay::Method& method) {
  return method.service()->name() == "GraphService";
}

// The journal knows a repeated write by its bytes, and a new token is random.
bool MayRepeat(const relay::Method& method) { return method.name() != "CreateToken"; }

bool IsAboutKafka(const absl::Status& status) { return status.message().starts_with("Kafka: "); }

metrics::Counter Failovers() {
  return {"codelore_router_failovers_total", "Calls that were sent again after a replica failed."};
}

// One call's way to a replica.
class Delivery {
 public:
  Delivery(relay::Call* call, Role role, std::span<const std::unique_ptr<Member>> members)
      : call_(*call), role_(role), members_(members) {
    wanted_.set_catalog(IsAboutCatalog(call_.method()));
    if (!wanted_.catalog()) wanted_.set_repository(relay::ContextOf(call_.request()).repository());
    thread_local absl::BitGen random;
    options_.metadata = {{kCallIdKey, absl::StrCat(absl::ToUnixMicros(absl::Now()), "-",
                                                   absl::Uniform<uint64_t>(random))}};
    options_.replay_bytes = kReplayBytes;
  }

  absl::Status Run() {
    if (const auto [prospect, member] = Ranked().front();
        NeedsOnlySnapshots(call_.method()) && prospect <= Prospect::kFollows) {
      absl::Status status = call_.Forward(member->channel(), options_);
      if (!call_.CanRepeat() || (!absl::IsNotFound(status) && !absl::IsUnavailable(status))) {
        return status;
      }
    }
    absl::Duration pause = kFirstPause;
    for (const absl::Time end = absl::Now() + kPatience; absl::Now() < end;) {
      RETURN_IF_ERROR(call_.scope().CheckAlive());
      Member* const member = Choose();
      if (member == nullptr && !may_pass_) break;
      if (member != nullptr) {
        absl::Status status = call_.Forward(member->channel(), options_);
        if (!absl::IsUnavailable(status)) return status;
        failure_ = std::move(status);
        if (!call_.CanRepeat() || !MayRepeat(call_.method())) break;
        Failovers().Add();
        if (!IsAboutKafka(failure_)) {
          spent_.insert(member);
          continue;
        }
      }
      absl::SleepFor(std::exchange(pause, std::min(2 * pause, kLongestPause)));
    }
    return Failure();
  }

 private:
  std::vector<std::pair<Prospect, Member*>> Ranked() const {
    std::vector<std::pair<Prospect, Member*>> ranked;
    ranked.reserve(members_.size());
    for (const auto& member : members_)
      ranked.emplace_back(member->ProspectFor(wanted_), member.get());
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    return ranked;
  }

  // Null if no replica can show that it is current. It then sets `may_pass_`.
  Member* Choose() {
    may_pass_ = false;
    std::optional<v1::PartitionReplica> furthest;
    Member* owner = nullptr;
    uint32_t answers = 0;
    bool all_answered = true;
    for (const auto& [prospect, member] : Ranked()) {
      // Another shard's process is asked only in case the shards have just changed.
      if (prospect == Prospect::kHoldsOthers && (answers > 0 || !member->up())) continue;
      if (spent_.contains(member)) {
        all_answered = false;
        continue;
      }
      absl::StatusOr<v1::PartitionReplica> replica = member->CatchUp(call_.scope(), wanted_);
      if (!replica.ok()) {
        if (absl::IsNotFound(replica.status()) || prospect == Prospect::kHoldsOthers) continue;
        if (prospect != Prospect::kUnknown) all_answered = false;
        may_pass_ |= absl::IsDeadlineExceeded(replica.status());
        if (absl::IsResourceExhausted(replica.status())) failure_ = replica.status();
        continue;
      }
      if (replica->state() == v1::REPLICA_STATE_CURRENT) return member;
      ++answers;
      may_pass_ |= replica->state() != v1::REPLICA_STATE_STOPPED;
      if (!replica->problem().empty()) failure_ = absl::UnavailableError(replica->problem());
      if (replica->state() != v1::REPLICA_STATE_CUT_OFF) all_answered = false;
      if (furthest && furthest->position() >= replica->position()) continue;
      furthest = *std::move(replica);
      owner = member;
    }
    return furthest && all_answered && answers >= furthest->holders() ? owner : nullptr;
  }

  // The cause may name a broker, which is for the operator and not for the caller.
  absl::Status Failure() const {
    const std::string_view service = LogOf(role_);
    if (failure_.ok()) return rpc::Unreachable(service);
    const bool has_stopped = failure_.message().starts_with("stopped applying");
    if (!has_stopped && !IsAboutKafka(failure_)) return failure_;
    LOG_EVERY_N_SEC(WARNING, 1) << call_.method().name() << " failed: " << failure_.message();
    return absl::UnavailableError(
        absl::StrCat("the ", service, " service ",
                     has_stopped ? "has stopped applying" : "cannot reach", " its log"));
  }

  relay::Call& call_;
  const Role role_;
  const std::span<const std::unique_ptr<Member>> members_;
  v1::CatchUpRequest wanted_;
  relay::ForwardOptions options_;
  // Those that had the call, and failed in a way that waiting does not mend.
  absl::flat_hash_set<const Member*> spent_;
  bool may_pass_ = false;
  absl::Status failure_;
};

class ShardRouter final : public Router {
 public:
  absl::Status Serve(Members members, Role role) {
    std::ranges::shuffle(members, absl::BitGen());
    for (auto& [address, channel] : members) {
      members_.push_back(std::make_unique<Member>(std::move(address), std::move(channel)));
    }
    std::vector<const relay::Method*> methods;
    for (const std::string_view name : ServicesOf(role)) {
      const auto found = relay::FindMethods({absl::StrCat("codelore.v1.", name, "Service")});
      if (found.ok()) methods.insert(methods.end(), found->begin(), found->end());
    }
    services_ = relay::MakeServices(
        methods, [this, role](relay::Call& call) { return Delivery(&call, role, members_).Run(); });
    rpc::ServerOptions options = {.name = "router"};
    for (const auto& service : services_) options.services.push_back(service.get());
    ASSIGN_OR_RETURN(server_, rpc::Server::Start(options));
    channel_ = server_->InProcessChannel();
    Failovers().Add(0);
    return absl::OkStatus();
  }

  std::shared_ptr<grpc::Channel> channel() override { return channel_; }
  bool Connected() const override { return std::ranges::any_of(members_, &Member::up); }

 private:
  // Destroyed in the opposite order.
  std::vector<std::unique_ptr<Member>> members_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<rpc::Server> server_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Router>> Router::Start(Members members, Role role) {
  if (members.empty()) return absl::InvalidArgumentError("a router needs the address of a process");
  auto router = std::make_unique<ShardRouter>();
  RETURN_IF_ERROR(router->Serve(std::move(members), role));
  return router;
}

}  // namespace codelore::cli
