// The files of one snapshot, and what linking each of them looked up. A Program moves from one
// snapshot to the next by linking only the files that a change can affect.
//
// Invariant: after any sequence of updates, the last graph emitted for each file equals what one
// update of an empty Program would emit for it.
#ifndef CODELORE_SERVICES_INGEST_LINK_PROGRAM_H_
#define CODELORE_SERVICES_INGEST_LINK_PROGRAM_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace codelore::v1 {
class FileGraph;
}

namespace codelore::ingest {

struct FileFacts;
class FileTable;
struct Language;

// A file that is not skipped.
struct SourceFile {
  std::string path;
  std::string blob_id;
  // Null for plain text, which has no facts but may be imported.
  const Language* language = nullptr;
};

// Where a Program gets facts. Called from several threads at once.
class FactsSource {
 public:
  virtual ~FactsSource() = default;

  // Called for any file with a language, also for the version that an update replaces. The Program
  // may keep the result for as long as it has the file.
  virtual absl::StatusOr<std::shared_ptr<const FileFacts>> Load(const SourceFile& file) = 0;
};

// Not thread-safe. Copies are independent of each other and share each file's data.
class Program {
 public:
  // Receives a file whose graph is new or has changed, from several threads at once. The graph has
  // everything but `loc`, `size` and the end line of its own node, and may be moved from. A failure
  // ends the update.
  using Emit = absl::FunctionRef<absl::Status(const SourceFile&, v1::FileGraph&)>;

  Program();
  Program(const Program& other);
  Program& operator=(const Program& other);
  ~Program();

  // Adds a file of a stored snapshot, with its FileGraph.link_state. Loads no facts. Fails with
  // DATA_LOSS if the state is damaged.
  absl::Status Restore(SourceFile file, std::string_view link_state);

  // Adds or replaces `changed`, drops `removed`, and links on all cores. Returns how many files it
  // linked. After a failure the Program must be discarded.
  absl::StatusOr<size_t> Update(std::vector<SourceFile> changed,
                                const std::vector<std::string>& removed, FactsSource& source,
                                Emit emit);

  // Lets go of all facts. Later updates load those that they need again.
  void UnloadFacts();

 private:
  std::unique_ptr<FileTable> files_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_PROGRAM_H_
