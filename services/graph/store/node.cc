#include "services/graph/store/node.h"

#include <tuple>

#include "absl/strings/str_split.h"

namespace codelore::graph {
namespace {

std::vector<std::string_view> ItemsOf(std::string_view list) {
  if (list.empty()) return {};
  list.remove_suffix(1);
  return absl::StrSplit(list, kItemEnd);
}

}  // namespace

std::vector<std::string_view> File::warnings() const {
  return ItemsOf(segment_->String(row().warnings));
}

std::vector<Node> File::nodes() const {
  std::vector<Node> nodes;
  nodes.reserve(row().end_node - row().first_node);
  for (uint32_t i = row().first_node; i < row().end_node; ++i) nodes.emplace_back(segment_, i);
  return nodes;
}

Node File::NodeAt(uint32_t line) const {
  Node innermost = node();
  uint32_t least_span = UINT32_MAX;
  for (uint32_t i = row().first_node + 1; i < row().end_node; ++i) {
    const Node symbol(segment_, i);
    const uint32_t span = symbol.end_line() - symbol.start_line();
    if (line < symbol.start_line() || line > symbol.end_line() || span > least_span) continue;
    innermost = symbol;
    least_span = span;
  }
  return innermost;
}

std::vector<std::string_view> Node::params() const {
  return ItemsOf(segment_->String(row().params));
}

std::vector<std::string_view> Node::decorators() const {
  return ItemsOf(segment_->String(row().decorators));
}

v1::Symbol Node::ToSymbol() const {
  v1::Symbol symbol;
  symbol.set_id(id());
  symbol.set_kind(kind());
  symbol.set_name(name());
  symbol.set_qualified_name(qualified_name());
  symbol.set_parent(parent_id());
  symbol.set_start_line(start_line());
  symbol.set_end_line(end_line());
  symbol.set_signature(signature());
  symbol.set_docstring(docstring());
  for (const std::string_view param : params()) symbol.add_params(param);
  symbol.set_return_type(return_type());
  for (const std::string_view decorator : decorators()) symbol.add_decorators(decorator);
  symbol.set_complexity(complexity());
  symbol.set_is_exported(is_exported());
  symbol.set_is_async(is_async());
  symbol.set_is_abstract(is_abstract());
  symbol.set_is_test(is_test());
  symbol.set_is_member(is_member());
  symbol.set_content_hash(content_hash());
  symbol.set_external_calls(external_calls());
  return symbol;
}

bool InSourceOrder(Node left, Node right) {
  if (left.is_package() || right.is_package()) {
    return std::tuple(left.is_package(), left.name(), left.id()) <
           std::tuple(right.is_package(), right.name(), right.id());
  }
  if (&left.segment() != &right.segment()) return left.path() < right.path();
  return std::pair(left.file().row().path_rank, left.index()) <
         std::pair(right.file().row().path_rank, right.index());
}

}  // namespace codelore::graph
