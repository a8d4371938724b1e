#include "cli/progress_meter.h"

#include "cli/output.h"
#include "nlohmann/json.hpp"
#include "services/mcp/tools/run_tool.h"

namespace codelore::cli {
namespace {

constexpr absl::Duration kInterval = absl::Milliseconds(200);

}  // namespace

ProgressMeter::ProgressMeter(Client& client) {
  if (CanShowProgress()) thread_ = std::thread([this, &client] { Follow(client); });
}

ProgressMeter::~ProgressMeter() {
  done_.Notify();
  cancellation_.Cancel();
  if (thread_.joinable()) thread_.join();
}

// A second question about the same snapshot joins the indexing, and gives up with its progress.
void ProgressMeter::Follow(Client& client) {
  if (done_.WaitForNotificationWithTimeout(kInterval)) return;
  mcp::Json question = *mcp::ParseJson(client.snapshot_arguments());
  question["action"] = "stats";
  while (true) {
    const auto answer = client.CallTool("codebase", mcp::DumpJson(question),
                                        {.wait = kInterval, .cancellation = &cancellation_});
    if (!answer.ok() || !answer->has_progress()) break;
    ShowProgress("indexing: " + mcp::DescribeProgress(answer->progress()));
  }
  ShowProgress("");
}

}  // namespace codelore::cli
