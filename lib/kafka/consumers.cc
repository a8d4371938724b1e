#include <utility>

#include "lib/kafka/client.h"
#include "lib/status/macros.h"

namespace codelore::kafka {
namespace {

using OwnedTopic = Owned<rd_kafka_topic_t, &Librdkafka::topic_destroy>;

class Reader final : public PartitionReader {
 public:
  Reader(const Client* client, OwnedTopic topic, int partition)
      : client_(*client), topic_(std::move(topic)), partition_(partition) {}
  ~Reader() override { Rd().consume_stop(topic_.get(), partition_); }

  absl::StatusOr<std::optional<Message>> Next(absl::Duration timeout) override {
    rd_kafka_message_t* const polled =
        Rd().consume(topic_.get(), partition_, Milliseconds(timeout));
    // The handle's own events would pile up.
    if (polled == nullptr) Rd().poll(client_.get(), 0);
    return client_.Take(polled);
  }

 private:
  const Client& client_;
  const OwnedTopic topic_;
  const int partition_;
};

class PlainConsumer final : public Consumer {
 public:
  explicit PlainConsumer(std::unique_ptr<Client> client) : client_(std::move(client)) {}

  absl::StatusOr<std::unique_ptr<PartitionReader>> Read(const std::string& topic, int partition,
                                                        int64_t offset) override {
    OwnedTopic handle(Rd().topic_new(client_->get(), topic.c_str(), nullptr));
    if (handle == nullptr || Rd().consume_start(handle.get(), partition, offset) != 0) {
      return client_->Check(Rd().last_error(), absl::StrCat("read ", topic));
    }
    return std::make_unique<Reader>(client_.get(), std::move(handle), partition);
  }

 private:
  const std::unique_ptr<Client> client_;
};

class Member final : public GroupMember {
 public:
  Member(std::unique_ptr<Client> client, std::string topic)
      : client_(std::move(client)), topic_(std::move(topic)) {}
  ~Member() override { Rd().consumer_close(client_->get()); }

  absl::StatusOr<std::optional<Message>> Next(absl::Duration timeout) override {
    return client_->Take(Rd().consumer_poll(client_->get(), Milliseconds(timeout)));
  }

  absl::Status Commit(const Message& message) override {
    const OwnedPartitions next = ListOf(topic_, message.partition, message.offset + 1);
    return client_->Check(Rd().commit(client_->get(), next.get(), /*async=*/0), "commit");
  }

  std::vector<int> Assignment() override {
    rd_kafka_topic_partition_list_t* list = nullptr;
    if (Rd().assignment(client_->get(), &list) != RD_KAFKA_RESP_ERR_NO_ERROR) return {};
    const OwnedPartitions owner(list);
    std::vector<int> partitions;
    for (const auto& entry : std::span(list->elems, list->cnt))
      partitions.push_back(entry.partition);
    return partitions;
  }

 private:
  const std::unique_ptr<Client> client_;
  const std::string topic_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Consumer>> Consumer::Create(const Config& config) {
  const Properties defaults = {
      {"check.crcs", "true"},
      {"fetch.error.backoff.ms", "100"},
      {"fetch.queue.backoff.ms", "10"},
      // For each partition.
      {"queued.max.messages.kbytes", "4096"},
      {"fetch.max.bytes", "8388608"},
  };
  const Properties fixed = {{"auto.offset.reset", "error"},
                            {"enable.auto.commit", "false"},
                            {"enable.auto.offset.store", "false"}};
  ASSIGN_OR_RETURN(auto client, Client::Create(RD_KAFKA_CONSUMER, config, defaults, fixed));
  return std::make_unique<PlainConsumer>(std::move(client));
}

absl::StatusOr<std::unique_ptr<GroupMember>> GroupMember::Join(const Config& config,
                                                               const std::string& group,
                                                               const std::string& topic) {
  const Properties defaults = {{"heartbeat.interval.ms", "1000"},
                               {"max.poll.interval.ms", "86400000"},
                               {"session.timeout.ms", "10000"},
                               // A broker may hold a request to join for a whole session.
                               {"socket.timeout.ms", "30000"}};
  const Properties fixed = {
      {"auto.offset.reset", "earliest"}, {"enable.auto.commit", "false"}, {"group.id", group}};
  ASSIGN_OR_RETURN(auto client, Client::Create(RD_KAFKA_CONSUMER, config, defaults, fixed));
  Rd().poll_set_consumer(client->get());
  const OwnedPartitions topics = ListOf(topic, RD_KAFKA_PARTITION_UA, RD_KAFKA_OFFSET_INVALID);
  RETURN_IF_ERROR(
      client->Check(Rd().subscribe(client->get(), topics.get()), absl::StrCat("join ", group)));
  return std::make_unique<Member>(std::move(client), topic);
}

}  // namespace codelore::kafka
