#include "cli/host/process_service.h"

#include <utility>

#include "cli/host/process.grpc.pb.h"
#include "lib/metrics/metrics.h"

namespace codelore::cli {
namespace {

class ProcessService final : public host::ProcessService::Service {
 public:
  ProcessService(std::function<host::DescribeResponse()> describe, std::function<void()> stop)
      : describe_(std::move(describe)), stop_(std::move(stop)) {}

  grpc::Status Describe(grpc::ServerContext* /*context*/, const host::DescribeRequest* /*request*/,
                        host::DescribeResponse* response) override {
    *response = describe_();
    return grpc::Status::OK;
  }

  grpc::Status Stop(grpc::ServerContext* /*context*/, const host::StopRequest* /*request*/,
                    host::StopResponse* /*response*/) override {
    if (!stop_) return {grpc::StatusCode::FAILED_PRECONDITION, "not a background process"};
    stop_();
    return grpc::Status::OK;
  }

  grpc::Status ReadMetrics(grpc::ServerContext* /*context*/,
                           const host::ReadMetricsRequest* /*request*/,
                           host::ReadMetricsResponse* response) override {
    response->set_text(metrics::Scrape());
    return grpc::Status::OK;
  }

 private:
  const std::function<host::DescribeResponse()> describe_;
  const std::function<void()> stop_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeProcessService(std::function<host::DescribeResponse()> describe,
                                                  std::function<void()> stop) {
  return std::make_unique<ProcessService>(std::move(describe), std::move(stop));
}

}  // namespace codelore::cli
