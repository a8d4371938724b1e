#include "services/ingest/languages/rust/item_macros.h"

#include <vector>

namespace codelore::ingest::rust {
namespace {

// Each level parses its text again.
constexpr int kMaxNesting = 3;

bool IsBraced(Node tokens) {
  const std::string_view text = tokens.text();
  return tokens.Is("token_tree") && text.starts_with('{') && text.ends_with('}');
}

bool HasOnlyItems(Node file) {
  for (const Node item : file.children()) {
    const bool is_macro = item.Is("expression_statement") && item.Child(0).Is("macro_invocation");
    if (!is_macro && (item.Is("expression_statement") || item.Is("let_declaration"))) return false;
  }
  return static_cast<bool>(file.Child(0));
}

class Unwrapper {
 public:
  Unwrapper(const TSLanguage* grammar, std::string_view text) : grammar_(grammar), text_(text) {}

  // `offset` is where the text of the container's tree starts in the file.
  void Search(Node container, uint32_t offset, int nesting) {
    for (const Node item : container.children()) {
      if (item.Is("mod_item") || item.Is("impl_item") || item.Is("trait_item")) {
        Search(item.Field("body"), offset, nesting);
      } else if (item.Is("macro_invocation") && nesting < kMaxNesting) {
        Unwrap(item, offset, nesting);
      }
    }
  }

  std::optional<std::string> TakeCopy() { return std::move(copy_); }

 private:
  void Unwrap(Node macro, uint32_t offset, int nesting) {
    const Node tokens = macro.Find("token_tree");
    if (!IsBraced(tokens)) return;
    std::vector<Node> bodies;
    if (macro.Field("macro").text().ends_with("cfg_if")) {
      for (const Node branch : tokens.children()) {
        if (IsBraced(branch)) bodies.push_back(branch);
      }
    } else {
      bodies.push_back(tokens);
    }
    uint32_t unkept = macro.start();
    for (const Node body : bodies) {
      const auto tree = SyntaxTree::Parse(grammar_, body.text().substr(1, body.text().size() - 2));
      if (!tree.ok() || (*tree)->first_error() || !HasOnlyItems((*tree)->root())) continue;
      Blank(offset + unkept, offset + body.start() + 1);
      unkept = body.end() - 1;
      Search((*tree)->root(), offset + body.start() + 1, nesting + 1);
    }
    if (unkept != macro.start()) Blank(offset + unkept, offset + macro.end());
  }

  void Blank(uint32_t start, uint32_t end) {
    if (!copy_) copy_.emplace(text_);
    for (uint32_t at = start; at < end; ++at) {
      if (text_[at] != '\n') (*copy_)[at] = ' ';
    }
  }

  const TSLanguage* grammar_;
  std::string_view text_;
  std::optional<std::string> copy_;
};

}  // namespace

std::optional<std::string> UnwrapItemMacros(const TSLanguage* grammar, Node root,
                                            std::string_view text) {
  Unwrapper unwrapper(grammar, text);
  unwrapper.Search(root, 0, 0);
  return unwrapper.TakeCopy();
}

}  // namespace codelore::ingest::rust
