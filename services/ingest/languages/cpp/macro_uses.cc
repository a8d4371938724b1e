#include "services/ingest/languages/cpp/macro_uses.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/ingest/languages/cpp/nesting.h"

namespace codelore::ingest::cpp {
namespace {

using enum Lexeme::Kind;
using Place = Nesting::Place;

// No rule reads further ahead than this many lexemes.
constexpr size_t kMaxLookahead = 64;
constexpr Lexeme kSemicolon = {kPunctuation, false, ";"};

bool IsMacro(const Lexeme& lexeme) { return lexeme.Is(kName) && LooksLikeMacro(lexeme.text); }
bool IsPlainName(const Lexeme& lexeme) { return lexeme.Is(kName) && !LooksLikeMacro(lexeme.text); }
bool IsIndirection(const Lexeme& lexeme) { return lexeme == "*" || lexeme == "&"; }

bool EndsType(const Lexeme& lexeme) {
  return lexeme.Is(kName) || lexeme.Is(kBuiltinType) || IsIndirection(lexeme) || lexeme == ">";
}

class MacroRewriter {
 public:
  MacroRewriter(std::span<const Lexeme> lexemes, Preprocessed& out)
      : lexemes_(lexemes), out_(out), closers_(lexemes.size()) {
    std::vector<size_t> open;
    for (size_t i = 0; i < lexemes.size(); ++i) {
      if (At(i) == "(" || At(i) == "{" || At(i) == "[") open.push_back(i);
      if (open.empty() || (At(i) != ")" && At(i) != "}" && At(i) != "]")) continue;
      closers_[open.back()] = i;
      open.pop_back();
    }
  }

  void Run() {
    for (size_t i = 0; i < lexemes_.size();) {
      const size_t next = At(i).Is(kName) ? Rewrite({i, EndOfUse(i)}) : i;
      if (next == i) nesting_.Advance(At(i));
      if (!terminated_.empty() && terminated_.back() == i) {
        terminated_.pop_back();
        nesting_.Advance(kSemicolon);
      }
      i = std::max(next, i + 1);
    }
  }

 private:
  // The lexemes from `begin` up to `end`.
  struct Span {
    size_t size() const { return end - begin; }

    size_t begin;
    size_t end;
  };

  const Lexeme& At(size_t index) const {
    static constexpr Lexeme kNone;
    return index < lexemes_.size() ? lexemes_[index] : kNone;
  }
  std::string_view TextOf(Span span) const {
    return Spanning(At(span.begin).text, At(span.end - 1).text);
  }
  size_t EndOfUse(size_t name) const {
    return At(name + 1) == "(" && At(closers_[name + 1]) == ")" && closers_[name + 1] > name
               ? closers_[name + 1] + 1
               : name + 1;
  }

  std::vector<Span> Arguments(Span use) const {
    std::vector<Span> arguments;
    for (size_t begin = use.begin + 2, i = begin; i < use.end; i = std::max(i, closers_[i]) + 1) {
      if (At(i) != "," && i + 1 != use.end) continue;
      if (i > begin) arguments.push_back({begin, i});
      begin = i + 1;
    }
    return arguments;
  }

  // `use` is a name, with its arguments if it has any. Returns where to go on from; if that is the
  // name itself, it still stands.
  size_t Rewrite(Span use) {
    const Nesting::Statement& statement = nesting_.statement();
    if (statement.open_template_brackets > 0) return use.begin;
    if (IsAccessLabel(use)) return Hide({use.begin, use.end + !statement.has_started}, false);
    const bool is_macro = IsMacro(At(use.begin)) && At(use.begin) != nesting_.class_name();
    if (is_macro && !StartsListItem() && IsAnnotation(use))
      return Hide(use, /*is_annotation=*/true);
    if (nesting_.holds_declarations() && !statement.has_started) {
      return is_macro ? RewriteDeclaration(use) : use.begin;
    }
    if (nesting_.place() == Place::kBody && !statement.has_started) {
      if (is_macro && use.size() == 1 && (StandsAlone(use) || At(use.end) == "{"))
        return Hide(use, false);
      if (is_macro && RewriteAssignment(use)) return use.begin + 2;
      if (use.size() > 1 && (At(use.end) == "{" || (is_macro && StandsAlone(use)))) Terminate(use);
      if (is_macro) HideTypeArguments(use);
    } else if (is_macro && StartsListItem() && At(use.end).starts_line && At(use.end).Is(kName)) {
      return Hide(use, false);
    } else if (IsOperand() && At(use.end) != "(" && At(use.begin - 3) != "using") {
      HideTypeArguments(use);
    }
    return use.begin;
  }

