#include "services/graph/history/export.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/rpc/limits.h"

namespace codelore::graph {
namespace {

// Reuses the string's memory, which counts when there are millions.
void WriteId(NodeId id, std::string* text) {
  text->clear();
  absl::StrAppend(text, absl::Hex(id, absl::kZeroPad16));
}

std::vector<Node> NodesInExportOrder(const Snapshot& snapshot) {
  std::vector<Node> nodes;
  for (const File file : snapshot.Files()) {
    if (file.skipped()) continue;
    std::vector<Node> own = file.nodes();
    std::ranges::sort(own.begin() + 1, own.end(), {},
                      [](Node node) { return std::pair(node.start_line(), node.id()); });
    nodes.insert(nodes.end(), own.begin(), own.end());
  }
  for (const Node package : snapshot.Packages()) nodes.push_back(package);
  return nodes;
}

void Describe(const Snapshot& snapshot, Node node, v1::ExportedNode& exported) {
  WriteId(node.id(), exported.mutable_id());
  *exported.mutable_symbol() = node.ToSymbol();
  exported.mutable_symbol()->clear_id();
  exported.mutable_symbol()->clear_parent();
  exported.set_file_path(node.path());
  exported.set_language(node.language());
  if (node.kind() == v1::NODE_KIND_FILE) exported.set_loc(node.file().loc());
  if (!node.is_package()) return;
  const PackageInfo package = snapshot.DescribePackage(node);
  exported.set_ecosystem(package.ecosystem);
  exported.set_declared_version(package.declared_version);
  exported.set_locked_version(package.locked_version);
}

absl::Status AddEdgesFrom(const Snapshot& snapshot, Node node, PartWriter& parts) {
  std::vector<Edge> edges = snapshot.Outgoing(node);
  std::ranges::sort(edges, {}, [](const Edge& edge) {
    return std::tuple(edge.line, edge.kind, edge.to.id(), edge.certainty);
  });
  for (const Edge& edge : edges) {
    RETURN_IF_ERROR(parts.AddEdge([&](v1::ExportedEdge& exported) {
      exported.set_kind(edge.kind);
      WriteId(edge.from.id(), exported.mutable_from());
      WriteId(edge.to.id(), exported.mutable_to());
      exported.set_line(edge.line);
      exported.set_certainty(edge.certainty);
    }));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status PartWriter::AddNode(absl::FunctionRef<void(v1::ExportedNode&)> fill) {
  v1::ExportedNode& node = *part_.add_nodes();
  fill(node);
  return Added(node.ByteSizeLong());
}

absl::Status PartWriter::AddEdge(absl::FunctionRef<void(v1::ExportedEdge&)> fill) {
  v1::ExportedEdge& edge = *part_.add_edges();
  fill(edge);
  return Added(edge.ByteSizeLong());
}

absl::Status PartWriter::Flush() {
  if (bytes_ > 0) RETURN_IF_ERROR(sink_(part_));
  part_.Clear();
  bytes_ = 0;
  return absl::OkStatus();
}

absl::Status PartWriter::Added(size_t bytes) {
  bytes_ += bytes;
  return bytes_ >= rpc::kBatchBytes ? Flush() : absl::OkStatus();
}

absl::Status ExportGraph(const Snapshot& snapshot, PartSink sink) {
  const std::vector<Node> nodes = NodesInExportOrder(snapshot);
  PartWriter parts(sink);
  for (const Node node : nodes) {
    RETURN_IF_ERROR(parts.AddNode([&](v1::ExportedNode& out) { Describe(snapshot, node, out); }));
  }
  for (const Node node : nodes) RETURN_IF_ERROR(AddEdgesFrom(snapshot, node, parts));
  return parts.Flush();
}

absl::Status Export(Repository& repository, std::string_view snapshot, PartSink sink) {
  ASSIGN_OR_RETURN(const ManifestChain chain, repository.manifests.HoldChain(snapshot));
  if (chain.head().imported_parts().empty()) {
    ASSIGN_OR_RETURN(const auto opened, repository.loader.Open(snapshot));
    return ExportGraph(*opened, sink);
  }
  for (const std::string& key : chain.head().imported_parts()) {
    ASSIGN_OR_RETURN(const auto bytes, repository.objects.Read(stored::OBJECT_KIND_PART, key));
    ASSIGN_OR_RETURN(const auto part, storage::Parse<v1::GraphPart>(bytes));
    RETURN_IF_ERROR(sink(part));
  }
  return absl::OkStatus();
}

}  // namespace codelore::graph
