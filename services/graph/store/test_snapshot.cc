#include "services/graph/store/test_snapshot.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"
#include "services/graph/search/file_terms.h"
#include "services/graph/store/layering.h"
#include "services/graph/store/segment_builder.h"

namespace codelore::graph {

std::shared_ptr<const Snapshot> MakeTestSnapshot(const std::vector<TestFile>& files) {
  return MakeTestSnapshot(std::make_shared<Snapshot>(std::vector<Layer>(), nullptr), files);
}

std::shared_ptr<const Snapshot> MakeTestSnapshot(const std::shared_ptr<const Snapshot>& parent,
                                                 const std::vector<TestFile>& changed,
                                                 const std::vector<std::string>& removed) {
  absl::flat_hash_map<std::string, Snapshot::Text> texts;
  for (const File file : parent->Files()) {
    if (const auto text = parent->ReadText(file); text.ok()) texts[file.blob_id()] = *text;
  }
  SegmentBuilder builder;
  for (const auto& [given, text] : changed) {
    v1::FileGraph graph = given;
    if (graph.blob_id().empty()) graph.set_blob_id(absl::StrCat(Hash64(text)));
    texts[graph.blob_id()] = std::make_shared<const std::string>(text);
    CHECK_OK(CheckFileGraph(graph));
    CHECK_OK(builder.Add(graph, absl::StrCat(Hash64(graph.SerializeAsString())),
                         graph.symbols().empty() ? FileTerms() : AnalyzeFile(graph, text)));
  }
  std::vector<Layer> layers(parent->layers().begin(), parent->layers().end());
  for (const std::string& path : removed) HidePath(layers, path);
  PushLayer(layers, std::move(builder).Finish());
  return std::make_shared<Snapshot>(
      std::move(layers), [texts = std::move(texts)](std::string_view id) { return texts.at(id); });
}

}  // namespace codelore::graph
