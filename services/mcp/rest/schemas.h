// JSON Schemas for messages, described by the comments in their .proto files.
#ifndef CODELORE_SERVICES_MCP_REST_SCHEMAS_H_
#define CODELORE_SERVICES_MCP_REST_SCHEMAS_H_

#include <string>

#include "google/protobuf/descriptor.h"
#include "services/mcp/json/json.h"

namespace codelore::web {

// A message that callers write has no required members, and a schema of its own: "WindowInput".
enum class Flow { kInput, kOutput };

class Schemas {
 public:
  // Adds the schemas that it refers to to `components`, which must outlive it.
  explicit Schemas(mcp::Json& components);

  // As ReadFields reads it, or as MessageToJson writes it.
  mcp::Json OfField(const google::protobuf::FieldDescriptor& field, Flow flow);
  mcp::Json OfMessage(const google::protobuf::Descriptor& type, Flow flow);

  // Puts `schema` among the components, and refers to it.
  mcp::Json Define(const std::string& name, mcp::Json schema);

  std::string CommentOn(const google::protobuf::MethodDescriptor& method) const;

 private:
  mcp::Json OfValue(const google::protobuf::FieldDescriptor& field, Flow flow);
  mcp::Json OfEnum(const google::protobuf::EnumDescriptor& type);

  mcp::Json& components_;
  // Unlike the generated pool, it has the comments.
  google::protobuf::DescriptorPool commented_;
};

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_REST_SCHEMAS_H_
