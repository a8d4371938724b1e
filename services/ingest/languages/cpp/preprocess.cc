#include "services/ingest/languages/cpp/preprocess.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "services/ingest/languages/cpp/grammar_gaps.h"
#include "services/ingest/languages/cpp/lexer.h"
#include "services/ingest/languages/cpp/macro_uses.h"
#include "services/ingest/languages/cpp/platforms.h"

namespace codelore::ingest::cpp {
namespace {

using Lexemes = std::span<const Lexeme>;

// Carries out the directives, and keeps the lexemes that the parser is to see.
class DirectiveReader {
 public:
  explicit DirectiveReader(Preprocessed& out) : out_(out) {}

  std::vector<Lexeme> Run() && {
    for (const Lexeme& lexeme : Lex(out_.source)) {
      if (lexeme.Is(Lexeme::Kind::kDirective)) {
        Read(lexeme.text);
      } else if (dead_levels_ > 0) {
        out_.Replace(lexeme.text);
      } else {
        depth_ += (lexeme == "{" || lexeme == "(") - (lexeme == "}" || lexeme == ")");
        kept_.push_back(lexeme);
      }
    }
    return std::move(kept_);
  }

 private:
  // A place in `kept_`, and how many brackets are open there.
  struct Mark {
    size_t index = 0;
    int depth = 0;
  };

  // An #if that is open.
  struct Group {
    // Where its live branches start.
    std::vector<Mark> borders;
    bool linux_has_chosen = false;
    // The directive of the current branch, if that is an outermost foreign one.
    std::string_view foreign_since;
  };

  void Read(std::string_view directive) {
    out_.Replace(directive);
    const std::vector<Lexeme> words = Lex(directive.substr(1));
    if (words.empty()) return;
    const std::string_view verb = words[0].text;
    const Lexemes rest = Lexemes(words).subspan(1);
    if (verb.starts_with("if")) {
      Open(/*is_dead=*/rest.size() == 1 && rest[0] == "0");
      NotePlatform(directive, verb, rest);
    } else if (verb.starts_with("el")) {
      StartAlternative();
      NotePlatform(directive, verb, rest);
    } else if (verb == "endif") {
      EndForeignBranch(directive);
      Close();
    } else if (dead_levels_ == 0 && !rest.empty()) {
      if (verb == "include" || verb == "import") ReadInclude(rest);
      if (verb == "define" && rest[0].is_word()) ReadDefine(directive, rest);
    }
  }

  void ReadInclude(Lexemes words) {
    const std::string_view text = Spanning(words.front().text, words.back().text);
    if (text[0] != '"' && text[0] != '<') return;
    const size_t end = text.find_first_of("\">", 1);
    if (end != text.npos && end > 1) out_.includes.push_back(text.substr(0, end));
  }

  void ReadDefine(std::string_view directive, Lexemes words) {
    MacroDefinition macro = {
        .directive = directive, .name = words[0].text, .has_body = words.size() > 1};
    if (macro.has_body && words[1] == "(" && words[1].text.begin() == macro.name.end()) {
      const auto close = std::ranges::find(words, ")", &Lexeme::text);
      if (close != words.end()) macro.parameters = Spanning(words[1].text, close->text);
    }
    out_.macros.push_back(macro);
    // The parser then ties the comment above to it.
    constexpr std::string_view kStub = "#define M\n";
    const size_t start = out_.OffsetOf(directive);
    const bool is_between_items = kept_.empty() || kept_.back() == ";" || kept_.back() == "}";
    if (is_between_items && directive.size() >= kStub.size()) {
      out_.copy.replace(start, kStub.size(), kStub);
    }
  }

  void NotePlatform(std::string_view directive, std::string_view verb, Lexemes condition) {
    if (groups_.empty()) return;
    EndForeignBranch(directive);
    Group& group = groups_.back();
    std::optional<bool> holds = HoldsOnLinux(condition);
    if (holds && verb.ends_with("ndef")) holds = !*holds;
    if (!in_foreign_branch_ && (group.linux_has_chosen || holds == false)) {
      in_foreign_branch_ = true;
      group.foreign_since = directive;
    }
    group.linux_has_chosen |= holds == true;
  }

  void EndForeignBranch(std::string_view directive) {
    if (groups_.empty() || groups_.back().foreign_since.empty()) return;
    out_.foreign.push_back(Spanning(std::exchange(groups_.back().foreign_since, {}), directive));
    in_foreign_branch_ = false;
  }

  void Open(bool is_dead) {
    if (dead_levels_ > 0 || is_dead) ++dead_levels_;
    groups_.push_back({.borders = {Here()}});
  }

  void StartAlternative() {
    if (groups_.empty() || dead_levels_ > 1) return;
    if (dead_levels_ == 0) groups_.back().borders.push_back(Here());
    dead_levels_ = 0;
  }

  void Close() {
    if (groups_.empty()) return;
    if (dead_levels_ > 0) --dead_levels_;
    std::vector<Mark> borders = std::move(groups_.back().borders);
    groups_.pop_back();
    borders.push_back(Here());
    for (size_t i = 1; i < borders.size(); ++i) {
      if (!IsWhole(borders[i - 1], borders[i])) return DropFrom(borders[1]);
    }
  }

  // Whether another branch can follow this one as more of the same list.
  bool IsWhole(Mark begin, Mark end) const {
    if (begin.index == end.index) return true;
    const Lexeme& first = kept_[begin.index];
    const Lexeme& last = kept_[end.index - 1];
    const bool continues_code =
        begin.index > 0 && (kept_[begin.index - 1] == "=" || kept_[begin.index - 1] == "do");
    if (begin.depth != end.depth || continues_code || first == "else" || first == ":") return false;
    return last == ";" || last == "}" || last == "," ||
           (last.starts_line && LooksLikeMacro(last.text));
  }

  void DropFrom(Mark mark) {
    for (const Lexeme& lexeme : Lexemes(kept_).subspan(mark.index)) out_.Replace(lexeme.text);
    kept_.resize(mark.index);
    depth_ = mark.depth;
  }

  Mark Here() const { return {kept_.size(), depth_}; }

  Preprocessed& out_;
  std::vector<Lexeme> kept_;
  int depth_ = 0;
  std::vector<Group> groups_;
  bool in_foreign_branch_ = false;
  // How many of the innermost groups are, or are inside, the first branch of an `#if 0`.
  int dead_levels_ = 0;
};

}  // namespace

void Preprocessed::Replace(std::string_view part, std::string_view text) {
  char* const begin = copy.data() + OffsetOf(part);
  std::fill_n(begin, part.size(), ' ');
  std::ranges::copy(text.substr(0, part.size()), begin);
}

bool Preprocessed::IsForeign(uint32_t offset) const {
  const auto after = std::ranges::upper_bound(
      foreign, offset, {}, [&](std::string_view branch) { return OffsetOf(branch); });
  return after != foreign.begin() && offset < OffsetOf(after[-1]) + after[-1].size();
}

bool Preprocessed::IsMostlyForeign() const {
  size_t size = 0;
  for (const std::string_view branch : foreign) size += branch.size();
  return size > source.size() / 3 * 2;
}

Preprocessed Preprocess(std::string_view source) {
  Preprocessed out = {.source = source, .copy = std::string(source)};
  const std::vector<Lexeme> lexemes = DirectiveReader(out).Run();
  RewriteGrammarGaps(lexemes, out);
  RewriteMacroUses(lexemes, out);
  return out;
}

}  // namespace codelore::ingest::cpp
