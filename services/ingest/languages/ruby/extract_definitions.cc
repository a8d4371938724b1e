// Extractor: classes, modules, methods, and the calls and assignments that declare things.
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/ingest/extract/source_text.h"
#include "services/ingest/languages/ruby/extractor.h"

namespace codelore::ingest::ruby {
namespace {

constexpr ScopeOptions kLocalScope = {.flags = Scope::kLateBinding};

// A comment above a body's first statement lies outside the body.
std::string DocOf(Node statement, std::string_view file) {
  const bool is_first = !statement.previous() && statement.parent().Is("body_statement");
  return CommentBefore(is_first ? statement.parent() : statement, file);
}

std::string HeaderOf(Node definition, Node last_part) {
  const uint32_t end = (last_part ? last_part : definition.Field("name")).end();
  return std::string(definition.text().substr(0, end - definition.start()));
}

}  // namespace

void Extractor::VisitProgram(Node program) {
  builder_.ConfigureFileScope({.shared_as = ""});
  Type file;
  Frame frame = {.scope = builder_.AddScope(kLocalScope)};
  type_ = &file;
  frame_ = &frame;
  const auto inside = builder_.Enter(frame.scope);
  VisitChildren(program);
  type_ = nullptr;
  frame_ = nullptr;
}

ExprId Extractor::VisitType(Node node) {
  const Node written = node.Field("name");
  const Node name = written.Is("scope_resolution") ? written.Field("name") : written;
  const bool is_class = node.Is("class");
  // `class A::B` declares B in A, which is taken to be in the enclosing module.
  std::string outer = written.text().starts_with("::") ? "" : type_->path;
  ScopeId home = type_->scope;
  if (name != written) {
    absl::StrAppend(&outer, ".", absl::StrReplaceAll(written.Field("scope").text(), {{"::", "."}}));
    home = builder_.AddScope({.shared_as = outer});
  }
  Type type = {.path = absl::StrCat(outer, ".", name.text())};
  const Node superclass = node.Field("superclass");
  if (superclass) type.bases.push_back(builder_.Mention(Visit(superclass.Child(0))));
  type.decl = builder_.Declare(is_class ? DeclKind::kClass : DeclKind::kInterface, name.text(),
                               {.shared_as = type.path});
  type.scope = builder_.decl(type.decl).scope;
  const ExprId denoted = builder_.Denote(type.decl);
  builder_.Bind(name.text(), {.value = denoted, .spaces = kTypeSpace, .scope = home});
  SymbolDraft& symbol = builder_.AddSymbol(
      type.decl, is_class ? SymbolKind::kClass : SymbolKind::kInterface, node, name);
  symbol.signature = HeaderOf(node, superclass);
  symbol.docstring = DocOf(node, builder_.text());
  symbol.flags = Symbol::kExported;

  const auto in_type = builder_.Enter(type.scope);
  Frame frame = {builder_.AddScope(kLocalScope), builder_.ClassOf(builder_.Self(type.decl))};
  const auto in_body = builder_.Enter(frame.scope);
  Type* const outer_type = std::exchange(type_, &type);
  Frame* const outer_frame = std::exchange(frame_, &frame);
  Visit(node.Field("body"));
  type_ = outer_type;
  frame_ = outer_frame;
  builder_.decl(type.decl).bases = builder_.List(type.bases);
  return denoted;
}

void Extractor::VisitSingletonClass(Node node) {
  const bool was_singleton = std::exchange(type_->is_singleton, true);
  const bool was_private = std::exchange(type_->is_private, false);
  Visit(node.Field("body"));
  type_->is_singleton = was_singleton;
  type_->is_private = was_private;
}

DeclId Extractor::DeclareMethod(Node whole, Node name, std::string_view text, bool is_static) {
  const DeclId id = builder_.Declare(DeclKind::kFunction, text, kLocalScope);
  // One written in a block or on another object belongs to something that only running would tell.
  const Node object = whole.Field("object");
  if (builder_.scope() == frame_->scope && frame_->method.empty() &&
      (!object || object.Is("self"))) {
    // A module's own methods may be called on it after `module_function` or `extend self`.
    const bool in_class = builder_.decl(type_->decl).kind == DeclKind::kClass;
    const uint16_t flags =
        is_static ? Binding::kStaticOnly : (in_class ? Binding::kInstanceOnly : 0);
    builder_.Bind(text, {.value = builder_.Denote(id),
                         .flags = flags,
                         .spaces = kFunctionSpace,
                         .scope = type_->scope});
  }
  SymbolDraft& symbol = builder_.AddSymbol(id, SymbolKind::kFunction, whole, name);
  symbol.signature = whole.Is("call") ? SignatureOf(whole, whole.Field("body"))
                                      : HeaderOf(whole, whole.Field("parameters"));
  symbol.docstring = DocOf(whole, builder_.text());
  if (!type_->is_private || object) symbol.flags = Symbol::kExported;
  for (const Node parameter : whole.Field("parameters").children()) {
    symbol.parameters.push_back(parameter.text());
  }
  return id;
}

void Extractor::VisitMethod(Node node) {
  const Node name = node.Field("name");
  const bool is_static = node.Is("singleton_method") || type_->is_singleton;
  const bool is_placed = builder_.scope() == frame_->scope;
  const DeclId id = DeclareMethod(node, name, name.text(), is_static);
  const ExprId self = is_placed ? builder_.Self(type_->decl) : 0;
  Frame frame = {builder_.decl(id).scope, is_static ? builder_.ClassOf(self) : self, name.text()};
  const auto inside = builder_.Enter(frame.scope);
  Frame* const outer = std::exchange(frame_, &frame);
  VisitParameters(node.Field("parameters"));
  builder_.Return(Visit(node.Field("body")));
  frame_ = outer;
}

void Extractor::VisitParameters(Node list) {
  for (const Node parameter : list.children()) {
    if (parameter.Is("destructured_parameter")) VisitParameters(parameter);
    const Node name = parameter.Is("identifier") ? parameter : parameter.Field("name");
    Visit(parameter.Field("value"));
    frame_->locals.insert(name.text());
    builder_.Bind(name.text(), {.position = parameter.end(), .spaces = kValueSpace});
  }
}

bool Extractor::VisitDeclaringCall(Node call) {
  const std::string_view name = call.Field("method").text();
  if (name == "require" || name == "require_relative" || name == "autoload") {
    VisitRequire(call, name == "require_relative");
    return true;
  }
  if (type_->decl == 0 || builder_.scope() != frame_->scope || !frame_->method.empty())
    return false;
  const bool is_mixin = name == "include" || name == "prepend" || name == "extend";
  if (!is_mixin && name != "attr_reader" && name != "attr_accessor") return false;
  for (const Node argument : call.Field("arguments").children()) {
    if (name == "extend" || (is_mixin && type_->is_singleton)) {
      builder_.Bind(kExtendedModules, {.value = builder_.Instance(Visit(argument)),
                                       .spaces = kMacroSpace,
                                       .scope = type_->scope});
    } else if (is_mixin) {
      type_->bases.insert(type_->bases.begin(), builder_.Mention(Visit(argument)));
    } else if (argument.Is("simple_symbol")) {
      const std::string_view field = argument.text().substr(1);
      const DeclId reader = DeclareMethod(call, argument, field, type_->is_singleton);
      builder_.decl(reader).value =
          builder_.Member(builder_.Self(type_->decl), absl::StrCat("@", field), kValueSpace);
    }
  }
  return true;
}

void Extractor::VisitRequire(Node call, bool is_relative) {
  const Node path = call.Field("arguments").LastChild();
  Visit(path);
  if (!path.Is("string") || path.child_count() != 1 || !path.Child(0).Is("string_content")) return;
  builder_.AddUse(UseKind::kImport,
                  builder_.Module(absl::StrCat(is_relative ? "./" : "", path.Child(0).text())),
                  path.start());
}

void Extractor::Assign(Node target, ExprId value, Node statement) {
  switch (target.kind()) {
    case Kind("identifier"):
      frame_->locals.insert(target.text());
      return builder_.Bind(target.text(),
                           {.value = value,
                            .position = statement.end(),
                            .flags = static_cast<uint16_t>(
                                statement.Is("operator_assignment") ? Binding::kJoins : 0),
                            .spaces = kValueSpace,
                            .scope = frame_->scope});
    case Kind("constant"):
    case Kind("instance_variable"):
      return AssignMember(target, value, statement);
    case Kind("call"):
      builder_.Call(builder_.AddUse(
          UseKind::kValue,
          builder_.Member(builder_.Mention(Visit(target.Field("receiver"))),
                          absl::StrCat(target.Field("method").text(), "="), kFunctionSpace),
          target.Field("method").start()));
      return;
    case Kind("left_assignment_list"):
    case Kind("destructured_left_assignment"):
    case Kind("rest_assignment"):
      for (const Node part : target.children()) Assign(part, 0, statement);
      return;
    default:
      Visit(target);
  }
}

// The first assignment declares the constant or field.
void Extractor::AssignMember(Node name, ExprId value, Node statement) {
  const bool is_constant = name.Is("constant");
  if (!is_constant && frame_->self == 0) return;
  const auto inside = builder_.Enter(type_->scope);
  DeclId& variable = variables_[{type_->scope, name.text()}];
  if (variable == 0) {
    variable = builder_.Declare(DeclKind::kVariable, name.text());
    SymbolDraft& symbol = builder_.AddSymbol(variable, SymbolKind::kVariable, statement, name);
    symbol.signature = SignatureOf(statement, statement.Field("body"));
    symbol.docstring = DocOf(statement, builder_.text());
    if (is_constant) symbol.flags = Symbol::kExported;
  }
  builder_.Bind(
      name.text(),
      {.value = value, .spaces = is_constant ? kTypeSpace : kValueSpace, .variable = variable});
}

}  // namespace codelore::ingest::ruby
