// The tools, as one HTTP request reaches them through the gateway.
#ifndef CODELORE_SERVICES_MCP_TRANSPORT_GATEWAY_TOOLBOX_H_
#define CODELORE_SERVICES_MCP_TRANSPORT_GATEWAY_TOOLBOX_H_

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "services/mcp/http/message.h"
#include "services/mcp/protocol/session.h"
#include "services/mcp/site/options.h"

namespace codelore::web {

// One thread calls tools. Another may meanwhile ask for their progress.
class GatewayToolbox final : public mcp::Toolbox {
 public:
  // `site` and `request` must outlive it. A call is cancelled once `abandoned` says so.
  GatewayToolbox(const SiteOptions& site, const Request& request,
                 std::vector<const mcp::Tool*> listed, std::function<bool()> abandoned)
      : site_(site),
        request_(request),
        listed_(std::move(listed)),
        abandoned_(std::move(abandoned)) {}

  std::vector<const mcp::Tool*> Listed() const override { return listed_; }
  absl::Status CheckExists(std::string_view name) const override;
  mcp::ToolOutput Call(std::string_view name, std::string_view arguments_json,
                       mcp::Cancellation& cancellation) override;

  // Not OK if a call was refused in a way that an HTTP status should tell.
  const absl::Status& refusal() const { return refusal_; }

  // A few words on what a call with these arguments is waiting for. Only for the request's thread.
  std::string DescribeWait(const mcp::Json& arguments) const;

 private:
  template <typename Message>
  void Address(Message& message) const;

  const SiteOptions& site_;
  const Request& request_;
  const std::vector<const mcp::Tool*> listed_;
  const std::function<bool()> abandoned_;
  absl::Status refusal_;
};

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_TRANSPORT_GATEWAY_TOOLBOX_H_
