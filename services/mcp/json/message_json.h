// Protocol Buffer messages as the JSON that users see.
#ifndef CODELORE_SERVICES_MCP_JSON_MESSAGE_JSON_H_
#define CODELORE_SERVICES_MCP_JSON_MESSAGE_JSON_H_

#include <string>

#include "services/mcp/json/json.h"

namespace google::protobuf {
class EnumValueDescriptor;
class FieldDescriptor;
class Message;
}  // namespace google::protobuf

namespace codelore::mcp {

// An object with the fields in camel case. Unlike in the standard mapping, all integers are numbers
// but ids (fixed64) and bytes, which are hexadecimal, and enums are spelt by PublicName.
Json MessageToJson(const google::protobuf::Message& message);

// The same as text. For a large answer the tree takes several times the time and memory of this.
std::string MessageToJsonText(const google::protobuf::Message& message);

// Whether the field holds the text of a JSON object, such as an item's `properties`. In JSON it is
// that object, and an empty text is {}.
bool HoldsJsonObject(const google::protobuf::FieldDescriptor& field);

// A node's kind as "Function", an edge's as "CALLS", and any other value as "resolved".
std::string PublicName(const google::protobuf::EnumValueDescriptor& value);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_JSON_MESSAGE_JSON_H_
