// How the indexer gets at the bytes of a manifest's files, wherever they are.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_FILE_READER_H_
#define CODELORE_SERVICES_INGEST_SOURCES_FILE_READER_H_

#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "services/ingest/sources/manifest.h"

namespace codelore::ingest {

struct FileContent {
  // What the file is now, which on a disk need not be what was asked for. Unset if it is gone.
  std::optional<FileEntry> entry;
  std::string bytes;
  // Set by a reader that knows the file is to be skipped, and so need not have its bytes.
  std::string skip_reason;
};

// Takes an escaped path and its entry, which is not refused. Called from several threads at once.
using FileReader =
    std::function<absl::StatusOr<FileContent>(const std::string& path, const FileEntry& entry)>;

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_FILE_READER_H_
