// Writes a graph as JSON while it streams in, one node or edge a line.
#ifndef CODELORE_CLI_GRAPH_JSON_WRITER_H_
#define CODELORE_CLI_GRAPH_JSON_WRITER_H_

#include <string>
#include <string_view>

#include "proto/v1/history.pb.h"

namespace codelore::cli {

// Each call gives the next piece of the text. All nodes must come before all edges.
class GraphWriter {
 public:
  explicit GraphWriter(std::string_view revision);

  std::string Write(const v1::GraphPart& part);
  std::string Finish();

 private:
  void StartEdges();
  void StartItem();

  std::string text_;
  bool in_edges_ = false;
  bool list_is_empty_ = true;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_GRAPH_JSON_WRITER_H_
