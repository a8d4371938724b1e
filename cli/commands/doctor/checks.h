// The checks of `codelore doctor`. None writes a file, or starts or stops the background process.
#ifndef CODELORE_CLI_COMMANDS_DOCTOR_CHECKS_H_
#define CODELORE_CLI_COMMANDS_DOCTOR_CHECKS_H_

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "services/ingest/inspection/project_sketch.h"

namespace codelore::cli::doctor {

enum class Level {
  kOk,
  // Something optional is not there.
  kNote,
  // It works, but worse than it could, or not for long.
  kWarning,
  // Commands or agents fail.
  kError,
};

struct Finding {
  // The check's name, which scripts may depend on.
  std::string check;
  Level level;
  std::string detail;
  // Empty if there is nothing to do.
  std::string remedy;
};

class Findings {
 public:
  void Add(std::string_view check, Level level, std::string_view detail,
           std::string_view remedy = "") {
    all_.push_back({std::string(check), level, std::string(detail), std::string(remedy)});
  }

  const std::vector<Finding>& all() const { return all_; }

 private:
  std::vector<Finding> all_;
};

// machine_checks.cc
void CheckInstallation(Findings& findings);
void CheckGit(Findings& findings);
void CheckPdftotext(Findings& findings);
// `host` is the process that may be watching the project's folders already, or 0.
void CheckWatching(size_t folders, pid_t host, Findings& findings);

// data_checks.cc
// Whether it is there and can be used.
bool CheckDataFolder(const std::filesystem::path& folder, Findings& findings);
// Gives the process that has the folder open, or 0.
pid_t CheckHost(const std::filesystem::path& folder, Findings& findings);
// Reads all of each. `project` may be null, and otherwise is looked for in the index.
void CheckDatabases(const std::filesystem::path& folder, const ingest::ProjectSketch* project,
                    Findings& findings);

// project_checks.cc
// Whether the user's own are sound. `root` is the project's.
bool CheckSettings(const Invocation& invocation, const std::filesystem::path& root,
                   Findings& findings);
void CheckProject(const ingest::ProjectSketch& project, Findings& findings);
void CheckModel(Findings& findings);
void CheckAgents(const std::filesystem::path& root, Findings& findings);

// server_check.cc
void CheckServer(const Invocation& invocation, Findings& findings);

}  // namespace codelore::cli::doctor

#endif  // CODELORE_CLI_COMMANDS_DOCTOR_CHECKS_H_
