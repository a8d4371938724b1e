// What the settings and the built-in rules make of a path. Working trees and commits go through the
// same rules, which is why a clean checkout and its commit have one snapshot. Paths are not
// escaped.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_FILE_POLICY_H_
#define CODELORE_SERVICES_INGEST_SOURCES_FILE_POLICY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "services/ingest/sources/ignore_rules.h"
#include "services/ingest/sources/manifest.h"

namespace codelore::v1 {
class Settings;
}

namespace codelore::ingest {

// Equal for settings that index a working tree alike.
std::string IndexingKey(const v1::Settings& settings);

class FilePolicy {
 public:
  // Tells whether a folder has an entry of some name.
  using Has = absl::FunctionRef<bool(std::string_view)>;

  // `settings` must include the defaults.
  explicit FilePolicy(const v1::Settings& settings);

  const std::string& key() const { return key_; }

  // Languages in the settings that do not exist.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Whether a file or folder is left out, tracked or not. `beside` looks in the folder around it.
  bool Excludes(std::string_view path, bool is_folder, Has beside) const;

  // Whether a folder's entries prove that a tool installed it, as pyvenv.cfg does.
  bool ExcludesContents(std::string_view folder, Has inside) const;

  // Whether an entry of this name can change what ExcludesContents says.
  static bool IsMarker(std::string_view name);

  // Whether a folder is left out for its name, which holds only if git tracks nothing in it.
  bool ExcludesUntracked(std::string_view folder) const;

  static bool IsTooDeep(std::string_view folder);

  // Why a regular file is not to be read, if there is a reason.
  Refusal RefusalOf(std::string_view path, uint64_t size) const;

  // Null for a file that is only text.
  const Language* LanguageOf(std::string_view path) const;

  uint64_t max_file_size() const { return max_file_size_; }

 private:
  const Language* FindLanguage(std::string_view name, std::string_view setting);
  bool IsWanted(std::string_view folder) const;

  std::string key_;
  uint64_t max_file_size_;
  IgnoreRules excludes_;
  // Unset if all are on.
  std::optional<std::vector<const Language*>> languages_;
  // Longest ending first.
  std::vector<std::pair<std::string, const Language*>> extensions_;
  std::vector<std::string> warnings_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_FILE_POLICY_H_
