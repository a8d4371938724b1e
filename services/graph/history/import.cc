#include "services/graph/history/import.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "lib/text/lines.h"
#include "services/graph/catalog/ref_catalog.h"
#include "services/graph/history/export.h"
#include "services/graph/history/imported_files.h"
#include "services/graph/store/snapshot_writer.h"

namespace codelore::graph {
namespace {

constexpr size_t kQuotedBytes = 120;
constexpr int kFilesPerBatch = 256;

std::string Quote(std::string_view text) {
  return absl::StrCat("\"", Excerpt(text, kQuotedBytes), "\"");
}

std::string_view FaultOf(const v1::ExportedNode& node) {
  const v1::NodeKind kind = node.symbol().kind();
  if (node.id().empty()) return "has no id";
  if (kind == v1::NODE_KIND_UNSPECIFIED || !v1::NodeKind_IsValid(kind)) return "has no known kind";
  if (kind != v1::NODE_KIND_PACKAGE && node.file_path().empty()) return "has no filePath";
  return "";
}

std::string FaultOf(const v1::ExportedEdge& edge,
                    const absl::flat_hash_set<std::string_view>& ids) {
  if (edge.kind() == v1::EDGE_KIND_UNSPECIFIED || !v1::EdgeKind_IsValid(edge.kind())) {
    return "has no known kind";
  }
  if (!v1::Certainty_IsValid(edge.certainty())) return "has an unknown certainty";
  if (!ids.contains(edge.from())) return "starts at " + Quote(edge.from()) + ", which is no node";
  if (!ids.contains(edge.to())) return "ends at " + Quote(edge.to()) + ", which is no node";
  return "";
}

absl::Status Write(Repository& repository, std::string_view id,
                   const std::vector<std::string>& parts, std::vector<v1::FileGraph> files) {
  ASSIGN_OR_RETURN(const auto writer, SnapshotWriter::Begin(&repository, id, /*parent=*/""));
  for (const std::string& part : parts) RETURN_IF_ERROR(writer->AddImportedPart(part));
  SnapshotWriter::Files batch;
  for (v1::FileGraph& file : files) {
    batch.Add(std::move(file));
    if (batch.size() < kFilesPerBatch) continue;
    RETURN_IF_ERROR(writer->Add(batch));
    batch.Clear();
  }
  RETURN_IF_ERROR(writer->Add(batch));
  return writer->Publish();
}

}  // namespace

absl::Status Importer::Add(v1::GraphPart part) {
  bytes_ += part.ByteSizeLong();
  if (bytes_ > kMaxBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a graph to import may have at most ", kMaxBytes >> 20, " MiB"));
  }
  std::ranges::move(*part.mutable_nodes(), std::back_inserter(nodes_));
  std::ranges::move(*part.mutable_edges(), std::back_inserter(edges_));
  return absl::OkStatus();
}

absl::StatusOr<v1::ImportResponse> Importer::Finish(Repository& repository, std::string_view mark,
                                                    std::string_view revision) && {
  if (mark.empty()) return absl::InvalidArgumentError("an import needs the name of a mark");
  RETURN_IF_ERROR(Check());
  Sort();
  ASSIGN_OR_RETURN(const std::vector<std::string> parts, Serialize());
  std::string digest = DigestOf("imported graph");
  for (const std::string& part : parts) digest = DigestOf(digest.append(DigestOf(part)));

  v1::ImportResponse response;
  response.set_snapshot(absl::BytesToHexString(digest));
  response.set_nodes(nodes_.size());
  response.set_edges(edges_.size());
  ASSIGN_OR_RETURN(const bool is_stored, repository.manifests.Hold(response.snapshot()));
  if (!is_stored) {
    RETURN_IF_ERROR(Write(repository, response.snapshot(), parts, ToFileGraphs(nodes_, edges_)));
  }
  v1::MoveRefRequest request;
  v1::RefState& move = *request.add_moves();
  move.set_ref(absl::StrCat(kMarkPrefix, mark));
  move.set_snapshot(response.snapshot());
  move.set_revision(revision.empty() ? mark : revision);
  RETURN_IF_ERROR(RefCatalog(&repository).Move(request).status());
  return response;
}

absl::Status Importer::Check() const {
  absl::flat_hash_set<std::string_view> ids;
  absl::flat_hash_set<std::string_view> paths;
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const v1::ExportedNode& node = nodes_[i];
    std::string_view fault = FaultOf(node);
    if (fault.empty() && !ids.insert(node.id()).second) fault = "has the id of an earlier node";
    if (fault.empty() && node.symbol().kind() == v1::NODE_KIND_FILE &&
        !paths.insert(node.file_path()).second) {
      fault = "has the path of an earlier file";
    }
    if (fault.empty()) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("nodes[", i, "] (id ", Quote(node.id()), ") ", fault));
  }
  for (size_t i = 0; i < edges_.size(); ++i) {
    const std::string fault = FaultOf(edges_[i], ids);
    if (!fault.empty()) return absl::InvalidArgumentError(absl::StrCat("edges[", i, "] ", fault));
  }
  return absl::OkStatus();
}

// The order that history.proto gives for Export.
void Importer::Sort() {
  std::ranges::sort(nodes_, {}, [](const v1::ExportedNode& node) {
    const v1::Symbol& symbol = node.symbol();
    const bool is_package = symbol.kind() == v1::NODE_KIND_PACKAGE;
    return std::tuple(is_package, std::string_view(is_package ? symbol.name() : node.file_path()),
                      symbol.kind() != v1::NODE_KIND_FILE, symbol.start_line(),
                      std::string_view(node.id()));
  });
  absl::flat_hash_map<std::string_view, size_t> places;
  for (size_t i = 0; i < nodes_.size(); ++i) places[nodes_[i].id()] = i;
  std::ranges::sort(edges_, {}, [&](const v1::ExportedEdge& edge) {
    return std::tuple(places[edge.from()], edge.line(), edge.kind(), std::string_view(edge.to()),
                      edge.certainty(), std::string_view(edge.other_properties()));
  });
}

absl::StatusOr<std::vector<std::string>> Importer::Serialize() const {
  std::vector<std::string> parts;
  const auto keep = [&](const v1::GraphPart& part) {
    parts.push_back(part.SerializeAsString());
    return absl::OkStatus();
  };
  PartWriter writer(keep);
  for (const v1::ExportedNode& node : nodes_) {
    RETURN_IF_ERROR(writer.AddNode([&](v1::ExportedNode& copy) { copy = node; }));
  }
  for (const v1::ExportedEdge& edge : edges_) {
    RETURN_IF_ERROR(writer.AddEdge([&](v1::ExportedEdge& copy) { copy = edge; }));
  }
  RETURN_IF_ERROR(writer.Flush());
  return parts;
}

}  // namespace codelore::graph
