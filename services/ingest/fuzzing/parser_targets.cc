// Our own parser of the grammars' tables, against tree-sitter's.
#include "lib/fuzzing/target.h"
#include "services/ingest/extract/rows.h"
#include "third_party/grammars/all.h"

namespace codelore::ingest {
namespace {

using Grammar = const TSLanguage*();

constexpr std::pair<std::string_view, Grammar*> kGrammars[] = {
    {".c", tree_sitter_c},           {".cc", tree_sitter_cpp},       {".h", tree_sitter_cpp},
    {".cs", tree_sitter_c_sharp},    {".go", tree_sitter_go},        {".java", tree_sitter_java},
    {".js", tree_sitter_javascript}, {".kt", tree_sitter_kotlin},    {".php", tree_sitter_php},
    {".py", tree_sitter_python},     {".rb", tree_sitter_ruby},      {".rs", tree_sitter_rust},
    {".tsx", tree_sitter_tsx},       {".ts", tree_sitter_typescript}};

void Compare(const TSLanguage* grammar, std::string_view text) {
  const std::optional<SyntaxRows> quick = RowsFromTables(grammar, text);
  if (!quick) return;
  const absl::StatusOr<SyntaxRows> expected = RowsFromTreeSitter(grammar, text);
  const auto fields = [](const SyntaxRow& row) {
    return std::tuple(row.kind, row.field, row.start, row.end, row.parent, row.previous, row.after,
                      row.role);
  };
  CHECK(expected.ok() && expected->first_error == 0 &&
        std::ranges::equal(quick->rows, expected->rows, {}, fields, fields))
      << text;
}

void ParseFiles(std::string_view input) {
  for (const auto& [path, text] : fuzzing::FilesIn(input)) {
    for (const auto& [ending, grammar] : kGrammars) {
      if (path.ends_with(ending)) Compare(grammar(), text);
    }
  }
}

const fuzzing::Registration kParser({.name = "table_parser",
                                     .run = ParseFiles,
                                     .examples = "services/ingest/languages/*/testdata/*.txt"});

}  // namespace
}  // namespace codelore::ingest