  // Qt's `signals:` and `public slots:`.
  bool IsAccessLabel(Span use) const {
    if (nesting_.place() != Place::kClass || At(use.end) != ":" || use.size() > 1) return false;
    const Nesting::Statement& statement = nesting_.statement();
    return !statement.has_started || statement.last == "public" || statement.last == "protected" ||
           statement.last == "private";
  }

  bool StartsListItem() const {
    return nesting_.place() == Place::kList && !nesting_.statement().has_started;
  }

  bool IsOperand() const {
    const Nesting::Statement& statement = nesting_.statement();
    return statement.last == "return" || statement.last == "=" ||
           (nesting_.place() == Place::kParentheses && !statement.has_started);
  }

  bool IsAnnotation(Span use) const {
    const Nesting::Statement& statement = nesting_.statement();
    const Lexeme& next = At(use.end);
    if (statement.follows_parameters) return true;
    if (statement.last.Is(kClassKey)) return NamesClass(use.end);
    if (statement.last == "}" && !statement.class_key.empty() && use.size() > 1) return true;
    if (statement.has_assignment) return false;
    if (!statement.has_started) {
      // The calling convention in `int (WINAPI *name)(void)`.
      if (nesting_.place() == Place::kParentheses && next == "*" && At(use.end + 2) == ")" &&
          At(use.end + 3) == "(" && At(use.begin - 1) == "(" && EndsType(At(use.begin - 2))) {
        return true;
      }
      const bool may_be_statement = nesting_.place() == Place::kBody && use.size() > 1;
      return !may_be_statement && StartsDeclaration(use.end);
    }
    // Between a type and its name, or after both.
    if (nesting_.holds_declarations() && (next.Is(kBuiltinType) || next.Is(kSpecifier)))
      return true;
    const bool precedes_name = use.size() == 1
                                   ? IsPlainName(next)
                                   : nesting_.holds_declarations() && NamesFunction(use.end);
    if (precedes_name && EndsType(statement.last)) return true;
    const bool follows_name = (statement.last == "]" && statement.before_last != "]") ||
                              (statement.last.Is(kName) && EndsType(statement.before_last)) ||
                              (statement.last.Is(kName) && nesting_.place() == Place::kList);
    return follows_name && (next == ";" || next == "=" || next == "{" || next == "," ||
                            next == ")" || IsMacro(next));
  }

  // Whether what follows `class MACRO` is the class's name, and not a variable's.
  bool NamesClass(size_t at) const {
    const size_t limit = at + kMaxLookahead;
    while (at < limit && IsMacro(At(at)) && At(EndOfUse(at)).Is(kName)) at = EndOfUse(at);
    if (!At(at).Is(kName)) return false;
    const Lexeme& next = At(at + 1);
    return next == "{" || next == ":" || next == "final" || next == "::" || next == "<" ||
           (next == ";" && nesting_.statement().last == "class");
  }

  // Whether a declaration with a type of its own, or one that needs none, starts here.
  bool StartsDeclaration(size_t at) const {
    const size_t limit = at + kMaxLookahead;
    while (at < limit && At(at).Is(kQualifier)) ++at;
    const Lexeme& first = At(at);
    if (first.Is(kSpecifier) || first.Is(kBuiltinType) || first.Is(kClassKey)) return true;
    if (first == "[") return At(at + 1) == "[";
    if (first == "~") return nesting_.holds_declarations();
    if (!first.Is(kName)) return false;
    if (nesting_.holds_declarations() && NamesConstructor(at)) return true;
    if (IsMacro(first) && At(at + 1) == "(")
      return At(EndOfUse(at)).is_word() && !At(at).starts_line;
    const size_t after = EndOfName(at);
    if (IsMacro(At(after)) && IsMacro(first)) return true;
    if (At(after).Is(kBuiltinType) || At(after).Is(kSpecifier)) return IsMacro(first);
    if (IsMacro(At(after))) return At(after + 1).Is(kName) || NamesFunction(EndOfUse(after));
    return At(after).Is(kName) || At(after).Is(kQualifier) || IsIndirection(At(after)) ||
           (At(after) == "operator" && At(after - 1) != "::");
  }

