// The attributes and comments that stand above an item.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_ATTRIBUTES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_ATTRIBUTES_H_

#include <string>
#include <string_view>
#include <vector>

#include "services/ingest/extract/syntax.h"

namespace codelore::ingest::rust {

class Attributes {
 public:
  explicit Attributes(Node item);

  // The `attribute` nodes, in the order of the text.
  const std::vector<Node>& all() const { return attributes_; }
  bool Has(std::string_view name) const;
  // The string in `#[name = "..."]`, or "".
  std::string_view Text(std::string_view name) const;
  // `#[test]` and its likes such as `#[tokio::test]`, and `#[cfg(test)]`.
  bool MarksTest() const;
  // The names in `#[derive(...)]`: for each, the parts of its path.
  std::vector<std::vector<Node>> Derived() const;
  // The comment above the attributes, or else the one below them.
  std::string Documentation(std::string_view file) const;

 private:
  Node item_;
  std::vector<Node> attributes_;
};

// The `//!` comments at the start of a file.
std::string InnerDocumentation(Node file);

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_ATTRIBUTES_H_
