// Changes to a stack of layers that keep each path visible in at most one of them.
#ifndef CODELORE_SERVICES_GRAPH_STORE_LAYERING_H_
#define CODELORE_SERVICES_GRAPH_STORE_LAYERING_H_

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "services/graph/store/snapshot.h"

namespace codelore::graph {

inline void HidePath(std::vector<Layer>& layers, std::string_view path) {
  for (Layer& layer : layers) {
    if (const uint32_t file = layer.segment->FindFile(path); file != kNoRow) {
      layer.hidden[file] = true;
    }
  }
}

// The segment's files replace those with the same paths.
inline void PushLayer(std::vector<Layer>& layers, std::shared_ptr<const Segment> segment) {
  for (const FileRow& file : segment->files) HidePath(layers, segment->String(file.path));
  std::vector<bool> hidden(segment->files.size());
  layers.push_back({std::move(segment), std::move(hidden)});
}

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_LAYERING_H_
