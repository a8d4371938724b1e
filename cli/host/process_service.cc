#include "cli/host/process_service.h"

#include <unistd.h>

#include <utility>

#include "cli/host/platform.h"
#include "cli/host/process.grpc.pb.h"
#include "lib/encoding/file_name.h"
#include "lib/metrics/metrics.h"
#include "services/mcp/version.h"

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

host::DescribeResponse DescribeProcess(const std::filesystem::path& data_folder,
                                       const std::string& socket) {
  host::DescribeResponse self;
  self.set_pid(getpid());
  self.set_version(mcp::kVersion);
  self.set_binary_time(OwnBinaryTime());
  self.set_data_folder(EscapeFileName(data_folder.native()));
  self.set_socket(socket);
  return self;
}

std::unique_ptr<grpc::Service> MakeProcessService(std::function<host::DescribeResponse()> describe,
                                                  std::function<void()> stop) {
  return std::make_unique<ProcessService>(std::move(describe), std::move(stop));
}

}  // namespace codelore::cli
