// Adds Codelore's part to the text of a user's file, and takes it out again.
//
// Adding only inserts bytes, and removing deletes exactly those, wherever they have moved since.
// The part itself notes what else had to be made for it, so removing needs no record elsewhere and
// works in any clone. A text that cannot be parsed gives FAILED_PRECONDITION with the line and the
// cause. Texts come without their byte-order mark.
#ifndef CODELORE_LIB_AGENTS_MERGE_H_
#define CODELORE_LIB_AGENTS_MERGE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/agents/agents.h"

namespace codelore::agents {

inline constexpr std::string_view kServerName = "codelore";
// The variable in a server's `env` that marks the entry as generated. Its value is an Added.
inline constexpr std::string_view kMarkName = "CODELORE_SETUP";
// The same for an entry with a URL, which has headers and no `env`.
inline constexpr std::string_view kMarkHeader = "X-Codelore-Setup";
inline constexpr std::string_view kTokenName = "CODELORE_TOKEN";

// The outermost thing that was made for the part. Each includes those before it.
enum class Added {
  kEntry,
  kSection,  // The JSON object of all servers.
  kContent,  // All that a blank file now holds.
  kFile,
  kFolder,
  kFolders,  // The file's folder, and the one above.
};

std::string_view NameOf(Added added);
// kEntry for a name that is not known.
Added AddedNamed(std::string_view name);

// How an agent reaches the server: by starting a command, or else at a URL.
struct Launch {
  std::string command;
  std::vector<std::string> arguments;
  std::string url;
  // Whether the entry passes the variable kTokenName on.
  bool names_token = false;

  friend bool operator==(const Launch&, const Launch&) = default;
};

// False once the user has changed it in a way that setup could not have written.
bool IsGenerated(const Launch& launch);

// Whether one becomes the other by a change of the command and its arguments alone.
bool HasSameKeys(const Launch& one, const Launch& other);

// Whether setup writes a key of that name, at any depth of an entry. An entry that has only those
// can be written anew with nothing of the user's lost.
bool IsGeneratedKey(std::string_view key);

struct Edited {
  std::string text;
  // After removing: what had been made for the part.
  Added added = Added::kEntry;
  // The text has a server of our name that the user wrote or changed. It stays as it is.
  bool has_users_entry = false;
};

// `made` is kFile or more if the file is new, and else kEntry. A part that is there is updated.
absl::StatusOr<Edited> AddToJson(std::string text, const Agent& agent, const Launch& launch,
                                 Added made);
absl::StatusOr<Edited> AddToToml(std::string text, const Launch& launch, Added made);
absl::StatusOr<Edited> AddToMarkdown(std::string text, const Agent& agent, std::string_view rules,
                                     Added made);

absl::StatusOr<Edited> RemoveFromJson(std::string text, const Agent& agent);
absl::StatusOr<Edited> RemoveFromToml(std::string text);
absl::StatusOr<Edited> RemoveFromMarkdown(std::string text, const Agent& agent);

// The server of our name, whoever wrote it. Nothing if there is none.
absl::StatusOr<std::optional<Launch>> FindInJson(std::string_view text, const Agent& agent);
absl::StatusOr<std::optional<Launch>> FindInToml(std::string_view text);

// A whole config with only this server. Without `mark` it is the user's own, for pasting.
std::string JsonConfig(const Agent& agent, const Launch& launch, std::optional<Added> mark);
std::string TomlConfig(const Launch& launch, std::optional<Added> mark);

}  // namespace codelore::agents

#endif  // CODELORE_LIB_AGENTS_MERGE_H_
