#include "services/ingest/hosting/git_program.h"

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "lib/encoding/file_name.h"
#include "lib/files/folder_size.h"
#include "lib/process/child_process.h"
#include "lib/status/macros.h"
#include "services/ingest/hosting/credentials.h"
#include "services/ingest/sources/digest.h"

namespace codelore::ingest {
namespace {

constexpr absl::Duration kLongestListing = absl::Minutes(1);
constexpr absl::Duration kLongestFetch = absl::Hours(2);
constexpr absl::Duration kSizeCheckInterval = absl::Seconds(1);
constexpr size_t kLargestOutput = 128 << 20;
constexpr size_t kLongestError = 500;

constexpr std::pair<std::string_view, std::string_view> kConfig[] = {
    {"core.hooksPath", "/dev/null"},
    {"credential.helper", ""},
    {"http.followRedirects", "false"},
    // A minute without a byte ends a transfer.
    {"http.lowSpeedLimit", "1"},
    {"http.lowSpeedTime", "60"},
    {"gc.autoDetach", "false"},
    {"pack.threads", "1"},
};

constexpr std::string_view kEnvironment[] = {
    "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_TERMINAL_PROMPT=0",
    "GIT_NO_LAZY_FETCH=1", "LC_ALL=C",
    // These are the operator's.
    "GIT_EXEC_PATH", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "SSL_CERT_FILE", "SSL_CERT_DIR",
    "http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY"};

// Git gives this to a shell, so the paths come in variables.
constexpr std::string_view kSsh =
    "ssh -F /dev/null -o BatchMode=yes -o StrictHostKeyChecking=yes -o IdentitiesOnly=yes "
    "-o ConnectTimeout=30 -o ServerAliveInterval=20 "
    R"(-o "UserKnownHostsFile=\"$KNOWN_HOSTS\"" -o "IdentityFile=$IDENTITY")";

// What an operator can do, by a part of git's message.
constexpr std::pair<std::string_view, std::string_view> kHints[] = {
    {"could not read Username", "the origin wants a credential, or refused this one"},
    {"error: 30", "redirects are not followed; give the final URL, which mostly ends in .git"},
    {"Host key verification", "put the host's key in known_hosts in --git-credentials-dir"}};

// Reads lines of "ID<tab>NAME".
OriginRefs ParseRefs(std::string_view listing) {
  OriginRefs refs;
  std::map<std::string_view, std::string_view> mirrored;
  for (const std::string_view line : absl::StrSplit(listing, '\n')) {
    auto [id, name] = std::pair<std::string_view, std::string_view>(absl::StrSplit(line, '\t'));
    if (absl::ConsumePrefix(&id, "ref: ")) {
      if (name == "HEAD" && absl::ConsumePrefix(&id, "refs/heads/")) refs.head = id;
    } else if (name.starts_with("refs/heads/")) {
      mirrored[name] = id;
      refs.branches.emplace(absl::StripPrefix(name, "refs/heads/"), id);
    } else if (name.starts_with("refs/tags/") && !name.ends_with("^{}")) {
      mirrored[name] = id;
    }
  }
  refs.digest = HexOf(DigestOf({absl::StrJoin(mirrored, "\n", absl::PairFormatter(" "))}), 32);
  return refs;
}

absl::Status CheckSize(const std::filesystem::path& mirror, int64_t limit) {
  if (std::cmp_less_equal(FolderBytes(mirror), limit)) return absl::OkStatus();
  return absl::OutOfRangeError(
      absl::StrCat("the repository's mirror has over ", limit, " bytes; raise --max-mirror-bytes"));
}

}  // namespace

class GitProgram::Command {
 public:
  // With no mirror, git is kept from finding a repository around the working folder.
  explicit Command(const std::filesystem::path& mirror)
      : environment_(std::begin(kEnvironment), std::end(kEnvironment)) {
    Set("GIT_DIR", mirror.empty() ? "/dev/null" : mirror.native());
    if (!mirror.empty()) hidden_.emplace_back(mirror, "MIRROR");
    for (const auto& [key, value] : kConfig) Configure(key, value);
  }
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  ~Command() {
    if (key_file_ >= 0) close(key_file_);
  }

