// Kotlin's registration. Scripts (.kts) are build files far more often than code, and are left out.
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/kotlin/extractor.h"
#include "services/ingest/languages/kotlin/respell.h"
#include "services/ingest/languages/kotlin/semantics.h"

extern "C" const TSLanguage* tree_sitter_kotlin();

namespace codelore::ingest::kotlin {
namespace {

constexpr std::string_view kLibrary =
#include "services/ingest/languages/kotlin/library.prelude.inc"
    ;

absl::Status ExtractKotlin(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node file, builder.Parse(tree_sitter_kotlin(), Respell(builder.text())));
  Extractor(builder).VisitSourceFile(file);
  return absl::OkStatus();
}

const LanguageRegistration kKotlin({.name = "kotlin",
                                    .extensions = {".kt"},
                                    .extract = ExtractKotlin,
                                    .semantics = SharedSemantics<KotlinSemantics>,
                                    .prelude = {{kLibraryPath, kLibrary}}});

}  // namespace
}  // namespace codelore::ingest::kotlin
