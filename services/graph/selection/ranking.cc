#include "services/graph/selection/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "lib/text/words.h"
#include "services/graph/selection/test_files.h"

namespace codelore::graph::selection {
namespace {

constexpr uint32_t kUser = 2;
constexpr uint32_t kWidened = 6;
// Depending on a changed file says this much less than using a changed symbol.
constexpr uint32_t kOnlyByFile = 10;
// A test function that is this much farther than the nearest in its file is not named.
constexpr uint32_t kFunctionSlack = 12;
// A test function that is named after the change counts as this many others.
constexpr double kNamedAfter = 8;

double Odds(uint32_t cost) {
  return std::ldexp(cost % 2 == 0 ? 1 : std::numbers::sqrt2 / 2,
                    -static_cast<int>(std::min(cost, 1000U) / 2));
}

// What a file is about: "cart" for cart.py, test_cart.py, CartTest.java and cart/src/index.ts.
std::string_view SubjectOf(std::string_view path) {
  constexpr std::string_view kEmptyNames[] = {
      "", "index", "__init__", "mod", "lib", "main", "src", "test", "tests", "__tests__", "base"};
  std::string_view name = FileNameOf(path).substr(0, FileNameOf(path).find('.'));
  absl::ConsumePrefix(&name, "test_");
  for (const char* ending : {"_test", "_tests", "_spec", "_unittest", "Test", "Tests", "Spec"}) {
    absl::ConsumeSuffix(&name, ending);
  }
  while (std::ranges::count(kEmptyNames, name) > 0 && !path.empty()) {
    path = FolderOf(path);
    name = FileNameOf(path);
  }
  return absl::StripPrefix(name, "_");
}

// Teams name and place a test after the code that it checks, as against code that it only runs.
double Kinship(std::string_view test, std::string_view changed) {
  const std::string_view subject = SubjectOf(test);
  const std::string_view changed_subject = SubjectOf(changed);
  double kinship = 1;
  if (absl::EqualsIgnoreCase(subject, changed_subject)) {
    kinship = 4;
  } else if (subject == SubjectOf(FolderOf(changed)) ||
             (std::min(subject.size(), changed_subject.size()) > 2 &&
              (absl::StrContains(subject, changed_subject) ||
               absl::StrContains(changed_subject, subject)))) {
    kinship = 2;
  }
  return FileNameOf(FolderOf(test)) == FileNameOf(FolderOf(changed)) ? 1.5 * kinship : kinship;
}

// A test function, too, is often named after the function or the file that it checks.
bool IsNamedAfter(Node test, Node changed) {
  constexpr size_t kShortestName = 4;
  const std::string name = FoldName(test.name());
  return std::ranges::any_of(
      std::array{changed.name(), SubjectOf(changed.path())}, [&](std::string_view subject) {
        return subject.size() >= kShortestName && absl::StrContains(name, FoldName(subject));
      });
}

void AddStep(std::string_view path, std::string_view symbol, v1::Dependence dependence,
             v1::SelectedTest& test) {
  v1::ChainStep& step = *test.add_chain();
  step.set_path(path);
  if (!symbol.empty()) step.set_symbol(symbol);
  step.set_dependence(dependence);
}

// From the seed to `end`.
absl::InlinedVector<Vertex, 16> WayTo(Vertex end, const std::vector<Visit>& visits) {
  absl::InlinedVector<Vertex, 16> way = {end};
  while (const Arc* arc = visits[way.back()].arc) way.push_back(arc->from);
  std::ranges::reverse(way);
  return way;
}

}  // namespace

Reach::Reach(const Project& project, std::span<const Cause> causes, std::span<const Seed> edited)
    : project_(project), cause_of_(project.size()) {
  std::vector<Seed> seeds;
  const auto add = [&](FileNumber file, uint32_t cost, const Cause& cause) {
    if (cause_of_[file] != nullptr) return;
    cause_of_[file] = &cause;
    seeds.push_back({file, cost});
  };
  for (const Cause& cause : causes) {
    if (cause.file) add(*cause.file, 0, cause);
  }
  for (const Cause& cause : causes) {
    for (const FileNumber file : cause.users) add(file, kUser, cause);
  }
  absl::flat_hash_set<std::pair<FileNumber, FileNumber>> widened;
  for (const Cause& cause : causes) {
    const FileRange& range = cause.widened_to;
    if (range.empty() || !widened.emplace(range.front(), range.back()).second) continue;
    for (const FileNumber file : range) {
      // A config in the folder is not changed, and may govern more than the folder.
      if (!project.info(file).Governs()) add(file, kWidened, cause);
    }
  }
  files_ = project.map().files.Spread(seeds);
  symbols_ = project.map().symbols.Spread(edited);
}

// The score is the odds of the nearest use, times the square root of the number of such uses.
Candidate Reach::Weigh(FileNumber test) const {
  Candidate candidate = {test};
  const bool is_all_tests = project_.info(test).among_tests;
  double sum = 0;
  double named = 0;
  for (const Vertex vertex : project_.VerticesOf(test)) {
    const Visit& visit = symbols_[vertex];
    if (!visit.reached() || !(is_all_tests || project_.NodeOf(vertex, test).is_test())) continue;
    sum += Odds(visit.cost);
    if (Odds(visit.cost) > named &&
        IsNamedAfter(project_.NodeOf(vertex, test),
                     project_.NodeOf(visit.origin, project_.FileOf(visit.origin)))) {
      named = Odds(visit.cost);
    }
    if (candidate.nearest == kNoVertex || visit.cost < symbols_[candidate.nearest].cost) {
      candidate.nearest = vertex;
    }
  }
  const Cause& cause = *cause_of_[files_[test].origin];
  const double by_file = Odds(files_[test].cost + (cause.is_code ? kOnlyByFile : 0)) *
                         Kinship(project_.path(test), cause.path);
  if (candidate.nearest != kNoVertex) {
    const Visit& nearest = symbols_[candidate.nearest];
    candidate.score =
        std::sqrt(Odds(nearest.cost) * sum) *
            Kinship(project_.path(test), project_.path(project_.FileOf(nearest.origin))) +
        kNamedAfter * named;
  }
  if (by_file > candidate.score) candidate.nearest = kNoVertex;
  candidate.score += by_file;
  return candidate;
}

std::vector<Candidate> Reach::Tests() const {
  std::vector<Candidate> tests;
  for (const FileNumber test : project_.tests()) {
    if (files_[test].reached()) tests.push_back(Weigh(test));
  }
  std::ranges::stable_sort(tests, std::greater(), &Candidate::score);
  return tests;
}

void Reach::WriteChain(const Candidate& candidate, v1::SelectedTest& test) const {
  const bool by_symbols = candidate.nearest != kNoVertex;
  const std::vector<Visit>& visits = by_symbols ? symbols_ : files_;
  for (const Vertex vertex : WayTo(by_symbols ? candidate.nearest : candidate.file, visits)) {
    if (by_symbols ? !project_.IsNode(vertex) : vertex >= project_.size()) continue;
    const FileNumber file = by_symbols ? project_.FileOf(vertex) : vertex;
    v1::Dependence dependence = visits[vertex].dependence();
    if (const Cause* cause = cause_of_[file];
        test.chain().empty() && cause != nullptr && cause->file != file) {
      AddStep(cause->path, "", v1::DEPENDENCE_CHANGED, test);
      const bool is_widened = !by_symbols && visits[vertex].cost == kWidened;
      dependence = is_widened ? v1::DEPENDENCE_WIDENED : v1::DEPENDENCE_USES;
    }
    const bool is_symbol = by_symbols && vertex != project_.VerticesOf(file).front();
    AddStep(project_.path(file), is_symbol ? project_.NodeOf(vertex, file).qualified_name() : "",
            dependence, test);
  }
}

std::vector<Node> Reach::FunctionsOf(const Candidate& candidate) const {
  if (candidate.nearest == kNoVertex) return {};
  const uint32_t limit = symbols_[candidate.nearest].cost + kFunctionSlack;
  const auto is_membership = [](const Arc& arc) {
    return arc.dependence == v1::DEPENDENCE_SAME_PACKAGE;
  };
  const FileInfo& info = project_.info(candidate.file);
  std::vector<Node> functions;
  for (const Vertex vertex : project_.VerticesOf(candidate.file)) {
    const Visit& visit = symbols_[vertex];
    if (!visit.reached() || visit.cost > limit) continue;
    const Node node = project_.NodeOf(vertex, candidate.file);
    if (IsTestFunction(node, info.family)) {
      functions.push_back(node);
      continue;
    }
    if (!node.is_test()) continue;
    const bool is_only_around =
        visit.arc != nullptr &&
        (is_membership(*visit.arc) || visit.dependence() == v1::DEPENDENCE_IMPORTS);
    // Nothing calls a set-up method or a base class, and yet each test may depend on it.
    const bool has_callers =
        node.kind() != v1::NODE_KIND_FILE &&
        !std::ranges::all_of(project_.map().symbols.ArcsFrom(vertex), is_membership);
    const bool is_nested = !node.is_member() && node.qualified_name() != node.name() &&
                           node.kind() != v1::NODE_KIND_FILE;
    if (!is_only_around && !has_callers && !is_nested) return {};
  }
  return functions;
}

}  // namespace codelore::graph::selection
