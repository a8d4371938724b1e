// The word index and the vectors of each repository that has been asked about, as far as the
// memory budget allows. Thread-safe.
//
// Vectors are made by a thread of low priority, and kept in the store. A question waits only for a
// few of them, so that what was just stored is found by meaning too.
#ifndef CODELORE_SERVICES_KNOWLEDGE_RECALL_INDEXES_H_
#define CODELORE_SERVICES_KNOWLEDGE_RECALL_INDEXES_H_

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "lib/embedding/models.h"
#include "services/knowledge/recall/word_index.h"
#include "services/knowledge/store/call.h"
#include "services/knowledge/store/store.h"

namespace codelore::knowledge {

// A question as a model sees it.
struct Meaning {
  // Both are empty without a model.
  std::string model_id;
  std::string vector;
  std::string warning;
};

class Indexes {
 public:
  // Both must outlive it. `models` may be null.
  Indexes(Store* store, embedding::Models* models);
  ~Indexes();

  // Runs `read` on an index that has at least the view's writes. With a meaning, it also gets each
  // row's similarity to that.
  absl::Status Read(std::string_view repository, const View& view, bool with_relationships,
                    const Meaning& meaning,
                    absl::FunctionRef<void(const WordIndex&, std::span<const float>)> read);

  // A failure of the model is only a warning.
  Meaning MeaningOf(std::string_view repository, const View& view, std::string_view question,
                    const Call& call);

  // Starts on the vectors that a write has made necessary, if there is a model.
  void NoteWrite(std::string_view repository);
  // Drops all that is held of the repository.
  void Forget(std::string_view repository);

  // Null if there is none.
  std::shared_ptr<const embedding::Embedder> Embedder() const;

 private:
  struct Entry;
  struct Missing;

  std::shared_ptr<Entry> EntryOf(std::string_view repository) ABSL_LOCKS_EXCLUDED(mutex_);
  absl::StatusOr<Missing> FindMissing(Entry& entry, const View& view, std::string_view model_id);
  absl::Status Embed(Entry& entry, const View& view, const embedding::Embedder& embedder,
                     const Missing& missing, const embedding::Patience& patience,
                     bool in_background);
  absl::Status EmbedAll(std::string_view repository);
  void Work();

  Store& store_;
  embedding::Models* const models_;
  absl::Mutex mutex_;
  // What each repository's Entry belongs to. See lib/memory/derived.h.
  std::map<std::string, std::shared_ptr<const void>, std::less<>> owners_ ABSL_GUARDED_BY(mutex_);
  std::set<std::string> waiting_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> stopping_ = false;
  std::thread worker_;
};

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_RECALL_INDEXES_H_
