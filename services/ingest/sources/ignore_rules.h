// Patterns in the syntax of .gitignore. Matching takes time in proportion to the pattern's length
// times the path's at worst, whatever the pattern.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_IGNORE_RULES_H_
#define CODELORE_SERVICES_INGEST_SOURCES_IGNORE_RULES_H_

#include <string>
#include <string_view>
#include <vector>

namespace codelore::ingest {

enum class Verdict { kUndecided, kIgnored, kWanted };

class IgnoreRules {
 public:
  IgnoreRules() = default;
  // One pattern a line. Any text is valid.
  explicit IgnoreRules(std::string_view text);

  // What the last matching pattern says of a path relative to the rules' folder. The folders above
  // the path are not looked at: a walk never enters one that is ignored.
  Verdict Judge(std::string_view path, bool is_folder) const;

 private:
  struct Pattern {
    // The parts between slashes.
    std::vector<std::string> parts;
    // Matches from the rules' folder, and not a name at any depth.
    bool anchored = false;
    bool only_folders = false;
    bool negated = false;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_IGNORE_RULES_H_
