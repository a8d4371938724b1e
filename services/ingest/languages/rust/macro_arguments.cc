#include "services/ingest/languages/rust/macro_arguments.h"

#include <limits>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"

namespace codelore::ingest::rust {
namespace {

// Their arguments are not code that runs here.
constexpr std::string_view kQuotingMacros[] = {"cfg",   "parse_quote",   "parse_quote_spanned",
                                               "quote", "quote_spanned", "stringify"};
// Keywords that the grammar gives as identifiers here.
constexpr std::string_view kKeywords[] = {"_", "dyn", "else", "in", "move", "ref"};
// Closures and `let`s that follow each other without brackets are not bounded by the tree's depth.
constexpr uint32_t kMaxDepth = 50;

struct Context {
  FactsBuilder& builder;
  Expressions& expressions;
  bool is_definition = false;
  uint32_t depth = 0;
  // The variables that a definition declares.
  absl::flat_hash_set<std::string_view> variables;
};

bool IsGroup(Node token, char bracket) {
  return token.Is("token_tree") && token.text().starts_with(bracket);
}

bool IsName(Node token) {
  switch (token.kind()) {
    case Kind("identifier"):
      return !absl::c_linear_search(kKeywords, token.text());
    case Kind("metavariable"):
    case Kind("primitive_type"):
    case Kind("self"):
    case Kind("super"):
    case Kind("crate"):
    case Token("default"):
    case Token("union"):
    case Token("gen"):
      return true;
    default:
      return false;
  }
}

Exprs ReadGroup(Context& context, Node group);
ExprId ReadMacro(Context& context, const Path& macro, Node tokens);

// Reads one pair of brackets.
class TokenReader {
 public:
  TokenReader(Context& context, Node group)
      : context_(context),
        builder_(context.builder),
        expressions_(context.expressions),
        none_(group.Child(std::numeric_limits<uint32_t>::max())) {
    for (const Node token : group.all_children()) {
      if (!token.is_comment()) tokens_.push_back(token);
    }
    if (!tokens_.empty()) tokens_.pop_back();
  }

  // The value of each part between commas or semicolons.
  Exprs ReadList() {
    Exprs values;
    while (Peek()) {
      values.push_back(ReadPart());
      ++at_;
    }
    return values;
  }

 private:
  Node Peek(size_t ahead = 0) const {
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : none_;
  }
  Node Next() { return Peek() ? tokens_[at_++] : none_; }
  bool Take(std::string_view text) {
    if (Peek().text() != text) return false;
    ++at_;
    return true;
  }
  bool AtSeparator() const { return !Peek() || Peek().text() == "," || Peek().text() == ";"; }

  // Its value is known only if it is a single operand.
  ExprId ReadPart() {
    while (Take("&") || Take("*") || Take("mut") || Take("move")) continue;
    const FactsBuilder::Restore deeper(context_.depth, context_.depth + 1);
    if (context_.depth <= kMaxDepth) {
      if (Peek().text() == "|" || Peek().text() == "||") return ReadClosure();
      if (Take("let")) return ReadLet();
    }
    const ExprId first = AtSeparator() ? 0 : ReadOperand();
    if (AtSeparator()) return first;
    while (!AtSeparator()) ReadOperand();
    return 0;
  }

  ExprId ReadLet() {
    Take("mut");
    const Node pattern = Next();
    const ExprId declared = Take(":") ? builder_.Instance(ReadType()) : 0;
    while (!AtSeparator() && !Take("=")) {
      const Node part = Next();
      BindPattern(part, 0, part.end());
    }
    const ExprId value = ReadPart();
    BindPattern(pattern, declared ? declared : value, tokens_[at_ - 1].end());
    return 0;
  }

  ExprId ReadClosure() {
    const DeclId closure = builder_.Declare(DeclKind::kFunction);
    const auto inside = builder_.Enter(builder_.decl(closure).scope);
    if (Next().text() == "|") {
      for (uint16_t number = 0; Peek() && !Take("|");) {
        const Node token = Next();
        number += token.text() == ",";
        if (!token.is_named()) continue;
        BindPattern(
            token,
            Take(":") ? builder_.Instance(ReadType()) : builder_.ContextParameter(closure, number),
            token.end());
      }
    }
    builder_.Return(ReadPart());
    return builder_.Denote(closure);
  }

  // Unknown unless it is a path, or a reference to one.
  ExprId ReadType() {
    while (Take("&") || Take("mut") || Take("dyn") || (Take("'") && Next())) continue;
    if (Peek().Is("token_tree")) Next();
    if (!IsName(Peek())) return 0;
    Path path = {std::nullopt, Next()};
    const bool is_known = MeansSameEverywhere(path.name);
    while (Take("::")) path = {expressions_.Qualifier(path), Next()};
    const Exprs arguments = ReadTypeArguments();
    return is_known ? builder_.Apply(expressions_.Type(path), arguments) : 0;
  }

  void BindPattern(Node token, ExprId value, uint32_t position) {
    if (token.Is("identifier")) return BindVariable(token, value, position);
    uint16_t number = 0;
    for (const Node part : token.all_children()) {
      number += part.text() == ",";
      if (part.is_named()) BindPattern(part, builder_.Item(value, number), position);
    }
  }

  void BindVariable(Node name, ExprId value, uint32_t position) {
    if (IsCapitalised(name.text())) return;
    if (context_.is_definition) context_.variables.insert(name.text());
    builder_.Bind(name.text(), {.value = value, .position = position, .spaces = kValueSpace});
  }

