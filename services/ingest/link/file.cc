#include "services/ingest/link/file.h"

#include "lib/status/macros.h"
#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/link/semantics.h"

namespace codelore::ingest {
namespace {

const Semantics& SemanticsOf(const Language* language) {
  static const Semantics& none = *new Semantics({});
  return language != nullptr && language->semantics != nullptr ? language->semantics() : none;
}

const std::shared_ptr<const FileFacts>& NoFacts() {
  static const auto& none = *new std::shared_ptr<const FileFacts>(FactsBuilder("").Finish());
  return none;
}

}  // namespace

File::File(SourceFile source, bool is_prelude)
    : source_(std::move(source)),
      is_prelude_(is_prelude),
      id_(Hash64(source_.path)),
      semantics_(SemanticsOf(source_.language)),
      loaded_(source_.language == nullptr),
      facts_(NoFacts()) {}

absl::Status File::Load(FactsSource& source) const {
  if (loaded_) return absl::OkStatus();
  const std::lock_guard lock(loading_);
  if (loaded_) return absl::OkStatus();
  ASSIGN_OR_RETURN(facts_, source.Load(source_));
  root_namespace_ = semantics_.RootNamespace(path(), *facts_);
  loaded_ = true;
  return absl::OkStatus();
}

}  // namespace codelore::ingest
