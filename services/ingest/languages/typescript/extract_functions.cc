// Extractor: functions, methods and their parameters; and the details of every node.
#include <algorithm>

#include "absl/strings/strip.h"
#include "services/ingest/extract/source_text.h"
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {
namespace {

bool TakesTypesFromContext(Node function) {
  return IsFunctionExpression(function) || function.parent().Is("object");
}

bool DeclaresField(Node parameter) {
  return parameter.Find("accessibility_modifier") || parameter.HasToken("readonly");
}

Node ResultOf(Node function) {
  const Node result = function.Field("return_type");
  return result ? result : function.Field("type");
}

void AddDecorators(Node holder, SymbolDraft& symbol) {
  for (const Node child : holder.children()) {
    if (!child.Is("decorator")) return;
    symbol.decorators.push_back(child.Child(0).text());
  }
}

}  // namespace

void Extractor::VisitFunctionDeclaration(Node node) {
  DefineFunction(node, NamingOf(node, node.Field("name")), {builder_.scope()}, {});
}

// A declaration or method, which may be one of several overloads.
DeclId Extractor::DefineFunction(Node node, const Naming& naming, Owner owner,
                                 const Receiver& receiver) {
  const bool has_body = static_cast<bool>(node.Field("body"));
  const auto is_overload = [&](const Signature& signature) {
    return signature.naming.text == naming.text &&
           builder_.decl(signature.decl).parent == builder_.scope();
  };
  // An implementation stands for the signatures before it, and takes their documentation.
  Naming documented = naming;
  bool has_overloads = false;
  for (; has_body && !signatures_.empty() && is_overload(signatures_.back());
       signatures_.pop_back()) {
    has_overloads = true;
    documented.overload = signatures_.back().naming.whole;
  }
  const DeclId id = VisitFunction(node, &documented, receiver);
  Decl& decl = builder_.decl(id);
  if (has_overloads) decl.flags |= Decl::kBehindSignatures;
  if (node.HasToken("get")) {
    decl.flags |= Decl::kGetter;
  } else if (!has_body) {
    decl.flags |= Decl::kDeclarationOnly;
  }
  if (!has_body && (naming.flags & Symbol::kAbstract)) {
    DescribeFunction(id, node, naming);
  } else if (!has_body) {
    signatures_.push_back({id, node, naming});
  }
  const bool is_member = node.Is("method_definition") || node.Is("method_signature") ||
                         node.Is("abstract_method_signature");
  if (node.HasToken("set")) {
    members_.try_emplace({owner.scope, naming.text});
  } else {
    Define(owner, is_member ? kMemberSpace : kValueSpace, naming.text, {builder_.Denote(id)});
  }
  return id;
}

void Extractor::FinishSignatures() {
  for (const auto& [decl, node, naming] : signatures_) DescribeFunction(decl, node, naming);
  signatures_.clear();
}

ExprId Extractor::VisitFunctionExpression(Node node, const Naming* naming,
                                          const Receiver& receiver) {
  const Node own_name = node.Field("name");
  const Naming by_own_name = {node, own_name, own_name.text()};
  if (naming == nullptr && own_name) naming = &by_own_name;
  const DeclId id =
      VisitFunction(node, naming, node.Is("arrow_function") ? body_.receiver : receiver);
  const ExprId value = builder_.Denote(id);
  const ScopeId scope = builder_.decl(id).scope;
  if (own_name && !variables_.contains(ScopedName(scope, own_name.text()))) {
    Define({scope}, kValueSpace, own_name.text(), {value});
  }
  return value;
}

// Anything with parameters. It becomes a node if it has a name and a body.
DeclId Extractor::VisitFunction(Node node, const Naming* naming, const Receiver& receiver) {
  const std::string_view name = naming != nullptr ? naming->text : "";
  const DeclId id = builder_.Declare(DeclKind::kFunction, name);
  const Node body = node.Field("body");
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  const Body outer =
      std::exchange(body_, {builder_.scope(), id, node.HasToken("async"),
                            node.HasToken("*") && static_cast<bool>(body), Receiver(receiver)});
  if (!node.Is("arrow_function")) ExpectReceiver(node, id, name);
  VisitSignature(node, id, DocOf(naming != nullptr ? naming->whole : node));
  const uint32_t tags_before = jsx_tags_;
  if (body.Is("statement_block")) {
    VisitChildren(body);
  } else if (body) {
    Return(Visit(body));
  }
  body_ = outer;
  if (naming != nullptr && body) {
    SymbolDraft& symbol = DescribeFunction(id, node, *naming);
    const bool may_be_component = IsCapitalized(name) || name == "default";
    if (may_be_component && jsx_tags_ > tags_before && !(symbol.flags & Symbol::kTest)) {
      symbol.kind = SymbolKind::kComponent;
    }
  }
  return id;
}

// Sets what `this` is where the function's own place does not settle it.
void Extractor::ExpectReceiver(Node node, DeclId function, std::string_view name) {
  if (!is_typed_ && !node.Is("method_definition") && IsCapitalized(name)) {
    body_.receiver = {.constructor = function};
  } else if (TakesTypesFromContext(node)) {
    const ExprId declared = Operate(kContextReceiver, builder_.Denote(function));
    body_.receiver.value = builder_.FirstKnown({declared, body_.receiver.value});
  }
}

void Extractor::VisitSignature(Node node, DeclId function, const JsDoc& doc) {
  VisitTypeParameters(node.Field("type_parameters"), function);
  Exprs parameters;
  const bool has_context = TakesTypesFromContext(node);
  if (const Node only = node.Field("parameter")) VisitParameter(only, true, doc, parameters);
  for (const Node parameter : node.Field("parameters").children()) {
    VisitParameter(parameter, has_context, doc, parameters);
  }
  Decl& decl = builder_.decl(function);
  decl.parameters = builder_.List(parameters);
  decl.type = builder_.Mention(is_typed_ ? VisitType(ResultOf(node)) : doc.Result(builder_));
}

void Extractor::VisitParameter(Node parameter, bool has_context, const JsDoc& doc,
                               Exprs& parameters) {
  Node pattern = parameter;
  Node otherwise = parameter.Field("value");
  if (parameter.Is("assignment_pattern")) {
    pattern = parameter.Field("left");
    otherwise = parameter.Field("right");
  } else if (const Node inner = parameter.Field("pattern")) {
    pattern = inner;
  }
  for (const Node child : parameter.children()) {
    if (child.Is("decorator")) VisitDecorator(child);
  }
  const Node annotation = parameter.Field("type");
  const bool is_rest = pattern.Is("rest_pattern");
  Defined defined = {.type = is_typed_ ? VisitType(annotation)
                                       : doc.Parameter(builder_, pattern.text())};
  if (pattern.Is("this")) {
    body_.receiver = {builder_.Instance(defined.type)};
    builder_.Bind(kReceiverType, {.type = defined.type, .spaces = kMemberSpace});
    return;
  }
  const ExprId fallback = Visit(otherwise);
  if (defined.type != 0) {
    if (TakesContext(fallback)) builder_.SetContext(fallback, builder_.Instance(defined.type));
  } else {
    if (has_context) defined.value = builder_.ContextParameter(body_.function, parameters.size());
    if (fallback) defined.value = builder_.FirstKnown({defined.value, Operate(kWidened, fallback)});
    if (is_rest) defined.value = Holding("Array", defined.value);
  }
  BindPattern(pattern, defined, {builder_.scope(), none_});
  if (pattern.Is("identifier") && defined.type == 0 && !is_typed_) {
    variables_[{builder_.scope(), pattern.text()}].is_open = true;
  }
  if (DeclaresField(parameter) && body_.receiver.owner.scope != 0) {
    const auto in_class = builder_.Enter(body_.receiver.owner.scope);
    Define(body_.receiver.owner, kMemberSpace, pattern.text(), defined,
           AddVariable(MemberNaming(parameter, pattern)));
  }
  if (is_rest) return AddRestParameter(annotation.Child(0), defined.type, parameters);
  const bool is_optional = otherwise || parameter.Is("optional_parameter");
  parameters.push_back(builder_.Parameter(
      "", defined.type, is_optional ? ParameterKind::kOptional : ParameterKind::kRequired));
}

// `...rest: [A, B]` is two parameters.
void Extractor::AddRestParameter(Node annotation, ExprId type, Exprs& parameters) {
  const ExprId all = builder_.Instance(type);
  if (!annotation.Is("tuple_type") || builder_.expr(type).kind != ExprKind::kTuple) {
    parameters.push_back(
        builder_.Parameter("", builder_.TypeOf(Operate(kElement, all)), ParameterKind::kVariadic));
    return;
  }
  uint16_t position = 0;
  for (const Node item : annotation.children()) {
    const bool is_optional = item.Is("optional_type") || item.Is("optional_parameter");
    parameters.push_back(
        builder_.Parameter("", builder_.TypeOf(builder_.Item(all, position++)),
                           is_optional ? ParameterKind::kOptional : ParameterKind::kRequired));
  }
}

void Extractor::Return(ExprId value) {
  if (body_.function == 0 || body_.is_generator) return;
  const ExprId type = builder_.decl(body_.function).type;
  if (TakesContext(value)) {
    const ExprId expected =
        type ? builder_.Instance(type) : Operate(kContextResult, builder_.Denote(body_.function));
    builder_.SetContext(value, Await(expected));
  }
  if (type == 0) builder_.Return(body_.is_async ? Holding("Promise", Await(value)) : value);
}

Extractor::Naming Extractor::NamingOf(Node declaration, Node name) const {
  const Node statement = declaration.Is("variable_declarator") ? declaration.parent() : declaration;
  const bool is_exported = WholeStatement(statement).Is("export_statement");
  return {WholeStatement(declaration), name, Unquoted(name), is_exported ? Symbol::kExported : 0U};
}

SymbolDraft& Extractor::Describe(DeclId decl, SymbolKind kind, const Naming& naming, Node body) {
  const Node whole = naming.whole;
  SymbolDraft& symbol = builder_.AddSymbol(decl, kind, whole, naming.name);
  symbol.flags = naming.flags;
  symbol.start = StartAfterDecorators(whole);
  symbol.signature = SignatureBetween(builder_.text(), symbol.start, whole, body);
  const Node first = FirstDecoratorBefore(whole);
  symbol.docstring = CommentBefore(first, builder_.text());
  if (symbol.docstring.empty() && naming.overload) {
    symbol.docstring = CommentBefore(*naming.overload, builder_.text());
  }
  for (Node before = whole; !(before == first);) {
    before = before.previous();
    if (before.Is("decorator")) symbol.decorators.push_back(before.Child(0).text());
  }
  std::ranges::reverse(symbol.decorators);
  AddDecorators(whole, symbol);
  AddDecorators(whole.Field("declaration"), symbol);

  if (naming.member_of != 0 && naming.member_of != exports_) {
    builder_.decl(decl).parent = naming.member_of;
  }
  if (builder_.decl(decl).parent == top_level_ && !(naming.flags & Symbol::kTest)) {
    top_level_symbols_.emplace_back(naming.text, &symbol);
    const Node statement = WholeStatement(whole.Is("variable_declarator") ? whole.parent() : whole);
    if (statement.Is("export_statement") && statement.Field("declaration") &&
        !statement.HasToken("default")) {
      exported_in_place_.insert(naming.text);
    }
  }
  return symbol;
}

SymbolDraft& Extractor::DescribeFunction(DeclId decl, Node node, const Naming& naming) {
  SymbolDraft& symbol = Describe(decl, SymbolKind::kFunction, naming, node.Field("body"));
  if (const Node only = node.Field("parameter")) symbol.parameters.push_back(only.text());
  for (const Node parameter : node.Field("parameters").children()) {
    symbol.parameters.push_back(parameter.text());
  }
  symbol.return_type = absl::StripPrefix(ResultOf(node).text(), ":");
  if (node.HasToken("async")) symbol.flags |= Symbol::kAsync;
  return symbol;
}

JsDoc Extractor::DocOf(Node declaration) const {
  return JsDoc(is_typed_ ? none_ : WholeStatement(declaration).previous());
}

}  // namespace codelore::ingest::typescript
