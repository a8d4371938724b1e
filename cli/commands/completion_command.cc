// The scripts by which shells ask the binary for completions, as cli/completion.h describes.
#include <string>
#include <string_view>

#include "absl/strings/str_replace.h"
#include "cli/commands/commands.h"
#include "cli/completion.h"
#include "cli/output.h"

namespace codelore::cli {
namespace {

constexpr std::string_view kBash = R"sh(# Completions of codelore for bash.
_codelore() {
  local line=${COMP_LINE:0:COMP_POINT} piece kind words=()
  # bash also breaks words at = and :, so pieces that touch are joined again.
  for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    [[ $line != [[:space:]]* && ${#words[@]} != 0 ]] || words+=("")
    line=${line#"${line%%[![:space:]]*}"}
    words[-1]+=${line:0:${#piece}}
    line=${line:${#piece}}
  done
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r piece _; do COMPREPLY+=("$piece"); done
  } < <(@ASK@ "${words[@]:1}" 2>/dev/null)
  case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    revisions)
      while read -r piece; do
        [[ $piece != "$2"* ]] || COMPREPLY+=("$(printf %q "$piece")")
      done < <(@REVISIONS@)
      ;;
  esac
}
complete -F _codelore codelore
)sh";

constexpr std::string_view kZsh = R"sh(#compdef codelore
# Completions of codelore for zsh.
_codelore() {
  local -a lines
  lines=("${(@f)$(@ASK@ "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
  compset -P 1 '--*='
  case $lines[1] in
    files) _files ;;
    folders) _files -/ ;;
    revisions) compadd -- ${(f)"$(@REVISIONS@)"} ;;
    *)
      shift lines
      lines=("${(@)lines/$'\t'/:}")
      _describe codelore lines
      ;;
  esac
}
if [[ $funcstack[1] == _codelore ]]; then _codelore "$@"; else compdef _codelore codelore; fi
)sh";

constexpr std::string_view kFish = R"sh(# Completions of codelore for fish.
function __codelore_complete
    set -l words (commandline -opc)
    set -l start (commandline -ct)
    set -l lines (@ASK@ $words[2..-1] "$start" 2>/dev/null)
    set -l option (string match -r -- '^--[^=]*=' "$start")
    set -l value (string replace -r -- '^--[^=]*=' '' "$start")
    set -l found $lines[2..-1]
    switch "$lines[1]"
        case files
            set found (__fish_complete_path "$value")
        case folders
            set found (__fish_complete_directories "$value")
        case revisions
            set found (@REVISIONS@)
    end
    string join \n -- "$option"$found
end
complete -c codelore -f -a '(__codelore_complete)'
)sh";

constexpr std::string_view kListRevisions =
    "command git for-each-ref --format='%(refname:short)' 2>/dev/null";

absl::Status RunCompletion(const Invocation& invocation) {
  const std::string shell = invocation.Value("shell");
  const std::string ask = "command codelore " + std::string(kCompleteCommand);
  for (const auto& [name, script] : {std::pair{"bash", kBash}, {"zsh", kZsh}, {"fish", kFish}}) {
    if (shell != name) continue;
    return Print(absl::StrReplaceAll(script, {{"@ASK@", ask}, {"@REVISIONS@", kListRevisions}}));
  }
  return absl::InvalidArgumentError("the shell must be bash, zsh or fish");
}

}  // namespace

Command CompletionCommand() {
  return {
      .name = "completion",
      .summary = "Print the script that makes a shell complete commands and options",
      .examples = {"completion bash >> ~/.bash_completion", "completion zsh > ~/.zfunc/_codelore",
                   "completion fish > ~/.config/fish/completions/codelore.fish"},
      .options = {Offering({"bash", "zsh", "fish"}, {"shell", Option::Kind::kWord, "SHELL",
                                                     "bash, zsh or fish", /*required=*/true})},
      .run = RunCompletion};
}

}  // namespace codelore::cli
