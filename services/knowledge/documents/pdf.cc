#include "services/knowledge/documents/pdf.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "lib/encoding/utf8.h"
#include "lib/process/child_process.h"
#include "lib/status/macros.h"
#include "lib/text/lines.h"
#include "services/knowledge/documents/document.h"
#include "services/knowledge/documents/page_layout.h"

namespace codelore::knowledge {
namespace {

constexpr absl::Duration kLongestRun = absl::Seconds(45);
constexpr size_t kMostMemory = 1'000'000'000;
constexpr size_t kMostPages = 5000;
constexpr size_t kMostOutputBytes = 300'000'000;  // Each word comes with some 90 bytes of markup.
constexpr size_t kLongestOutputLine = 1'000'000;

// The text between `before` and the next `after`; empty if there is none.
std::string_view Between(std::string_view line, std::string_view before, char after) {
  const size_t start = line.find(before);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + before.size());
  return line.substr(0, line.find(after));
}

double Measure(std::string_view line, std::string_view attribute) {
  double value = 0;
  return absl::SimpleAtod(Between(line, attribute, '"'), &value) && std::abs(value) < 1e6 ? value
                                                                                          : 0;
}

std::string Unescape(std::string_view text) {
  std::string plain = ToValidUtf8(text);
  if (!absl::StrContains(plain, '&')) return plain;
  return absl::StrReplaceAll(plain, {{"&amp;", "&"},
                                     {"&lt;", "<"},
                                     {"&gt;", ">"},
                                     {"&quot;", "\""},
                                     {"&apos;", "'"},
                                     {"&#34;", "\""}});
}

// Reads the output of `pdftotext -bbox` as it comes. It has one element a line, but is not always
// valid XML.
class WordListReader {
 public:
  absl::Status Take(std::string_view bytes) {
    output_bytes_ += bytes.size();
    pending_ += bytes;
    std::string_view rest = pending_;
    for (size_t end; (end = rest.find('\n')) != std::string_view::npos;
         rest.remove_prefix(end + 1)) {
      ReadLine(absl::StripLeadingAsciiWhitespace(rest.substr(0, end)));
    }
    pending_.erase(0, pending_.size() - rest.size());
    if (pages.size() > kMostPages) {
      return absl::InvalidArgumentError(
          absl::StrCat("the PDF is over the limit of ", kMostPages, " pages"));
    }
    if (text_bytes_ > kLargestDocumentText || output_bytes_ > kMostOutputBytes ||
        pending_.size() > kLongestOutputLine) {
      return absl::InvalidArgumentError(absl::StrCat("the PDF's text is over the limit of ",
                                                     kLargestDocumentText / 1'000'000, " MB"));
    }
    return absl::OkStatus();
  }

  std::vector<Page> pages;
  std::string title;
  std::string author;

 private:
  void ReadLine(std::string_view line) {
    if (line.starts_with("<word ") && !pages.empty()) {
      const std::string word = Unescape(Between(line, ">", '<'));
      if (absl::StripAsciiWhitespace(word).empty()) return;
      text_bytes_ += word.size() + 1;
      pages.back().AddWord(word, {Measure(line, "xMin=\""), Measure(line, "yMin=\""),
                                  Measure(line, "xMax=\""), Measure(line, "yMax=\"")});
    } else if (line.starts_with("<page ")) {
      pages.push_back({.height = Measure(line, "height=\"")});
    } else if (line.starts_with("<title>")) {
      title = CleanText(Unescape(Between(line, ">", '<')));
    } else if (line.starts_with("<meta name=\"Author\"")) {
      author = CleanText(Unescape(Between(line, "content=\"", '"')));
    }
  }

