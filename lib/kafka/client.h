// One librdkafka handle, with the settings, the log and the errors that all kinds share.
#ifndef CODELORE_LIB_KAFKA_CLIENT_H_
#define CODELORE_LIB_KAFKA_CLIENT_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "lib/kafka/kafka.h"
#include "lib/kafka/librdkafka.h"

namespace codelore::kafka {

// Thread-safe.
class Client {
 public:
  using OnDelivery = void (*)(rd_kafka_t*, const rd_kafka_message_t*, void*);

  // The user's properties override `defaults`, and may not name one of `fixed`.
  static absl::StatusOr<std::unique_ptr<Client>> Create(rd_kafka_type_t type, const Config& config,
                                                        Properties defaults,
                                                        const Properties& fixed,
                                                        OnDelivery on_delivery = nullptr);
  ~Client();

  rd_kafka_t* get() const { return handle_; }

  // OK for no error. `action` goes after "cannot".
  absl::Status Check(rd_kafka_resp_err_t error, std::string_view action,
                     const char* detail = nullptr) const;

  // Takes over what a consumer's poll gave. An error that the library will get over is nothing.
  absl::StatusOr<std::optional<Message>> Take(rd_kafka_message_t* polled) const;

 private:
  Client() = default;

  static void Log(const rd_kafka_t* handle, int level, const char* facility, const char* text);

  rd_kafka_t* handle_ = nullptr;
  mutable absl::Mutex mutex_;
  std::string complaint_ ABSL_GUARDED_BY(mutex_);
  absl::Time complained_at_ ABSL_GUARDED_BY(mutex_);
};

// For librdkafka's timeouts.
int Milliseconds(absl::Duration duration);

// A list of one partition.
OwnedPartitions ListOf(const std::string& topic, int partition, int64_t offset);

}  // namespace codelore::kafka

#endif  // CODELORE_LIB_KAFKA_CLIENT_H_
