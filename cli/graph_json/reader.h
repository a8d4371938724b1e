// Reads what GraphWriter wrote, or any JSON of that shape.
#ifndef CODELORE_CLI_GRAPH_JSON_READER_H_
#define CODELORE_CLI_GRAPH_JSON_READER_H_

#include <istream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/v1/history.pb.h"

namespace codelore::cli {

struct GraphFile {
  std::string revision;
  // Each is small enough for one message.
  std::vector<v1::GraphPart> parts;
};

// Holds one node or edge as JSON at a time. Their unknown properties are kept. INVALID_ARGUMENT
// names the first thing that is wrong; whether edges and nodes fit together is not checked here.
absl::StatusOr<GraphFile> ReadGraph(std::istream& input);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_GRAPH_JSON_READER_H_
