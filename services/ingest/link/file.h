// One version of one file, as the linker sees it, and references into its facts.
#ifndef CODELORE_SERVICES_INGEST_LINK_FILE_H_
#define CODELORE_SERVICES_INGEST_LINK_FILE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "services/ingest/extract/facts.h"
#include "services/ingest/link/program.h"

namespace codelore::ingest {

class Semantics;

// Thread-safe, and immutable once loaded.
class File {
 public:
  File(SourceFile source, bool is_prelude);

  const SourceFile& source() const { return source_; }
  std::string_view path() const { return source_.path; }
  bool is_prelude() const { return is_prelude_; }
  // The id of the file's node.
  uint64_t id() const { return id_; }
  // For a file without code, one with every default.
  const Semantics& semantics() const { return semantics_; }

  // Fetches the facts unless it has them. Project returns only loaded files. If loading fails the
  // facts are empty, and a later call tries again.
  absl::Status Load(FactsSource& source) const;
  const FileFacts& facts() const { return *facts_; }
  uint64_t root_namespace() const { return root_namespace_; }

 private:
  const SourceFile source_;
  const bool is_prelude_;
  const uint64_t id_;
  const Semantics& semantics_;
  mutable std::mutex loading_;
  mutable std::atomic<bool> loaded_;
  mutable std::shared_ptr<const FileFacts> facts_;
  mutable uint64_t root_namespace_ = 0;
};

struct ScopeRef {
  const Scope* operator->() const { return &file->facts().scopes[id]; }

  const File* file = nullptr;
  ScopeId id = 0;
};

// Get one from Project::Declaration, which records that it was read.
struct DeclRef {
  explicit operator bool() const { return id != 0; }
  bool operator==(const DeclRef&) const = default;
  const Decl* operator->() const { return &file->facts().decls[id]; }
  Name name() const { return file->facts().name((*this)->name); }
  ScopeRef scope() const { return {file, (*this)->scope}; }
  // The id of its node; 0 if it has none.
  uint64_t node() const {
    if (id == 0 || file->is_prelude() || (*this)->symbol == 0) return 0;
    return MixHashes(file->id(), file->facts().symbols[(*this)->symbol].key);
  }

  template <typename H>
  friend H AbslHashValue(H state, const DeclRef& decl) {
    return H::combine(std::move(state), decl.file, decl.id);
  }

  const File* file = nullptr;
  DeclId id = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_FILE_H_
