#include <algorithm>
#include <array>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/time/clock.h"
#include "lib/kafka/client.h"
#include "lib/status/macros.h"

namespace codelore::kafka {
namespace {

constexpr absl::Duration kTimeout = absl::Seconds(8);
constexpr int kUsualReplicas = 3;

using Event = Owned<rd_kafka_event_t, &Librdkafka::event_destroy>;

class BrokerAdmin final : public Admin {
 public:
  BrokerAdmin(std::unique_ptr<Client> client, int replication_factor)
      : client_(std::move(client)), replication_factor_(replication_factor) {}

  absl::StatusOr<int> EnsureTopic(const std::string& topic, int partitions,
                                  const Properties& settings) override {
    ASSIGN_OR_RETURN(Layout layout, LayoutOf(topic));
    if (layout.partitions == 0)
      RETURN_IF_ERROR(Create(topic, partitions, layout.brokers, settings));
    // Brokers learn of a new topic a moment after the controller.
    for (const absl::Time end = absl::Now() + kTimeout; layout.partitions == 0;) {
      if (absl::Now() > end) return absl::UnavailableError(absl::StrCat(topic, " does not appear"));
      absl::SleepFor(absl::Milliseconds(50));
      ASSIGN_OR_RETURN(layout, LayoutOf(topic));
    }
    return layout.partitions;
  }

  absl::StatusOr<std::string> IdOf(const std::string& topic) override {
    const std::string action = absl::StrCat("describe ", topic);
    const char* name = topic.c_str();
    const Owned<rd_kafka_TopicCollection_t, &Librdkafka::TopicCollection_destroy> topics(
        Rd().TopicCollection_of_topic_names(&name, 1));
    ASSIGN_OR_RETURN(const Event event, Ask(action, [&](auto* options, auto* queue) {
                       Rd().DescribeTopics(client_->get(), topics.get(), options, queue);
                     }));
    size_t count = 0;
    const auto* const found = *Rd().DescribeTopics_result_topics(event.get(), &count);
    RETURN_IF_ERROR(client_->Check(Rd().error_code(Rd().TopicDescription_error(found)), action));
    const rd_kafka_Uuid_t* const id = Rd().TopicDescription_topic_id(found);
    return absl::StrCat(absl::Hex(Rd().Uuid_most_significant_bits(id), absl::kZeroPad16),
                        absl::Hex(Rd().Uuid_least_significant_bits(id), absl::kZeroPad16));
  }

  absl::StatusOr<Properties> SettingsOf(const std::string& topic) override {
    const std::string action = absl::StrCat("read the settings of ", topic);
    const Owned<rd_kafka_ConfigResource_t, &Librdkafka::ConfigResource_destroy> resource(
        Rd().ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str()));
    ASSIGN_OR_RETURN(const Event event, Ask(action, [&](auto* options, auto* queue) {
                       auto* only = resource.get();
                       Rd().DescribeConfigs(client_->get(), &only, 1, options, queue);
                     }));
    size_t count = 0;
    const auto* const found = *Rd().DescribeConfigs_result_resources(event.get(), &count);
    RETURN_IF_ERROR(client_->Check(Rd().ConfigResource_error(found), action));
    const auto* const entries = Rd().ConfigResource_configs(found, &count);
    Properties settings;
    for (const auto* entry : std::span(entries, count)) {
      const char* const value = Rd().ConfigEntry_value(entry);
      if (value != nullptr) settings[Rd().ConfigEntry_name(entry)] = value;
    }
    return settings;
  }

  absl::StatusOr<Extent> ExtentOf(const std::string& topic, int partition,
                                  absl::Duration timeout) override {
    Extent extent;
    const rd_kafka_resp_err_t error =
        Rd().query_watermark_offsets(client_->get(), topic.c_str(), partition, &extent.first,
                                     &extent.end, Milliseconds(timeout));
    // The handle's own events would pile up.
    Rd().poll(client_->get(), 0);
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return extent;
    return client_->Check(error, absl::StrCat("find the end of ", topic));
  }

  absl::Status Trim(const std::string& topic, int partition, int64_t offset) override {
    const std::string action = absl::StrCat("trim ", topic);
    const Owned<rd_kafka_DeleteRecords_t, &Librdkafka::DeleteRecords_destroy> request(
        Rd().DeleteRecords_new(ListOf(topic, partition, offset).get()));
    ASSIGN_OR_RETURN(const Event event, Ask(action, [&](auto* options, auto* queue) {
                       auto* only = request.get();
                       Rd().DeleteRecords(client_->get(), &only, 1, options, queue);
                     }));
    return client_->Check(Rd().DeleteRecords_result_offsets(event.get())->elems[0].err, action);
  }