  std::string pending_;
  size_t output_bytes_ = 0;
  size_t text_bytes_ = 0;
};

absl::Status Explain(const absl::StatusOr<ChildOutcome>& outcome) {
  if (absl::IsNotFound(outcome.status())) {
    return absl::FailedPreconditionError(
        "reading a PDF needs pdftotext, which is not on PATH; install Poppler (the package "
        "poppler-utils or poppler), then run `codelore stop` if that changed PATH");
  }
  if (absl::IsDeadlineExceeded(outcome.status())) {
    return absl::DeadlineExceededError("the PDF took too long to read; split it into parts");
  }
  if (!outcome.ok() || outcome->exit_code == 0) return outcome.status();
  if (outcome->exit_code == 3 || absl::StrContains(outcome->errors, "Incorrect password")) {
    return absl::InvalidArgumentError("the PDF is encrypted; save a copy without the password");
  }
  if (outcome->exit_code < 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the PDF is damaged, or needs more memory than the limit of ", kMostMemory / 1'000'000,
        " MB: pdftotext ended by signal ", -outcome->exit_code));
  }
  const std::string errors = ToValidUtf8(outcome->errors);
  return absl::InvalidArgumentError(
      absl::StrCat("the PDF is damaged: ", Excerpt(LineReader(errors).Line(1), 200)));
}

void WarnOfEmptyPages(size_t page_count, Outline& outline) {
  constexpr size_t kMostListed = 10;
  std::vector<bool> has_text(page_count + 1);
  for (const Block& block : outline.blocks) has_text[block.page] = true;
  std::vector<size_t> empty;
  for (size_t page = 1; page <= page_count; ++page) {
    if (!has_text[page]) empty.push_back(page);
  }
  if (empty.empty()) return;
  const size_t listed = std::min(empty.size(), kMostListed);
  outline.warnings.push_back(absl::StrCat(
      "no text on ", empty.size() == 1 ? "page " : "pages ",
      absl::StrJoin(empty.begin(), empty.begin() + listed, ", "),
      listed < empty.size() ? absl::StrCat(" and ", empty.size() - listed, " more") : "",
      ", which may be scanned"));
}

absl::StatusOr<Outline> OutlineOf(WordListReader reader) {
  const size_t page_count = reader.pages.size();
  Outline outline{.blocks = LayOut(std::move(reader.pages)),
                  .fallback_title = reader.title,
                  .fallback_author = reader.author};
  if (outline.blocks.empty()) {
    return absl::InvalidArgumentError(
        "the PDF has no text; if it is scanned, run OCR on it first, as with ocrmypdf");
  }
  WarnOfEmptyPages(page_count, outline);
  return outline;
}

}  // namespace

absl::StatusOr<Outline> ReadWordList(std::string_view output) {
  WordListReader reader;
  RETURN_IF_ERROR(reader.Take(output));
  return OutlineOf(std::move(reader));
}

absl::StatusOr<Outline> ReadPdf(std::string_view bytes, absl::Time deadline) {
  // Poppler would read what is left of a truncated file without a word.
  const size_t end = bytes.find_last_not_of(std::string_view("\0 \r\n", 4));
  const size_t mark = bytes.rfind("%%EOF");
  if (mark == std::string_view::npos || end - mark > 1024) {
    return absl::InvalidArgumentError("the PDF is truncated: it has no end-of-file mark");
  }
  WordListReader reader;
  // In the order of writing, unlike that of Poppler's guess, both columns and table rows stay
  // whole.
  const absl::StatusOr<ChildOutcome> outcome =
      RunChild({"pdftotext", "-raw", "-bbox", "-enc", "UTF-8", "-", "-"}, bytes,
               {std::min(deadline, absl::Now() + kLongestRun), kMostMemory},
               [&](std::string_view output) { return reader.Take(output); });
  RETURN_IF_ERROR(Explain(outcome));
  ASSIGN_OR_RETURN(Outline outline, OutlineOf(std::move(reader)));
  if (absl::StrContains(outcome->errors, "Syntax Error")) {
    outline.warnings.emplace_back("the PDF has errors, so some of its text may be missing");
  }
  return outline;
}

}  // namespace codelore::knowledge
