#include "services/graph/selection/globs.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace codelore::graph::selection {
namespace {

std::string ExpressionOf(std::string_view glob) {
  absl::ConsumeSuffix(&glob, "/");
  std::string expression = glob.find('/') == std::string_view::npos ? "(?:.*/)?" : "";
  if (!absl::ConsumePrefix(&glob, "./")) absl::ConsumePrefix(&glob, "/");
  int open_braces = 0;
  while (!glob.empty()) {
    const size_t plain = std::min(glob.find_first_of("*?{},[\\"), glob.size());
    expression += RE2::QuoteMeta(glob.substr(0, plain));
    glob.remove_prefix(plain);
    if (absl::ConsumePrefix(&glob, "**/")) {
      expression += "(?:.*/)?";
    } else if (absl::ConsumePrefix(&glob, "**")) {
      expression += ".*";
    } else if (absl::ConsumePrefix(&glob, "*")) {
      expression += "[^/]*";
    } else if (absl::ConsumePrefix(&glob, "?")) {
      expression += "[^/]";
    } else if (absl::ConsumePrefix(&glob, "{")) {
      expression += "(?:";
      ++open_braces;
    } else if (open_braces > 0 && absl::ConsumePrefix(&glob, "}")) {
      expression += ")";
      --open_braces;
    } else if (open_braces > 0 && absl::ConsumePrefix(&glob, ",")) {
      expression += "|";
    } else if (absl::ConsumePrefix(&glob, "[")) {
      expression += absl::ConsumePrefix(&glob, "!") ? "[^" : "[";
      const size_t length = std::min(glob.find(']'), glob.size() - 1) + 1;
      expression += glob.substr(0, length);
      glob = glob.substr(std::min(length, glob.size()));
    } else if (!glob.empty()) {
      if (glob.size() > 1) absl::ConsumePrefix(&glob, "\\");
      expression += RE2::QuoteMeta(glob.substr(0, 1));
      glob.remove_prefix(1);
    }
  }
  return expression;
}

}  // namespace

Globs::Globs(const std::vector<std::string>& patterns) {
  if (patterns.empty()) return;
  const std::string any = absl::StrJoin(patterns, "|", [](std::string* out, std::string_view glob) {
    absl::StrAppend(out, ExpressionOf(glob));
  });
  expression_ = std::make_shared<const RE2>(absl::StrCat("(?:", any, ")(?:/.*)?"), RE2::Quiet);
}

bool Globs::ok() const { return expression_ == nullptr || expression_->ok(); }

bool Globs::Match(std::string_view path) const {
  return expression_ != nullptr && expression_->ok() && RE2::FullMatch(path, *expression_);
}

}  // namespace codelore::graph::selection
