#include "lib/kafka/client.h"

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"

namespace codelore::kafka {
namespace {

// As in syslog.
constexpr int kWarningLevel = 4;
constexpr int kDebugLevel = 7;
// A complaint that is older says nothing about a new failure.
constexpr absl::Duration kComplaintLife = absl::Seconds(40);

// The library's own take a minute or more to give up on a broker that has gone silent.
const Properties& SharedDefaults() {
  static const auto* const defaults = new Properties{
      {"client.id", "codelore"},
      {"enable.metrics.push", "false"},
      {"reconnect.backoff.max.ms", "1000"},
      {"socket.connection.setup.timeout.ms", "5000"},
      {"socket.keepalive.enable", "true"},
      {"socket.nagle.disable", "true"},
      {"socket.timeout.ms", "10000"},
      // OpenSSL's own default lies in the build's environment.
      {"ssl.ca.location", "probe"},
      {"topic.metadata.refresh.interval.ms", "10000"},
  };
  return *defaults;
}

absl::StatusCode CodeOf(rd_kafka_resp_err_t error) {
  switch (error) {
    case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED:
      return absl::StatusCode::kPermissionDenied;
    case RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE:
    case RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET:
    case RD_KAFKA_RESP_ERR__LOG_TRUNCATION:
      return absl::StatusCode::kOutOfRange;
    case RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION:
    case RD_KAFKA_RESP_ERR_INVALID_CONFIG:
    case RD_KAFKA_RESP_ERR_INVALID_PARTITIONS:
    case RD_KAFKA_RESP_ERR_POLICY_VIOLATION:
    case RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE:
    case RD_KAFKA_RESP_ERR__INVALID_ARG:
      return absl::StatusCode::kInvalidArgument;
    case RD_KAFKA_RESP_ERR__QUEUE_FULL:
      return absl::StatusCode::kResourceExhausted;
    default:
      return absl::StatusCode::kUnavailable;
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> Client::Create(rd_kafka_type_t type, const Config& config,
                                                       Properties defaults, const Properties& fixed,
                                                       OnDelivery on_delivery) {
  if (Librdkafka::Get() == nullptr) {
    return absl::FailedPreconditionError("cannot load librdkafka.so.1, which a cluster needs");
  }
  defaults.insert(SharedDefaults().begin(), SharedDefaults().end());
  for (const auto& [name, value] : config.properties) {
    if (const auto needed = fixed.find(name); needed != fixed.end() && needed->second != value) {
      return absl::InvalidArgumentError(absl::StrCat("the Kafka setting ", name, " is fixed"));
    }
    defaults[name] = value;
  }
  defaults["bootstrap.servers"] = config.brokers;
  if (defaults.contains("ssl.ca.pem")) defaults.erase("ssl.ca.location");

  Owned<rd_kafka_conf_t, &Librdkafka::conf_destroy> settings(Rd().conf_new());
  std::array<char, 512> error = {};
  // The fixed ones come last, since some settings have two names.
  for (const Properties* properties : {&std::as_const(defaults), &fixed}) {
    for (const auto& [name, value] : *properties) {
      if (Rd().conf_set(settings.get(), name.c_str(), value.c_str(), error.data(), error.size()) !=
          RD_KAFKA_CONF_OK) {
        return absl::InvalidArgumentError(absl::StrCat("bad Kafka setting: ", error.data()));
      }
    }
  }
  std::unique_ptr<Client> client(new Client);
  Rd().conf_set_opaque(settings.get(), client.get());
  Rd().conf_set_log_cb(settings.get(), &Log);
  if (on_delivery != nullptr) Rd().conf_set_dr_msg_cb(settings.get(), on_delivery);
  rd_kafka_conf_t* const given = settings.release();
  client->handle_ = Rd().create(type, given, error.data(), error.size());
  if (client->handle_ != nullptr) return client;
  settings.reset(given);
  return absl::InvalidArgumentError(absl::StrCat("bad Kafka settings: ", error.data()));
}

Client::~Client() {
  if (handle_ != nullptr) Rd().destroy(handle_);
}

absl::Status Client::Check(rd_kafka_resp_err_t error, std::string_view action,
                           const char* detail) const {
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return absl::OkStatus();
  std::string message = absl::StrCat("Kafka: cannot ", action, ": ",
                                     detail == nullptr ? Rd().err2str(error) : detail);
  const absl::StatusCode code = CodeOf(error);
  const absl::MutexLock lock(mutex_);
  if (code == absl::StatusCode::kUnavailable && absl::Now() - complained_at_ < kComplaintLife) {
    absl::StrAppend(&message, " (", complaint_, ")");
  }
  return {code, message};
}

absl::StatusOr<std::optional<Message>> Client::Take(rd_kafka_message_t* polled) const {
  const Owned<rd_kafka_message_t, &Librdkafka::message_destroy> message(polled);
  if (message == nullptr) return std::nullopt;
  if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
    absl::Status status = Check(message->err, "read", Rd().message_errstr(message.get()));
    if (!absl::IsUnavailable(status)) return status;
    LOG_EVERY_N_SEC(WARNING, 10) << status.message();
    return std::nullopt;
  }
  const auto text = [](const void* bytes, size_t size) {
    return size == 0 ? std::string() : std::string(static_cast<const char*>(bytes), size);
  };
  return Message{message->partition, message->offset, text(message->key, message->key_len),
                 text(message->payload, message->len)};
}

void Client::Log(const rd_kafka_t* handle, int level, const char* facility, const char* text) {
  // One file of settings serves producers and consumers, and each would object to the other's.
  if (std::string_view(facility) == "CONFWARN") return;
  // At each start, the connection to the first broker gives way to one under its own name.
  if (absl::StrContains(text, "Broker handle destroyed")) return;
  if (level == kDebugLevel) LOG(INFO) << "Kafka: " << text;
  if (level > kWarningLevel) return;
  LOG_EVERY_N_SEC(WARNING, 2) << "Kafka: " << text;
  if (absl::StrContains(text, "brokers are down")) return;
  Client& client = *static_cast<Client*>(Rd().opaque(handle));
  const absl::MutexLock lock(client.mutex_);
  client.complaint_ = text;
  client.complained_at_ = absl::Now();
}

int Milliseconds(absl::Duration duration) {
  return std::clamp<int64_t>(absl::ToInt64Milliseconds(duration), 0, INT_MAX);
}

OwnedPartitions ListOf(const std::string& topic, int partition, int64_t offset) {
  OwnedPartitions list(Rd().topic_partition_list_new(1));
  Rd().topic_partition_list_add(list.get(), topic.c_str(), partition)->offset = offset;
  return list;
}

}  // namespace codelore::kafka
