#include "lib/cluster/log.h"

#include <utility>

#include "absl/log/log.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace codelore::cluster {
namespace {

// Only trimming may delete from the log.
kafka::Properties NeededSettings() {
  return {{"cleanup.policy", "delete"},
          {"retention.bytes", "-1"},
          {"retention.ms", "-1"},
          {"unclean.leader.election.enable", "false"}};
}

absl::Status CheckSettings(kafka::Admin& admin, const std::string& topic, int64_t segment_ms) {
  absl::StatusOr<kafka::Properties> found = admin.SettingsOf(topic);
  if (absl::IsPermissionDenied(found.status())) {
    LOG(WARNING) << "Cannot check that " << topic << " keeps its messages: " << found.status();
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(found.status());
  for (const auto& [name, needed] : NeededSettings()) {
    const auto setting = found->find(name);
    if (setting == found->end() || setting->second == needed) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("the topic ", topic, " has ", name, "=", setting->second,
                     ", so Kafka could drop writes; set it to ", needed));
  }
  int64_t actual = 0;
  LOG_IF(WARNING, absl::SimpleAtoi((*found)["segment.ms"], &actual) && actual > segment_ms)
      << "Erased data may stay on the brokers' disks for longer than stated: set segment.ms of "
      << topic << " to " << segment_ms;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<Kafka>> Kafka::Connect(const kafka::Config& config) {
  auto clients = std::make_shared<Kafka>();
  clients->config = config;
  ASSIGN_OR_RETURN(clients->admin, kafka::Admin::Create(config));
  ASSIGN_OR_RETURN(clients->producer, kafka::Producer::Create(config));
  ASSIGN_OR_RETURN(clients->consumer, kafka::Consumer::Create(config));
  return clients;
}

absl::StatusOr<Log> Log::Open(std::shared_ptr<Kafka> kafka, const LogOptions& options) {
  Log log = {.kafka = std::move(kafka),
             .name = options.name,
             .schema = options.schema,
             .checkpoint_interval = options.checkpoint_interval};
  log.topic = log.kafka->config.Name(options.name);
  kafka::Admin& admin = *log.kafka->admin;
  // A broker deletes only whole segments, and none that it still appends to.
  const int64_t segment_ms = absl::ToInt64Milliseconds(options.checkpoint_interval / 2);
  kafka::Properties settings = NeededSettings();
  settings["segment.ms"] = absl::StrCat(segment_ms);
  settings["max.message.bytes"] = absl::StrCat(2 * kafka::Producer::kMaxValueBytes);
  ASSIGN_OR_RETURN(log.partitions, admin.EnsureTopic(log.topic, options.partitions, settings));
  RETURN_IF_ERROR(CheckSettings(admin, log.topic, segment_ms));
  ASSIGN_OR_RETURN(log.id, admin.IdOf(log.topic));
  absl::StrAppend(&log.id, "x", log.partitions);
  return log;
}

}  // namespace codelore::cluster
