#include <atomic>
#include <thread>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "lib/kafka/client.h"
#include "lib/status/macros.h"

namespace codelore::kafka {
namespace {

// The fate of one Send's messages. Each message in flight shares it.
struct Deliveries {
  bool Done() const ABSL_SHARED_LOCKS_REQUIRED(mutex) {
    return awaited == 0 || error != RD_KAFKA_RESP_ERR_NO_ERROR;
  }

  absl::Mutex mutex;
  size_t awaited ABSL_GUARDED_BY(mutex) = 0;
  int64_t last_offset ABSL_GUARDED_BY(mutex) = -1;
  rd_kafka_resp_err_t error ABSL_GUARDED_BY(mutex) = RD_KAFKA_RESP_ERR_NO_ERROR;
};
using Ticket = std::shared_ptr<Deliveries>;

void NoteDelivery(rd_kafka_t* /*handle*/, const rd_kafka_message_t* message, void* /*client*/) {
  const std::unique_ptr<Ticket> ticket(static_cast<Ticket*>(message->_private));
  Deliveries& deliveries = **ticket;
  const absl::MutexLock lock(deliveries.mutex);
  --deliveries.awaited;
  deliveries.last_offset = message->offset;
  if (deliveries.error == RD_KAFKA_RESP_ERR_NO_ERROR) deliveries.error = message->err;
}

// A handle, and the thread that takes its reports.
class Session {
 public:
  static absl::StatusOr<std::shared_ptr<Session>> Start(const Config& config) {
    const Properties defaults = {
        {"compression.codec", "lz4"},    {"linger.ms", "0"},
        {"message.timeout.ms", "20000"}, {"queue.buffering.max.kbytes", "262144"},
        {"request.timeout.ms", "10000"},
    };
    const Properties fixed = {
        {"acks", "all"}, {"allow.auto.create.topics", "false"}, {"enable.idempotence", "true"}};
    ASSIGN_OR_RETURN(auto client,
                     Client::Create(RD_KAFKA_PRODUCER, config, defaults, fixed, &NoteDelivery));
    return std::make_shared<Session>(std::move(client));
  }

  explicit Session(std::unique_ptr<Client> client)
      : client_(std::move(client)), poller_([this] {
          while (!stopping_) Rd().poll(client_->get(), /*timeout_ms=*/500);
        }) {}

  ~Session() {
    stopping_ = true;
    Rd().yield(client_->get());
    poller_.join();
    Rd().purge(client_->get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
    Rd().poll(client_->get(), 0);
  }

  // An idempotent producer that has lost track of its sequence refuses all further messages.
  bool Broken() const { return Rd().fatal_error(client_->get(), nullptr, 0) != 0; }
  const Client& client() const { return *client_; }

 private:
  const std::unique_ptr<Client> client_;
  std::atomic<bool> stopping_ = false;
  std::thread poller_;
};

class IdempotentProducer final : public Producer {
 public:
  IdempotentProducer(Config config, std::shared_ptr<Session> session)
      : config_(std::move(config)), session_(std::move(session)) {}

  absl::StatusOr<int64_t> Send(const std::string& topic, int partition,
                               std::span<const std::string> values,
                               absl::Duration timeout) override {
    ASSIGN_OR_RETURN(const std::shared_ptr<Session> session, WorkingSession());
    const Client& client = session->client();
    const std::string action = absl::StrCat("append to ", topic);
    const auto deliveries = std::make_shared<Deliveries>();
    {
      const absl::MutexLock lock(deliveries->mutex);
      deliveries->awaited = values.size();
    }
    for (const std::string& value : values) {
      auto* const ticket = new Ticket(deliveries);
      const rd_kafka_resp_err_t error = Rd().producev(
          client.get(), RD_KAFKA_VTYPE_TOPIC, topic.c_str(), RD_KAFKA_VTYPE_PARTITION, partition,
          RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_VALUE, value.data(),
          value.size(), RD_KAFKA_VTYPE_OPAQUE, ticket, RD_KAFKA_VTYPE_END);
      if (error != RD_KAFKA_RESP_ERR_NO_ERROR) delete ticket;
      RETURN_IF_ERROR(client.Check(error, action));
    }
    const absl::MutexLock lock(deliveries->mutex);
    const bool done = deliveries->mutex.AwaitWithTimeout(
        absl::Condition(deliveries.get(), &Deliveries::Done), timeout);
    RETURN_IF_ERROR(client.Check(done ? deliveries->error : RD_KAFKA_RESP_ERR__TIMED_OUT, action));
    // A broker that knows a repeated message by its sequence number may not say where it is.
    if (deliveries->last_offset < 0) {
      return absl::UnavailableError(absl::StrCat("Kafka: ", topic, " gave no offset"));
    }
    return deliveries->last_offset;
  }

 private:
  absl::StatusOr<std::shared_ptr<Session>> WorkingSession() {
    const absl::MutexLock lock(mutex_);
    if (session_->Broken()) {
      ASSIGN_OR_RETURN(session_, Session::Start(config_));
    }
    return session_;
  }

  const Config config_;
  absl::Mutex mutex_;
  std::shared_ptr<Session> session_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<std::unique_ptr<Producer>> Producer::Create(const Config& config) {
  ASSIGN_OR_RETURN(auto session, Session::Start(config));
  return std::make_unique<IdempotentProducer>(config, std::move(session));
}

}  // namespace codelore::kafka
