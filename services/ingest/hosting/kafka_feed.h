// The feed of a cluster: its ingest workers are a consumer group on the topic PREFIX.jobs.
//
// A repository belongs to the worker that has its partition. When that worker dies, Kafka gives the
// partition to another, which finds the unfinished jobs in the catalog and does them.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_KAFKA_FEED_H_
#define CODELORE_SERVICES_INGEST_HOSTING_KAFKA_FEED_H_

#include <memory>

#include "absl/status/statusor.h"
#include "lib/kafka/kafka.h"
#include "services/ingest/hosting/job_feed.h"

namespace codelore::ingest {

// It fails only for a wrong setting: the brokers need not be up yet.
absl::StatusOr<std::unique_ptr<JobFeed>> MakeKafkaFeed(const kafka::Config& config);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_KAFKA_FEED_H_
