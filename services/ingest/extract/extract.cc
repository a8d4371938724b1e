#include "services/ingest/extract/extract.h"

#include <utility>

#include "lib/status/macros.h"
#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/extract/language.h"

namespace codelore::ingest {

absl::StatusOr<std::shared_ptr<const FileFacts>> Extract(const Language& language,
                                                         std::string_view text) {
  FactsBuilder builder(text);
  RETURN_IF_ERROR(language.extract(builder));
  return std::move(builder).Finish();
}

}  // namespace codelore::ingest
