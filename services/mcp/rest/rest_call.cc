#include "services/mcp/rest/rest_call.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/rest/message_input.h"

namespace codelore::web {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using mcp::Json;

Message* NewMessage(const google::protobuf::Descriptor* type) {
  return google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New();
}

// Null if the message has no field of that name.
template <typename Type>
Type* FieldOf(Message& message, std::string_view name) {
  const FieldDescriptor* field = message.GetDescriptor()->FindFieldByName(name);
  if (field == nullptr) return nullptr;
  return static_cast<Type*>(message.GetReflection()->MutableMessage(&message, field));
}

absl::StatusOr<std::string> TextOf(const Json& value, std::string_view name) {
  if (value.is_string()) return value.get<std::string>();
  return absl::InvalidArgumentError(
      absl::StrCat("`", name, "` must be a string, not ", mcp::Sketch(value)));
}

// A branch's name may have any letters, and a header only ASCII.
std::string PercentEncoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    const bool is_plain = absl::ascii_isprint(byte) && byte != '%';
    encoded += is_plain ? std::string(1, byte) : absl::StrFormat("%%%02X", byte);
  }
  return encoded;
}

}  // namespace

RestCall::RestCall(const Caller& caller, const Operation& operation)
    : caller_(caller),
      operation_(operation),
      request_(NewMessage(operation.method->input_type())),
      response_(NewMessage(operation.method->output_type())) {}

absl::Status RestCall::Read(Json input) {
  if (const auto repo = input.find("repo"); repo != input.end()) {
    if (!repo->is_null() && caller_.site().worktree == nullptr) {
      ASSIGN_OR_RETURN(repository_, TextOf(*repo, "repo"));
    }
    input.erase(repo);
  }
  for (const std::string_view name : operation_.revision_parameters) {
    const auto given = input.find(name);
    if (given == input.end()) continue;
    Json value = std::move(*given);
    input.erase(given);
    if (value.is_null()) continue;
    RETURN_IF_ERROR(ReadRevisionParameter(name, value));
    // A moment rewinds what the team knows too.
    if (name != "at" && name != "knownAt") continue;
    for (const FieldDescriptor* field : operation_.fields) {
      if (field->json_name() == name) input[name] = value;
      if (field->name() != "moment") continue;
      Json& moment = input["moment"];
      if (moment.is_null() || moment.is_object())
        moment.emplace(std::string(name), mcp::Json(value));
    }
  }
  Message* target = request_.get();
  if (operation_.within != nullptr) {
    target = target->GetReflection()->MutableMessage(target, operation_.within);
  }
  return ReadFields(input, operation_.fields, *target);
}

absl::Status RestCall::ReadRevisionParameter(std::string_view name, const Json& value) {
  if (name == "at" || name == "knownAt") {
    ASSIGN_OR_RETURN(const int64_t time, ReadTime(value, name));
    name == "at" ? revision_.set_at(time) : revision_.set_known_at(time);
    return absl::OkStatus();
  }
  std::string& rev = name == "rev" || name == "toRev" ? *revision_.mutable_rev() : other_rev_;
  ASSIGN_OR_RETURN(rev, TextOf(value, name));
  return absl::OkStatus();
}

absl::Status RestCall::Forward() {
  for (const SnapshotField& snapshot : operation_.snapshots) {
    RETURN_IF_ERROR(FillSnapshot(snapshot));
  }
  return Call(operation_.route.rpc, *request_, *response_);
}

absl::Status RestCall::FillSnapshot(const SnapshotField& snapshot) {
  const google::protobuf::Reflection& reflection = *request_->GetReflection();
  const std::string& rev = snapshot.is_main ? revision_.rev() : other_rev_;
  if (!reflection.GetString(*request_, snapshot.field).empty()) {
    if (rev.empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat("give either `", snapshot.field->json_name(),
                                                   "` or `", snapshot.parameter, "`"));
  }
  const bool is_base = snapshot.parameter == "baseRev";
  if (is_base && rev.empty()) return absl::OkStatus();
  v1::ResolveRequest other;
  other.set_rev(rev.empty() ? "HEAD" : rev);
  other.set_merge_base(is_base);
  ASSIGN_OR_RETURN(const v1::ResolveResponse resolved,
                   snapshot.is_main ? Resolve() : Resolve(std::move(other)));
  reflection.SetString(request_.get(), snapshot.field, resolved.snapshot());
  return absl::OkStatus();
}

absl::Status RestCall::Call(std::string_view rpc, Message& request, Message& response) {
  RETURN_IF_ERROR(Address(request));
  return caller_.Call(rpc, request, response);
}

absl::Status RestCall::Address(Message& request) {
  if (auto* until = FieldOf<Message>(request, "until")) return Address(*until);
  auto& context = *FieldOf<v1::RequestContext>(request, "context");
  if (const auto& local = caller_.site().worktree) {
    if (auto* worktree = FieldOf<v1::Worktree>(request, "worktree")) {
      *worktree = *local;
      return absl::OkStatus();
    }
    if (repository_.empty()) RETURN_IF_ERROR(Identify().status());
  }
  context.set_repository(repository_);
  return absl::OkStatus();
}

absl::StatusOr<v1::ResolveResponse> RestCall::Identify() {
  v1::ResolveRequest request;
  request.set_identify_only(true);
  return Resolve(std::move(request));
}

absl::StatusOr<v1::ResolveResponse> RestCall::Resolve() {
  ASSIGN_OR_RETURN(v1::ResolveResponse resolved, Resolve(revision_));
  headers_ = {{"Codelore-Snapshot", resolved.snapshot()},
              {"Codelore-Revision", PercentEncoded(resolved.revision())}};
  return resolved;
}

absl::StatusOr<v1::ResolveResponse> RestCall::Resolve(v1::ResolveRequest request) {
  request.set_wait_ms(kIndexingWaitMs);
  v1::ResolveResponse resolved;
  RETURN_IF_ERROR(Call("IngestService.Resolve", request, resolved));
  if (repository_.empty()) {
    repository_ =
        caller_.site().worktree != nullptr ? resolved.repository() : resolved.repository_name();
  }
  if (request.identify_only() || !resolved.snapshot().empty()) return resolved;
  return absl::UnavailableError("still indexing; /resolve tells how far it is");
}

}  // namespace codelore::web
