#include "services/mcp/json/message_json.h"

#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "nlohmann/json.hpp"

namespace codelore::mcp {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// `index` is read only for a repeated field.
Json ValueToJson(const Message& message, const FieldDescriptor* field, int index) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
#define CODELORE_GET(Type)                                                    \
  (field->is_repeated() ? reflection.GetRepeated##Type(message, field, index) \
                        : reflection.Get##Type(message, field))
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return CODELORE_GET(Int32);
    case FieldDescriptor::CPPTYPE_INT64:
      return CODELORE_GET(Int64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return CODELORE_GET(UInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      if (field->type() != FieldDescriptor::TYPE_FIXED64) return CODELORE_GET(UInt64);
      return absl::StrCat(absl::Hex(CODELORE_GET(UInt64), absl::kZeroPad16));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return CODELORE_GET(Double);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return CODELORE_GET(Float);
    case FieldDescriptor::CPPTYPE_BOOL:
      return CODELORE_GET(Bool);
    case FieldDescriptor::CPPTYPE_ENUM:
      return PublicName(*CODELORE_GET(Enum));
    case FieldDescriptor::CPPTYPE_STRING:
      if (field->type() != FieldDescriptor::TYPE_BYTES) return CODELORE_GET(String);
      return absl::BytesToHexString(CODELORE_GET(String));
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return MessageToJson(CODELORE_GET(Message));
  }
#undef CODELORE_GET
  return nullptr;
}

Json FieldToJson(const Message& message, const FieldDescriptor* field) {
  if (!field->is_repeated()) return ValueToJson(message, field, 0);
  Json values = field->is_map() ? Json::object() : Json::array();
  for (int i = 0; i < message.GetReflection()->FieldSize(message, field); ++i) {
    Json value = ValueToJson(message, field, i);
    if (field->is_map()) {
      const Json& key = value["key"];
      values[key.is_string() ? key.get<std::string>() : DumpJson(key)] = value["value"];
    } else {
      values.push_back(std::move(value));
    }
  }
  return values;
}

}  // namespace

Json MessageToJson(const Message& message) {
  Json object = Json::object();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (field->has_presence() && !message.GetReflection()->HasField(message, field)) continue;
    object[std::string(field->json_name())] = FieldToJson(message, field);
  }
  return object;
}

std::string PublicName(const google::protobuf::EnumValueDescriptor& value) {
  // Every enum starts with PREFIX_UNSPECIFIED.
  const std::string_view prefix = absl::StripSuffix(value.type()->value(0)->name(), "UNSPECIFIED");
  const std::string_view name = absl::StripPrefix(value.name(), prefix);
  if (value.type()->name() == "EdgeKind") return std::string(name);
  std::string spelling = absl::AsciiStrToLower(name);
  if (value.type()->name() == "NodeKind") spelling[0] = name[0];
  return spelling;
}

}  // namespace codelore::mcp
