#include "services/mcp/render/code/phrases.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "lib/text/lines.h"
#include "lib/text/words.h"
#include "services/mcp/json/json.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMaxDeclarationBytes = 140;

std::string KindWord(v1::NodeKind kind) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::NodeKind_Name(kind), "NODE_KIND_"));
}

// The signature with the qualified name in place of the name, unless it already shows the type, as
// a Go method's does.
std::string Declaration(const v1::Node& node) {
  const std::string_view signature = node.details().signature();
  const std::string_view container =
      absl::StripSuffix(absl::StripSuffix(node.qualified_name(), node.name()), ".");
  std::string_view rest = signature;
  for (auto word = TakeIdentifier(rest); !word.empty(); word = TakeIdentifier(rest)) {
    if (word == container) return std::string(signature);
    const std::string_view through = signature.substr(0, signature.size() - rest.size());
    if (through.ends_with(node.name()) && node.name().ends_with(word)) {
      const std::string_view before = absl::StripSuffix(through, node.name());
      if (before.ends_with('.')) break;  // As in "self.size = 0".
      return absl::StrCat(before, node.qualified_name(), rest);
    }
  }
  return absl::StrCat(KindWord(node.kind()), " ", node.qualified_name(),
                      signature.empty() ? "" : ": ", signature);
}

}  // namespace

std::string Count(size_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Place(const v1::Node& node) {
  if (node.path().empty()) return "package";
  return absl::StrCat(node.path(), ":", std::max(node.start_line(), 1U));
}

std::string PlaceAndName(const v1::Node& node) {
  if (node.kind() == v1::NODE_KIND_FILE) return Place(node);
  return absl::StrCat(Place(node), " ",
                      node.qualified_name().empty() ? node.name() : node.qualified_name());
}

std::string Headline(const v1::Node& node) {
  if (node.path().empty()) return PlaceAndName(node);
  std::string line = Place(node);
  if (node.end_line() > node.start_line()) absl::StrAppend(&line, "-", node.end_line());
  if (node.kind() == v1::NODE_KIND_FILE) return line + " file";
  const size_t max_bytes = std::max(kMaxDeclarationBytes, 2 * node.qualified_name().size());
  return absl::StrCat(line, " ", Excerpt(Declaration(node), max_bytes));
}

std::string Figures(const v1::Node& node) {
  const v1::NodeDetails& details = node.details();
  const bool is_function = details.complexity() > 0;
  std::vector<std::string> figures;
  if (is_function) figures.push_back(absl::StrCat("complexity ", details.complexity()));
  if (is_function || details.callers() > 0) {
    figures.push_back(absl::StrCat("callers ", details.callers()));
  }
  if (is_function) figures.push_back(absl::StrCat("callees ", details.callees()));
  figures.push_back(absl::StrCat("importers ", details.importer_count()));
  return absl::StrJoin(figures, ", ");
}

void AddCorrections(const google::protobuf::Map<std::string, std::string>& corrections,
                    Answer& answer) {
  std::vector<std::string> notes;
  for (const auto& [word, used] :
       std::map<std::string, std::string>(corrections.begin(), corrections.end())) {
    notes.push_back(used.empty() ? absl::StrCat("no indexed code has the word ", Quoted(word))
                                 : absl::StrCat(Quoted(word), " was read as ", Quoted(used)));
  }
  if (!notes.empty()) answer.Add(absl::StrJoin(notes, "; "));
}

void AddFailedLookup(std::string_view asked, const v1::Lookup& lookup, Answer& answer) {
  if (lookup.total() > 0) {
    answer.Add(absl::StrCat(Quoted(asked), " is ambiguous: ", lookup.total(),
                            " symbols match. Ask again with a qualified name or path:line."));
    answer.StartSection("", "namesakes");
    for (const v1::Node& node : lookup.matches()) answer.Add(PlaceAndName(node));
    const size_t unlisted = lookup.total() - lookup.matches_size();
    if (unlisted > 0) answer.Add(absl::StrCat(unlisted, " more are not listed"));
    return;
  }
  answer.Add(absl::StrCat("not found: no symbol or file matches ", Quoted(asked)));
  if (lookup.unresolved_calls() > 0) {
    answer.Add(absl::StrCat(Count(lookup.unresolved_calls(), "unresolved call"),
                            " of that name; search with action \"text\" lists them"));
  }
  answer.StartSection("near names:", "near names");
  for (const v1::Node& node : lookup.suggestions()) answer.Add(PlaceAndName(node));
}

}  // namespace codelore::mcp
