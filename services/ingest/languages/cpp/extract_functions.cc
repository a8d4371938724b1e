// Extractor: functions, prototypes, lambdas, and the functions that macros define.
#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/ingest/languages/cpp/declarators.h"
#include "services/ingest/languages/cpp/extractor.h"

namespace codelore::ingest::cpp {
namespace {

bool IsPureVirtual(Node node) {
  return node.Find("pure_virtual_clause") || node.Field("default_value").text() == "0";
}

bool IsIdentifier(std::string_view text) {
  return !text.empty() && !absl::ascii_isdigit(text[0]) &&
         absl::c_all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

// The result as written: what stands between the specifiers and the name, or after the arrow.
std::string_view ResultText(Node node, Node function, Node name) {
  if (const Node trailing = function.Find("trailing_return_type")) return trailing.Child(0).text();
  Node first = node.Field("type");
  if (!first || name.start() < first.end() || function.start() > name.start()) return {};
  if (first.previous().text() == "const") first = first.previous();
  return node.text().substr(first.start() - node.start(), function.start() - first.start());
}

ParameterKind KindOfParameter(Node parameter) {
  if (parameter.Is("optional_parameter_declaration")) return ParameterKind::kOptional;
  const bool is_variadic =
      parameter.Is("variadic_parameter_declaration") || parameter.text() == "...";
  return is_variadic ? ParameterKind::kVariadic : ParameterKind::kRequired;
}

}  // namespace

void Extractor::VisitFunctionDefinition(Node node) {
  const Node declarator = node.Field("declarator");
  if (const auto head = source_.heads.find(declarator.end() - 1); head != source_.heads.end()) {
    return VisitMacroFunction(node, head->second);
  }
  if (!FunctionPart(declarator)) return VisitChildren(node);
  // No program that compiles calls it.
  if (node.Find("delete_method_clause")) return;
  const ExprId base = VisitType(node.Field("type"));
  WithinQualifiers(DeclaredName(declarator), [&] { VisitFunction(node, declarator, base); });
}

void Extractor::VisitFunction(Node node, Node declarator, ExprId base) {
  const Node function = FunctionPart(declarator);
  const Node name = SimpleName(DeclaredName(declarator));
  const std::string spelling = SpellingOf(name);
  const std::string key = OverloadKeyOf(function);
  const DeclId id = builder_.Declare(DeclKind::kFunction, spelling);
  Decl& decl = builder_.decl(id);
  const bool is_specialization = templates_.size() == 1 && templates_[0].empty();
  decl.type_parameters = TakeTemplateParameters();
  decl.flags = FlagsOfFunction(node, function);
  decl.overload_key = builder_.Intern(key);

  std::string_view bound_as = spelling;
  if (name.Is("operator_cast")) bound_as = kConversion;
  if (!in_function() && spelling == body_.type_name) bound_as = kConstructor;
  const BindOptions binding = {
      .value = builder_.Denote(id), .flags = Binding::kJoins, .spaces = kFunctionSpace};
  if (node.parent().Is("friend_declaration") || in_function()) {
    BindOptions outside = binding;
    outside.scope = body_.namespace_scope;
    builder_.Bind(bound_as, outside);
  } else if (!is_specialization) {
    Bind(bound_as, node.start(), binding);
  }

  SymbolDraft* symbol = nullptr;
  if (!in_function() || node.Field("body")) {
    symbol = &Describe(id, SymbolKind::kFunction, node, name, node.Field("body"));
    symbol->return_type = ResultText(node, function, name);
    if (IsPureVirtual(node)) symbol->flags |= Symbol::kAbstract;
    MatchPrototype(id, bound_as, key, *symbol);
  }

  if (!in_function()) locals_.clear();
  Within(Nested(Body::Kind::kFunction, id, spelling), [&] {
    VisitParameters(function.Field("parameters"), id, symbol);
    if (const Node trailing = function.Find("trailing_return_type")) {
      decl.type = VisitType(trailing.Child(0));
    } else if (base != 0) {
      decl.type = DeclaredType(base, declarator);
    }
    if (node.Is("function_definition")) VisitFunctionBody(node);
  });
}

uint32_t Extractor::FlagsOfFunction(Node node, Node function) const {
  uint32_t flags = 0;
  if (!node.Is("function_definition") || IsPureVirtual(node)) flags |= Decl::kDeclarationOnly;
  if (dialect_ == Dialect::kC) flags |= kUnchecked;
  if (node.Find("explicit_function_specifier")) flags |= kExplicit;
  if (function.parent().HasToken("&") ||
      function.Find("trailing_return_type").text().ends_with('&')) {
    flags |= kReturnsReference;
  }
  if (function.Field("parameters").LastChild().Field("declarator").HasToken("&&")) {
    flags |= kTakesRvalue;
  }
  const bool is_static = HasSpecifier(node, "static");
  if (body_.kind != Body::Kind::kClass) return is_static ? flags | kInternal : flags;
  // With bases, a method may be virtual without saying so.
  const bool may_be_virtual = HasSpecifier(node, "virtual") || function.Find("virtual_specifier") ||
                              (!is_static && builder_.decl(body_.type).bases.size > 0);
  return flags | kMethod | (may_be_virtual ? 0 : uint32_t{Decl::kNotVirtual});
}

// A function that one file declares and then defines is one node, at the definition.
void Extractor::MatchPrototype(DeclId id, std::string_view bound_as, std::string_view key,
                               SymbolDraft& symbol) {
  if (symbol.flags & Symbol::kAbstract) return;
  Decl& decl = builder_.decl(id);
  const uint64_t path = Hash64(dialect_ == Dialect::kC ? "" : key, Hash64(bound_as, body_.path));
  if (decl.flags & Decl::kDeclarationOnly) {
    prototype_index_[path] = prototypes_.size();
    prototypes_.push_back({&symbol, std::string(bound_as)});
    return;
  }
  const auto found = prototype_index_.extract(path);
  if (found.empty()) return;
  SymbolDraft& prototype = *prototypes_[found.mapped()].symbol;
  decl.flags |= builder_.decl(prototype.decl).flags & (kInternal | Decl::kNotVirtual);
  if (symbol.docstring.empty()) symbol.docstring = std::move(prototype.docstring);
  if (symbol.decorators.empty()) symbol.decorators = std::move(prototype.decorators);
  symbol.flags = prototype.flags;
  prototype.decl = 0;
}

// A test is named by its macro's arguments, and sees the members of its fixture. Any other function
// is named by the first argument.
void Extractor::VisitMacroFunction(Node node, const MacroHead& head) {
  const std::vector<std::string_view>& arguments = head.arguments;
  const bool is_test = absl::StrContains(head.name, "TEST") || head.name == "SCENARIO";
  const auto declare = [&](std::string_view name) {
    name = absl::StripSuffix(absl::StripPrefix(name, "\""), "\"");
    SymbolDraft& symbol = DeclareMacroFunction(node, name);
    if (is_test) symbol.flags = Symbol::kTest;
    if (is_test || !IsIdentifier(name)) return;
    Bind(name, node.start(), {.value = builder_.Denote(symbol.decl), .spaces = kFunctionSpace});
  };
  if (arguments.empty()) return declare(head.name);
  if (!is_test || arguments.size() < 2 || !IsIdentifier(arguments[0])) return declare(arguments[0]);

  const bool is_boost = head.name.starts_with("BOOST_");
  const std::string_view suite = arguments[is_boost ? 1 : 0];
  const DeclId id =
      builder_.Declare(DeclKind::kExtension, suite,
                       {.flags = head.name == "TEST" ? 0 : uint32_t{Scope::kImplicitMembers}});
  if (head.name != "TEST") {
    const uint32_t position = source_.OffsetOf(suite);
    builder_.decl(id).type = builder_.AddUse(
        UseKind::kMention, builder_.Identifier(suite, position, kTypeSpace), position);
  }
  Within(Nested(Body::Kind::kExtension, id, suite), [&] { declare(arguments[is_boost ? 0 : 1]); });
}

SymbolDraft& Extractor::DeclareMacroFunction(Node node, std::string_view name) {
  const DeclId id = builder_.Declare(DeclKind::kFunction, name);
  builder_.decl(id).flags = kUnchecked | (HasSpecifier(node, "static") ? kInternal : 0);
  builder_.decl(id).parameters =
      builder_.List({builder_.Parameter("", 0, ParameterKind::kVariadic)});
  SymbolDraft& symbol = Describe(id, SymbolKind::kFunction, node, node, node.Field("body"));
  symbol.name = {source_.OffsetOf(name), static_cast<uint32_t>(name.size())};
  locals_.clear();
  Within(Nested(Body::Kind::kFunction, id, name), [&] { VisitFunctionBody(node); });
  return symbol;
}

void Extractor::VisitFunctionBody(Node node) {
  for (const Node part : node.children()) {
    // Old C declares the parameters' types before the body.
    if (part.IsField("body") || part.Is("field_initializer_list") || part.Is("try_statement") ||
        part.Is("declaration")) {
      Visit(part);
    }
  }
}

// Runs in the scope that is to hold them. `function` is 0 for a catch clause.
void Extractor::VisitParameters(Node list, DeclId function, SymbolDraft* symbol) {
  Exprs parameters;
  const bool is_lambda = list.parent().parent().Is("lambda_expression");
  for (const Node parameter : list.all_children()) {
    const ParameterKind kind = KindOfParameter(parameter);
    if ((!parameter.is_named() && kind != ParameterKind::kVariadic) || IsVoidParameter(parameter)) {
      continue;
    }
    if (symbol != nullptr) {
      symbol->parameters.push_back(
          source_.source.substr(parameter.start(), parameter.text().size()));
    }
    const Node declarator = parameter.Field("declarator");
    const Node name = parameter.Is("identifier") ? parameter : DeclaredName(declarator);
    const bool is_auto = parameter.Field("type").Is("placeholder_type_specifier");
    const ExprId type = is_auto ? 0 : DeclaredType(VisitType(parameter.Field("type")), declarator);
    Visit(parameter.Field("default_value"));
    BindOptions binding = {.type = type, .position = parameter.end(), .spaces = kValueSpace};
    if (is_auto && is_lambda)
      binding.value = builder_.ContextParameter(function, parameters.size());
    builder_.Bind(name.text(), binding);
    locals_.insert(name.text());
    parameters.push_back(builder_.Parameter("", type, kind));
  }
  if (function != 0) builder_.decl(function).parameters = builder_.List(parameters);
}

// The name is a base's or a field's. A parameter of the same name does not hide it.
void Extractor::VisitMemberInitializer(Node node) {
  const Node name = node.Child(0);
  const Exprs arguments = VisitArguments(node.LastChild());
  const auto outside = builder_.Enter(builder_.scope(body_.scope).parent);
  Construct(builder_.Mention(VisitName(name, kOrdinarySpaces)), arguments,
            SimpleName(name).start());
}

// A lambda that initializes a variable is a node of that name.
ExprId Extractor::VisitLambda(Node node, Node variable) {
  const DeclId id = builder_.Declare(DeclKind::kFunction, variable.text());
  Decl& decl = builder_.decl(id);
  const Node declarator = node.Field("declarator");
  SymbolDraft* symbol = nullptr;
  if (variable) {
    symbol = &Describe(id, SymbolKind::kFunction, variable.parent().parent(), variable,
                       node.Field("body"));
  }
  for (const Node capture : node.Field("captures").children()) {
    if (!capture.Is("lambda_capture_initializer")) continue;
    builder_.Bind(capture.Field("left").text(),
                  {.value = builder_.Special(kDeduced, Visit(capture.Field("right"))),
                   .position = capture.end(),
                   .spaces = kValueSpace,
                   .scope = decl.scope});
  }
  Within(Nested(Body::Kind::kFunction, id, {}), [&] {
    decl.type_parameters =
        builder_.List(VisitTemplateParameters(node.Field("template_parameters")));
    VisitParameters(declarator.Field("parameters"), id, symbol);
    decl.type = VisitType(declarator.Find("trailing_return_type").Child(0));
    Visit(node.Field("body"));
  });
  return builder_.Denote(id);
}

}  // namespace codelore::ingest::cpp