  absl::Status Aim(Origin origin, const Credential& credential,
                   const std::filesystem::path& known_hosts) {
    origin_ = std::move(origin);
    if (!credential.login.empty()) {
      const std::string encoded = absl::Base64Escape(credential.login);
      Configure("http.extraHeader", "Authorization: Basic " + encoded);
      hidden_.emplace_back(encoded, "***");
      const size_t colon = credential.login.find(':');
      // Some hosts take the token as the user's name.
      const std::string password = credential.login.substr(colon + 1);
      hidden_.emplace_back(password.empty() ? credential.login.substr(0, colon) : password, "***");
    }
    if (origin_.scheme != "ssh") return absl::OkStatus();
    Set("GIT_SSH_COMMAND", kSsh);
    Set("KNOWN_HOSTS", known_hosts.native());
    ASSIGN_OR_RETURN(const std::string identity, KeepKey(credential.ssh_key));
    Set("IDENTITY", identity);
    return absl::OkStatus();
  }

  // Runs `git ARGUMENTS -- ORIGIN REFS`.
  absl::StatusOr<std::string> RunAtOrigin(std::vector<std::string> arguments,
                                          const std::vector<std::string>& refs,
                                          absl::Duration timeout, const StillWanted& alive) {
    // The operator has allowed the folder, whoever owns it.
    if (origin_.scheme == "file") {
      arguments.emplace_back("--upload-pack=git -c 'safe.directory=*' upload-pack");
    }
    arguments.insert(arguments.end(), {"--", origin_.address});
    arguments.insert(arguments.end(), refs.begin(), refs.end());
    return Run(std::move(arguments), timeout, alive);
  }

  absl::StatusOr<std::string> Run(std::vector<std::string> arguments, absl::Duration timeout,
                                  const StillWanted& alive) {
    const std::string name = "git " + arguments.front();
    arguments.insert(arguments.begin(), "git");
    Set("GIT_ALLOW_PROTOCOL", origin_.scheme);
    Set("GIT_CONFIG_COUNT", absl::StrCat(config_count_));
    std::string output;
    const auto take = [&](std::string_view bytes) {
      output.append(bytes);
      if (output.size() <= kLargestOutput) return absl::OkStatus();
      return absl::ResourceExhaustedError("the origin's list of refs is over 128 MiB");
    };
    const ChildOptions options = {
        .deadline = absl::Now() + timeout, .environment = environment_, .check_alive = alive};
    const absl::StatusOr<ChildOutcome> outcome = RunChild(std::move(arguments), "", options, take);
    if (absl::IsNotFound(outcome.status())) {
      return absl::UnavailableError("the server needs git 2.32 or later on its PATH");
    }
    if (!outcome.ok() && absl::Now() >= options.deadline) {
      return absl::UnavailableError(
          absl::StrCat(name, " did not end within ", absl::FormatDuration(timeout)));
    }
    RETURN_IF_ERROR(outcome.status());
    if (outcome->exit_code == 0) return output;
    return absl::UnavailableError(absl::StrCat(name, " failed: ", Explain(*outcome)));
  }

 private:
  void Set(std::string_view name, std::string_view value) {
    environment_.push_back(absl::StrCat(name, "=", value));
  }

  void Configure(std::string_view key, std::string_view value) {
    Set(absl::StrCat("GIT_CONFIG_KEY_", config_count_), key);
    Set(absl::StrCat("GIT_CONFIG_VALUE_", config_count_++), value);
  }

  // Ssh reads a key only from a file that nobody else may read. This one is in memory.
  absl::StatusOr<std::string> KeepKey(const std::string& key) {
    if (key.empty()) return "none";
    constexpr unsigned kCloseOnExec = 1;
    key_file_ = syscall(SYS_memfd_create, "key", kCloseOnExec);
    if (key_file_ < 0 || fchmod(key_file_, S_IRUSR) != 0 ||
        write(key_file_, key.data(), key.size()) != std::ssize(key)) {
      return absl::ErrnoToStatus(errno, "cannot hand the key to ssh");
    }
    return absl::StrCat("/proc/", getpid(), "/fd/", key_file_);
  }

