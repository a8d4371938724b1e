// The functions of librdkafka, which is loaded on first use, so that only a cluster pays for it.
#ifndef CODELORE_LIB_KAFKA_LIBRDKAFKA_H_
#define CODELORE_LIB_KAFKA_LIBRDKAFKA_H_

#include <librdkafka/rdkafka.h>

#include <memory>

#include "lib/loading/shared_library.h"

namespace codelore::kafka {

class Librdkafka : private SharedLibrary {
 public:
  // Null if the library is missing.
  static const Librdkafka* Get() {
    static const Librdkafka functions;
    return functions.complete() ? &functions : nullptr;
  }

 private:
  Librdkafka() : SharedLibrary("librdkafka.so.1") {}

 public:
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name.
#define CODELORE_KAFKA(name) \
  decltype(&rd_kafka_##name) name = decltype(name)(Find("rd_kafka_" #name))
  // NOLINTEND(bugprone-macro-parentheses)
  decltype(&rd_kafka_new) create = reinterpret_cast<decltype(create)>(Find("rd_kafka_new"));
  CODELORE_KAFKA(AdminOptions_destroy);
  CODELORE_KAFKA(AdminOptions_new);
  CODELORE_KAFKA(AdminOptions_set_request_timeout);
  CODELORE_KAFKA(ConfigEntry_name);
  CODELORE_KAFKA(ConfigEntry_value);
  CODELORE_KAFKA(ConfigResource_configs);
  CODELORE_KAFKA(ConfigResource_destroy);
  CODELORE_KAFKA(ConfigResource_error);
  CODELORE_KAFKA(ConfigResource_new);
  CODELORE_KAFKA(CreateTopics);
  CODELORE_KAFKA(CreateTopics_result_topics);
  CODELORE_KAFKA(DeleteRecords);
  CODELORE_KAFKA(DeleteRecords_destroy);
  CODELORE_KAFKA(DeleteRecords_new);
  CODELORE_KAFKA(DeleteRecords_result_offsets);
  CODELORE_KAFKA(DescribeConfigs);
  CODELORE_KAFKA(DescribeConfigs_result_resources);
  CODELORE_KAFKA(DescribeTopics);
  CODELORE_KAFKA(DescribeTopics_result_topics);
  CODELORE_KAFKA(NewTopic_destroy);
  CODELORE_KAFKA(NewTopic_new);
  CODELORE_KAFKA(NewTopic_set_config);
  CODELORE_KAFKA(TopicCollection_destroy);
  CODELORE_KAFKA(TopicCollection_of_topic_names);
  CODELORE_KAFKA(TopicDescription_error);
  CODELORE_KAFKA(TopicDescription_topic_id);
  CODELORE_KAFKA(Uuid_least_significant_bits);
  CODELORE_KAFKA(Uuid_most_significant_bits);
  CODELORE_KAFKA(assignment);
  CODELORE_KAFKA(commit);
  CODELORE_KAFKA(conf_destroy);
  CODELORE_KAFKA(conf_new);
  CODELORE_KAFKA(conf_set);
  CODELORE_KAFKA(conf_set_dr_msg_cb);
  CODELORE_KAFKA(conf_set_log_cb);
  CODELORE_KAFKA(conf_set_opaque);
  CODELORE_KAFKA(consume);
  CODELORE_KAFKA(consume_start);
  CODELORE_KAFKA(consume_stop);
  CODELORE_KAFKA(consumer_close);
  CODELORE_KAFKA(consumer_poll);
  CODELORE_KAFKA(destroy);
  CODELORE_KAFKA(err2str);
  CODELORE_KAFKA(error_code);
  CODELORE_KAFKA(event_destroy);
  CODELORE_KAFKA(event_error);
  CODELORE_KAFKA(event_error_string);
  CODELORE_KAFKA(fatal_error);
  CODELORE_KAFKA(last_error);
  CODELORE_KAFKA(message_destroy);
  CODELORE_KAFKA(message_errstr);
  CODELORE_KAFKA(metadata);
  CODELORE_KAFKA(metadata_destroy);
  CODELORE_KAFKA(opaque);
  CODELORE_KAFKA(poll);
  CODELORE_KAFKA(poll_set_consumer);
  CODELORE_KAFKA(producev);
  CODELORE_KAFKA(purge);
  CODELORE_KAFKA(query_watermark_offsets);
  CODELORE_KAFKA(queue_destroy);
  CODELORE_KAFKA(queue_new);
  CODELORE_KAFKA(queue_poll);
  CODELORE_KAFKA(subscribe);
  CODELORE_KAFKA(topic_destroy);
  CODELORE_KAFKA(topic_new);
  CODELORE_KAFKA(topic_partition_list_add);
  CODELORE_KAFKA(topic_partition_list_destroy);
  CODELORE_KAFKA(topic_partition_list_new);
  CODELORE_KAFKA(topic_result_error);
  CODELORE_KAFKA(topic_result_error_string);
  CODELORE_KAFKA(yield);
#undef CODELORE_KAFKA
};

// Only once a Client exists.
inline const Librdkafka& Rd() { return *Librdkafka::Get(); }

template <auto kDestroy>
struct Destroyer {
  void operator()(auto* handle) const { (Rd().*kDestroy)(handle); }
};

template <typename Handle, auto kDestroy>
using Owned = std::unique_ptr<Handle, Destroyer<kDestroy>>;

using OwnedPartitions =
    Owned<rd_kafka_topic_partition_list_t, &Librdkafka::topic_partition_list_destroy>;

}  // namespace codelore::kafka

#endif  // CODELORE_LIB_KAFKA_LIBRDKAFKA_H_
