// Protocol Buffer messages as the JSON that users see.
#ifndef CODELORE_SERVICES_MCP_JSON_MESSAGE_JSON_H_
#define CODELORE_SERVICES_MCP_JSON_MESSAGE_JSON_H_

#include <string>

#include "services/mcp/json/json.h"

namespace google::protobuf {
class EnumValueDescriptor;
class Message;
}  // namespace google::protobuf

namespace codelore::mcp {

// An object with the fields in camel case. Unlike in the standard mapping, all integers are numbers
// but ids (fixed64) and bytes, which are hexadecimal, and enums are spelt by PublicName.
Json MessageToJson(const google::protobuf::Message& message);

// A node's kind as "Function", an edge's as "CALLS", and any other value as "resolved".
std::string PublicName(const google::protobuf::EnumValueDescriptor& value);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_JSON_MESSAGE_JSON_H_
