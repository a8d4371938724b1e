#include "services/ingest/languages/go/build_constraints.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace codelore::ingest::go {
namespace {

// The most common come first.
constexpr std::string_view kSystems[] = {"linux",   "darwin",    "windows", "freebsd", "openbsd",
                                         "netbsd",  "dragonfly", "solaris", "illumos", "aix",
                                         "android", "ios",       "hurd",    "js",      "wasip1",
                                         "plan9",   "zos"};
constexpr std::string_view kNotUnix[] = {"windows", "js", "wasip1", "plan9", "zos"};
constexpr std::string_view kArchitectures[] = {"amd64",   "arm64",  "386",      "arm",     "wasm",
                                               "riscv64", "s390x",  "ppc64",    "ppc64le", "mips",
                                               "mipsle",  "mips64", "mips64le", "loong64"};

// Bounds the recursion and the work; the rest of a longer expression is not read.
constexpr size_t kMaxExpression = 500;

bool Holds(std::string_view tag, const Build& build) {
  if (tag == "unix") return !absl::c_linear_search(kNotUnix, build.system);
  return tag == build.system || tag == build.architecture || tag == "gc" || tag == "cgo" ||
         tag.starts_with("go1.") || absl::c_linear_search(build.tags, tag);
}

class Evaluator {
 public:
  Evaluator(std::string_view expression, const Build& build)
      : rest_(expression.substr(0, kMaxExpression)), build_(build) {}

  bool Any() {
    bool value = All();
    while (Take("||")) value |= All();
    return value;
  }

 private:
  bool All() {
    bool value = Term();
    while (Take("&&")) value &= Term();
    return value;
  }

  bool Term() {
    if (Take("!")) return !Term();
    if (Take("(")) {
      const bool value = Any();
      Take(")");
      return value;
    }
    const std::string_view tag = rest_.substr(0, rest_.find_first_of(" \t\r&|()!"));
    rest_.remove_prefix(tag.size());
    return Holds(tag, build_);
  }

  bool Take(std::string_view token) {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    return absl::ConsumePrefix(&rest_, token);
  }

  std::string_view rest_;
  const Build& build_;
};

bool NameAllows(std::string_view name, const Build& build) {
  name = absl::StripSuffix(name.substr(0, name.find('.')), "_test");
  const auto last_word = [&] {
    const size_t underscore = name.rfind('_');
    return underscore == name.npos ? "" : name.substr(underscore + 1);
  };
  if (const std::string_view word = last_word(); absl::c_linear_search(kArchitectures, word)) {
    if (word != build.architecture) return false;
    name.remove_suffix(word.size() + 1);
  }
  return !absl::c_linear_search(kSystems, last_word()) || last_word() == build.system;
}

// The tags that the expression asks for, apart from platforms.
std::vector<std::string_view> CustomTags(std::string_view expression) {
  std::vector<std::string_view> tags = absl::StrSplit(
      expression.substr(0, kMaxExpression), absl::ByAnyChar(" \t\r&|()"), absl::SkipEmpty());
  std::erase_if(tags, [](std::string_view tag) {
    return tag.starts_with('!') || absl::c_linear_search(kSystems, tag) ||
           absl::c_linear_search(kArchitectures, tag);
  });
  return tags;
}

}  // namespace

bool IsBuilt(const Constraint& file, const Build& build) {
  return NameAllows(file.file_name, build) &&
         (file.expression.empty() || Evaluator(file.expression, build).Any());
}

Build BuildWith(const Constraint& file) {
  Build build;
  if (IsBuilt(file, build)) return build;
  build.tags = CustomTags(file.expression);
  for (const std::string_view architecture : kArchitectures) {
    for (const std::string_view system : kSystems) {
      build.system = system;
      build.architecture = architecture;
      if (IsBuilt(file, build)) return build;
    }
  }
  return {};
}

}  // namespace codelore::ingest::go
