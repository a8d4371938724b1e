#include "services/mcp/render/code/relations.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/text/lines.h"
#include "lib/text/tokens.h"
#include "services/mcp/json/json.h"
#include "services/mcp/render/code/phrases.h"
#include "services/mcp/render/code/summary.h"
#include "services/mcp/render/name_some.h"

namespace codelore::mcp {
namespace {

using Subjects = google::protobuf::RepeatedPtrField<v1::Subject>;

constexpr size_t kTokensOfShortRow = 20;
constexpr size_t kMaxFirstPageRows = 5000;
constexpr int kMaxNamedFiles = 8;

// "src/app.py:12 main": where the edge is written, and in what.
std::string Site(const v1::Relation& row) {
  std::string site = absl::StrCat(row.path(), ":", std::max(row.line(), 1U));
  if (row.node().kind() != v1::NODE_KIND_FILE) {
    absl::StrAppend(&site, " ", row.node().qualified_name());
  }
  return site;
}

std::string Via(const v1::Relation& row) {
  return row.via().empty() ? "" : absl::StrCat(" (depth ", row.depth(), ", via ", row.via(), ")");
}

std::string Text(const v1::Relation& row) {
  return row.text().empty() ? "" : absl::StrCat(": ", row.text());
}

std::string TestRow(const v1::Relation& row) {
  std::vector<std::string> notes;
  if (row.depth() == 0) notes.emplace_back("changed");
  if (row.kind() == v1::EDGE_KIND_IMPORTS) notes.emplace_back("by import");
  if (row.certainty() == v1::CERTAINTY_POSSIBLE) notes.emplace_back("possible");
  if (row.depth() > 1) notes.push_back(absl::StrCat("depth ", row.depth(), ", via ", row.via()));
  if (row.more() > 0) notes.push_back(absl::StrCat(row.more(), " more in the file"));
  return notes.empty() ? Site(row) : absl::StrCat(Site(row), " (", absl::StrJoin(notes, ", "), ")");
}

std::string RowText(v1::GroupKind kind, const v1::Relation& row) {
  const v1::Node& node = row.node();
  switch (kind) {
    case v1::GROUP_KIND_CALLEES:
    case v1::GROUP_KIND_POSSIBLE_CALLEES:
      return absl::StrCat(PlaceAndName(node),
                          row.depth() > 1 ? Via(row) : absl::StrCat(" (line ", row.line(), ")"));
    case v1::GROUP_KIND_UNRESOLVED_CALLEES:
      return absl::StrCat(row.path(), ":", row.line(), " ", node.name());
    case v1::GROUP_KIND_SUPERTYPES:
    case v1::GROUP_KIND_SUBTYPES:
    case v1::GROUP_KIND_IMPORTS:
      return PlaceAndName(node) + Via(row);
    case v1::GROUP_KIND_MEMBERS: {
      v1::Node member = node;
      member.mutable_details()->set_signature(row.text());
      return Headline(member);
    }
    case v1::GROUP_KIND_PATH:
    case v1::GROUP_KIND_REVERSE_PATH:
      return absl::StrCat(row.path(), ":", row.line(), " ", row.via(),
                          row.certainty() == v1::CERTAINTY_POSSIBLE ? " -possible-> " : " -> ",
                          PlaceAndName(node), Text(row));
    case v1::GROUP_KIND_TESTS:
      return TestRow(row);
    default:
      return absl::StrCat(Site(row), Via(row), Text(row));
  }
}

struct Block {
  const v1::Group* group;
  std::string heading;
  std::vector<std::string> rows;
  size_t on_first_page = 0;
};

std::vector<Block> MakeBlocks(const Subjects& subjects) {
  std::vector<Block> blocks;
  for (const v1::Subject& subject : subjects) {
    const std::string owner = subjects.size() > 1 ? ", for " + PlaceAndName(subject.node()) : "";
    for (const v1::Group& group : subject.groups()) {
      Block block{&group, absl::StrCat(WordsFor(group.kind()).heading, owner, ":")};
      for (const v1::Relation& row : group.rows()) block.rows.push_back(RowText(group.kind(), row));
      blocks.push_back(std::move(block));
    }
  }
  return blocks;
}

// Takes rows in the order of their positions while they fit.
void FillFirstPage(std::vector<Block>& blocks, size_t used, size_t budget) {
  for (uint32_t position = 0; position < FirstPageRows(budget); ++position) {
    const auto block = std::ranges::find_if(blocks, [&](const Block& each) {
      return each.on_first_page < each.rows.size() &&
             each.group->rows(each.on_first_page).position() == position;
    });
    if (block == blocks.end()) return;
    if (block->on_first_page == 0) used += EstimateTokens(block->heading) + 1;
    used += EstimateTokens(block->rows[block->on_first_page]) + 1;
    if (used > budget) return;
    ++block->on_first_page;
  }
}

size_t TokensSoFar(const Answer& answer) {
  size_t tokens = 0;
  for (const Answer::Section& section : answer.sections()) {
    for (const std::string& item : section.items) tokens += EstimateTokens(item) + 1;
  }
  return tokens;
}

// `is_partial`: only the first page's window was asked for.
void AddGroups(const Subjects& subjects, bool is_partial, size_t budget, Answer& answer) {
  std::vector<Block> blocks = MakeBlocks(subjects);
  FillFirstPage(blocks, TokensSoFar(answer), budget);
  const Block* open = nullptr;
  const auto add = [&](Block& block, size_t begin, size_t end) {
    if (std::exchange(open, &block) != &block) {
      answer.StartSection(block.heading, absl::StrCat(WordsFor(block.group->kind()).row, "s"));
    }
    for (size_t i = begin; i < end; ++i) answer.Add(std::move(block.rows[i]));
  };
  for (Block& block : blocks) {
    if (block.on_first_page > 0) add(block, 0, block.on_first_page);
  }
  for (Block& block : blocks) {
    if (block.on_first_page == block.group->total()) continue;
    add(block, block.on_first_page, block.rows.size());
    const size_t missing = block.group->total() - block.rows.size();
    if (missing > 0 && is_partial) answer.AddUnfetched(missing);
    if (missing > 0 && !is_partial) answer.Add(absl::StrCat(missing, " more are not listed"));
  }
}

void AddSubject(const v1::Subject& subject, Answer& answer) {
  const v1::Node& node = subject.node();
  const std::string summary = Summarize(subject);
  if (!node.has_details()) return answer.Add(absl::StrCat(PlaceAndName(node), ": ", summary));
  std::vector<std::string> lines = {absl::StrCat(Headline(node), " [", Figures(node), "]")};
  if (node.kind() == v1::NODE_KIND_PACKAGE && !node.details().signature().empty()) {
    lines.push_back(absl::StrCat(node.details().signature(), "; if it is installed, rev ",
                                 Quoted(absl::StrCat("deps:", node.name())), " searches it"));
  }
  if (!node.details().decorators().empty()) {
    lines.push_back("decorators: " +
                    Excerpt(absl::StrJoin(node.details().decorators(), ", "), 200));
  }
  if (!node.details().docstring().empty()) lines.push_back(node.details().docstring());
  if (!summary.empty()) lines.push_back(summary);
  answer.Add(absl::StrJoin(lines, "\n  "));
}

// False if there is no subject to go on with.
bool AddSubjects(std::string_view asked, const v1::Lookup& lookup, const Subjects& subjects,
                 Answer& answer) {
  if (subjects.empty()) {
    AddFailedLookup(asked, lookup, answer);
    return false;
  }
  if (subjects.size() > 1) {
    answer.Add(absl::StrCat(subjects.size(), " symbols match ", Quoted(asked),
                            "; each is answered apart:"));
  }
  for (const v1::Subject& subject : subjects) AddSubject(subject, answer);
  return true;
}

void AddChangedFiles(const v1::GetImpactResponse& response, Answer& answer) {
  if (response.changed_total() == 0) return answer.Add("no file changed");
  answer.Add(
      absl::StrCat(Count(response.changed_total(), "changed file"), ": ",
                   NameSome(response.changed_files(), kMaxNamedFiles, response.changed_total())));
  if (response.unjudged_total() > 0) {
    answer.Add(absl::StrCat(
        "could not tell what depends on files that are missing, skipped or not parsed: ",
        NameSome(response.unjudged_files(), kMaxNamedFiles, response.unjudged_total())));
  }
  const bool has_rows = response.total_rows() > 0;
  if (has_rows || response.unjudged_total() < response.changed_total()) {
    answer.Add(Summarize(response.subjects(0)));
  }
}

}  // namespace

uint32_t FirstPageRows(size_t budget) {
  return std::min(budget / kTokensOfShortRow + 1, kMaxFirstPageRows);
}

Answer RenderRelations(const v1::GetRelationsRequest& request,
                       const v1::GetRelationsResponse& response, size_t budget) {
  Answer answer;
  const v1::Lookup& target = response.target();
  if (response.symbol().total() > 0 && response.has_target() && target.total() == 0) {
    AddFailedLookup(request.target(), target, answer);
    return answer;
  }
  if (!AddSubjects(request.symbol(), response.symbol(), response.subjects(), answer)) return answer;
  if (target.total() > 1) {
    answer.Add(absl::StrCat(target.total(), " symbols match the target ", Quoted(request.target()),
                            "; a path leads to the nearest"));
  }
  AddGroups(response.subjects(), request.window().limit() > 0, budget, answer);
  return answer;
}

Answer RenderImpact(const v1::GetImpactRequest& request, const v1::GetImpactResponse& response,
                    size_t budget) {
  Answer answer;
  if (request.symbol().empty()) {
    AddChangedFiles(response, answer);
  } else if (!AddSubjects(request.symbol(), response.symbol(), response.subjects(), answer)) {
    return answer;
  }
  AddGroups(response.subjects(), request.window().limit() > 0, budget, answer);
  return answer;
}

}  // namespace codelore::mcp