 private:
  struct Layout {
    int brokers = 0;
    // 0 if there is no such topic.
    int partitions = 0;
  };

  absl::StatusOr<Layout> LayoutOf(const std::string& topic) {
    const std::string action = absl::StrCat("describe ", topic);
    const Owned<rd_kafka_topic_t, &Librdkafka::topic_destroy> handle(
        Rd().topic_new(client_->get(), topic.c_str(), nullptr));
    if (handle == nullptr) return client_->Check(Rd().last_error(), action);
    const struct rd_kafka_metadata* found = nullptr;
    RETURN_IF_ERROR(client_->Check(Rd().metadata(client_->get(), /*all_topics=*/0, handle.get(),
                                                 &found, Milliseconds(kTimeout)),
                                   action));
    const Owned<const struct rd_kafka_metadata, &Librdkafka::metadata_destroy> owner(found);
    if (found->topic_cnt == 0 || found->topics->err == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) {
      return Layout{found->broker_cnt, 0};
    }
    RETURN_IF_ERROR(client_->Check(found->topics->err, action));
    return Layout{found->broker_cnt, found->topics->partition_cnt};
  }

  absl::Status Create(const std::string& topic, int partitions, int brokers, Properties settings) {
    const std::string action = absl::StrCat("create ", topic);
    const int replicas =
        replication_factor_ > 0 ? replication_factor_ : std::clamp(brokers, 1, kUsualReplicas);
    settings.emplace("min.insync.replicas", replicas >= kUsualReplicas ? "2" : "1");
    settings.emplace("unclean.leader.election.enable", "false");
    std::array<char, 256> why = {};
    const Owned<rd_kafka_NewTopic_t, &Librdkafka::NewTopic_destroy> request(
        Rd().NewTopic_new(topic.c_str(), partitions, replicas, why.data(), why.size()));
    if (request == nullptr)
      return client_->Check(RD_KAFKA_RESP_ERR__INVALID_ARG, action, why.data());
    for (const auto& [name, value] : settings) {
      Rd().NewTopic_set_config(request.get(), name.c_str(), value.c_str());
    }
    ASSIGN_OR_RETURN(const Event event, Ask(action, [&](auto* options, auto* queue) {
                       auto* only = request.get();
                       Rd().CreateTopics(client_->get(), &only, 1, options, queue);
                     }));
    size_t count = 0;
    const auto* const result = *Rd().CreateTopics_result_topics(event.get(), &count);
    const rd_kafka_resp_err_t error = Rd().topic_result_error(result);
    if (error == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS) return absl::OkStatus();
    return client_->Check(error, action, Rd().topic_result_error_string(result));
  }

  // Sends one request of the admin API, and waits for its result.
  absl::StatusOr<Event> Ask(
      std::string_view action,
      absl::FunctionRef<void(const rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)> send) {
    const Owned<rd_kafka_queue_t, &Librdkafka::queue_destroy> queue(Rd().queue_new(client_->get()));
    const Owned<rd_kafka_AdminOptions_t, &Librdkafka::AdminOptions_destroy> options(
        Rd().AdminOptions_new(client_->get(), RD_KAFKA_ADMIN_OP_ANY));
    Rd().AdminOptions_set_request_timeout(options.get(), Milliseconds(kTimeout), nullptr, 0);
    send(options.get(), queue.get());
    Event event(Rd().queue_poll(queue.get(), Milliseconds(2 * kTimeout)));
    if (event == nullptr) return client_->Check(RD_KAFKA_RESP_ERR__TIMED_OUT, action);
    RETURN_IF_ERROR(client_->Check(Rd().event_error(event.get()), action,
                                   Rd().event_error_string(event.get())));
    return event;
  }

  const std::unique_ptr<Client> client_;
  const int replication_factor_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Admin>> Admin::Create(const Config& config) {
  ASSIGN_OR_RETURN(auto client, Client::Create(RD_KAFKA_PRODUCER, config, {},
                                               {{"allow.auto.create.topics", "false"}}));
  return std::make_unique<BrokerAdmin>(std::move(client), config.replication_factor);
}

}  // namespace codelore::kafka
