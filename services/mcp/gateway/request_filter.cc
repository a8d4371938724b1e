#include "services/mcp/gateway/request_filter.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"
#include "lib/status/macros.h"
#include "proto/v1/ingest.pb.h"
#include "services/mcp/json/json.h"

namespace codelore::mcp {
namespace {

namespace protobuf = google::protobuf;

// An empty message takes two bytes to send, and a hundred or more to hold.
constexpr int kMaxFields = 1'000'000;

// Takes one from `left` for each field, however deep. It leaves damage for the parser to report.
void CountFields(const protobuf::Descriptor& type, protobuf::io::CodedInputStream& input,
                 int& left) {
  using Wire = protobuf::internal::WireFormatLite;
  while (const uint32_t tag = input.ReadTag()) {
    // No request has a group, and the fields within one would go uncounted.
    if (Wire::GetTagWireType(tag) == Wire::WIRETYPE_START_GROUP) left = 0;
    if (--left < 0) return;
    const protobuf::FieldDescriptor* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
    if (field == nullptr || field->message_type() == nullptr ||
        Wire::GetTagWireType(tag) != Wire::WIRETYPE_LENGTH_DELIMITED) {
      if (!Wire::SkipField(&input, tag)) return;
      continue;
    }
    if (!input.IncrementRecursionDepth()) return;
    const auto outer = input.ReadLengthAndPushLimit();
    CountFields(*field->message_type(), input, left);
    if (!input.DecrementRecursionDepthAndPopLimit(outer)) return;
  }
}

absl::Status ApplyToWorktree(v1::Worktree& worktree) {
  if (!worktree.path().empty()) {
    return absl::InvalidArgumentError("a server takes a repository's name, and no path");
  }
  // The others say what is indexed, which on a server is the same for all.
  v1::Settings kept;
  const v1::Settings& given = worktree.settings();
  if (given.has_max_tokens()) kept.set_max_tokens(given.max_tokens());
  if (given.has_max_depth()) kept.set_max_depth(given.max_depth());
  *worktree.mutable_settings() = std::move(kept);
  return absl::OkStatus();
}

// Whether field 1 is a context, or a request within which it is.
bool LeadsToContext(const protobuf::FieldDescriptor* field) {
  if (field == nullptr || field->number() != 1 || field->is_repeated()) return false;
  const protobuf::Descriptor* type = field->message_type();
  if (type == nullptr) return false;
  const protobuf::FieldDescriptor* inner = type->FindFieldByNumber(1);
  return type == v1::RequestContext::descriptor() ||
         (inner != nullptr && inner->message_type() == v1::RequestContext::descriptor());
}

}  // namespace

absl::StatusOr<std::unique_ptr<protobuf::Message>> ParseRequest(const protobuf::Message& prototype,
                                                                std::string_view bytes) {
  int left = kMaxFields;
  if (bytes.size() / 2 > kMaxFields) {
    protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                         static_cast<int>(bytes.size()));
    CountFields(*prototype.GetDescriptor(), input, left);
  }
  if (left < 0) return absl::OutOfRangeError("a request may have at most a million fields");
  std::unique_ptr<protobuf::Message> request(prototype.New());
  if (!request->ParseFromString(bytes)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the request is no valid ", prototype.GetTypeName()));
  }
  request->DiscardUnknownFields();
  return request;
}

std::string_view RepositoryNamedIn(const protobuf::Message& request) {
  if (const auto* context = protobuf::DynamicCastMessage<v1::RequestContext>(&request)) {
    return context->repository();
  }
  const protobuf::FieldDescriptor* first = request.GetDescriptor()->FindFieldByNumber(1);
  if (!LeadsToContext(first)) return "";
  return RepositoryNamedIn(request.GetReflection()->GetMessage(request, first));
}

absl::Status RequestFilter::Apply(protobuf::Message& request) {
  if (auto* context = protobuf::DynamicCastMessage<v1::RequestContext>(&request)) {
    return ApplyToContext(*context);
  }
  if (auto* worktree = protobuf::DynamicCastMessage<v1::Worktree>(&request)) {
    return directory_ == nullptr ? absl::OkStatus() : ApplyToWorktree(*worktree);
  }
  const protobuf::Descriptor& type = *request.GetDescriptor();
  const protobuf::Reflection& fields = *request.GetReflection();
  for (int i = 0; i < type.field_count(); ++i) {
    const protobuf::FieldDescriptor* field = type.field(i);
    if (field->message_type() == nullptr) continue;
    if (field->is_repeated()) {
      for (int j = 0; j < fields.FieldSize(request, field); ++j) {
        RETURN_IF_ERROR(Apply(*fields.MutableRepeatedMessage(&request, field, j)));
      }
    } else if (fields.HasField(request, field) || LeadsToContext(field)) {
      RETURN_IF_ERROR(Apply(*fields.MutableMessage(&request, field)));
    }
  }
  return absl::OkStatus();
}

absl::Status RequestFilter::ApplyToContext(v1::RequestContext& context) {
  *context.mutable_rights() = rights_;
  const std::string& name = context.repository();
  if (name.empty() || directory_ == nullptr) return absl::OkStatus();
  std::string id = directory_->ReadableId(rights_, name, exact_names_);
  if (repository_.empty()) repository_ = id.empty() ? directory_->IdOf(name) : id;
  if (id.empty()) {
    return absl::NotFoundError(
        absl::StrCat("there is no repository ", Quoted(name), " that you may read"));
  }
  if (id != repository_) return absl::InvalidArgumentError("a call is about one repository");
  context.set_repository(std::move(id));
  return absl::OkStatus();
}

}  // namespace codelore::mcp
