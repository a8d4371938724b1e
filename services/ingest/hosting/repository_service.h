// RepositoryService over gRPC.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_REPOSITORY_SERVICE_H_
#define CODELORE_SERVICES_INGEST_HOSTING_REPOSITORY_SERVICE_H_

#include <functional>
#include <memory>
#include <string>

#include "services/ingest/hosting/directory.h"
#include "services/ingest/hosting/git_program.h"
#include "services/ingest/hosting/webhook.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::ingest {

// The references must outlive the result. `announce` is called for each job that is stored.
std::unique_ptr<grpc::Service> MakeRepositoryService(
    const GitProgram& git, Directory& directory, Tables tables, WebhookReader webhooks,
    std::function<void(const std::string& id)> announce);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_REPOSITORY_SERVICE_H_
