// Extractor: modules, functions and classes.
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "services/ingest/extract/source_text.h"
#include "services/ingest/languages/python/annotations.h"
#include "services/ingest/languages/python/extractor.h"

namespace codelore::ingest::python {
namespace {

constexpr ScopeOptions kFunctionScope = {.flags = Scope::kHoistsNames | Scope::kLateBinding};

// "b" for `a.b`, `a.b(c)` and `a.b[c]`.
std::string_view LastName(Node expression) {
  if (expression.Is("call") || expression.Is("subscript")) expression = expression.Child(0);
  return (expression.Is("attribute") ? expression.Field("attribute") : expression).text();
}

std::string Docstring(Node block) {
  const Node statement = block.Child(0);
  const Node string = statement.Is("expression_statement") ? statement.Child(0) : statement;
  return string.Is("string") ? Dedent(string.Find("string_content").text()) : "";
}

Node Undecorated(Node statement) {
  return statement.Is("decorated_definition") ? statement.Field("definition") : statement;
}

bool IsOverload(Node statement) {
  for (const Node child : statement.children()) {
    if (child.Is("decorator") && LastName(child.Child(0)) == "overload") return true;
  }
  return false;
}

bool HasOverloads(Node function) {
  Node before =
      (function.parent().Is("decorated_definition") ? function.parent() : function).previous();
  while (before.is_comment()) before = before.previous();
  return IsOverload(before) &&
         Undecorated(before).Field("name").text() == function.Field("name").text();
}

bool HasImplementation(Node overload) {
  for (const Node sibling : overload.parent().parent().children()) {
    if (sibling.start() > overload.start() && !IsOverload(sibling)) {
      return Undecorated(sibling).Field("name").text() == overload.Field("name").text();
    }
  }
  return false;
}

// The name, `*name` or `**name` in a parameter.
Node PatternOf(Node parameter) {
  return parameter.Is("typed_parameter") || parameter.Field("name") ? parameter.Child(0)
                                                                    : parameter;
}

}  // namespace

void Extractor::VisitModule(Node module) {
  builder_.ConfigureFileScope(kFunctionScope);
  builder_.SetFileDocstring(Docstring(module));
  VisitBody(module, {});
}

void Extractor::VisitBody(Node block, Body body) {
  body.outer = body_;
  Body* const outer = std::exchange(body_, &body);
  const auto inside = builder_.Enter(body.scope);
  VisitChildren(block);
  body_ = outer;
}

void Extractor::VisitDefinition(Node definition, Node decorated) {
  const Decorators decorators = VisitDecorators(decorated);
  // Type parameters have a scope of their own, around the definition.
  const auto generic =
      builder_.Enter(definition.Field("type_parameters") ? builder_.AddScope() : builder_.scope());
  if (definition.Is("class_definition")) {
    VisitClass(definition, decorators);
  } else {
    VisitFunction(definition, decorators);
  }
}

Extractor::Decorators Extractor::VisitDecorators(Node decorated) {
  Decorators decorators;
  for (const Node decorator : decorated.children()) {
    if (!decorator.Is("decorator")) break;
    const Node expression = decorator.Child(0);
    const std::string_view name = LastName(expression);
    decorators.texts.push_back(expression.text());
    decorators.is_static |= name == "staticmethod";
    decorators.is_class_method |= name == "classmethod" || name == "classproperty";
    decorators.is_getter |= absl::EndsWithIgnoreCase(name, "property") && !expression.Is("call");
    decorators.is_overload |= name == "overload";
    decorators.is_abstract |= name.starts_with("abstract");
    if (expression.Is("attribute") && (name == "setter" || name == "deleter")) {
      decorators.is_setter = true;
    } else if (const ExprId value = Visit(expression); !expression.Is("call")) {
      builder_.Call(value);
    }
  }
  return decorators;
}

SymbolDraft& Extractor::Describe(DeclId decl, SymbolKind kind, Node node, Node name, Node body) {
  SymbolDraft& symbol = builder_.AddSymbol(decl, kind, node, name);
  symbol.signature = SignatureOf(node, body);
  symbol.docstring = body ? Docstring(body) : CommentBefore(node, builder_.text());
  const bool is_private = name.text().starts_with('_') && !name.text().ends_with("__");
  if (!is_private && !body_->is_in_function) symbol.flags |= Symbol::kExported;
  return symbol;
}

void Extractor::VisitFunction(Node node, const Decorators& decorators) {
  const Node name = node.Field("name");
  const Node parameters = node.Field("parameters");
  const DeclId id = builder_.Declare(DeclKind::kFunction, name.text(), kFunctionScope);
  Decl& decl = builder_.decl(id);
  decl.type_parameters = builder_.List(VisitTypeParameters(node.Field("type_parameters")));
  const bool has_overloads = HasOverloads(node);
  if (decorators.is_getter) decl.flags |= Decl::kGetter;
  if (decorators.is_overload) decl.flags |= Decl::kDeclarationOnly;
  if (has_overloads && !decorators.is_overload) decl.flags |= Decl::kBehindSignatures;
  if (!decorators.is_setter) {
    BindDefinition(name.text(), builder_.Denote(id), node.end(),
                   has_overloads ? Binding::kJoins : 0);
  }

  SymbolDraft* symbol = nullptr;
  if (!decorators.is_overload || !HasImplementation(node)) {
    symbol = &Describe(id, SymbolKind::kFunction, node, name, node.Field("body"));
    symbol->decorators = decorators.texts;
    symbol->return_type = node.Field("return_type").text();
    if (node.HasToken("async")) symbol->flags |= Symbol::kAsync;
    if (decorators.is_abstract) symbol->flags |= Symbol::kAbstract;
  }

  Body body = {Body::Kind::kFunction, decl.scope, body_->type, body_->receiver, true};
  ExprId receiver = 0;
  if (body_->kind == Body::Kind::kClass && !decorators.is_static) {
    receiver = builder_.Self(body_->type);
    if (decorators.is_class_method || name.text() == "__new__" ||
        name.text() == "__init_subclass__") {
      receiver = builder_.ClassOf(receiver);
    }
    body.receiver = PatternOf(parameters.Child(0)).text();
  }
  VisitParameters(parameters, id, receiver, symbol);
  decl.type = VisitAnnotation(node.Field("return_type"));
  // `def copy(self: T) -> T` is how Self was spelled before it existed.
  const std::string_view receiver_type = parameters.Child(0).Field("type").text();
  if (receiver && decl.type && receiver_type == node.Field("return_type").text()) {
    decl.type = builder_.TypeOf(receiver);
  }
  VisitBody(node.Field("body"), std::move(body));
}

ExprId Extractor::VisitLambda(Node node) {
  const DeclId id = builder_.Declare(DeclKind::kFunction, {}, kFunctionScope);
  VisitParameters(node.Field("parameters"), id, 0, nullptr);
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  builder_.Return(Visit(node.Field("body")));
  return builder_.Denote(id);
}

// Runs outside the function's scope, as defaults and annotations do.
void Extractor::VisitParameters(Node list, DeclId function, ExprId receiver, SymbolDraft* symbol) {
  Exprs parameters;
  for (const Node parameter : list.children()) {
    if (parameter.Is("keyword_separator") || parameter.Is("positional_separator")) continue;
    if (symbol != nullptr) symbol->parameters.push_back(parameter.text());
    const Node pattern = PatternOf(parameter);
    const Node name = pattern.Is("identifier") ? pattern : pattern.Child(0);
    const ExprId type = VisitAnnotation(parameter.Field("type"));
    Visit(parameter.Field("value"));
    BindOptions binding = {.position = list.start(), .scope = builder_.decl(function).scope};
    if (name != pattern) {
      binding.type =
          pattern.Is("list_splat_pattern")
              ? builder_.Apply(builder_.Library("tuple"), {type})
              : builder_.Apply(builder_.Library("dict"), {builder_.Library("str"), type});
      parameters.push_back(builder_.Parameter("", type, ParameterKind::kVariadic));
    } else if (receiver != 0) {
      binding.value = receiver;
    } else {
      binding.type = type;
      if (list.Is("lambda_parameters"))
        binding.value = builder_.ContextParameter(function, parameters.size());
      parameters.push_back(builder_.Parameter(
          name.text(), type,
          parameter.Field("value") ? ParameterKind::kOptional : ParameterKind::kRequired));
    }
    receiver = 0;
    builder_.Bind(name.text(), binding);
  }
  builder_.decl(function).parameters = builder_.List(parameters);
}

Exprs Extractor::VisitTypeParameters(Node list) {
  Exprs parameters;
  for (const Node item : list.children()) {
    const Node written = item.Child(0);
    const bool is_bounded = written.Is("constrained_type");
    const Node name = is_bounded || written.Is("splat_type") ? written.Child(0) : written;
    parameters.push_back(
        builder_.TypeParameter(name.text(), is_bounded ? VisitAnnotation(written.Child(1)) : 0));
  }
  return parameters;
}

void Extractor::VisitClass(Node node, const Decorators& decorators) {
  const Node name = node.Field("name");
  const Node block = node.Field("body");
  const DeclId id =
      builder_.Declare(DeclKind::kClass, name.text(), {.flags = Scope::kHiddenFromNested});
  Decl& decl = builder_.decl(id);
  SymbolDraft& symbol = Describe(id, SymbolKind::kClass, node, name, block);
  symbol.decorators = decorators.texts;

  // Type parameters are listed by the class or by Generic[...]; or else they are the type variables
  // among the arguments of its bases.
  Exprs listed = VisitTypeParameters(node.Field("type_parameters"));
  Exprs mentioned;
  Exprs bases;
  for (const Node base : node.Field("superclasses").children()) {
    const std::string_view base_name = LastName(base);
    if (base_name == "Protocol") symbol.kind = SymbolKind::kInterface;
    if (base_name == "ABC" || LastName(base.Field("value")) == "ABCMeta")
      symbol.flags |= Symbol::kAbstract;
    if (base_name == "Generic" || base_name == "Protocol") {
      ReadAnnotation(builder_, base, &listed);
    } else if (base.Is("subscript")) {
      bases.push_back(ReadAnnotation(builder_, base, &mentioned));
    } else if (const ExprId value = builder_.Mention(Visit(base));
               !base.Is("keyword_argument") && base_name != "object") {
      bases.push_back(value);
    }
  }
  decl.bases = builder_.List(bases);
  decl.type_parameters = builder_.List(listed.empty() ? mentioned : listed);
  BindDefinition(name.text(), builder_.Denote(id), node.end());

  // `self.x = ...` declares no field where the class has a method or property x.
  for (const Node statement : block.children()) {
    const Node member = Undecorated(statement);
    if (member.Is("function_definition")) variables_[{decl.scope, member.Field("name").text()}] = 0;
  }
  VisitBody(block, {Body::Kind::kClass, decl.scope, id, {}, body_->is_in_function});
}

ExprId Extractor::VisitAnnotation(Node annotation) {
  VisitCallsIn(annotation);
  return ReadAnnotation(builder_, annotation);
}

// As in `Annotated[Session, Depends(open_session)]`.
void Extractor::VisitCallsIn(Node annotation) {
  for (const Node child : annotation.children()) {
    if (child.Is("call")) {
      Visit(child);
    } else {
      VisitCallsIn(child);
    }
  }
}

void Extractor::BindDefinition(std::string_view name, ExprId value, uint32_t position,
                               uint16_t flags) {
  builder_.Bind(name,
                {.value = value, .position = position, .flags = flags, .scope = body_->scope});
  if (body_->kind != Body::Kind::kFunction) variables_.try_emplace({body_->scope, name}, 0);
}

}  // namespace codelore::ingest::python
