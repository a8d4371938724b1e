// The MCP server's side of one connection, apart from any transport. Only tools/call reaches the
// services, so a handshake never waits for them.
#ifndef CODELORE_SERVICES_MCP_PROTOCOL_SESSION_H_
#define CODELORE_SERVICES_MCP_PROTOCOL_SESSION_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "services/mcp/json/json.h"
#include "services/mcp/json/json_scanner.h"
#include "services/mcp/protocol/cancellation.h"
#include "services/mcp/protocol/revisions.h"
#include "services/mcp/tools/tool.h"

namespace codelore::mcp {

// One message as it arrives in pieces. Text beyond the size limit is measured, but not kept.
class IncomingMessage {
 public:
  void Append(std::string_view piece);

  const std::string& text() const { return text_; }
  const JsonScanner& scanner() const { return scanner_; }

 private:
  std::string text_;
  JsonScanner scanner_;
};

struct ToolOutput {
  std::string text;
  bool is_error = false;
};

// Thread-safe.
class Toolbox {
 public:
  virtual ~Toolbox() = default;

  virtual std::vector<const Tool*> Listed() const = 0;
  // A tool that is not listed may still exist. The failure says that it does not.
  virtual absl::Status CheckExists(std::string_view name) const = 0;
  // Blocks until the tool has answered or is cancelled.
  virtual ToolOutput Call(std::string_view name, std::string_view arguments_json,
                          Cancellation& cancellation) = 0;
};

// What is left to do about a message.
struct PendingReply {
  // Gives the reply on one line, or "" if there is none. Call it once, on any thread.
  std::function<std::string()> finish;
  // Whether `finish` calls a tool, and so may block.
  bool may_block = false;
  // Set if the reply is an error.
  std::optional<ErrorCode> error;
};

class Session {
 public:
  // `toolbox` must outlive the session, and the session its pending replies. `revision` is one
  // that was agreed on earlier, as NegotiateRevision gives it.
  explicit Session(Toolbox& toolbox, std::string_view revision = "")
      : toolbox_(toolbox), revision_(revision) {}

  // Never blocks. One thread passes it the messages in the order that they came.
  PendingReply Accept(const IncomingMessage& message);
  PendingReply AcceptParsed(const Json& message);

  // For when nobody can receive the replies any more.
  void CancelAll();

 private:
  PendingReply AcceptBatch(const Json& batch);
  PendingReply AcceptOne(const Json& message);
  PendingReply AcceptRequest(const std::string& id, std::string_view method, const Json& params);
  PendingReply Initialize(const std::string& id, const Json& params);
  PendingReply ListTools(const std::string& id, const Json& params, Era era) const;
  PendingReply CallTool(const std::string& id, const Json& params, Era era);
  void Cancel(const std::string& id);

  Toolbox& toolbox_;
  // As `initialize` agreed; empty before.
  std::string_view revision_;

  absl::Mutex mutex_;
  // The tool calls that have no reply yet, by id.
  absl::flat_hash_map<std::string, std::shared_ptr<Cancellation>> calls_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_PROTOCOL_SESSION_H_
