#include "services/mcp/rest/schemas.h"

#include <utility>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "google/protobuf/descriptor.pb.h"
#include "nlohmann/json.hpp"
#include "proto/v1/api_descriptors.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/rest/message_input.h"

namespace codelore::web {
namespace {

using google::protobuf::FieldDescriptor;
using mcp::Json;

template <typename Descriptor>
std::string CommentOf(const Descriptor* described) {
  google::protobuf::SourceLocation location;
  if (described == nullptr || !described->GetSourceLocation(&location)) return "";
  absl::StrReplaceAll({{"\n", " "}}, &location.leading_comments);
  absl::RemoveExtraAsciiWhitespace(&location.leading_comments);
  return location.leading_comments;
}

Json Described(Json schema, const std::string& comment) {
  if (!comment.empty()) schema["description"] = comment;
  return schema;
}

// "StatsResponse.Language" gives "StatsResponseLanguage".
std::string SchemaName(std::string_view full_name) {
  return absl::StrReplaceAll(full_name, {{"codelore.v1.", ""}, {".", ""}});
}

Json Reference(std::string_view name) {
  return {{"$ref", absl::StrCat("#/components/schemas/", name)}};
}

Json OfType(std::string_view type) { return {{"type", type}}; }

}  // namespace

Schemas::Schemas(Json& components) : components_(components) {
  google::protobuf::FileDescriptorSet files;
  CHECK(files.ParseFromString(ApiDescriptors()));
  for (const auto& file : files.file()) commented_.BuildFile(file);
}

Json Schemas::OfField(const FieldDescriptor& field, Flow flow) {
  Json schema;
  if (field.is_map()) {
    schema = OfType("object");
    schema["additionalProperties"] = OfValue(*field.message_type()->map_value(), flow);
  } else if (field.is_repeated()) {
    schema = OfType("array");
    schema["items"] = OfValue(field, flow);
  } else {
    schema = OfValue(field, flow);
  }
  return Described(std::move(schema), CommentOf(commented_.FindFieldByName(field.full_name())));
}

Json Schemas::OfValue(const FieldDescriptor& field, Flow flow) {
  if (TakesAnyObject(field)) return OfType("object");
  switch (field.type()) {
    case FieldDescriptor::TYPE_MESSAGE:
      return OfMessage(*field.message_type(), flow);
    case FieldDescriptor::TYPE_ENUM:
      return OfEnum(*field.enum_type());
    case FieldDescriptor::TYPE_STRING:
      return OfType("string");
    case FieldDescriptor::TYPE_BYTES:
      return {{"type", "string"}, {"contentEncoding", flow == Flow::kInput ? "base64" : "base16"}};
    case FieldDescriptor::TYPE_FIXED64:
      return {{"type", "string"}, {"pattern", "^[0-9a-f]{16}$"}};
    case FieldDescriptor::TYPE_BOOL:
      return OfType("boolean");
    case FieldDescriptor::TYPE_DOUBLE:
    case FieldDescriptor::TYPE_FLOAT:
      return OfType("number");
    case FieldDescriptor::TYPE_UINT32:
    case FieldDescriptor::TYPE_UINT64:
      return {{"type", "integer"}, {"minimum", 0}};
    case FieldDescriptor::TYPE_INT64:
      return flow == Flow::kInput ? Reference("Time") : OfType("integer");
    default:
      return OfType("integer");
  }
}

Json Schemas::OfMessage(const google::protobuf::Descriptor& type, Flow flow) {
  const std::string name = SchemaName(type.full_name()) + (flow == Flow::kInput ? "Input" : "");
  if (components_.contains(name)) return Reference(name);
  components_[name] = nullptr;  // A message may hold itself.
  Json schema =
      Described(OfType("object"), CommentOf(commented_.FindMessageTypeByName(type.full_name())));
  schema["properties"] = Json::object();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    if (IsFilledByServer(field)) continue;
    schema["properties"][field.json_name()] = OfField(field, flow);
    if (flow == Flow::kOutput && !field.has_presence()) {
      schema["required"].push_back(field.json_name());
    }
  }
  if (flow == Flow::kInput) schema["additionalProperties"] = false;
  return Define(name, std::move(schema));
}

Json Schemas::OfEnum(const google::protobuf::EnumDescriptor& type) {
  Json schema =
      Described(OfType("string"), CommentOf(commented_.FindEnumTypeByName(type.full_name())));
  for (int i = 0; i < type.value_count(); ++i) {
    schema["enum"].push_back(mcp::PublicName(*type.value(i)));
  }
  return Define(SchemaName(type.full_name()), std::move(schema));
}

Json Schemas::Define(const std::string& name, Json schema) {
  components_[name] = std::move(schema);
  return Reference(name);
}

std::string Schemas::CommentOn(const google::protobuf::MethodDescriptor& method) const {
  return CommentOf(commented_.FindMethodByName(method.full_name()));
}

}  // namespace codelore::web
