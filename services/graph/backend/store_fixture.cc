#include "services/graph/backend/store_fixture.h"

#include <utility>

#include "absl/log/check.h"
#include "absl/strings/str_replace.h"
#include "lib/hash/hash.h"
#include "lib/status/testing.h"
#include "lib/storage/test_folder.h"
#include "lib/text/lines.h"
#include "services/graph/catalog/ref_catalog.h"
#include "services/graph/history/export.h"
#include "services/graph/store/snapshot_writer.h"

namespace codelore::graph {
namespace {

uint64_t ContentHash(std::string_view text, const v1::Symbol& symbol) {
  LineReader lines(text);
  std::string content = absl::StrReplaceAll(lines.Line(symbol.start_line()), {{symbol.name(), ""}});
  for (uint32_t line = symbol.start_line() + 1; line <= symbol.end_line(); ++line) {
    content += lines.Line(line);
  }
  std::erase(content, ' ');
  return Hash64(content);
}

}  // namespace

std::vector<TestFile> IndexProject(const Project& project) {
  std::vector<TestFile> files = LinkProject(project);
  for (auto& [graph, text] : files) {
    graph.set_blob_id(DigestOf(text) + "blob");
    graph.set_size(text.size());
    for (v1::Symbol& symbol : *graph.mutable_symbols()) {
      symbol.set_content_hash(ContentHash(text, symbol));
    }
    for (v1::UnresolvedCall& call : *graph.mutable_unresolved()) call.set_may_guess(true);
  }
  return files;
}

std::vector<std::string> Dump(const Snapshot& snapshot) {
  std::vector<std::string> lines;
  CHECK_OK(ExportGraph(snapshot, [&](const v1::GraphPart& part) {
    for (const v1::ExportedNode& node : part.nodes()) lines.push_back(node.ShortDebugString());
    for (const v1::ExportedEdge& edge : part.edges()) lines.push_back(edge.ShortDebugString());
    return absl::OkStatus();
  }));
  return lines;
}

StoreFixture::StoreFixture() : folder_(storage::NewTestFolder()) {
  options_.clock = [this] { return absl::FromUnixMicros(now_); };
  options_.env = power_.env();
  Restart();
}

absl::Status StoreFixture::Put(const std::string& id, const Project& project,
                               const std::string& parent) {
  const std::map<std::string, v1::FileGraph> before = files_[parent];
  std::map<std::string, v1::FileGraph> after;
  SnapshotWriter::Files changed;
  for (const auto& [graph, text] : IndexProject(project)) {
    after[graph.path()] = graph;
    const v1::FileGraph old =
        before.contains(graph.path()) ? before.at(graph.path()) : v1::FileGraph();
    if (old.SerializeAsString() == graph.SerializeAsString()) continue;
    const NewObject object{stored::OBJECT_KIND_TEXT, graph.blob_id(), text, old.blob_id()};
    RETURN_IF_ERROR(repository().objects.Put({&object, 1}));
    *changed.Add() = graph;
  }
  ASSIGN_OR_RETURN(const auto writer, SnapshotWriter::Begin(&repository(), id, parent));
  RETURN_IF_ERROR(writer->Add(changed));
  for (const auto& [path, graph] : before) {
    if (!after.contains(path)) writer->Remove(path);
  }
  files_[id] = std::move(after);
  return writer->Publish();
}

absl::Status StoreFixture::Move(const std::string& ref, const std::string& snapshot,
                                bool uncommitted) {
  v1::MoveRefRequest request;
  v1::RefState& state = *request.add_moves();
  state.set_ref(ref);
  state.set_snapshot(snapshot);
  state.set_commit(snapshot);
  state.set_revision(snapshot);
  state.set_uncommitted(uncommitted);
  return RefCatalog(&repository()).Move(request).status();
}

void StoreFixture::ExpectSnapshot(const std::string& id, const Project& project) {
  SCOPED_TRACE(id);
  ASSERT_OK_AND_ASSIGN(const auto snapshot, repository().loader.Open(id));
  EXPECT_EQ(Dump(*snapshot), Dump(*MakeTestSnapshot(IndexProject(project))));
  Project texts;
  for (const File file : snapshot->Files()) {
    ASSERT_OK_AND_ASSIGN(
        const Snapshot::Text text,
        file.skipped() ? std::make_shared<const std::string>(kSkipped) : snapshot->ReadText(file));
    texts.emplace(file.path(), *text);
  }
  EXPECT_EQ(texts, project);
}

void StoreFixture::Restart() {
  data_.reset();
  data_ = GraphData::Open(folder_, options_).value();
}

void StoreFixture::LosePower() {
  power_.Cut();
  data_.reset();
  power_.Restore(random_);
  Restart();
}

}  // namespace codelore::graph
