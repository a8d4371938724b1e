#include "services/graph/history/comparison.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "lib/parallel/parallel_for.h"

namespace codelore::graph {
namespace {

absl::StatusOr<std::vector<SourceFile>> ReadSide(
    const Repository& repository, std::span<const FileDifference> differences,
    const stored::ManifestEntry* FileDifference::* side) {
  std::vector<SourceFile> files(differences.size());
  RETURN_IF_ERROR(ParallelFor(files.size(), [&](size_t i) -> absl::Status {
    const stored::ManifestEntry* entry = differences[i].*side;
    if (entry == nullptr) return absl::OkStatus();
    auto& [graph, text] = files[i];
    ASSIGN_OR_RETURN(graph, repository.segments.ReadFile(entry->record()));
    // Edges are compared on snapshots, and take most of the memory.
    v1::FileGraph unwanted;
    unwanted.mutable_links()->Swap(graph.mutable_links());
    unwanted.mutable_unresolved()->Swap(graph.mutable_unresolved());
    if (IsEdited(differences[i]) && !graph.symbols().empty() && !graph.blob_id().empty()) {
      ASSIGN_OR_RETURN(text, repository.objects.Read(stored::OBJECT_KIND_TEXT, graph.blob_id()));
    }
    return absl::OkStatus();
  }));
  return files;
}

bool IsNameByte(char byte) { return absl::ascii_isalnum(byte) || byte == '_'; }

// The signature without white space, a last comma among the parameters, and the symbol's own name.
std::string ShapeOf(const v1::Symbol& symbol) {
  std::string shape = symbol.signature();
  const std::string& name = symbol.name();
  for (size_t at = 0; !name.empty() && (at = shape.find(name, at)) != std::string::npos; ++at) {
    if ((at == 0 || !IsNameByte(shape[at - 1])) && !IsNameByte(shape[at + name.size()])) {
      shape.erase(at, name.size());
      break;
    }
  }
  std::erase_if(shape, absl::ascii_isspace);
  if (const size_t comma = shape.rfind(",)"); comma != std::string::npos) shape.erase(comma, 1);
  return shape;
}

// A file's text is known by its blob id, and a symbol's by its hash. An import may have neither.
bool TextDiffers(Declaration before, Declaration after) {
  const v1::Symbol& old_symbol = *before.symbol;
  const v1::Symbol& new_symbol = *after.symbol;
  const std::string& old_blob = before.file->graph.blob_id();
  const std::string& new_blob = after.file->graph.blob_id();
  if (new_symbol.kind() == v1::NODE_KIND_FILE && !old_blob.empty() && !new_blob.empty()) {
    return old_blob != new_blob;
  }
  if (old_symbol.content_hash() == 0 || new_symbol.content_hash() == 0) {
    return old_symbol.end_line() - old_symbol.start_line() !=
           new_symbol.end_line() - new_symbol.start_line();
  }
  return old_symbol.content_hash() != new_symbol.content_hash() ||
         old_symbol.kind() != new_symbol.kind() ||
         old_symbol.docstring() != new_symbol.docstring() ||
         !std::ranges::equal(old_symbol.decorators(), new_symbol.decorators());
}

v1::NodeSummary SummaryOf(Declaration declaration) {
  return graph::SummaryOf(*declaration.symbol, declaration.file->graph.path());
}

const Match* Find(const absl::flat_hash_map<NodeId, const Match*>& matches, NodeId id) {
  const auto found = matches.find(id);
  return found == matches.end() ? nullptr : found->second;
}

}  // namespace

v1::NodeSummary SummaryOf(const v1::Symbol& symbol, std::string_view path) {
  v1::NodeSummary summary;
  summary.set_id(symbol.id());
  summary.set_kind(symbol.kind());
  summary.set_name(symbol.name());
  summary.set_qualified_name(symbol.qualified_name());
  summary.set_path(path);
  summary.set_start_line(symbol.start_line());
  summary.set_end_line(symbol.end_line());
  summary.set_signature(symbol.signature());
  summary.set_is_test(symbol.is_test());
  summary.set_content_hash(symbol.content_hash());
  return summary;
}

v1::NodeSummary SummaryOf(Node node) { return SummaryOf(node.ToSymbol(), node.path()); }

bool IsEdited(const FileDifference& file) {
  return file.before == nullptr || file.after == nullptr || file.before->blob_id().empty() ||
         file.before->blob_id() != file.after->blob_id() ||
         file.before->size() != file.after->size();
}

std::vector<FileDifference> EditedFiles(const ManifestChain& before, const ManifestChain& after) {
  std::vector<FileDifference> files = CompareFiles(before, after);
  std::erase_if(files, std::not_fn(IsEdited));
  return files;
}

absl::StatusOr<Comparison> Comparison::Of(const Repository& repository,
                                          std::span<const FileDifference> files) {
  ASSIGN_OR_RETURN(auto before, ReadSide(repository, files, &FileDifference::before));
  ASSIGN_OR_RETURN(auto after, ReadSide(repository, files, &FileDifference::after));
  return Comparison(std::move(before), std::move(after));
}

Comparison::Comparison(std::vector<SourceFile> before, std::vector<SourceFile> after)
    : before_(std::move(before)),
      after_(std::move(after)),
      matches_(MatchSymbols(before_, after_)) {
  for (const Match& match : matches_) {
    if (match.before) by_old_id_[match.before.symbol->id()] = &match;
    if (match.after) by_new_id_[match.after.symbol->id()] = &match;
  }
}

const Match* Comparison::FindBefore(NodeId id) const { return Find(by_old_id_, id); }
const Match* Comparison::FindAfter(NodeId id) const { return Find(by_new_id_, id); }

NodeId Comparison::NewId(NodeId old_id) const {
  const Match* match = FindBefore(old_id);
  if (match == nullptr) return old_id;
  return match->after ? match->after.symbol->id() : 0;
}

std::optional<v1::SymbolChange> Comparison::Describe(const Match& match) const {
  const auto& [before, after] = match;
  v1::SymbolChange change;
  if (before && after) {
    const bool same_name =
        before.symbol->name() == after.symbol->name() || after.symbol->kind() == v1::NODE_KIND_FILE;
    const bool same_path = before.file->graph.path() == after.file->graph.path();
    const bool same_parent = NewId(before.symbol->parent()) == after.symbol->parent();
    const bool same_qualifiers = before.symbol->qualified_name() == after.symbol->qualified_name();
    change.set_signature_changed(ShapeOf(*before.symbol) != ShapeOf(*after.symbol));
    change.set_text_changed(change.signature_changed() || TextDiffers(before, after));
    if (same_path && same_qualifiers) {
      if (!change.text_changed()) return std::nullopt;
      change.set_kind(v1::CHANGE_KIND_CHANGED);
    } else {
      const bool renamed = !same_name || (same_parent && same_path);
      change.set_kind(renamed ? v1::CHANGE_KIND_RENAMED : v1::CHANGE_KIND_MOVED);
      // A method that is declared apart from its type can move while the type stays.
      change.set_follows_parent(same_name && same_parent && !change.text_changed() &&
                                before.symbol->parent() != after.symbol->parent());
    }
  } else {
    change.set_kind(after ? v1::CHANGE_KIND_ADDED : v1::CHANGE_KIND_REMOVED);
    change.set_follows_parent(ComesOrGoesWithParent(match));
  }
  if (before) *change.mutable_before() = SummaryOf(before);
  if (after) *change.mutable_after() = SummaryOf(after);
  return change;
}

bool Comparison::ComesOrGoesWithParent(const Match& match) const {
  const Match* parent = match.before ? FindBefore(match.before.symbol->parent())
                                     : FindAfter(match.after.symbol->parent());
  if (parent == nullptr || (parent->before && parent->after)) return false;
  return (parent->before ? parent->before : parent->after).symbol->kind() != v1::NODE_KIND_FILE;
}

}  // namespace codelore::graph
