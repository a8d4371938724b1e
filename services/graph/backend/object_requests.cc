#include "services/graph/backend/object_requests.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lib/parallel/parallel_for.h"
#include "services/graph/store/file_record.h"

namespace codelore::graph {
namespace {

constexpr size_t kFilesPerMessage = 256;

absl::StatusOr<stored::ObjectKind> StoredKind(v1::ObjectKind kind) {
  switch (kind) {
    case v1::OBJECT_KIND_TEXT:
      return stored::OBJECT_KIND_TEXT;
    case v1::OBJECT_KIND_FACTS:
      return stored::OBJECT_KIND_FACTS;
    case v1::OBJECT_KIND_CHECKOUT:
      return stored::OBJECT_KIND_CHECKOUT;
    case v1::OBJECT_KIND_IDENTITY:
      return stored::OBJECT_KIND_IDENTITY;
    default:
      return absl::InvalidArgumentError("an object has no known kind");
  }
}

}  // namespace

absl::StatusOr<v1::PutObjectsResponse> PutObjects(Repository& repository,
                                                  const v1::PutObjectsRequest& request) {
  std::vector<NewObject> objects;
  for (const v1::Object& object : request.objects()) {
    ASSIGN_OR_RETURN(const stored::ObjectKind kind, StoredKind(object.kind()));
    objects.push_back({kind, object.key(), object.data(), object.similar_to()});
  }
  RETURN_IF_ERROR(repository.objects.Put(objects));
  return v1::PutObjectsResponse();
}

absl::StatusOr<v1::GetObjectsResponse> GetObjects(Repository& repository,
                                                  const v1::GetObjectsRequest& request) {
  ASSIGN_OR_RETURN(const stored::ObjectKind kind, StoredKind(request.kind()));
  v1::GetObjectsResponse response;
  for (const std::string& key : request.keys()) {
    ASSIGN_OR_RETURN(const bool is_stored, repository.objects.Hold(kind, key));
    if (!is_stored) continue;
    std::optional<std::string> data = "";
    if (!request.without_data()) {
      ASSIGN_OR_RETURN(data, repository.objects.Find(kind, key));
    }
    if (!data) continue;
    v1::Object& object = *response.add_objects();
    object.set_kind(request.kind());
    object.set_key(key);
    object.set_data(*std::move(data));
  }
  return response;
}

absl::Status ListFiles(Repository& repository, std::string_view snapshot,
                       absl::FunctionRef<absl::Status(const v1::ListFilesResponse&)> send) {
  ASSIGN_OR_RETURN(const ManifestChain chain, repository.manifests.HoldChain(snapshot));
  const ManifestChain::Entries entries = chain.Files();
  for (size_t first = 0; first < entries.size(); first += kFilesPerMessage) {
    const size_t count = std::min(kFilesPerMessage, entries.size() - first);
    v1::ListFilesResponse batch;
    for (size_t i = 0; i < count; ++i) batch.add_files();
    RETURN_IF_ERROR(ParallelFor(count, [&](size_t i) -> absl::Status {
      ASSIGN_OR_RETURN(
          const std::string record,
          repository.objects.Read(stored::OBJECT_KIND_FILE, entries[first + i]->record()));
      ASSIGN_OR_RETURN(*batch.mutable_files(i),
                       repository.partition.database->Checked(DecodeFileOutline(record)));
      return absl::OkStatus();
    }));
    RETURN_IF_ERROR(send(batch));
  }
  return absl::OkStatus();
}

}  // namespace codelore::graph
