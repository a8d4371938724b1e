// A parsed file as a flat array. Tree-sitter's tree is walked once and freed; extractors then read
// fields and children here at the cost of an array access.
//
//   switch (node.kind()) {
//     case Kind("call"): return Visit(node.Field("function"));
//   }
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_SYNTAX_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_SYNTAX_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

struct TSLanguage;

namespace codelore::ingest {

// Deeper trees are refused, so extractors may recurse freely.
inline constexpr uint32_t kMaxSyntaxDepth = 2000;

constexpr uint32_t HashGrammarName(std::string_view name) {
  uint32_t hash = 2166136261;
  for (const char c : name) hash = (hash ^ static_cast<uint8_t>(c)) * 16777619;
  return hash;
}

// What Node::kind() gives for a named node, and for a keyword or punctuation.
consteval uint32_t Kind(std::string_view name) { return HashGrammarName(name); }
consteval uint32_t Token(std::string_view text) { return ~HashGrammarName(text); }

// A kind, field or token of the grammar, hashed at compile time.
struct GrammarName {
  // NOLINTNEXTLINE(google-explicit-constructor): lets call sites pass the literal.
  consteval GrammarName(const char* name) : hash(HashGrammarName(name)) {}
  uint32_t hash;
};

struct SyntaxRow {
  enum class Role : uint8_t { kToken, kNamed, kComment };

  uint32_t kind = 0;
  uint32_t field = 0;
  uint32_t start = 0;
  uint32_t end = 0;
  uint32_t parent = 0;
  uint32_t previous = 0;
  // The row after this node's last descendant.
  uint32_t after = 0;
  Role role = Role::kToken;
};

class SyntaxTree;
class NodeRange;

// A node, or none. Every method may be called on none, and then gives none, 0 or "", so a tree
// with syntax errors needs no checks. Valid while its tree lives.
class Node {
 public:
  Node(const SyntaxTree* tree, uint32_t index) : tree_(tree), index_(index) {}

  explicit operator bool() const { return index_ != 0; }
  bool operator==(const Node& other) const { return index_ == other.index_; }

  uint32_t kind() const { return row().kind; }
  bool Is(GrammarName kind) const { return row().kind == kind.hash; }
  bool IsField(GrammarName field) const { return row().field == field.hash; }
  bool is_named() const { return row().role == SyntaxRow::Role::kNamed; }
  bool is_comment() const { return row().role == SyntaxRow::Role::kComment; }

  // Byte offsets; the end is exclusive.
  uint32_t start() const { return row().start; }
  uint32_t end() const { return row().end; }
  std::string_view text() const;

  Node parent() const { return {tree_, row().parent}; }
  // The sibling before this one, tokens and comments included.
  Node previous() const { return {tree_, row().previous}; }

  // The named children, without comments; and every child.
  NodeRange children() const;
  NodeRange all_children() const;

  // The first child in that field, or of that kind.
  Node Field(GrammarName field) const;
  Node Find(GrammarName kind) const;
  // Counts among children().
  Node Child(uint32_t position) const;
  Node LastChild() const;
  uint32_t child_count() const;
  bool HasToken(GrammarName token) const;

 private:
  const SyntaxRow& row() const;

  const SyntaxTree* tree_;
  uint32_t index_;
};

class SyntaxTree {
 public:
  // `text` must outlive the tree. Fails if the tree is too deep or the parser does not finish; the
  // limit counts the parser's steps, so the outcome is the same on every machine.
  static absl::StatusOr<std::unique_ptr<SyntaxTree>> Parse(const TSLanguage* grammar,
                                                           std::string_view text);

  Node root() const { return {this, 1}; }
  // The first piece of text that did not parse, or none.
  Node first_error() const { return {this, first_error_}; }

 private:
  friend class Node;
  friend class NodeRange;

  std::string_view text_;
  // In preorder. Row 0 stands for no node.
  std::vector<SyntaxRow> rows_;
  uint32_t first_error_ = 0;
};

// The children of one node, for a range-based for. It is its own iterator.
class NodeRange {
 public:
  NodeRange(const SyntaxTree* tree, uint32_t parent, bool named_only)
      : tree_(tree), at_(parent + 1), end_(tree->rows_[parent].after), named_only_(named_only) {
    SkipUnwanted();
  }

  NodeRange begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  bool operator!=(std::nullptr_t) const { return at_ < end_; }
  Node operator*() const { return {tree_, at_}; }
  void operator++() {
    at_ = tree_->rows_[at_].after;
    SkipUnwanted();
  }

 private:
  void SkipUnwanted() {
    while (named_only_ && at_ < end_ && tree_->rows_[at_].role != SyntaxRow::Role::kNamed) {
      at_ = tree_->rows_[at_].after;
    }
  }

  const SyntaxTree* tree_;
  uint32_t at_;
  uint32_t end_;
  bool named_only_;
};

inline const SyntaxRow& Node::row() const { return tree_->rows_[index_]; }
inline std::string_view Node::text() const { return tree_->text_.substr(start(), end() - start()); }
inline NodeRange Node::children() const { return {tree_, index_, true}; }
inline NodeRange Node::all_children() const { return {tree_, index_, false}; }

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_SYNTAX_H_