  // An origin chooses part of what git says, and may repeat what it was sent.
  std::string Explain(const ChildOutcome& outcome) const {
    const std::string errors = absl::StrReplaceAll(outcome.errors, hidden_);
    std::vector<std::string_view> lines = absl::StrSplit(errors, absl::ByAnyChar("\r\n"));
    for (std::string_view& line : lines) {
      line = absl::StripAsciiWhitespace(absl::StripPrefix(line, "fatal: "));
    }
    std::erase(lines, "");
    std::string words = EscapeFileName(absl::StrJoin(lines, " ").substr(0, kLongestError));
    if (words.empty()) return absl::StrCat("exit code ", outcome.exit_code);
    for (const auto& [part, hint] : kHints) {
      if (absl::StrContains(errors, part)) return absl::StrCat(hint, " (", words, ")");
    }
    return words;
  }

  Origin origin_;
  std::vector<std::string> environment_;
  int config_count_ = 0;
  // What a message must not show, and what it shows instead.
  std::vector<std::pair<std::string, std::string>> hidden_;
  int key_file_ = -1;
};

absl::StatusOr<Origin> GitProgram::Check(const RepositoryRecord& repository) const {
  ASSIGN_OR_RETURN(Origin origin, policy_.Admit(repository.url()));
  RETURN_IF_ERROR(ReadCredential(credentials_folder_, repository.credential(), origin).status());
  return origin;
}

absl::Status GitProgram::Connect(const RepositoryRecord& repository, Command& command) const {
  ASSIGN_OR_RETURN(Origin origin, policy_.Admit(repository.url()));
  ASSIGN_OR_RETURN(const Credential credential,
                   ReadCredential(credentials_folder_, repository.credential(), origin));
  return command.Aim(
      std::move(origin), credential,
      credentials_folder_.empty() ? "/dev/null" : credentials_folder_ / "known_hosts");
}

absl::StatusOr<OriginRefs> GitProgram::ListOrigin(const RepositoryRecord& repository, Head head,
                                                  const StillWanted& alive) const {
  Command command({});
  RETURN_IF_ERROR(Connect(repository, command));
  ASSIGN_OR_RETURN(
      const std::string listing,
      head == Head::kAsk
          ? command.RunAtOrigin({"ls-remote", "--symref"}, {"HEAD", "refs/heads/*", "refs/tags/*"},
                                kLongestListing, alive)
          : command.RunAtOrigin({"ls-remote", "--heads", "--tags"}, {}, kLongestListing, alive));
  return ParseRefs(listing);
}

absl::Status GitProgram::Fetch(const RepositoryRecord& repository,
                               const std::filesystem::path& mirror,
                               const StillWanted& alive) const {
  Command command(mirror);
  RETURN_IF_ERROR(Connect(repository, command));
  RETURN_IF_ERROR(CheckSize(mirror, max_mirror_bytes_));
  absl::Time checked = absl::Now();
  const StillWanted still_fits = [&]() -> absl::Status {
    RETURN_IF_ERROR(alive());
    if (absl::Now() - checked < kSizeCheckInterval) return absl::OkStatus();
    checked = absl::Now();
    return CheckSize(mirror, max_mirror_bytes_);
  };
  RETURN_IF_ERROR(
      command
          .RunAtOrigin({"fetch", "--quiet", "--prune", "--no-tags", "--no-recurse-submodules",
                        "--no-auto-gc", "--no-write-fetch-head", "--update-shallow"},
                       {"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"}, kLongestFetch,
                       still_fits)
          .status());
  return CheckSize(mirror, max_mirror_bytes_);
}

absl::StatusOr<OriginRefs> GitProgram::ListMirror(const std::filesystem::path& mirror) {
  ASSIGN_OR_RETURN(const std::string listing,
                   RunIn(mirror, {"for-each-ref", "--format=%(objectname)%09%(refname)"}));
  return ParseRefs(listing);
}

absl::StatusOr<std::string> GitProgram::RunIn(const std::filesystem::path& mirror,
                                              std::vector<std::string> arguments,
                                              const StillWanted& alive) {
  return Command(mirror).Run(std::move(arguments), kLongestFetch, alive);
}

}  // namespace codelore::ingest
