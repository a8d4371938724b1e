// Java: what linking needs to know of it, and its registration.
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/java/extractor.h"
#include "services/ingest/languages/java/nominal/namespaces.h"
#include "services/ingest/languages/java/nominal/semantics.h"

extern "C" const TSLanguage* tree_sitter_java();

namespace codelore::ingest::java {
namespace {

constexpr std::string_view kLibraryPath = "java/library";
constexpr std::string_view kLibrary =
#include "services/ingest/languages/java/library.prelude.inc"
    ;

class JavaSemantics : public nominal::NominalSemantics {
 public:
  JavaSemantics() : NominalSemantics("maven", kLibraryPath, "Object") {}

  bool IsTestFile(std::string_view path) const override { return nominal::IsJvmTestFile(path); }
};

absl::Status ExtractJava(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node program, builder.Parse(tree_sitter_java()));
  Extractor(builder).VisitProgram(program);
  return absl::OkStatus();
}

const LanguageRegistration kJava({.name = "java",
                                  .extensions = {".java"},
                                  .extract = ExtractJava,
                                  .semantics = SharedSemantics<JavaSemantics>,
                                  .prelude = {{kLibraryPath, kLibrary}}});

}  // namespace
}  // namespace codelore::ingest::java
