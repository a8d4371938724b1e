#include "services/graph/search/text_index.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "lib/status/macros.h"
#include "services/graph/search/nodes.h"
#include "services/graph/search/term_index.h"
#include "services/graph/search/trigram_filter.h"

namespace codelore::graph {
namespace {

constexpr size_t kShardBytes = 2 << 20;
// What keeping a text costs besides its bytes.
constexpr size_t kBytesPerText = 96;
// The rest of the allowance is left to indexes that are smaller and save more.
constexpr double kMostOfAllowance = 0.85;

// A "place" is an index into Shard::files.
struct Block {
  uint32_t place;
  uint32_t start;
  uint32_t size;
};

// Divides a text into blocks of whole lines and about equal size.
void AppendBlocks(std::string_view text, std::vector<std::string_view>& blocks) {
  for (size_t left = text.size() / TrigramBlocks::kBlockBytes + 1; !text.empty(); --left) {
    const size_t size = std::min(text.find('\n', text.size() / left), text.size() - 1) + 1;
    blocks.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
}

bool MayHave(File file, const Needles& needles) {
  const std::string_view filter = file.segment().terms->trigram_filter(file.index());
  return std::ranges::all_of(needles.choices, [&](const std::vector<std::string>& choice) {
    return std::ranges::any_of(choice, [&](const std::string& needle) {
      return FewestEdits(filter, needle) <= needles.max_edits;
    });
  });
}

}  // namespace

struct TextIndex::Contents {
  std::vector<Snapshot::Text> texts;  // By place. Empty if they are left on disk.
  // The places of files that were hidden when the shard was read. Their texts may be gone.
  std::vector<uint32_t> unread;
  std::vector<Block> blocks;
  std::optional<TrigramBlocks> trigrams;
};

struct TextIndex::Shard {
  size_t IndexBytes() const {
    return TrigramBlocks::MemoryFor(most_blocks) + most_blocks * sizeof(Block);
  }

  std::vector<uint32_t> files;
  size_t text_bytes = 0;
  size_t most_blocks = 0;
  absl::Mutex mutex;
  // Never changes once it is set.
  std::unique_ptr<const Contents> contents ABSL_GUARDED_BY(mutex);
};

TextIndex::TextIndex(const Segment& segment) : segment_(segment) {
  std::vector<std::pair<FileRole, File>> files;
  for (const uint32_t number : segment.files_by_path) {
    const File file(&segment, number);
    if (!file.skipped() && !file.blob_id().empty()) {
      files.emplace_back(RoleOf(file.node()), file);
    } else if (file.skip_reason() != "binary") {
      skipped_files_.push_back(number);
    }
  }
  std::ranges::stable_sort(files, {}, &std::pair<FileRole, File>::first);
  for (const auto& [role, file] : files) {
    if (shards_.empty() || shards_.back()->text_bytes >= kShardBytes) {
      shards_.push_back(std::make_unique<Shard>());
    }
    Shard& shard = *shards_.back();
    shard.files.push_back(file.index());
    shard.text_bytes += file.size();
    shard.most_blocks += file.size() / TrigramBlocks::kBlockBytes + 1;
  }
  for (const auto& shard : shards_) index_bytes_to_come_ += shard->IndexBytes();
  Charge(segment.files.size() * sizeof(uint32_t));
}

TextIndex::~TextIndex() = default;

bool TextIndex::ReserveTexts(const Shard& shard) {
  const absl::MutexLock lock(reserving_);
  const size_t spare = index_bytes_to_come_;
  if (!Reserve(shard.text_bytes + shard.files.size() * kBytesPerText + spare, kMostOfAllowance))
    return false;
  Release(spare);
  return true;
}

absl::StatusOr<const TextIndex::Contents*> TextIndex::Load(Shard& shard, const Snapshot& snapshot,
                                                           const Layer& layer,
                                                           absl::FunctionRef<bool(File)> wanted) {
  const absl::MutexLock lock(shard.mutex);
  if (shard.contents != nullptr) return shard.contents.get();
  const auto is_searched = [&](uint32_t file) {
    return layer.Shows(file) && wanted({&segment_, file});
  };
  if (std::ranges::none_of(shard.files, is_searched) ||
      !Reserve(shard.IndexBytes(), kMostOfAllowance)) {
    return nullptr;
  }
  auto contents = std::make_unique<Contents>();
  contents->texts.resize(shard.files.size());
  contents->blocks.reserve(shard.most_blocks);
  std::vector<std::string_view> blocks;
  for (uint32_t place = 0; place < shard.files.size(); ++place) {
    if (!layer.Shows(shard.files[place])) {
      contents->unread.push_back(place);
      continue;
    }
    absl::StatusOr<Snapshot::Text> text = snapshot.ReadText({&segment_, shard.files[place]});
    if (!text.ok()) {
      Release(shard.IndexBytes());
      return text.status();
    }
    AppendBlocks(**text, blocks);
    for (const std::string_view block : std::span(blocks).subspan(contents->blocks.size())) {
      contents->blocks.push_back({place, static_cast<uint32_t>(block.data() - (*text)->data()),
                                  static_cast<uint32_t>(block.size())});
    }
    contents->texts[place] = *std::move(text);
  }
  contents->trigrams.emplace(blocks);
  index_bytes_to_come_ -= shard.IndexBytes();
  if (!ReserveTexts(shard)) contents->texts = std::vector<Snapshot::Text>();
  shard.contents = std::move(contents);
  return shard.contents.get();
}

absl::StatusOr<std::vector<Passage>> TextIndex::Find(size_t shard, const Needles& needles,
                                                     const Snapshot& snapshot, const Layer& layer,
                                                     absl::FunctionRef<bool(File)> wanted) {
  const std::vector<uint32_t>& files = shards_[shard]->files;
  ASSIGN_OR_RETURN(const Contents* contents, Load(*shards_[shard], snapshot, layer, wanted));
  std::vector<Passage> passages;
  const auto add_unread = [&](uint32_t number) {
    const File file(&segment_, number);
    if (layer.Shows(number) && MayHave(file, needles) && wanted(file)) passages.push_back({file});
  };
  if (contents == nullptr) {
    std::ranges::for_each(files, add_unread);
    return passages;
  }
  auto unread = contents->unread.begin();
  const auto add_unread_before = [&](uint32_t place) {
    for (; unread != contents->unread.end() && *unread < place; ++unread)
      add_unread(files[*unread]);
  };
  uint32_t last_place = kNoRow;
  bool is_searched = false;
  for (const uint32_t block : contents->trigrams->Find(needles)) {
    const auto [place, start, size] = contents->blocks[block];
    const File file(&segment_, files[place]);
    if (std::exchange(last_place, place) != place) {
      add_unread_before(place);
      is_searched = layer.Shows(file.index()) && wanted(file);
    } else if (is_searched && passages.back().start + passages.back().size == start) {
      passages.back().size += size;
      continue;
    }
    if (!is_searched) continue;
    passages.push_back(
        {file, contents->texts.empty() ? nullptr : contents->texts[place].get(), start, size});
  }
  add_unread_before(kNoRow);
  return passages;
}

}  // namespace codelore::graph
