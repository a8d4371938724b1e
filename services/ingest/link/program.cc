#include "services/ingest/link/program.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "google/protobuf/arena.h"
#include "lib/status/macros.h"
#include "proto/v1/code.pb.h"
#include "services/ingest/link/dependencies.h"
#include "services/ingest/link/file_graph.h"
#include "services/ingest/link/file_table.h"
#include "services/ingest/link/metered_source.h"
#include "services/ingest/link/project.h"
#include "services/ingest/link/semantics.h"

namespace codelore::ingest {
namespace {

using Entry = FileTable::Entry;
using DirtyKeys = absl::flat_hash_set<uint32_t>;

// An update of more files than this is a bulk load, whose facts are not kept longer than needed.
constexpr size_t kFilesPerWave = 256;

google::protobuf::ArenaOptions GraphArenaOptions() {
  google::protobuf::ArenaOptions options;
  options.start_block_size = options.max_block_size = 32 << 10;
  return options;
}

std::shared_ptr<const File> NewFile(SourceFile source) {
  return std::make_shared<const File>(std::move(source), /*is_prelude=*/false);
}

// The keys whose answers differ between two versions of a file. Either may be null.
absl::Status AddDifferences(const File* before, const File* after, FactsSource& source,
                            std::vector<uint32_t>& dirty) {
  if (before != nullptr) RETURN_IF_ERROR(before->Load(source));
  absl::flat_hash_map<uint64_t, uint64_t> old;
  if (before != nullptr) old = Fingerprints(*before);
  if (after != nullptr) {
    for (const auto& [key, fingerprint] : Fingerprints(*after)) {
      const auto was = old.extract(key);
      if (!was || was.mapped() != fingerprint) dirty.push_back(ShortKey(key));
    }
  }
  for (const auto& [key, fingerprint] : old) dirty.push_back(ShortKey(key));
  return absl::OkStatus();
}

// One path's part in an update. `after.file` is null if the path is removed.
struct Change {
  uint64_t file_id = 0;
  Entry after;
  std::vector<uint32_t> dirty;
};

// Applies the changes, and returns the keys that they make dirty. Their files stay loaded as far as
// there is room.
absl::StatusOr<DirtyKeys> Apply(std::vector<Change>& changes, bool is_bulk, MeteredSource& source,
                                FileTable& files) {
  const bool has_readers = !files.entries().empty();
  const auto compare = [&](size_t i) {
    Change& change = changes[i];
    const File* after = change.after.file.get();
    if (after != nullptr) {
      RETURN_IF_ERROR(after->Load(source));
      change.after.state = std::make_shared<const LinkState>(LinkState::OffersOf(*after));
    }
    if (has_readers) {
      const Entry* before = files.Find(change.file_id);
      RETURN_IF_ERROR(
          AddDifferences(before ? before->file.get() : nullptr, after, source, change.dirty));
    }
    const bool has_facts = after != nullptr && after->source().language != nullptr;
    if (has_facts && is_bulk && !source.TryToKeep(after->facts())) {
      change.after.file = NewFile(after->source());
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(source.ForEach(changes.size(), compare, [&] {
    for (Change& change : changes) {
      if (change.after.file != nullptr) change.after.file = NewFile(change.after.file->source());
    }
  }));

  DirtyKeys dirty;
  absl::flat_hash_map<uint64_t, bool> had_mark;
  for (const Change& change : changes) {
    dirty.insert(change.dirty.begin(), change.dirty.end());
    for (const Entry* entry : {files.Find(change.file_id), &change.after}) {
      if (!has_readers || entry == nullptr || entry->file == nullptr) continue;
      for (const uint64_t mark : FileTable::MarksOf(*entry)) had_mark[mark] = files.HasMark(mark);
    }
  }
  for (const Change& change : changes) {
    if (change.after.file != nullptr) {
      files.Put(change.after);
    } else {
      files.Remove(change.file_id);
    }
  }
  for (const auto& [mark, had] : had_mark) {
    if (had != files.HasMark(mark)) dirty.insert(ShortKey(mark));
  }
  return dirty;
}

// Returns how many there are.
size_t MoveTestsToFront(std::vector<Entry>& work) {
  const auto is_test = [](const Entry& entry) {
    return entry.file->source().language != nullptr &&
           entry.file->semantics().IsTestFile(entry.file->path());
  };
  return std::stable_partition(work.begin(), work.end(), is_test) - work.begin();
}

bool LookedUpAny(const LinkState& state, const DirtyKeys& dirty) {
  // Whichever side is much smaller is searched for in the other.
  if (dirty.size() * 8 < state.lookups.size()) {
    return absl::c_any_of(dirty,
                          [&](uint32_t key) { return absl::c_binary_search(state.lookups, key); });
  }
  return absl::c_any_of(state.lookups, [&](uint32_t key) { return dirty.contains(key); });
}

// Links the file, and gives `state` the look-ups that it made.
absl::Status Link(const FileTable& files, const File& file, FactsSource& source, LinkState& state,
                  v1::FileGraph& graph) {
  RETURN_IF_ERROR(file.Load(source));
  WriteNodes(file, graph);
  if (file.source().language != nullptr) {
    Project project(files, source, file);
    WriteEdges(project, graph);
    RETURN_IF_ERROR(project.status());
    state.lookups = project.TakeLookups();
    state.outcome = 0;  // Encode() includes it, and the old one must not count.
    state.outcome = Hash64(graph.SerializeAsString(), Hash64(state.Encode()));
  }
  graph.set_link_state(state.Encode());
  return absl::OkStatus();
}

}  // namespace

Program::Program() : files_(std::make_unique<FileTable>()) {}
Program::Program(const Program& other) : files_(std::make_unique<FileTable>(*other.files_)) {}
Program::~Program() = default;

Program& Program::operator=(const Program& other) {
  if (this != &other) *files_ = *other.files_;
  return *this;
}

absl::Status Program::Restore(SourceFile file, std::string_view link_state) {
  ASSIGN_OR_RETURN(LinkState state, LinkState::Decode(link_state));
  files_->Put({NewFile(std::move(file)), std::make_shared<const LinkState>(std::move(state))});
  return absl::OkStatus();
}

void Program::UnloadFacts() { files_->UnloadAll(); }

absl::StatusOr<size_t> Program::Update(std::vector<SourceFile> changed,
                                       const std::vector<std::string>& removed, FactsSource& source,
                                       Emit emit) {
  const bool is_bulk = changed.size() > kFilesPerWave;
  std::vector<Change> changes;
  changes.reserve(removed.size() + changed.size());
  for (const std::string& path : removed) changes.push_back({.file_id = Hash64(path)});
  for (SourceFile& file : changed) {
    auto added = NewFile(std::move(file));
    changes.push_back({.file_id = added->id(), .after = {.file = std::move(added)}});
  }
  MeteredSource metered(source, *files_);
  ASSIGN_OR_RETURN(const DirtyKeys dirty, Apply(changes, is_bulk, metered, *files_));

  std::vector<Entry> work;
  for (Change& change : changes) {
    if (change.after.file != nullptr) work.push_back(std::move(change.after));
  }
  const size_t changed_count = work.size();
  // Little imports a test, so once it is linked its facts can make room for the graph. One that is
  // needed after all is loaded again. Where the facts are far from fitting, the order of paths
  // needs fewer loads.
  const size_t tests = is_bulk && metered.KeptMost() ? MoveTestsToFront(work) : 0;
  // A changed file has looked up nothing yet, so none is listed twice.
  for (const uint64_t id : files_->MayHaveLookedUp(dirty)) {
    const Entry& entry = *files_->Find(id);
    if (LookedUpAny(*entry.state, dirty)) work.push_back(entry);
  }

  const auto link = [&](size_t i) {
    Entry& entry = work[i];
    LinkState state = *entry.state;
    google::protobuf::Arena arena(GraphArenaOptions());
    v1::FileGraph& graph = *google::protobuf::Arena::Create<v1::FileGraph>(&arena);
    RETURN_IF_ERROR(Link(*files_, *entry.file, metered, state, graph));
    if (i >= changed_count && state.outcome == entry.state->outcome) return absl::OkStatus();
    entry.state = std::make_shared<const LinkState>(std::move(state));
    return emit(entry.file->source(), graph);
  };
  const auto follow_table = [&](std::span<Entry> entries) {
    for (Entry& entry : entries) entry.file = files_->Find(entry.file->id())->file;
  };
  for (size_t first = 0; first < work.size();) {
    const size_t count =
        first < tests ? std::min(kFilesPerWave, tests - first) : work.size() - first;
    RETURN_IF_ERROR(metered.ForEach(
        count, [&](size_t i) { return link(first + i); }, [&] { follow_table(work); }));
    if (first < tests) {
      const std::span<Entry> wave = std::span(work).subspan(first, count);
      for (const Entry& entry : wave) files_->Unload(entry.file->id());
      follow_table(wave);
    }
    first += count;
  }
  for (Entry& entry : work) files_->SetState(*entry.file, std::move(entry.state));
  if (is_bulk) {
    metered.UnloadAll();
    follow_table(work);
  }
  metered.Settle();
  return work.size();
}

}  // namespace codelore::ingest
