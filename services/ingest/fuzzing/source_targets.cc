// Source files and manifests, from their bytes to their edges, and the stored forms on the way.
#include "lib/encoding/utf8.h"
#include "lib/fuzzing/target.h"
#include "lib/text/regions.h"
#include "services/ingest/extract/extract.h"
#include "services/ingest/fixtures/linked_files.h"
#include "services/ingest/languages/registry.h"
#include "services/ingest/link/dependencies.h"
#include "services/ingest/sources/source_text.h"

namespace codelore::ingest {
namespace {

using fuzzing::Accepted;

constexpr const char* kFixtures = "services/ingest/languages/*/testdata/*.txt";

// Those of the input's files that the indexer would parse.
Files SourcesIn(std::string_view input) {
  Files sources;
  for (auto& [path, bytes] : fuzzing::FilesIn(input)) {
    const Language* language = LanguageOfPath(path);
    absl::StatusOr<std::string> text = SourceText(std::move(bytes), path, language);
    if (Accepted(text) && language != nullptr) sources[path] = *std::move(text);
  }
  return sources;
}

void CheckRegions(std::string_view text, std::string_view language) {
  size_t done = 0;
  for (const Region& region : FindRegions(text, language)) {
    CHECK(std::ranges::is_sorted(std::array{done, region.begin, region.content_begin,
                                            region.content_end, region.end, text.size()}));
    done = region.end;
  }
}

void CheckGraphs(const LinkedFiles& linked) {
  for (const auto& [path, graph] : linked.graphs()) {
    CHECK(v1::FileGraph().ParseFromString(graph.SerializeAsString())) << path << " is not UTF-8";
    CHECK(LinkState::Decode(graph.link_state()).value().Encode() == graph.link_state());
  }
}

void IndexFiles(std::string_view input) {
  const Files files = SourcesIn(input);
  for (const auto& [path, text] : files) CheckRegions(text, NameOf(*LanguageOfPath(path)));
  LinkedFiles linked;
  if (Accepted(linked.Set(files).status())) CheckGraphs(linked);
}

// An updated index equals a fresh one. The edit takes a piece out of one file.
void EditFiles(std::string_view input) {
  const Files before = SourcesIn(input);
  if (before.empty()) return;
  const size_t hash = std::hash<std::string_view>()(input);
  Files after = before;
  std::string& text = std::next(after.begin(), hash % after.size())->second;
  text = ToValidUtf8(text.erase((hash >> 16) % (text.size() + 1), (hash >> 48) % 32));

  LinkedFiles updated;
  LinkedFiles fresh;
  if (!updated.Set(before).ok() || !fresh.Set(after).ok()) return;
  CHECK_OK(updated.Restart());
  CHECK_OK(updated.Set(after));
  for (const auto& [path, graph] : fresh.graphs()) {
    CHECK(updated.graphs().at(path).SerializeAsString() == graph.SerializeAsString())
        << path << " is stale after this edit:\n"
        << text;
  }
}

// The first line is a path. Its facts come back from their stored form, unless that is damaged.
void DecodeStored(std::string_view input) {
  const Language* language = LanguageOfPath(fuzzing::TakeLine(input));
  Accepted(LinkState::Decode(input));
  Accepted(DecodeFacts(input));
  if (language == nullptr) return;
  const auto facts = Extract(*language, ToValidUtf8(input));
  if (!Accepted(facts)) return;
  std::string bytes = EncodeFacts(**facts);
  CHECK(EncodeFacts(*DecodeFacts(bytes).value()) == bytes);
  bytes[std::hash<std::string_view>()(input) % bytes.size()] ^= 1;
  CHECK(absl::IsDataLoss(DecodeFacts(bytes).status()));
}

const fuzzing::Registration kTargets[] = {
    fuzzing::Registration({.name = "source", .run = IndexFiles, .examples = kFixtures}),
    fuzzing::Registration({.name = "manifests", .run = IndexFiles}),
    fuzzing::Registration({.name = "edits", .run = EditFiles, .examples = kFixtures}),
    fuzzing::Registration({.name = "facts", .run = DecodeStored}),
};

}  // namespace
}  // namespace codelore::ingest