  // Past a name such as `a::b<c>::d`.
  size_t EndOfName(size_t at) const {
    const size_t limit = at + kMaxLookahead;
    int open = 0;
    for (++at; at < limit && At(at) != ";"; ++at) {
      const bool continues =
          At(at) == "<" || At(at) == "::" || (At(at - 1) == "::" && At(at).Is(kName));
      if (open == 0 && !continues) break;
      open += (At(at) == "<") - (At(at) == ">");
    }
    return at;
  }

  // Whether the use is all there is to its statement, though no semicolon follows.
  bool StandsAlone(Span use) const {
    const Lexeme& next = At(use.end);
    if (next.Is(kEnd) || next == "}") return true;
    // A result type may have a line of its own.
    const bool is_type = nesting_.holds_declarations() && NamesFunction(use.end);
    return next.starts_line && next.is_word() && !is_type;
  }

  bool NamesFunction(size_t at) const {
    return IsPlainName(At(at)) && At(EndOfName(at)) == "(" && !NamesConstructor(at);
  }

  // Or a destructor outside its class.
  bool NamesConstructor(size_t at) const {
    const size_t after = EndOfName(at);
    const std::string_view type = after > at + 2 ? At(after - 3).text : nesting_.class_name();
    return At(after) == "~" || (At(after) == "(" && At(after - 1) == type);
  }

  // The macro is the first thing in a declaration.
  size_t RewriteDeclaration(Span use) {
    const Lexeme& next = At(use.end);
    if (use.size() == 1) return StandsAlone(use) ? Hide(use, false) : use.begin;
    const bool wraps_head = At(use.end - 2) == ")" && StartsDeclaration(use.begin + 2);
    if (wraps_head && Arguments(use).size() == 1) return Unwrap(use);
    if (next == "{") return RewriteHead(use);
    if (NamesFunction(use.end)) return UnwrapType(use);
    if (next != ";" && !StandsAlone(use)) return use.begin;
    // What is left parses as a call, so the names in it are seen.
    const bool is_call = nesting_.place() == Place::kNamespace && next == ";" &&
                         !nesting_.statement().last.is_word() && HasOnlyExpressions(use);
    if (is_call) return use.begin;
    if (nesting_.statement().last.is_word()) out_.Replace(nesting_.statement().last.text);
    if (next == ";") out_.Replace(next.text);
    Hide(use, false);
    nesting_.Advance(kSemicolon);
    return use.end + (next == ";");
  }

  bool HasOnlyExpressions(Span use) const {
    for (size_t i = use.begin + 2; i + 1 < use.end; ++i) {
      const bool is_missing =
          (At(i) == "," || IsIndirection(At(i))) && (At(i + 1) == "," || At(i + 1) == ")");
      const bool is_declaration = At(i).is_word() && (!At(i).Is(kName) || At(i + 1).is_word());
      if (is_missing || is_declaration || At(i) == "<") return false;
    }
    return At(use.begin + 2) != ",";
  }

  size_t RewriteHead(Span use) {
    constexpr std::string_view kHead = "T f(";
    const std::string_view before_closer = Spanning(At(use.begin).text, At(use.end - 2).text);
    if (before_closer.size() < kHead.size()) return use.begin;
    MacroHead& head = out_.heads[out_.OffsetOf(At(use.end - 1).text)];
    head.name = At(use.begin).text;
    for (const Span argument : Arguments(use)) head.arguments.push_back(TextOf(argument));
    out_.Replace(before_closer, kHead);
    out_.hidden.push_back({head.name, TextOf(use)});
    return use.begin;
  }

