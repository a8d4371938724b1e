#include "services/mcp/rest/message_input.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "google/protobuf/message.h"
#include "lib/encoding/utf8.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/query.pb.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/tools/moment.h"

namespace codelore::web {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using mcp::Json;
using FieldList = absl::Span<const FieldDescriptor* const>;

constexpr size_t kMaxQueryNesting = 4;
// As query.proto states it.
constexpr int kMaxValueNesting = 24;

absl::Status Wrong(std::string_view name, std::string_view wanted, const Json& value) {
  return absl::InvalidArgumentError(
      absl::StrCat("`", name, "` must be ", wanted, ", not ", mcp::Sketch(value)));
}

// A scalar as a query would spell it.
std::string Spelling(const Json& value) {
  if (value.is_structured()) return "";
  return value.is_string() ? value.get<std::string>() : mcp::DumpJson(value);
}

template <typename Integer>
absl::StatusOr<Integer> ReadInteger(const Json& value, std::string_view name) {
  using Limits = std::numeric_limits<Integer>;
  if (Integer number = 0; absl::SimpleAtoi(Spelling(value), &number)) return number;
  return Wrong(name, absl::StrCat("an integer from ", Limits::min(), " to ", Limits::max()), value);
}

absl::StatusOr<uint64_t> ReadId(const Json& value, std::string_view name) {
  if (uint64_t id = 0; value.is_string() && absl::SimpleHexAtoi(Spelling(value), &id)) return id;
  return Wrong(name, "an id of 16 hexadecimal digits", value);
}

absl::StatusOr<double> ReadNumber(const Json& value, std::string_view name) {
  double number = 0;
  if (absl::SimpleAtod(Spelling(value), &number) && std::isfinite(number)) return number;
  return Wrong(name, "a number", value);
}

absl::StatusOr<bool> ReadFlag(const Json& value, std::string_view name) {
  if (bool flag = false; absl::SimpleAtob(Spelling(value), &flag)) return flag;
  return Wrong(name, "true or false", value);
}

absl::StatusOr<int> ReadEnum(const Json& value, std::string_view name,
                             const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> names;
  for (int i = 0; i < type.value_count(); ++i) {
    names.push_back(mcp::PublicName(*type.value(i)));
    if (absl::EqualsIgnoreCase(names.back(), Spelling(value))) return type.value(i)->number();
  }
  return Wrong(name, "one of " + absl::StrJoin(names.begin() + 1, names.end(), ", "), value);
}

absl::StatusOr<std::string> ReadString(const Json& value, std::string_view name,
                                       const FieldDescriptor& field) {
  if (TakesAnyObject(field)) return mcp::DumpJson(value);
  if (!value.is_string()) return Wrong(name, "a string", value);
  if (field.type() != FieldDescriptor::TYPE_BYTES) return value.get<std::string>();
  std::string bytes;
  if (absl::Base64Unescape(value.get_ref<const std::string&>(), &bytes)) return bytes;
  return Wrong(name, "in base64", value);
}

absl::Status ReadQueryValue(const Json& value, int depth, v1::QueryValue& out) {
  if (depth > kMaxValueNesting) {
    return absl::InvalidArgumentError(
        absl::StrCat("`parameters` nest more than ", kMaxValueNesting, " levels deep"));
  }
  if (value.is_boolean()) out.set_boolean(value.get<bool>());
  if (value.is_string()) out.set_text(value.get<std::string>());
  if (value.is_number_float()) out.set_real(value.get<double>());
  if (value.is_number_integer()) {
    ASSIGN_OR_RETURN(const int64_t integer, ReadInteger<int64_t>(value, "parameters"));
    out.set_integer(integer);
  }
  if (value.is_array()) {
    v1::QueryValue::List& list = *out.mutable_list();
    for (const Json& item : value) {
      RETURN_IF_ERROR(ReadQueryValue(item, depth + 1, *list.add_items()));
    }
  }
  if (value.is_object()) {
    v1::QueryValue::Map& map = *out.mutable_map();
    for (const auto& [key, member] : value.items()) {
      v1::QueryValue::Entry& entry = *map.add_entries();
      entry.set_key(key);
      RETURN_IF_ERROR(ReadQueryValue(member, depth + 1, *entry.mutable_value()));
    }
  }
  return absl::OkStatus();
}

absl::Status ReadMembers(const Json& object, const std::string& prefix, FieldList fields,
                         Message& message);

absl::Status ReadMessage(const Json& value, const std::string& name, const FieldDescriptor& field,
                         Message& message) {
  if (!value.is_object()) return Wrong(name, "an object", value);
  if (TakesAnyObject(field)) {
    v1::QueryValue parameters;
    RETURN_IF_ERROR(ReadQueryValue(value, /*depth=*/0, parameters));
    message.CopyFrom(parameters.map());
    return absl::OkStatus();
  }
  std::vector<const FieldDescriptor*> fields;
  for (int i = 0; i < field.message_type()->field_count(); ++i) {
    const FieldDescriptor* inner = field.message_type()->field(i);
    if (!IsFilledByServer(*inner)) fields.push_back(inner);
  }
  return ReadMembers(value, name + ".", fields, message);
}

// Sets a field, or adds to a repeated one.
absl::Status ReadValue(const Json& value, const std::string& name, const FieldDescriptor& field,
                       Message& message) {
  if (TakesAnyObject(field) && !value.is_object()) return Wrong(name, "an object", value);
  const google::protobuf::Reflection& reflection = *message.GetReflection();
#define CODELORE_PUT(Type, expression)                                   \
  {                                                                      \
    auto read = (expression);                                            \
    if (!read.ok()) return read.status();                                \
    field.is_repeated() ? reflection.Add##Type(&message, &field, *read)  \
                        : reflection.Set##Type(&message, &field, *read); \
    return absl::OkStatus();                                             \
  }
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      CODELORE_PUT(Int32, ReadInteger<int32_t>(value, name))
    case FieldDescriptor::CPPTYPE_UINT32:
      CODELORE_PUT(UInt32, ReadInteger<uint32_t>(value, name))
    case FieldDescriptor::CPPTYPE_INT64:  // In requests, each of these is a time.
      CODELORE_PUT(Int64, ReadTime(value, name))
    case FieldDescriptor::CPPTYPE_UINT64:
      CODELORE_PUT(UInt64, field.type() == FieldDescriptor::TYPE_FIXED64
                               ? ReadId(value, name)
                               : ReadInteger<uint64_t>(value, name))
    case FieldDescriptor::CPPTYPE_DOUBLE:
      CODELORE_PUT(Double, ReadNumber(value, name))
    case FieldDescriptor::CPPTYPE_FLOAT:
      CODELORE_PUT(Float, ReadNumber(value, name))
    case FieldDescriptor::CPPTYPE_BOOL:
      CODELORE_PUT(Bool, ReadFlag(value, name))
    case FieldDescriptor::CPPTYPE_ENUM:
      CODELORE_PUT(EnumValue, ReadEnum(value, name, *field.enum_type()))
    case FieldDescriptor::CPPTYPE_STRING:
      CODELORE_PUT(String, ReadString(value, name, field))
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
#undef CODELORE_PUT
  return ReadMessage(value, name, field,
                     field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                         : *reflection.MutableMessage(&message, &field));
}

absl::Status ReadField(const Json& value, const std::string& name, const FieldDescriptor& field,
                       Message& message) {
  if (field.is_map()) {
    if (!value.is_object()) return Wrong(name, "an object", value);
    for (const auto& [key, member] : value.items()) {
      RETURN_IF_ERROR(ReadValue({{"key", key}, {"value", member}}, name, field, message));
    }
    return absl::OkStatus();
  }
  if (const auto* choice = field.real_containing_oneof()) {
    if (const auto* other = message.GetReflection()->GetOneofFieldDescriptor(message, choice)) {
      return absl::InvalidArgumentError(
          absl::StrCat("give either `", other->json_name(), "` or `", name, "`"));
    }
  }
  if (!field.is_repeated() || !value.is_array()) return ReadValue(value, name, field, message);
  for (const Json& item : value) RETURN_IF_ERROR(ReadValue(item, name, field, message));
  return absl::OkStatus();
}

absl::Status ReadMembers(const Json& object, const std::string& prefix, FieldList fields,
                         Message& message) {
  for (const auto& [key, value] : object.items()) {
    const auto* found = std::ranges::find(fields, key, &FieldDescriptor::json_name);
    if (found == fields.end()) {
      const auto write_name = [](std::string* out, const FieldDescriptor* field) {
        out->append(field->json_name());
      };
      return absl::InvalidArgumentError(absl::StrCat(
          "there is no parameter ", mcp::Quoted(prefix + key), fields.empty() ? "" : "; there are ",
          absl::StrJoin(fields, ", ", write_name)));
    }
    if (!value.is_null()) RETURN_IF_ERROR(ReadField(value, prefix + key, **found, message));
  }
  return absl::OkStatus();
}

}  // namespace

