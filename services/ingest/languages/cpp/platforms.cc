#include "services/ingest/languages/cpp/platforms.h"

#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace codelore::ingest::cpp {
namespace {

using enum Platform;
using Truth = std::optional<bool>;

// A longer condition counts as unknown.
constexpr size_t kMaxCondition = 200;

constexpr std::pair<std::string_view, Platform> kPathWords[] = {
    {"unix", kUnix},        {"posix", kUnix},        {"linux", kLinux},       {"apple", kApple},
    {"darwin", kApple},     {"macos", kApple},       {"osx", kApple},         {"win", kWindows},
    {"win32", kWindows},    {"windows", kWindows},   {"aix", kOtherUnix},     {"bsd", kOtherUnix},
    {"cygwin", kOtherUnix}, {"freebsd", kOtherUnix}, {"fuchsia", kOtherUnix}, {"haiku", kOtherUnix},
    {"hurd", kOtherUnix},   {"netbsd", kOtherUnix},  {"openbsd", kOtherUnix}, {"os390", kOtherUnix},
    {"qnx", kOtherUnix},    {"solaris", kOtherUnix}, {"sunos", kOtherUnix},   {"zos", kOtherUnix}};

constexpr std::string_view kLinuxMacros[] = {"__linux__", "__linux", "__unix__", "__GNUC__"};
constexpr std::string_view kForeignMacros[] = {
    "_WIN32",      "_WIN64",        "WIN32",       "_MSC_VER",    "__MINGW32__",
    "__CYGWIN__",  "__APPLE__",     "__MACH__",    "__FreeBSD__", "__NetBSD__",
    "__OpenBSD__", "__DragonFly__", "__sun",       "_AIX",        "__MVS__",
    "__HAIKU__",   "__QNX__",       "__Fuchsia__", "__ANDROID__", "__EMSCRIPTEN__"};

Truth Not(Truth value) { return value ? Truth(!*value) : std::nullopt; }

// The operands of the `&&` or `||` that stand outside all parentheses: `sign` is its one character.
std::vector<std::span<const Lexeme>> Split(std::span<const Lexeme> words, std::string_view sign) {
  std::vector<std::span<const Lexeme>> operands;
  size_t begin = 0;
  int depth = 0;
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    depth += (words[i] == "(") - (words[i] == ")");
    if (depth != 0 || words[i] != sign || words[i + 1] != sign) continue;
    operands.push_back(words.subspan(begin, i - begin));
    begin = ++i + 1;
  }
  operands.push_back(words.subspan(begin));
  return operands;
}

}  // namespace

Platform PlatformOfPath(std::string_view path) {
  Platform platform = kAny;
  for (const std::string_view word : absl::StrSplit(path, absl::ByAnyChar("/_-."))) {
    for (const auto& [name, named] : kPathWords) {
      if (absl::EqualsIgnoreCase(word, name)) platform = named;
    }
  }
  return platform;
}

bool IsBuiltWith(Platform asking, Platform other) {
  return other == kAny || other == asking || (other == kUnix && asking != kWindows) ||
         (other == kLinux && !IsForeign(asking));
}

std::optional<bool> HoldsOnLinux(std::span<const Lexeme> condition) {
  if (condition.empty() || condition.size() > kMaxCondition) return std::nullopt;
  for (const bool decisive : {true, false}) {
    const auto operands = Split(condition, decisive ? "|" : "&");
    if (operands.size() == 1) continue;
    Truth result = !decisive;
    for (const std::span<const Lexeme> operand : operands) {
      const Truth truth = HoldsOnLinux(operand);
      if (truth == decisive) return decisive;
      if (!truth) result = std::nullopt;
    }
    return result;
  }
  if (condition[0] == "!") return Not(HoldsOnLinux(condition.subspan(1)));
  if (condition[0] == "defined") return HoldsOnLinux(condition.subspan(1));
  if (condition[0] == "(" && condition.back() == ")") {
    return HoldsOnLinux(condition.subspan(1, condition.size() - 2));
  }
  if (condition.size() > 1) return std::nullopt;
  if (absl::c_linear_search(kLinuxMacros, condition[0].text)) return true;
  return absl::c_linear_search(kForeignMacros, condition[0].text) ? Truth(false) : std::nullopt;
}

}  // namespace codelore::ingest::cpp
