// Writes a message as the text of what MessageToJson gives, without making that tree. For a large
// answer the tree takes several times the time and memory of its text.
#ifndef CODELORE_SERVICES_MCP_REST_MESSAGE_OUTPUT_H_
#define CODELORE_SERVICES_MCP_REST_MESSAGE_OUTPUT_H_

#include <string>

#include "google/protobuf/message.h"

namespace codelore::web {

std::string JsonTextOf(const google::protobuf::Message& message);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_REST_MESSAGE_OUTPUT_H_
