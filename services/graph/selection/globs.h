// Patterns for the paths of a snapshot.
#ifndef CODELORE_SERVICES_GRAPH_SELECTION_GLOBS_H_
#define CODELORE_SERVICES_GRAPH_SELECTION_GLOBS_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}  // namespace re2

namespace codelore::graph::selection {

// Patterns as in .gitignore, without "!": one with no "/" inside matches at any depth, "**" spans
// folders, and a folder stands for all in it. "{a,b}" is either. Thread-safe.
class Globs {
 public:
  Globs() = default;
  explicit Globs(const std::vector<std::string>& patterns);

  // False if a pattern is malformed. Nothing matches then.
  bool ok() const;
  bool Match(std::string_view path) const;

 private:
  std::shared_ptr<const re2::RE2> expression_;
};

}  // namespace codelore::graph::selection

#endif  // CODELORE_SERVICES_GRAPH_SELECTION_GLOBS_H_
