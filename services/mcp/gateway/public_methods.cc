#include "services/mcp/gateway/public_methods.h"

#include <utility>

#include "absl/log/log.h"
#include "proto/v1/access.pb.h"
#include "proto/v1/backup.pb.h"
#include "proto/v1/ci.pb.h"
#include "proto/v1/graph.pb.h"
#include "proto/v1/history.pb.h"
#include "proto/v1/ingest.pb.h"
#include "proto/v1/inventory.pb.h"
#include "proto/v1/knowledge.pb.h"
#include "proto/v1/map.pb.h"
#include "proto/v1/mcp.pb.h"
#include "proto/v1/notes.pb.h"
#include "proto/v1/overlays.pb.h"
#include "proto/v1/query.pb.h"
#include "proto/v1/repositories.pb.h"
#include "proto/v1/selection.pb.h"
#include "proto/v1/snapshot.pb.h"
#include "proto/v1/usage.pb.h"
#include "proto/v1/vectors.pb.h"
#include "services/mcp/gateway/health.pb.h"

namespace codelore::mcp {
namespace {

namespace protobuf = google::protobuf;
using enum Audited;
using enum Backend;
using enum Needs;

const protobuf::MethodDescriptor* MethodThatTakes(const protobuf::Descriptor& request) {
  const protobuf::FileDescriptor& file = *request.file();
  for (int i = 0; i < file.service_count(); ++i) {
    for (int j = 0; j < file.service(i)->method_count(); ++j) {
      const protobuf::MethodDescriptor* method = file.service(i)->method(j);
      if (method->input_type() == &request) return method;
    }
  }
  LOG(FATAL) << "no method takes " << request.full_name();
}

// A method goes by its request's type, which the compiler checks.
template <typename Request>
PublicMethod Offer(Backend backend, Policy policy = {}) {
  return {MethodThatTakes(*Request::descriptor()), &Request::default_instance(), backend,
          std::move(policy)};
}

}  // namespace

std::vector<PublicMethod> PublicMethods() {
  // gRPC serves health checks itself, but reflection knows only what is linked.
  protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  return {
      Offer<v1::ListToolsRequest>(kMcp),
      Offer<v1::CallToolRequest>(kMcp, {kRead, kByTool}),
      Offer<v1::AffectedTestsRequest>(kMcp),
      Offer<v1::ReadBackupRequest>(kMcp, {kAdminEverywhere, kAlways}),

      Offer<v1::ResolveRequest>(kIngest, {kRead, kOnReindex}),
      Offer<v1::ListHistoryRequest>(kIngest),
      Offer<v1::BackfillRequest>(kIngest, {kWrite, kAlways, {"rev"}}),
      // A layer is its owner's alone, so not even an admin learns of it from the log.
      Offer<v1::FindBaseRequest>(kIngest),
      Offer<v1::ListTreeRequest>(kIngest),
      Offer<v1::PutLayerRequest>(kIngest),
      Offer<v1::ListRepositoriesRequest>(kIngest),
      // The request's URL may hold a password, for which it is refused.
      Offer<v1::AddRepositoryRequest>(kIngest, {kAdminEverywhere, kAlways, {}, {"repository.url"}}),
      Offer<v1::SyncRepositoryRequest>(kIngest, {kWrite, kAlways}),
      Offer<v1::RemoveRepositoryRequest>(kIngest, {kAdmin, kAlways}),
      Offer<v1::ReceiveWebhookRequest>(kIngest, {kNothing, kOnSuccess, {}, {"message"}}),

      Offer<v1::FindSymbolsRequest>(kGraph),
      Offer<v1::SearchTextRequest>(kGraph),
      Offer<v1::GetRelationsRequest>(kGraph),
      Offer<v1::GetImpactRequest>(kGraph),
      Offer<v1::ExploreRequest>(kGraph),
      Offer<v1::ReadSourceRequest>(kGraph),
      Offer<v1::QueryRequest>(kGraph),
      Offer<v1::SelectTestsRequest>(kGraph),
      Offer<v1::CategorizeFilesRequest>(kGraph),
      Offer<v1::ListPackagesRequest>(kGraph),
      Offer<v1::DescribeLineRequest>(kGraph),
      Offer<v1::GetMapRequest>(kGraph),
      Offer<v1::GetNeighbourhoodRequest>(kGraph),
      Offer<v1::ExportRequest>(kGraph),
      Offer<v1::ImportRequest>(kGraph, {kWrite, kAlways, {"mark"}}),
      Offer<v1::DiffRequest>(kGraph),
      Offer<v1::LogRequest>(kGraph),
      Offer<v1::StatsRequest>(kGraph),
      Offer<v1::PinSnapshotRequest>(kGraph),
      Offer<v1::ReadRefRequest>(kGraph),
      Offer<v1::ListRefsRequest>(kGraph),
      Offer<v1::FindNotesRequest>(kGraph),
      Offer<v1::LinkNotesRequest>(kGraph),
      Offer<v1::AnchorMentionsRequest>(kGraph, {kWrite, kAlways}),
      Offer<v1::DescribeVectorsRequest>(kGraph),
      Offer<v1::GetUsageRequest>(kGraph),

      Offer<v1::WhoAmIRequest>(kGraph),
      Offer<v1::ListTokensRequest>(kGraph),
      Offer<v1::CreateTokenRequest>(kGraph,
                                    {kAdminEverywhere, kAlways, {"principal"}, {"token.id"}}),
      Offer<v1::RevokeTokenRequest>(kGraph, {kRead, kAlways, {}, {"token.principal", "token.id"}}),
      Offer<v1::ListAuditEntriesRequest>(kGraph, {kAdmin}),

      Offer<v1::RecallRequest>(kKnowledge),
      Offer<v1::FindMentionsRequest>(kKnowledge),
      Offer<v1::ListKnowledgeRequest>(kKnowledge),
      Offer<v1::GetKnowledgeStatsRequest>(kKnowledge),
      Offer<v1::ExportKnowledgeRequest>(kKnowledge, {kAdmin}),
      Offer<v1::ImportKnowledgeRequest>(kKnowledge, {kWrite, kAlways}),
      Offer<v1::RememberRequest>(kKnowledge, {kWrite, kAlways, {}, {"items.id"}}),
      Offer<v1::AddDocumentRequest>(kKnowledge, {kWrite, kAlways, {}, {"items.id"}}),
      Offer<v1::AddConversationRequest>(kKnowledge, {kWrite, kAlways, {}, {"items.id"}}),
      Offer<v1::RetractRequest>(kKnowledge, {kWrite, kAlways, {"id"}}),
      Offer<v1::ResolveEntitiesRequest>(kKnowledge, {kWrite, kAlways}),
      Offer<v1::DecayRequest>(kKnowledge, {kWrite, kAlways}),
      Offer<v1::EraseRequest>(kKnowledge, {kAdmin, kAlways, {"id", "source"}}),
  };
}

}  // namespace codelore::mcp
