// PDF files, through pdftotext. Poppler is copyleft and parses hostile files, so it is not linked.
#ifndef CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_PDF_H_
#define CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_PDF_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/knowledge/documents/outline.h"

namespace codelore::knowledge {

absl::StatusOr<Outline> ReadPdf(std::string_view bytes, absl::Time deadline);

// The same from what `pdftotext -bbox` has printed.
absl::StatusOr<Outline> ReadWordList(std::string_view output);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_PDF_H_
