// Links one file: from its facts, and what it looks up in others, to its part of the graph.
#ifndef CODELORE_SERVICES_INGEST_LINK_FILE_GRAPH_H_
#define CODELORE_SERVICES_INGEST_LINK_FILE_GRAPH_H_

#include "services/ingest/link/project.h"

namespace codelore::ingest {

// Writes the file's nodes, which depend on no other file.
void WriteNodes(const File& file, v1::FileGraph& graph);

// Then links project.linked(): adds its edges, and gives the members of extensions their parents.
void WriteEdges(Project& project, v1::FileGraph& graph);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_FILE_GRAPH_H_
