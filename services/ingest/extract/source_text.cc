#include "services/ingest/extract/source_text.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace codelore::ingest {
namespace {

// More than a signature keeps, and far less than a big literal on one line.
constexpr size_t kMaxSignatureSource = 4000;

bool StartsItsLine(Node node, std::string_view file) {
  const size_t before = file.substr(0, node.start()).find_last_not_of(" \t");
  return before == file.npos || file[before] == '\n';
}

void AppendWithoutMarkers(std::string_view comment, std::string& out) {
  comment = absl::StripTrailingAsciiWhitespace(comment);
  const bool is_block = absl::ConsumePrefix(&comment, "/*");
  if (is_block) absl::ConsumeSuffix(&comment, "*/");
  for (std::string_view line : absl::StrSplit(comment, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    line.remove_prefix(std::min(line.find_first_not_of(is_block ? "*!" : "/#!"), line.size()));
    absl::ConsumePrefix(&line, " ");
    absl::StrAppend(&out, line, "\n");
  }
}

// `text` is a copy of the file from byte `start` on.
void BlankComments(Node node, uint32_t start, std::string& text) {
  for (const Node child : node.all_children()) {
    const size_t at = child.start() - start;
    if (at >= text.size()) return;
    if (child.is_comment()) {
      std::fill_n(text.begin() + at, std::min(child.text().size(), text.size() - at), ' ');
    } else {
      BlankComments(child, start, text);
    }
  }
}

}  // namespace

std::string SignatureOf(Node whole, Node body) {
  std::string_view text = whole.text();
  if (body) text = text.substr(0, body.start() - whole.start());
  text = text.substr(0, kMaxSignatureSource);
  if (!body) text = text.substr(0, text.find('\n'));
  std::string signature(text);
  BlankComments(whole, whole.start(), signature);
  absl::StripTrailingAsciiWhitespace(&signature);
  if (!signature.empty() && std::string_view(":={;").find(signature.back()) != text.npos) {
    signature.pop_back();
  }
  return signature;
}

std::string CommentBefore(Node declaration, std::string_view file) {
  std::vector<std::string_view> comments;
  for (Node next = declaration, comment = next.previous(); comment.is_comment();
       next = comment, comment = comment.previous()) {
    // Some grammars count the line break into the comment.
    const uint32_t end =
        comment.start() + absl::StripTrailingAsciiWhitespace(comment.text()).size();
    const bool adjacent = std::ranges::count(file.substr(end, next.start() - end), '\n') <= 1;
    if (!adjacent || !StartsItsLine(comment, file)) break;
    comments.push_back(comment.text());
  }
  std::string text;
  for (auto comment = comments.rbegin(); comment != comments.rend(); ++comment) {
    AppendWithoutMarkers(*comment, text);
  }
  absl::StripAsciiWhitespace(&text);
  return text;
}

std::string Dedent(std::string_view text) {
  const std::vector<std::string_view> lines = absl::StrSplit(text, '\n');
  size_t shared = text.npos;
  for (size_t i = 1; i < lines.size(); ++i) {
    shared = std::min(shared, lines[i].find_first_not_of(" \t\r"));
  }
  std::string result;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = lines[i].substr(i == 0 ? 0 : std::min(shared, lines[i].size()));
    absl::StrAppend(&result, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  absl::StripAsciiWhitespace(&result);
  return result;
}

}  // namespace codelore::ingest
