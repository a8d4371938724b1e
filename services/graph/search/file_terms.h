// What one file adds to a TermIndex.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_FILE_TERMS_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_FILE_TERMS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/graph/search/file_role.h"
#include "services/graph/search/terms.h"

namespace codelore::v1 {
class FileGraph;
}

namespace codelore::graph {

// What ranking needs of a symbol before it looks at the graph.
struct SymbolTraits {
  uint16_t length = 0;  // The words on its own lines.
  uint8_t name_words = 0;
  FileRole role : 4 = FileRole::kSource;  // Its file's, or kTest for a test among source.
  uint8_t kind : 4 = 0;                   // A v1::NodeKind.
};

// The default value stands for a skipped file.
struct FileTerms {
  struct Symbol {
    std::string folded_name;
    SymbolTraits traits;
    uint32_t terms_end = 0;  // Its terms follow those of the symbol before, up to this index.
  };

  std::vector<Symbol> symbols;  // As in FileGraph.symbols.
  std::vector<Term> terms;
  std::vector<Uses> uses;  // One for each of `terms`.
  std::string trigram_filter;
};

// The texts of the fields kInContainer and kInName.
struct Naming {
  std::string_view container;
  std::string_view name;
};

// "src/app.test.ts" gives "src/" and "app.test".
Naming SplitPath(std::string_view path);

// A pure function, to be called for many files at once. It keeps no reference to its arguments.
FileTerms AnalyzeFile(const v1::FileGraph& file, std::string_view text);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_FILE_TERMS_H_
