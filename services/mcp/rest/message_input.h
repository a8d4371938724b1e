// Reads messages from the JSON that callers write: the inverse of MessageToJson, and as lenient as
// a URL's query needs. A number or a flag may come as a string, and a list of one as its item.
#ifndef CODELORE_SERVICES_MCP_REST_MESSAGE_INPUT_H_
#define CODELORE_SERVICES_MCP_REST_MESSAGE_INPUT_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "google/protobuf/descriptor.h"
#include "services/mcp/http/message.h"
#include "services/mcp/json/json.h"

namespace codelore::web {

// Contexts and worktrees, which callers never write.
bool IsFilledByServer(const google::protobuf::FieldDescriptor& field);

// A query's parameters and the fields that hold JSON, which callers write as any object.
bool TakesAnyObject(const google::protobuf::FieldDescriptor& field);

// Adds a query's parameters to an object. Dots in a name nest, and a repeated name makes a list.
absl::Status AddQuery(const Fields& query, mcp::Json& object);

// Microseconds since 1970, from such a number or from what ParseMoment reads.
absl::StatusOr<int64_t> ReadTime(const mcp::Json& value, std::string_view name);

// Sets `fields` of the message from an object's members, where null counts as absent. Bytes are in
// base64. INVALID_ARGUMENT names the member that is unknown or wrong.
absl::Status ReadFields(const mcp::Json& object,
                        absl::Span<const google::protobuf::FieldDescriptor* const> fields,
                        google::protobuf::Message& message);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_REST_MESSAGE_INPUT_H_
