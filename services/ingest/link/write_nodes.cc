#include "absl/strings/str_split.h"
#include "lib/files/paths.h"
#include "proto/v1/code.pb.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/link/file_graph.h"
#include "services/ingest/link/semantics.h"

namespace codelore::ingest {
namespace {

v1::NodeKind KindOf(SymbolKind kind) {
  switch (kind) {
    case SymbolKind::kFunction:
      return v1::NODE_KIND_FUNCTION;
    case SymbolKind::kClass:
      return v1::NODE_KIND_CLASS;
    case SymbolKind::kInterface:
      return v1::NODE_KIND_INTERFACE;
    case SymbolKind::kVariable:
      return v1::NODE_KIND_VARIABLE;
    case SymbolKind::kType:
      return v1::NODE_KIND_TYPE;
    case SymbolKind::kComponent:
      return v1::NODE_KIND_COMPONENT;
  }
  return v1::NODE_KIND_UNSPECIFIED;
}

void WriteSymbol(const File& file, const Symbol& symbol, bool in_test_file, v1::Symbol& node) {
  const FileFacts& facts = file.facts();
  const auto lines = [&](Range range) {
    return absl::StrSplit(facts.text(range), '\n', absl::SkipEmpty());
  };
  node.set_id(DeclRef{&file, symbol.decl}.node());
  node.set_kind(KindOf(symbol.kind));
  node.set_name(facts.name(symbol.name).text);
  node.set_qualified_name(facts.text(symbol.qualified_name));
  node.set_parent(symbol.parent ? DeclRef{&file, facts.symbols[symbol.parent].decl}.node()
                                : file.id());
  node.set_start_line(symbol.start_line);
  node.set_end_line(symbol.end_line);
  node.set_signature(facts.text(symbol.signature));
  if (symbol.docstring.size > 0) node.set_docstring(facts.text(symbol.docstring));
  if (symbol.return_type.size > 0) node.set_return_type(facts.text(symbol.return_type));
  for (const std::string_view text : lines(symbol.parameters)) node.add_params(text);
  for (const std::string_view text : lines(symbol.decorators)) node.add_decorators(text);
  node.set_complexity(symbol.complexity);
  node.set_is_exported(symbol.flags & Symbol::kExported);
  node.set_is_async(symbol.flags & Symbol::kAsync);
  node.set_is_abstract(symbol.flags & Symbol::kAbstract);
  node.set_is_test(in_test_file || (symbol.flags & Symbol::kTest));
  node.set_is_member(symbol.flags & Symbol::kMember);
  node.set_content_hash(symbol.content_hash);
}

}  // namespace

void WriteNodes(const File& file, v1::FileGraph& graph) {
  const FileFacts& facts = file.facts();
  const bool is_test = file.semantics().IsTestFile(file.path());
  graph.set_path(file.path());
  graph.set_blob_id(file.source().blob_id);
  if (const Language* language = file.source().language) graph.set_language(language->name);
  for (const NameId warning : facts.warnings) graph.add_warnings(facts.name(warning).text);

  graph.mutable_symbols()->Reserve(facts.symbols.size());
  v1::Symbol& own = *graph.add_symbols();
  own.set_id(file.id());
  own.set_kind(v1::NODE_KIND_FILE);
  own.set_name(FileNameOf(file.path()));
  own.set_qualified_name(file.path());
  own.set_start_line(1);
  own.set_docstring(facts.text(facts.symbols[0].docstring));
  own.set_is_test(is_test);
  own.set_content_hash(Hash64(file.source().blob_id));
  for (const Symbol& symbol : std::span(facts.symbols).subspan(1)) {
    WriteSymbol(file, symbol, is_test, *graph.add_symbols());
  }
}

}  // namespace codelore::ingest
