// What the tsconfig.json or jsconfig.json that governs a file says about its imports.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_TSCONFIG_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_TSCONFIG_H_

#include <string_view>
#include <vector>

#include "services/ingest/languages/typescript/file_finder.h"

namespace codelore::ingest::typescript {

class Tsconfig {
 public:
  // Takes the nearest config above `from`, or the project among its references that includes it.
  Tsconfig(const FileFinder& finder, const File& from);

  // A specifier that is not relative, by "paths" and "baseUrl". Null if they lead to no file.
  const File* FindAliased(std::string_view specifier) const;
  // A path of the repository, as if all "rootDirs" were one folder.
  const File* FindInRootDirs(std::string_view path) const;

 private:
  void AddWithBases(const File& config);
  const File* FindConfig(const File& from, std::string_view specifier) const;
  bool Includes(const File& config, const File& file) const;
  // The config that sets the option, or null.
  const File* Setter(std::string_view option) const;

  const FileFinder& finder_;
  Project& project_;
  // Each overrides those after it.
  std::vector<const File*> chain_;
};

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_TSCONFIG_H_