  // Takes at least one token.
  ExprId ReadOperand() {
    ExprId value = ReadPrimary();
    while (true) {
      if (Take("?")) {
        value = expressions_.Yield(value, "_try");
      } else if (IsGroup(Peek(), '[')) {
        const bool is_range = Peek().HasToken("..") || Peek().HasToken("..=");
        ReadGroup(context_, Next());
        if (!is_range) value = expressions_.Yield(value, "_index");
      } else if (Take(".")) {
        value = ReadMember(value);
      } else {
        return value;
      }
    }
  }

  ExprId ReadMember(ExprId object) {
    if (Take("await")) return builder_.Unwrap(object, "_await");
    if (!IsName(Peek()) && !Peek().Is("integer_literal")) return 0;
    const Node name = Next();
    const Exprs types = ReadTurbofish();
    if (!IsGroup(Peek(), '(')) return object ? expressions_.Field(object, name) : 0;
    const Exprs arguments = ReadGroup(context_, Next());
    if (name.Is("metavariable") || (context_.is_definition && object == 0)) return 0;
    return expressions_.MethodCall(object, name, types, arguments);
  }

  ExprId ReadPrimary() {
    if (IsName(Peek())) return ReadPath();
    const Node token = Next();
    if (token.Is("token_tree") || token.Is("token_repetition")) {
      const Exprs values = ReadGroup(context_, token);
      if (values.empty() || token.Is("token_repetition")) return 0;
      if (IsGroup(token, '[')) return expressions_.SliceOf(values[0]);
      return values.size() == 1 || IsGroup(token, '{') ? values.back() : builder_.Tuple(values);
    }
    // What follows is declared, an attribute, a lifetime or a template's variable.
    const std::string_view text = token.text();
    if (text == "fn" || text == "#" || text == "'" || text == "$" || text == "@") Next();
    if (token.Is("integer_literal")) return builder_.LibraryValue("i32");
    return token.Is("string_literal") ? builder_.LibraryValue("str") : 0;
  }

  // `name` has been taken. A macro's name is assumed to mean what it does at the definition.
  bool MeansSameEverywhere(Node name) const {
    if (name.Is("metavariable")) return name.text() == "$crate";
    return !context_.is_definition || Peek().text() == "!" ||
           context_.variables.contains(name.text());
  }

  ExprId ReadPath() {
    // After `>::`, the start of the path is not known.
    const bool is_cut =
        tokens_[at_ - 1].text() == "::" && at_ > 1 && tokens_[at_ - 2].text().ends_with('>');
    Path path = {is_cut ? std::optional<ExprId>(0) : std::nullopt, Next()};
    if (!MeansSameEverywhere(path.name)) return 0;
    Exprs types = ReadTurbofish();
    while (Peek().text() == "::" && IsName(Peek(1))) {
      ++at_;
      path = {builder_.Apply(expressions_.Type(path), types), Next()};
      types = ReadTurbofish();
    }
    if (Peek().text() == "!" && Peek(1).Is("token_tree")) {
      ++at_;
      return ReadMacro(context_, path, Next());
    }
    if (IsGroup(Peek(), '(')) return expressions_.Call(path, types, ReadGroup(context_, Next()));
    if (IsGroup(Peek(), '{') && IsCapitalised(path.name.text())) {
      ReadGroup(context_, Next());
      return builder_.Special(kConstruct, expressions_.Type(path));
    }
    // The name of a field, or of an argument to a format.
    const bool is_label = Peek().text() == ":" || Peek().text() == "=";
    return is_label ? 0 : expressions_.Value(path);
  }

  Exprs ReadTurbofish() {
    return Peek(1).text() == "<" && Take("::") ? ReadTypeArguments() : Exprs();
  }

  // `<A, B<C>>`. An argument is known only if it is a path; its own arguments are not kept.
  Exprs ReadTypeArguments() {
    Exprs types;
    if (!Take("<")) return types;
    types.push_back(0);
    for (ptrdiff_t depth = 1; depth > 0 && Peek();) {
      const bool continues = tokens_[at_ - 1].text() == "::";
      const Node token = Next();
      if (token.text() == "'") {
        Next();
        Take(",");
      } else if (depth == 1 && IsName(token) && !context_.is_definition) {
        types.back() =
            expressions_.Type({continues ? std::optional(types.back()) : std::nullopt, token});
      } else if (depth == 1 && token.text() == ",") {
        types.push_back(0);
      } else if (!token.is_named() && token.text() != "->") {
        depth += absl::c_count(token.text(), '<') - absl::c_count(token.text(), '>');
      }
    }
    return types;
  }

  Context& context_;
  FactsBuilder& builder_;
  Expressions& expressions_;
  const Node none_;
  // With the opening bracket, and without the closing one.
  std::vector<Node> tokens_;
  size_t at_ = 1;
};

Exprs ReadGroup(Context& context, Node group) {
  FactsBuilder& builder = context.builder;
  const auto inside = builder.Enter(IsGroup(group, '{') ? builder.AddScope() : builder.scope());
  return TokenReader(context, group).ReadList();
}

ExprId ReadMacro(Context& context, const Path& macro, Node tokens) {
  const bool is_quoted = absl::c_linear_search(kQuotingMacros, macro.name.text());
  return context.expressions.MacroCall(macro, is_quoted ? Exprs() : ReadGroup(context, tokens));
}

}  // namespace

ExprId ReadMacroCall(FactsBuilder& builder, Expressions& expressions, const Path& macro,
                     Node tokens) {
  Context context = {builder, expressions};
  return ReadMacro(context, macro, tokens);
}

ExprId ReadMacroBody(FactsBuilder& builder, Expressions& expressions, Node tokens) {
  Context context = {builder, expressions, /*is_definition=*/true};
  const Exprs values = ReadGroup(context, tokens);
  return values.empty() ? 0 : values.back();
}

}  // namespace codelore::ingest::rust
