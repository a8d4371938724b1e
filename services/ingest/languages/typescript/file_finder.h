// From a path as an import or manifest writes it to the source file that is meant.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_FILE_FINDER_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_FILE_FINDER_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "services/ingest/link/project.h"

namespace codelore::ingest::typescript {

bool IsJavaScriptPath(std::string_view path);

// The JavaScript file beside a declaration file; null for any other file.
const File* DescribedCode(Project& project, const File& declarations);

// Each method gives null if there is no such file. `path` is relative to `folder`.
class FileFinder {
 public:
  // Where both exist, JavaScript imports the code that runs and TypeScript its declarations.
  FileFinder(Project& project, const File& importer)
      : project_(project), prefers_javascript_(IsJavaScriptPath(importer.path())) {}

  Project& project() const { return project_; }
  bool prefers_javascript() const { return prefers_javascript_; }

  // A file with or without its ending, or a folder with a package.json or an index file.
  const File* Find(std::string_view folder, std::string_view path) const;
  // The same in the package of `manifest`; or else the source that `path` is built from.
  const File* FindInPackage(const File& manifest, std::string_view path) const;
  // What importing the package's folder gives, apart from its "exports".
  const File* EntryPoint(const File& manifest) const;

 private:
  const File* WithEnding(std::string_view path) const;
  const File* FileOrIndex(std::string_view folder, std::string_view path) const;
  const File* SourceOf(std::string_view package, std::string_view output) const;

  Project& project_;
  const bool prefers_javascript_;
};

// Pairs of a pattern, which may hold one *, and a target. A pattern repeats for each target.
using PatternTable = std::vector<std::pair<std::string_view, std::string_view>>;

// The targets of the most specific pattern that matches `name`, with each * filled in.
std::vector<std::string> MatchPatterns(const PatternTable& table, std::string_view name);

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_FILE_FINDER_H_
