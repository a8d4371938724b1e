// The methods that a caller from outside may use. All others are for the services only.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_PUBLIC_METHODS_H_
#define CODELORE_SERVICES_MCP_GATEWAY_PUBLIC_METHODS_H_

#include <string_view>
#include <vector>

#include "proto/v1/common.pb.h"

namespace codelore::mcp {

enum class Backend { kMcp, kIngest, kGraph, kKnowledge };

// The services check too. Where a request names no repository, they alone can.
enum class Needs {
  // Not even a credential: the service has its own way to tell who calls.
  kNothing,
  // On the repository that the request names, if it does.
  kRead,
  kWrite,
  kAdmin,
  kAdminEverywhere,
};

// Which calls go into the audit log.
enum class Audited {
  kNever,
  kAlways,
  // So that a stranger cannot fill the log.
  kOnSuccess,
  // A ResolveRequest that asks for a new index.
  kOnReindex,
  // A CallToolRequest that asks for a write.
  kByTool,
};

struct Policy {
  Needs needs = Needs::kRead;
  Audited audited = Audited::kNever;
  // Fields for AuditEntry.subject, such as "token.id": of the request, and of the response.
  std::vector<std::string_view> subject;
  std::vector<std::string_view> result;
};

struct PublicMethod {
  const google::protobuf::MethodDescriptor* method;
  const google::protobuf::Message* request;
  Backend backend;
  Policy policy;
};

std::vector<PublicMethod> PublicMethods();

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_PUBLIC_METHODS_H_
