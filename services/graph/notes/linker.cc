#include "services/graph/notes/linker.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/privacy/privacy.h"
#include "lib/status/macros.h"
#include "services/graph/history/comparison.h"
#include "services/graph/notes/mention.h"

namespace codelore::graph {
namespace {

// A name that the writer did not give as `about` is dropped if it fits more nodes than this.
constexpr size_t kMostGuessedMeanings = 3;
// Beyond this many files with its name or text, a symbol is only looked for in its own.
constexpr size_t kMostFilesCompared = 50;

v1::CodeLink LinkTo(Node node) {
  v1::CodeLink link;
  link.set_node(node.id());
  link.set_qualified_name(node.qualified_name());
  link.set_path(node.path());
  link.set_line(node.start_line());
  return link;
}

v1::CodeLink LinkFrom(const stored::Anchor& anchor, std::optional<Node> node) {
  v1::CodeLink link;
  if (!node) {
    link.set_node(anchor.node());
    link.set_qualified_name(anchor.qualified_name());
    link.set_path(anchor.path());
    link.set_gone(true);
    return link;
  }
  link = LinkTo(*node);
  link.set_changed(ContentHashOf(*node) != anchor.content_hash());
  if (!anchor.is_file() && node->qualified_name() != anchor.qualified_name()) {
    link.set_former_name(anchor.qualified_name());
  }
  if (node->path() != anchor.path()) link.set_former_path(anchor.path());
  return link;
}

}  // namespace

absl::StatusOr<Linker> Linker::Open(LinkerMemory& memory, std::string_view repository,
                                    std::string_view snapshot) {
  ASSIGN_OR_RETURN(auto opened, memory.store.Open(repository, snapshot));
  return Linker(memory, repository, snapshot, std::move(opened));
}

absl::StatusOr<std::vector<v1::CodeLink>> Linker::Link(const v1::KnowledgeItem& item) {
  std::vector<v1::CodeLink> all;
  for (int i = 0; i < item.mentions_size(); ++i) {
    ASSIGN_OR_RETURN(auto links, Link(item.provenance().snapshot(), item.mentions(i)));
    if (std::cmp_greater_equal(i, item.stated_mentions()) && links.size() > kMostGuessedMeanings) {
      continue;
    }
    for (v1::CodeLink& link : links) {
      if (std::ranges::count(all, link.node(), &v1::CodeLink::node) > 0) continue;
      all.push_back(std::move(link));
    }
  }
  return all;
}

absl::StatusOr<std::vector<v1::CodeLink>> Linker::Link(std::string_view origin,
                                                       std::string_view mention) {
  // Anchors are shared, so none is read from a private snapshot, and none adopted in one.
  if (privacy::IsPrivate(origin)) origin = "";
  ASSIGN_OR_RETURN(const auto known, memory_->anchors.Find(repository_, origin, mention));
  std::vector<v1::CodeLink> links;
  // A note that is older than its code goes by the name for as long as something has it.
  const bool is_anchored = !known->anchors().empty() && known->snapshot() == origin;
  if (is_anchored || Mentioned(mention).empty()) {
    for (const stored::Anchor& anchor : known->anchors()) {
      ASSIGN_OR_RETURN(const std::optional<Node> node, Successor(known->snapshot(), anchor));
      links.push_back(LinkFrom(anchor, node));
    }
  }
  if (std::ranges::all_of(links, &v1::CodeLink::gone) && !Mentioned(mention).empty()) {
    const std::vector<Node>& nodes = Mentioned(mention);
    // Code that was written anew under its name is what the note now seems to be about.
    const bool replaces = !links.empty();
    links.clear();
    for (const Node node : nodes) links.emplace_back(LinkTo(node)).set_changed(replaces);
    if (known->anchors().empty() && !privacy::IsPrivate(id_)) {
      RETURN_IF_ERROR(memory_->anchors.Adopt(repository_, origin, mention, id_, nodes));
    }
  }
  for (v1::CodeLink& link : links) {
    link.set_mention(mention);
    link.set_ambiguous(links.size() > 1);
  }
  return links;
}

const std::vector<Node>& Linker::Mentioned(std::string_view mention) {
  const auto [found, is_new] = mentioned_.try_emplace(std::string(mention));
  if (is_new) found->second = NodesMentioned(*snapshot_, mention);
  return found->second;
}

std::vector<std::string_view> Linker::PathsToCompare(const stored::Anchor& anchor) {
  std::vector<std::string_view> paths;
  for (const Node namesake : snapshot_->NodesNamed(anchor.name())) paths.push_back(namesake.path());
  for (const Layer& layer : snapshot_->layers()) {
    for (uint32_t i = 0; i < layer.segment->nodes.size(); ++i) {
      const Node node(layer.segment.get(), i);
      if (node.is_package() || (node.kind() == v1::NODE_KIND_FILE) != anchor.is_file()) continue;
      if (ContentHashOf(node) == anchor.content_hash() && layer.ShowsNode(i)) {
        paths.push_back(node.path());
      }
    }
  }
  std::ranges::sort(paths);
  paths.erase(std::ranges::unique(paths).begin(), paths.end());
  if (paths.size() > kMostFilesCompared) paths.clear();
  if (!std::ranges::binary_search(paths, anchor.path())) {
    paths.insert(std::ranges::lower_bound(paths, anchor.path()), anchor.path());
  }
  return paths;
}

absl::StatusOr<std::optional<Node>> Linker::Successor(const std::string& origin,
                                                      const stored::Anchor& anchor) {
  if (std::optional<Node> same = snapshot_->FindNode(anchor.node())) return same;
  const std::vector<std::string_view> paths = PathsToCompare(anchor);
  std::string question = absl::StrCat(repository_, origin, anchor.node());
  for (const std::string_view path : paths) {
    const std::optional<File> file = snapshot_->FindFile(path);
    absl::StrAppend(&question, path, file ? file->blob_id() : "");
  }
  question = DigestOf(question);
  if (const auto known = memory_->successors.Find(question)) return snapshot_->FindNode(*known);

  Repository& repository = memory_->store.repository(repository_);
  ASSIGN_OR_RETURN(const bool is_stored, repository.manifests.Hold(origin));
  if (!is_stored) return std::nullopt;
  ASSIGN_OR_RETURN(const ManifestChain before, repository.manifests.Chain(origin));
  ASSIGN_OR_RETURN(const ManifestChain after, repository.manifests.Chain(id_));
  std::vector<FileDifference> files;
  for (const std::string_view path : paths) {
    const FileDifference file = {before.Find(path), after.Find(path)};
    if ((file.before != nullptr || file.after != nullptr) && IsEdited(file)) files.push_back(file);
  }
  ASSIGN_OR_RETURN(const Comparison comparison, Comparison::Of(repository, files));
  const NodeId successor = comparison.NewId(anchor.node());
  memory_->successors.Put(question, std::make_shared<const NodeId>(successor), sizeof(NodeId));
  return snapshot_->FindNode(successor);
}

}  // namespace codelore::graph
