#include "services/mcp/render/code/summary.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/mcp/render/code/phrases.h"

namespace codelore::mcp {
namespace {

bool HasRows(const v1::Subject& subject, std::initializer_list<v1::GroupKind> kinds) {
  return std::ranges::any_of(subject.groups(), [&](const v1::Group& group) {
    return group.total() > 0 && std::ranges::count(kinds, group.kind()) > 0;
  });
}

// Nothing for a group whose being empty is no news.
std::string SayEmpty(const v1::Group& group, const v1::Subject& subject) {
  const auto none = [&](std::string_view things, v1::GroupKind possible, v1::GroupKind unresolved) {
    return absl::StrCat(HasRows(subject, {possible, unresolved}) ? "no resolved " : "no ", things);
  };
  switch (group.kind()) {
    case v1::GROUP_KIND_CALLERS:
      return none("callers", v1::GROUP_KIND_POSSIBLE_CALLERS, v1::GROUP_KIND_UNRESOLVED_CALLERS);
    case v1::GROUP_KIND_CALLEES:
      return none("callees", v1::GROUP_KIND_POSSIBLE_CALLEES, v1::GROUP_KIND_UNRESOLVED_CALLEES);
    case v1::GROUP_KIND_REFERENCES:
      return none("references", v1::GROUP_KIND_POSSIBLE_REFERENCES,
                  v1::GROUP_KIND_UNRESOLVED_CALLERS);
    case v1::GROUP_KIND_DEPENDENTS:
      return none("dependents outside tests", v1::GROUP_KIND_POSSIBLE_DEPENDENTS,
                  v1::GROUP_KIND_UNRESOLVED_CALLERS);
    case v1::GROUP_KIND_SUPERTYPES:
      return "no supertypes in the project";
    case v1::GROUP_KIND_SUBTYPES:
      return "no subtypes";
    case v1::GROUP_KIND_OVERRIDES:
      return "overrides nothing in the project";
    case v1::GROUP_KIND_OVERRIDDEN_BY:
      return "not overridden";
    case v1::GROUP_KIND_IMPORTS:
      return "no imports";
    case v1::GROUP_KIND_IMPORTERS:
      return "no importers";
    case v1::GROUP_KIND_PATH:
      return group.truncated() ? "could not tell: the search for a path stopped at its limit"
                               : "no path to the target over known edges";
    case v1::GROUP_KIND_TESTS:
      return "no test reaches it over known edges";
    default:
      return "";
  }
}

std::string SayCount(const v1::Group& group) {
  switch (group.kind()) {
    case v1::GROUP_KIND_UNRESOLVED_CALLERS:
      return absl::StrCat("could not tell the target of ", Count(group.total(), "call"),
                          " of this name");
    case v1::GROUP_KIND_UNRESOLVED_CALLEES:
      return absl::StrCat("could not tell the target of ", group.total(), " of its calls");
    case v1::GROUP_KIND_PATH:
      return absl::StrCat("reaches the target in ", Count(group.total(), "step"));
    case v1::GROUP_KIND_REVERSE_PATH:
      return absl::StrCat("the target reaches it in ", Count(group.total(), "step"));
    default:
      break;
  }
  std::string count = Count(group.total(), WordsFor(group.kind()).row);
  if (group.truncated()) count = absl::StrCat("at least ", count, " (stopped at the limit)");
  const bool is_of_tests =
      group.kind() == v1::GROUP_KIND_TESTS || group.kind() == v1::GROUP_KIND_MEMBERS;
  if (group.in_tests() > 0 && !is_of_tests) {
    absl::StrAppend(&count, " (", group.in_tests(), " in tests)");
  }
  return count;
}

}  // namespace

GroupWords WordsFor(v1::GroupKind kind) {
  switch (kind) {
    case v1::GROUP_KIND_CALLERS:
      return {"callers", "call site"};
    case v1::GROUP_KIND_POSSIBLE_CALLERS:
      return {"possible callers", "possible call site"};
    case v1::GROUP_KIND_UNRESOLVED_CALLERS:
      return {"unresolved calls of the same name", "unresolved call"};
    case v1::GROUP_KIND_CALLEES:
      return {"callees", "callee"};
    case v1::GROUP_KIND_POSSIBLE_CALLEES:
      return {"possible callees", "possible callee"};
    case v1::GROUP_KIND_UNRESOLVED_CALLEES:
      return {"unresolved callees", "unresolved callee"};
    case v1::GROUP_KIND_REFERENCES:
      return {"references", "reference"};
    case v1::GROUP_KIND_POSSIBLE_REFERENCES:
      return {"possible references", "possible reference"};
    case v1::GROUP_KIND_SUPERTYPES:
      return {"supertypes", "supertype"};
    case v1::GROUP_KIND_SUBTYPES:
      return {"subtypes", "subtype"};
    case v1::GROUP_KIND_OVERRIDES:
      return {"overrides or implements", "base method"};
    case v1::GROUP_KIND_OVERRIDDEN_BY:
      return {"overridden or implemented by", "override"};
    case v1::GROUP_KIND_MEMBERS:
      return {"members", "member"};
    case v1::GROUP_KIND_IMPORTS:
      return {"imports", "import"};
    case v1::GROUP_KIND_IMPORTERS:
      return {"importers", "importer"};
    case v1::GROUP_KIND_PATH:
      return {"path", "step"};
    case v1::GROUP_KIND_REVERSE_PATH:
      return {"path from the target", "step"};
    case v1::GROUP_KIND_DEPENDENTS:
      return {"dependents", "dependent"};
    case v1::GROUP_KIND_POSSIBLE_DEPENDENTS:
      return {"possible dependents", "possible dependent"};
    case v1::GROUP_KIND_TESTS:
      return {"tests to run, closest first", "test file"};
    default:
      return {"related", "row"};
  }
}

std::string Summarize(const v1::Subject& subject) {
  std::vector<std::string> parts;
  for (const v1::Group& group : subject.groups()) {
    std::string part = group.total() > 0 ? SayCount(group) : SayEmpty(group, subject);
    if (!part.empty()) parts.push_back(std::move(part));
  }
  if (subject.external_calls() > 0) {
    parts.push_back(Count(subject.external_calls(), "call") + " to libraries");
  }
  return absl::StrJoin(parts, "; ");
}

}  // namespace codelore::mcp
