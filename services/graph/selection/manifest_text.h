// Tells edits of a manifest, tox.ini or a Makefile that can change how tests run from those that
// only describe the package or concern chores such as linting.
#ifndef CODELORE_SERVICES_GRAPH_SELECTION_MANIFEST_TEXT_H_
#define CODELORE_SERVICES_GRAPH_SELECTION_MANIFEST_TEXT_H_

#include <string>
#include <string_view>

namespace codelore::graph::selection {

// The file without its own version, its comments, and the lines that only people, linters and
// release tools read. Where a line could be either, it stays, and so does all of an unknown file.
std::string SubstanceOf(std::string_view path, bool is_manifest, std::string text);

}  // namespace codelore::graph::selection

#endif  // CODELORE_SERVICES_GRAPH_SELECTION_MANIFEST_TEXT_H_