bool IsFilledByServer(const FieldDescriptor& field) {
  const google::protobuf::Descriptor* type = field.message_type();
  return type != nullptr && (type->name() == "RequestContext" || type->name() == "Worktree");
}

bool TakesAnyObject(const FieldDescriptor& field) {
  return mcp::HoldsJsonObject(field) || field.full_name() == "codelore.v1.QueryRequest.parameters";
}

absl::Status AddQuery(const Fields& query, Json& object) {
  for (const auto& [name, text] : query) {
    const auto refuse = [&](std::string_view reason) {
      return absl::InvalidArgumentError(absl::StrCat("the parameter ", mcp::Quoted(name), reason));
    };
    if (!IsValidUtf8(name) || !IsValidUtf8(text)) return refuse(" is not valid UTF-8");
    const std::vector<std::string> parts = absl::StrSplit(name, '.');
    if (parts.size() > kMaxQueryNesting) return refuse(" nests too deeply");
    Json* place = &object;
    for (const std::string& part : parts) {
      if (!place->is_object() && !place->is_null()) return refuse(" is inside another's value");
      place = &(*place)[part];
    }
    if (place->is_null()) {
      *place = text;
      continue;
    }
    if (!place->is_array()) *place = Json::array({*place});
    place->push_back(text);
  }
  return absl::OkStatus();
}

absl::StatusOr<int64_t> ReadTime(const Json& value, std::string_view name) {
  if (int64_t micros = 0; absl::SimpleAtoi(Spelling(value), &micros)) return micros;
  if (!value.is_string()) return Wrong(name, "a time", value);
  const absl::StatusOr<absl::Time> time = mcp::ParseMoment(Spelling(value), absl::Now());
  if (time.ok()) return absl::ToUnixMicros(*time);
  return absl::InvalidArgumentError(absl::StrCat("`", name, "`: ", time.status().message()));
}

absl::Status ReadFields(const Json& object, FieldList fields, Message& message) {
  return ReadMembers(object, /*prefix=*/"", fields, message);
}

}  // namespace codelore::web
