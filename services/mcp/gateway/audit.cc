#include "services/mcp/gateway/audit.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/encoding/utf8.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/access.grpc.pb.h"
#include "proto/v1/mcp.pb.h"
#include "proto/v1/repositories.pb.h"
#include "services/mcp/json/json.h"

namespace codelore::mcp {
namespace {

namespace protobuf = google::protobuf;

constexpr size_t kMaxTextBytes = 200;
constexpr absl::Duration kTimeout = absl::Seconds(30);

// Any other action of a tool that can write is taken for a write, so a new one is not missed.
constexpr auto kWritingTools =
    std::to_array<std::string_view>({"codebase", "codelens_clear_config", "knowledge"});
constexpr auto kReadingActions =
    std::to_array<std::string_view>({"diff", "get_knowledge_stats", "log", "ping",
                                     "query_knowledge", "recall", "source", "stats", "status"});

std::string Shortened(std::string_view text) { return ToValidUtf8(text.substr(0, kMaxTextBytes)); }

// The string at a path such as "items.id". Of a list it takes the first.
std::string TextAt(const protobuf::Message& root, std::string_view path) {
  const protobuf::Message* message = &root;
  for (const std::string_view name : absl::StrSplit(path, '.')) {
    const protobuf::FieldDescriptor* field = message->GetDescriptor()->FindFieldByName(name);
    const protobuf::Reflection& fields = *message->GetReflection();
    if (field == nullptr || (field->is_repeated() && fields.FieldSize(*message, field) == 0)) break;
    if (field->message_type() == nullptr) return fields.GetString(*message, field);
    message = field->is_repeated() ? &fields.GetRepeatedMessage(*message, field, 0)
                                   : &fields.GetMessage(*message, field);
  }
  return "";
}

struct ToolWrite {
  std::string action;
  std::string repository;
  std::string subject;
};

std::optional<ToolWrite> WriteOf(const v1::CallToolRequest& call) {
  if (std::ranges::count(kWritingTools, call.tool()) == 0) return std::nullopt;
  const Json arguments = ParseJson(call.arguments()).value_or(Json());
  const auto text = [&](const char* name) {
    const auto found = arguments.find(name);
    return found != arguments.end() && found->is_string() ? found->get<std::string>() : "";
  };
  const std::string action = text("action");
  const std::string project_action = text("projectAction");
  if (std::ranges::count(kReadingActions, action) > 0 ||
      (action == "configure" &&
       (project_action.empty() || project_action == "list" || project_action == "status"))) {
    return std::nullopt;
  }
  return ToolWrite{.action = absl::StrCat(call.tool(), action.empty() ? "" : " ", action),
                   .repository = text("repo"),
                   .subject = text(action == "mark" ? "name" : "id")};
}

}  // namespace

std::optional<Audit> Audit::For(const PublicMethod& method, const protobuf::Message& request,
                                v1::AuditEntry entry, const Directory& directory,
                                std::shared_ptr<grpc::Channel> catalog) {
  std::optional<ToolWrite> tool;
  if (method.policy.audited == Audited::kNever) return std::nullopt;
  if (method.policy.audited == Audited::kOnReindex) {
    const auto& resolve = protobuf::DynamicCastMessage<v1::ResolveRequest>(request);
    if (!resolve.full() && !resolve.rescan()) return std::nullopt;
  } else if (method.policy.audited == Audited::kByTool) {
    tool = WriteOf(protobuf::DynamicCastMessage<v1::CallToolRequest>(request));
    if (!tool.has_value()) return std::nullopt;
  }
  Audit audit(method, std::move(entry), directory, std::move(catalog));
  for (const std::string_view path : method.policy.subject) {
    audit.AddToSubject(TextAt(request, path));
  }
  if (tool.has_value()) {
    audit.entry_.set_action(Shortened(tool->action));
    audit.AddToSubject(tool->subject);
    if (!tool->repository.empty()) audit.SetRepository(directory.IdOf(tool->repository));
  }
  return audit;
}

Audit::Audit(const PublicMethod& method, v1::AuditEntry entry, const Directory& directory,
             std::shared_ptr<grpc::Channel> catalog)
    : method_(method),
      directory_(directory),
      catalog_(std::move(catalog)),
      entry_(std::move(entry)) {
  entry_.set_action(absl::StrCat(method.method->service()->name(), ".", method.method->name()));
  entry_.set_repository_name(directory.NameOf(entry_.repository()));
}

absl::Status Audit::Begin(const rpc::CallScope& scope) {
  if (method_.policy.audited == Audited::kOnSuccess) return absl::OkStatus();
  absl::Status stored = Store(scope);
  if (stored.ok()) return stored;
  return {absl::IsResourceExhausted(stored) ? stored.code() : absl::StatusCode::kUnavailable,
          absl::StrCat("nothing was written, since the audit log cannot be: ", stored.message())};
}

void Audit::SeeResponse(std::string_view bytes) {
  const std::unique_ptr<protobuf::Message> response(
      protobuf::MessageFactory::generated_factory()
          ->GetPrototype(method_.method->output_type())
          ->New());
  if (!response->ParseFromString(bytes)) return;
  for (const std::string_view path : method_.policy.result) AddToSubject(TextAt(*response, path));

  const protobuf::Message* message = response.get();
  if (const auto* answer = protobuf::DynamicCastMessage<v1::CallToolResponse>(message)) {
    tool_code_ = static_cast<absl::StatusCode>(answer->error_code());
    if (answer->has_question() || answer->has_progress()) tool_code_ = absl::StatusCode::kAborted;
    if (!answer->repository().empty()) SetRepository(answer->repository());
  } else if (const auto* resolved = protobuf::DynamicCastMessage<v1::ResolveResponse>(message)) {
    SetRepository(resolved->repository());
  } else if (const auto* added = protobuf::DynamicCastMessage<v1::AddRepositoryResponse>(message)) {
    entry_.set_repository(added->repository().id());
    entry_.set_repository_name(added->repository().name());
  }
}

void Audit::End(const absl::Status& outcome) {
  if (method_.policy.audited == Audited::kOnSuccess && !outcome.ok()) return;
  entry_.set_outcome(absl::StatusCodeToString(outcome.ok() ? tool_code_ : outcome.code()));
  const absl::Status stored = Store(rpc::CallScope());
  LOG_IF(WARNING, !stored.ok()) << "the audit log lacks the outcome " << entry_.outcome()
                                << " of request " << entry_.request_id() << ": " << stored;
}

void Audit::SetRepository(const std::string& id) {
  entry_.set_repository(id);
  entry_.set_repository_name(directory_.NameOf(id));
}

void Audit::AddToSubject(std::string_view text) {
  if (text.empty()) return;
  absl::StrAppend(entry_.mutable_subject(), entry_.subject().empty() ? "" : " ", Shortened(text));
}

absl::Status Audit::Store(const rpc::CallScope& scope) {
  v1::PutAuditEntryRequest request;
  *request.mutable_context() = rpc::OwnerContext();
  *request.mutable_entry() = entry_;
  using Stub = v1::AccessService::Stub;
  Stub stub(catalog_);
  ASSIGN_OR_RETURN(const auto stored,
                   rpc::Call(scope, stub, &Stub::PutAuditEntry, request, kTimeout));
  entry_ = stored.entry();
  return absl::OkStatus();
}

}  // namespace codelore::mcp
