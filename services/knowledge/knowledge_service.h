// The gRPC face of the knowledge service; proto/v1/knowledge.proto describes it.
#ifndef CODELORE_SERVICES_KNOWLEDGE_KNOWLEDGE_SERVICE_H_
#define CODELORE_SERVICES_KNOWLEDGE_KNOWLEDGE_SERVICE_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::storage {
class Volumes;
}  // namespace codelore::storage

namespace codelore::knowledge {

struct KnowledgeOptions {
  // On a team server: writers are known by their principal, and only `allowed_hosts` are fetched.
  bool shared = false;
  // In a cluster, where a router makes sure only that the repository of a call is up to date here.
  bool is_replica = false;
  // If set, they take the place of a database in the folder.
  std::shared_ptr<storage::Volumes> volumes;
  // "wiki.example.com", "*.example.com" or "10.0.0.7:8080". A host that only a `*` matches must
  // have a public address.
  std::vector<std::string> allowed_hosts;
};

// `folder` is created by the first write. What it holds cannot be rebuilt from anything else.
std::unique_ptr<grpc::Service> MakeKnowledgeService(std::filesystem::path folder,
                                                    KnowledgeOptions options = {});

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_KNOWLEDGE_SERVICE_H_
