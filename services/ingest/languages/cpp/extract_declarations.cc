// Extractor: variables, aliases, using-declarations and template headers.
#include "absl/strings/str_cat.h"
#include "services/ingest/extract/source_text.h"
#include "services/ingest/languages/cpp/declarators.h"
#include "services/ingest/languages/cpp/extractor.h"

namespace codelore::ingest::cpp {
namespace {

// Each name's node spans the whole declaration, so the work grows with the square of this.
constexpr uint32_t kMaxDeclarationParts = 500;

bool IsPlainName(Node declarator) {
  return declarator.Is("identifier") || declarator.Is("field_identifier");
}

// Inside a function the grammar takes `Lock lock(mutex);` for a prototype, which it hardly ever is.
bool IsDirectInitialization(Node declaration, Node function) {
  const Node parameters = function.Field("parameters");
  if (!parameters.Child(0) || HasSpecifier(declaration, "extern")) return false;
  for (const Node parameter : parameters.children()) {
    const bool is_cast = parameter.Field("declarator").Is("abstract_function_declarator");
    if ((parameter.Field("type").Is("primitive_type") && !is_cast) ||
        IsPlainName(parameter.Field("declarator")) || HasSpecifier(parameter, "const")) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool Extractor::VisitDeclarationKind(Node node) {
  switch (node.kind()) {
    case Kind("declaration"):
    case Kind("field_declaration"):
      VisitDeclaration(node);
      return true;
    case Kind("function_definition"):
      VisitFunctionDefinition(node);
      return true;
    case Kind("namespace_definition"):
      VisitNamespace(node);
      return true;
    case Kind("namespace_alias_definition"):
      Bind(node.Field("name").text(), node.end(),
           {.value = VisitName(node.LastChild(), kTypeSpace), .spaces = kTypeSpace});
      return true;
    case Kind("type_definition"):
      VisitTypedef(node);
      return true;
    case Kind("alias_declaration"):
      VisitAlias(node);
      return true;
    case Kind("using_declaration"):
      VisitUsing(node);
      return true;
    case Kind("template_declaration"):
      VisitTemplate(node);
      return true;
    case Kind("friend_declaration"):
      if (const Node definition = node.Find("function_definition")) Visit(definition);
      return true;
    case Kind("preproc_def"):
      macro_comments_[node.start()] = CommentBefore(node, source_.copy);
      return true;
    case Kind("template_instantiation"):
    case Kind("attribute_declaration"):
    case Kind("attribute_specifier"):
      return true;
    default:
      return false;
  }
}

bool Extractor::IsTooLong(Node declaration) {
  if (declaration.child_count() <= kMaxDeclarationParts) return false;
  builder_.Warn(
      absl::StrCat("a declaration of more than ", kMaxDeclarationParts, " names is left out"));
  return true;
}

void Extractor::VisitDeclaration(Node node) {
  if (IsTooLong(node)) return;
  const Node type = node.Field("type");
  const Node first = node.Field("declarator");
  // The members of an unnamed union or struct are those of the class around it.
  if (!first && !type.Field("name") && type.Field("body").Is("field_declaration_list")) {
    return VisitChildren(type.Field("body"));
  }
  const ExprId base = VisitType(type);
  // A field's initializer is the sibling of its declarator.
  Node pending = NoNode(type);
  const auto finish = [&](Node initializer) {
    if (pending) VisitVariable(node, pending, base, initializer);
    pending = NoNode(pending);
  };
  for (const Node child : node.children()) {
    if (child.IsField("default_value") || child.IsField("value")) finish(child);
    if (!child.IsField("declarator")) continue;
    finish(pending.Field("value"));
    const Node function = FunctionPart(child);
    if (!function) {
      pending = child;
    } else if (dialect_ == Dialect::kCpp && in_function() &&
               IsDirectInitialization(node, function)) {
      VisitVariable(node, child, base, function.Field("parameters"));
    } else {
      WithinQualifiers(DeclaredName(child), [&] { VisitFunction(node, child, base); });
    }
  }
  finish(pending.Field("value"));
}

void Extractor::VisitVariable(Node declaration, Node declarator, ExprId base, Node initializer) {
  const Node name = DeclaredName(declarator);
  const bool is_auto = declaration.Field("type").Is("placeholder_type_specifier");
  if (is_auto && initializer.Is("lambda_expression") && IsPlainName(name)) {
    return Bind(name.text(), initializer.end(),
                {.value = VisitLambda(initializer, name), .spaces = kValueSpace});
  }
  const ExprId type = is_auto ? 0 : DeclaredType(base, declarator);
  ExprId value = 0;
  WithinQualifiers(name,
                   [&] { value = VisitInitializer(declaration, declarator, type, initializer); });
  const uint32_t position = initializer ? initializer.end() : declarator.end();
  if (name.Is("structured_binding_declarator")) return BindParts(name, value, position);
  if (!IsPlainName(name)) return;

  BindOptions binding = {.type = type, .spaces = kValueSpace};
  if (is_auto) binding.value = builder_.Special(kDeduced, value);
  if (in_function()) {
    locals_.insert(name.text());
  } else {
    binding.variable = builder_.Declare(DeclKind::kVariable, name.text());
    uint32_t& flags = builder_.decl(binding.variable).flags;
    if (body_.kind == Body::Kind::kNamespace && HasSpecifier(declaration, "static")) {
      flags |= kInternal;
    }
    if (!initializer && HasSpecifier(declaration, "extern")) flags |= Decl::kDeclarationOnly;
    Describe(binding.variable, SymbolKind::kVariable, declaration, name, initializer).return_type =
        declaration.Field("type").Field("body") ? "" : declaration.Field("type").text();
  }
  Bind(name.text(), position, binding);
}

// Returns the value that `auto` would be deduced from.
ExprId Extractor::VisitInitializer(Node declaration, Node declarator, ExprId type,
                                   Node initializer) {
  const Node name = DeclaredName(declarator);
  const bool is_list = initializer.Is("argument_list") || initializer.Is("initializer_list") ||
                       initializer.Is("parameter_list");
  if (initializer && !is_list) {
    const ExprId value = Visit(initializer);
    if (type != 0 && initializer.Is("lambda_expression")) {
      builder_.SetContext(value, builder_.Instance(type));
    }
    const bool unwraps = source_.unwrapping.contains(initializer.previous().start());
    return unwraps ? builder_.Special(kDereference, value) : value;
  }
  const Exprs arguments = VisitArguments(initializer);
  const bool is_object = name == declarator || name.parent() == declarator;
  const bool is_made_here =
      initializer || (body_.kind != Body::Kind::kClass && !HasSpecifier(declaration, "extern"));
  if (is_object && is_made_here && !declarator.Is("reference_declarator") &&
      !declaration.Field("type").Is("primitive_type")) {
    Construct(type, arguments, name.start());
  }
  return arguments.size() == 1 ? arguments[0] : 0;
}

void Extractor::BindParts(Node names, ExprId value, uint32_t position) {
  int number = 0;
  for (const Node name : names.children()) {
    locals_.insert(name.text());
    Bind(name.text(), position,
         {.value = builder_.Special(kPart, value, {}, absl::StrCat(number++)),
          .spaces = kValueSpace});
  }
}

void Extractor::VisitTypedef(Node node) {
  if (IsTooLong(node)) return;
  const Node type = node.Field("type");
  const Node first = node.Field("declarator");
  const bool names_class = type.Field("body") && !type.Field("name") && first.Is("type_identifier");
  const ExprId base = names_class ? VisitClass(type, first) : VisitType(type);
  for (const Node declarator : node.children()) {
    if (!declarator.IsField("declarator") || (names_class && declarator == first)) continue;
    const Node name = DeclaredName(declarator);
    // `typedef struct point point;` adds no name.
    if (name.text() == type.Field("name").text() && !type.Is("qualified_identifier") &&
        !type.Is("template_type")) {
      if (!type.Field("body")) {
        Bind(name.text(), node.end(), {.value = builder_.Null(), .spaces = kTypeSpace});
      }
      continue;
    }
    ExprId target = DeclaredType(base, declarator);
    if (const Node function = FunctionPart(declarator)) target = FunctionType(target, function);
    const DeclId id = builder_.Declare(DeclKind::kAlias, name.text());
    builder_.decl(id).type = target;
    Describe(id, SymbolKind::kType, node, name, type.Field("body"));
    Bind(name.text(), node.end(), {.value = builder_.Denote(id), .spaces = kTypeSpace});
  }
}

void Extractor::VisitAlias(Node node) {
  const Node name = node.Field("name");
  const DeclId id = builder_.Declare(DeclKind::kAlias, name.text());
  builder_.decl(id).type_parameters = TakeTemplateParameters();
  builder_.decl(id).type = VisitType(node.Field("type"));
  Describe(id, SymbolKind::kType, node, name, node.Field("body"));
  Bind(name.text(), node.end(), {.value = builder_.Denote(id), .spaces = kTypeSpace});
}

void Extractor::VisitUsing(Node node) {
  const Node path = node.LastChild();
  if (node.HasToken("namespace") || node.HasToken("enum")) {
    return Bind(kWildcard, node.end(),
                {.value = VisitName(path, kTypeSpace), .spaces = kOrdinarySpaces});
  }
  const Node name = SimpleName(path);
  const ExprId value = builder_.Mention(VisitName(path, kOrdinarySpaces));
  // `using Base::Base;` inherits constructors.
  if (body_.kind == Body::Kind::kClass &&
      SimpleName(name.parent().Field("scope")).text() == name.text()) {
    return Bind(kConstructor, node.end(),
                {.value = builder_.Member(builder_.Instance(value), kConstructor),
                 .spaces = kFunctionSpace});
  }
  Bind(SpellingOf(name), node.end(),
       {.value = value, .flags = Binding::kJoins, .spaces = kOrdinarySpaces});
}

void Extractor::VisitTemplate(Node node) {
  const auto inside = builder_.Enter(builder_.AddScope());
  Exprs parameters = VisitTemplateParameters(node.Field("parameters"));
  templates_.push_back(std::move(parameters));
  Visit(node.LastChild());
  templates_.clear();
}

// One that is no type still takes its place in the list.
Exprs Extractor::VisitTemplateParameters(Node list) {
  Exprs parameters;
  for (Node parameter : list.children()) {
    if (parameter.Is("template_template_parameter_declaration")) parameter = parameter.LastChild();
    const Node name =
        parameter.Field("type") ? DeclaredName(parameter.Field("declarator")) : parameter.Child(0);
    parameters.push_back(builder_.TypeParameter(name.IsField("default_type") ? "" : name.text(), 0,
                                                VisitType(parameter.Field("default_type"))));
  }
  return parameters;
}

Range Extractor::TakeTemplateParameters() {
  if (templates_.empty()) return {};
  const Range parameters = builder_.List(templates_.front());
  templates_.erase(templates_.begin());
  return parameters;
}

}  // namespace codelore::ingest::cpp
