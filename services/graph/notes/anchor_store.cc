#include "services/graph/notes/anchor_store.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"
#include "services/graph/catalog/ref_catalog.h"
#include "services/graph/notes/mention.h"

namespace codelore::graph {
namespace {

// The mention is only hashed, so that erasing a note leaves none of its words here.
std::string KeyOfMention(std::string_view repository, std::string_view origin,
                         std::string_view mention) {
  return DigestOf(absl::StrCat(repository, " ", origin, " ", mention));
}

absl::Status KeepFromExpiring(Repository& repository, std::string_view snapshot) {
  RefCatalog refs(&repository);
  v1::ReadRefRequest read;
  read.set_ref(absl::StrCat("notes/", snapshot));
  if (refs.Read(read).ok()) return absl::OkStatus();
  v1::MoveRefRequest request;
  v1::RefState& move = *request.add_moves();
  move.set_ref(read.ref());
  move.set_snapshot(snapshot);
  return refs.Move(request).status();
}

}  // namespace

absl::StatusOr<AnchorStore::Anchors> AnchorStore::Find(std::string_view repository,
                                                       std::string_view origin,
                                                       std::string_view mention) {
  const std::string key = KeyOfMention(repository, origin, mention);
  Anchors cached = cache_.Find(key);
  // Where there were none, another replica may since have adopted some.
  if (cached != nullptr && !cached->anchors().empty()) return cached;
  Repository& data = store_.repository(repository);
  ASSIGN_OR_RETURN(const std::optional<std::string> bytes,
                   data.objects.Find(stored::OBJECT_KIND_ANCHORS, key));
  if (stored::Anchors anchors; bytes && anchors.ParseFromString(*bytes)) {
    return Remember(key, std::move(anchors));
  }
  if (cached != nullptr) return cached;
  const auto snapshot = store_.Open(repository, origin);
  if (absl::IsNotFound(snapshot.status()) || absl::IsInvalidArgument(snapshot.status())) {
    return Remember(key, {});
  }
  RETURN_IF_ERROR(snapshot.status());
  return Save(data, key, origin, NodesMentioned(**snapshot, mention));
}

absl::Status AnchorStore::Adopt(std::string_view repository, std::string_view origin,
                                std::string_view mention, std::string_view snapshot,
                                std::span<const Node> nodes) {
  return Save(store_.repository(repository), KeyOfMention(repository, origin, mention), snapshot,
              nodes)
      .status();
}

absl::StatusOr<AnchorStore::Anchors> AnchorStore::Save(Repository& repository,
                                                       const std::string& key,
                                                       std::string_view snapshot,
                                                       std::span<const Node> nodes) {
  stored::Anchors anchors;
  anchors.set_snapshot(snapshot);
  for (const Node node : nodes) {
    stored::Anchor& anchor = *anchors.add_anchors();
    anchor.set_node(node.id());
    anchor.set_name(node.name());
    anchor.set_qualified_name(node.qualified_name());
    anchor.set_path(node.path());
    anchor.set_content_hash(ContentHashOf(node));
    anchor.set_is_file(node.kind() == v1::NODE_KIND_FILE);
  }
  if (mode_ == Mode::kOnlyRead) return std::make_shared<const stored::Anchors>(std::move(anchors));
  // If a crash loses the object, the ref lets it be worked out again.
  absl::Status saved = nodes.empty() ? absl::OkStatus() : KeepFromExpiring(repository, snapshot);
  const std::string bytes = anchors.SerializeAsString();
  const NewObject object = {.kind = stored::OBJECT_KIND_ANCHORS, .key = key, .data = bytes};
  if (saved.ok()) saved = repository.objects.Put({&object, 1});
  // A cluster that has lost its log still answers, and saves them with a later question.
  if (absl::IsUnavailable(saved))
    return std::make_shared<const stored::Anchors>(std::move(anchors));
  RETURN_IF_ERROR(saved);
  return Remember(key, std::move(anchors));
}

AnchorStore::Anchors AnchorStore::Remember(std::string_view key, stored::Anchors anchors) {
  auto shared = std::make_shared<const stored::Anchors>(std::move(anchors));
  cache_.Put(key, shared, shared->SpaceUsedLong());
  return shared;
}

}  // namespace codelore::graph
