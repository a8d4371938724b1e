#include "services/mcp/json/message_json.h"

#include <algorithm>
#include <array>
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
using google::protobuf::Reflection;

constexpr auto kFieldsOfJsonText = std::to_array<std::string_view>({
    "codelore.v1.CallToolRequest.arguments",
    "codelore.v1.CallToolResponse.data",
    "codelore.v1.KnowledgeItem.properties",
    "codelore.v1.ListToolsResponse.tools",
    "codelore.v1.Statement.properties",
});

void WriteMessage(const Message& message, std::string& out);

Json Parse(std::string_view text) {
  return Json::parse(text, /*cb=*/nullptr, /*allow_exceptions=*/false);
}

void WriteObject(std::string_view text, std::string& out) {
  const Json object = text.empty() ? Json() : Parse(text);
  out += object.is_object() ? DumpJson(object) : "{}";
}

void WriteString(std::string_view text, std::string& out) {
  const auto is_plain = [](unsigned char byte) {
    return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
  };
  if (std::ranges::all_of(text, is_plain)) {
    absl::StrAppend(&out, "\"", text, "\"");
  } else {
    out += DumpJson(text);
  }
}

// `index` is read only for a repeated field.
void WriteValue(const Message& message, const Reflection& reflection, const FieldDescriptor* field,
                int index, std::string& out) {
#define CODELORE_READ(Type)                                                   \
  (field->is_repeated() ? reflection.GetRepeated##Type(message, field, index) \
                        : reflection.Get##Type(message, field))
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return absl::StrAppend(&out, CODELORE_READ(Int32));
    case FieldDescriptor::CPPTYPE_INT64:
      return absl::StrAppend(&out, CODELORE_READ(Int64));
    case FieldDescriptor::CPPTYPE_UINT32:
      return absl::StrAppend(&out, CODELORE_READ(UInt32));
    case FieldDescriptor::CPPTYPE_UINT64:
      if (field->type() != FieldDescriptor::TYPE_FIXED64) {
        return absl::StrAppend(&out, CODELORE_READ(UInt64));
      }
      return absl::StrAppend(&out, "\"", absl::Hex(CODELORE_READ(UInt64), absl::kZeroPad16), "\"");
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return absl::StrAppend(&out, DumpJson(CODELORE_READ(Double)));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return absl::StrAppend(&out, DumpJson(CODELORE_READ(Float)));
    case FieldDescriptor::CPPTYPE_BOOL:
      return absl::StrAppend(&out, CODELORE_READ(Bool) ? "true" : "false");
    case FieldDescriptor::CPPTYPE_ENUM:
      // During an upgrade, a newer service may send a value that this program has no name for.
      if (const auto* value = field->enum_type()->FindValueByNumber(CODELORE_READ(EnumValue))) {
        return WriteString(PublicName(*value), out);
      }
      return WriteString(PublicName(*field->enum_type()->value(0)), out);
    case FieldDescriptor::CPPTYPE_STRING:
      if (HoldsJsonObject(*field)) return WriteObject(CODELORE_READ(String), out);
      return WriteString(field->type() == FieldDescriptor::TYPE_BYTES
                             ? absl::BytesToHexString(CODELORE_READ(String))
                             : CODELORE_READ(String),
                         out);
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return WriteMessage(CODELORE_READ(Message), out);
  }
#undef CODELORE_READ
}

void WriteMapEntry(const Message& entry, std::string& out) {
  std::string key;
  WriteValue(entry, *entry.GetReflection(), entry.GetDescriptor()->map_key(), 0, key);
  const char* quote = key.starts_with('"') ? "" : "\"";
  absl::StrAppend(&out, quote, key, quote, ":");
  WriteValue(entry, *entry.GetReflection(), entry.GetDescriptor()->map_value(), 0, out);
}

void WriteField(const Message& message, const Reflection& reflection, const FieldDescriptor* field,
                std::string& out) {
  if (!field->is_repeated()) return WriteValue(message, reflection, field, 0, out);
  out += field->is_map() ? '{' : '[';
  for (int i = 0, size = reflection.FieldSize(message, field); i < size; ++i) {
    if (i > 0) out += ',';
    if (field->is_map()) {
      WriteMapEntry(reflection.GetRepeatedMessage(message, field, i), out);
    } else {
      WriteValue(message, reflection, field, i, out);
    }
  }
  out += field->is_map() ? '}' : ']';
}

void WriteMessage(const Message& message, std::string& out) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  const Reflection& reflection = *message.GetReflection();
  out += '{';
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->has_presence() && !reflection.HasField(message, field)) continue;
    absl::StrAppend(&out, out.ends_with('{') ? "\"" : ",\"", field->json_name(), "\":");
    WriteField(message, reflection, field, out);
  }
  out += '}';
}

}  // namespace

std::string MessageToJsonText(const Message& message) {
  std::string text;
  WriteMessage(message, text);
  return text;
}

Json MessageToJson(const Message& message) { return Parse(MessageToJsonText(message)); }

bool HoldsJsonObject(const FieldDescriptor& field) {
  return std::ranges::count(kFieldsOfJsonText, field.full_name()) > 0;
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
