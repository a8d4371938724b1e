// Tells the graph service of each tool call, for `codelore usage`.
#ifndef CODELORE_SERVICES_MCP_USAGE_REPORT_USAGE_H_
#define CODELORE_SERVICES_MCP_USAGE_REPORT_USAGE_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "proto/v1/usage.pb.h"
#include "services/mcp/tools/run_tool.h"

namespace codelore::mcp {

// Thread-safe. A call is counted before it returns, unless calls are coming at over 50 a second:
// then counts are sent in batches, half a second late, since each RPC adds a tenth to a question.
class UsageReporter {
 public:
  // `backends` must outlive it.
  explicit UsageReporter(const Backends& backends) : backends_(backends) {}
  // Sends what still waits.
  ~UsageReporter();

  // Counting never fails a call. One that is still waiting for the index is not counted, and nor is
  // one outside any repository.
  void Report(std::string_view tool, const ToolResult& result, const Caller& caller,
              const rpc::CallScope& scope);

 private:
  // False if the caller is to send it.
  bool PutOff(v1::RecordUsageRequest& call);
  void SendUntilStopped();

  const Backends& backends_;
  absl::Mutex mutex_;
  int64_t second_ ABSL_GUARDED_BY(mutex_) = 0;
  int calls_in_second_ ABSL_GUARDED_BY(mutex_) = 0;
  bool was_busy_ ABSL_GUARDED_BY(mutex_) = false;
  // By repository.
  std::map<std::string, v1::RecordUsageRequest> batches_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  // Started by the first batch.
  std::jthread sender_;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_USAGE_REPORT_USAGE_H_