  size_t UnwrapType(Span use) {
    if (Arguments(use).size() != 1 || !At(use.begin + 2).is_word()) return Hide(use, true);
    return Unwrap(use);
  }

  // Leaves only the argument.
  size_t Unwrap(Span use) {
    out_.Replace(TextOf({use.begin, use.begin + 2}));
    out_.Replace(At(use.end - 1).text);
    out_.hidden.push_back({At(use.begin).text, At(use.begin).text, true});
    for (size_t i = use.begin + 2; i + 1 < use.end; ++i) nesting_.Advance(At(i));
    return use.end;
  }

  bool RewriteAssignment(Span use) {
    if (!absl::StrContains(At(use.begin).text, "ASSIGN")) return false;
    const std::vector<Span> arguments = Arguments(use);
    if (arguments.size() < 2 || arguments[0].size() < 2) return false;
    const Span target = arguments[0];
    const bool declares = At(target.begin) == "auto" || At(target.begin) == "const" ||
                          (At(target.begin).is_word() && At(target.end - 1).Is(kName) &&
                           EndsType(At(target.end - 2)));
    if (!declares) return false;
    out_.Replace(TextOf({use.begin, target.begin}));
    out_.Replace(At(target.end).text, "=");
    out_.Replace(At(use.end - 1).text);
    // A comma among template arguments is no end of the value.
    const Span value = arguments[1];
    if (value.size() < kMaxLookahead && !HasAngles(value))
      out_.Replace(TextOf({value.end, use.end}));
    out_.unwrapping.insert(out_.OffsetOf(At(target.end).text));
    out_.hidden.push_back({At(use.begin).text, TextOf(use)});
    nesting_.Advance(At(use.begin));
    nesting_.Advance(At(use.begin + 1));
    return true;
  }

  void HideTypeArguments(Span use) {
    if (use.size() == 1 || At(use.begin) == "offsetof") return;
    for (const Span argument : Arguments(use)) {
      const Lexeme& first = At(argument.begin);
      const Lexeme& last = At(argument.end - 1);
      const bool starts_type =
          first.Is(kBuiltinType) || first.Is(kClassKey) || first.Is(kQualifier);
      const bool is_operator = argument.size() <= 2 && first.Is(kPunctuation) &&
                               last.Is(kPunctuation) && closers_[argument.begin] == 0;
      const bool is_type = IsIndirection(last) || (starts_type && last.is_word());
      if ((is_type || is_operator) && argument.size() < kMaxLookahead && !HasAngles(argument)) {
        out_.Replace(TextOf(argument), "0");
      }
    }
  }

  // Then the commas around it may be those of template arguments.
  bool HasAngles(Span argument) const {
    return argument.size() > 1 &&
           std::ranges::any_of(lexemes_.subspan(argument.begin, argument.size()),
                               [](const Lexeme& each) { return each == "<" || each == ">"; });
  }

  void Terminate(Span use) {
    const size_t after = out_.OffsetOf(At(use.end - 1).text) + 1;
    if (after == out_.copy.size() || !absl::ascii_isspace(out_.copy[after])) return;
    out_.copy[after] = ';';
    terminated_.push_back(use.end - 1);
  }

  size_t Hide(Span use, bool is_annotation) {
    const std::string_view whole = TextOf(use);
    out_.Replace(whole);
    out_.hidden.push_back({At(use.begin).text, whole, is_annotation});
    // The comment above an annotation's line is the declaration's.
    for (size_t at = out_.OffsetOf(whole) + whole.size();
         is_annotation && at < out_.copy.size() && absl::ascii_isspace(out_.source[at]); ++at) {
      out_.copy[at] = ' ';
    }
    return use.end;
  }

  const std::span<const Lexeme> lexemes_;
  Preprocessed& out_;
  // For an opening bracket, the index of the closing one; else 0.
  std::vector<size_t> closers_;
  Nesting nesting_;
  // The lexemes ahead after which the copy has gained a semicolon, the nearest last.
  std::vector<size_t> terminated_;
};

}  // namespace

void RewriteMacroUses(std::span<const Lexeme> lexemes, Preprocessed& out) {
  MacroRewriter(lexemes, out).Run();
}

}  // namespace codelore::ingest::cpp
