// The service of process.proto.
#ifndef CODELORE_CLI_HOST_PROCESS_SERVICE_H_
#define CODELORE_CLI_HOST_PROCESS_SERVICE_H_

#include <functional>
#include <memory>

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::host {
class DescribeResponse;
}  // namespace codelore::host

namespace codelore::cli {

// `stop` must not block. It is empty in a process that others may not stop.
std::unique_ptr<grpc::Service> MakeProcessService(std::function<host::DescribeResponse()> describe,
                                                  std::function<void()> stop);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_PROCESS_SERVICE_H_
