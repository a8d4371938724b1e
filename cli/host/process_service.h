// The service of process.proto.
#ifndef CODELORE_CLI_HOST_PROCESS_SERVICE_H_
#define CODELORE_CLI_HOST_PROCESS_SERVICE_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::host {
class DescribeResponse;
}  // namespace codelore::host

namespace codelore::cli {

// This process, as one that is not in the background.
host::DescribeResponse DescribeProcess(const std::filesystem::path& data_folder,
                                       const std::string& socket);

// `stop` must not block. It is empty in a process that others may not stop.
std::unique_ptr<grpc::Service> MakeProcessService(std::function<host::DescribeResponse()> describe,
                                                  std::function<void()> stop);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_PROCESS_SERVICE_H_
