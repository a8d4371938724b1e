// Extractor: variables, patterns, and the definitions that they give a name to.
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {
namespace {

// The function in `memo(forwardRef(function))` and the like, which React returns unchanged in all
// that matters here; or else none.
Node WrappedFunction(Node call) {
  const std::string_view name = LastName(call.Field("function"));
  if (name != "memo" && name != "forwardRef" && name != "useCallback") return call.Field("none");
  const Node argument = call.Field("arguments").Child(0);
  return IsFunctionExpression(argument) ? argument : WrappedFunction(argument);
}

bool IsPattern(Node node) {
  return node.Is("object_pattern") || node.Is("array_pattern") || node.Is("pair_pattern") ||
         node.Is("rest_pattern") || node.Is("assignment_pattern") ||
         node.Is("object_assignment_pattern");
}

}  // namespace

void Extractor::VisitVariables(Node statement) {
  const bool is_var = statement.Is("variable_declaration");
  const bool are_nodes = body_.function == 0 && builder_.scope() == body_.scope;
  const bool is_single = statement.child_count() == 1;
  for (const Node declarator : statement.children()) {
    const Node whole = is_single ? statement : declarator;
    const bool is_node = are_nodes && !IsImportExpression(declarator.Field("value"));
    VisitDeclarator(declarator, {.scope = is_var ? body_.scope : builder_.scope(),
                                 .whole = is_node ? whole : none_,
                                 .is_mutable = is_var || statement.HasToken("let")});
  }
}

void Extractor::VisitDeclarator(Node declarator, const Declaring& declaring) {
  if (!declarator.Is("variable_declarator")) return VisitChildren(declarator);
  const Node pattern = declarator.Field("name");
  const Node value = declarator.Field("value");
  const Node statement = declarator.parent();
  const bool is_single = !statement.Child(1);
  const ExprId type = is_typed_ ? VisitType(declarator.Field("type"))
                                : DocOf(is_single ? statement : declarator).Type(builder_);
  Defined defined = {.type = type};
  if (!value) {
    defined.value = builder_.Null();
  } else if (pattern.Is("identifier")) {
    defined = VisitDefinition(value, NamingOf(is_single ? statement : declarator, pattern), type,
                              static_cast<bool>(declaring.whole));
  } else {
    defined.value = Visit(value);
  }
  BindPattern(pattern, defined, declaring);
}

Extractor::Defined Extractor::VisitDefinition(Node value, const Naming& naming, ExprId type,
                                              bool names_objects) {
  value = Unwrapped(value);
  if (value.Is("as_expression") || value.Is("satisfies_expression")) {
    const Node inner = Unwrapped(value.Child(0));
    if (IsFunctionExpression(inner) || inner.Is("object")) {
      const ExprId cast = VisitType(value.Child(1));
      Defined defined = VisitDefinition(inner, naming, cast ? cast : type, names_objects);
      if (type != 0 || value.Is("satisfies_expression")) defined.type = type;
      return defined;
    }
  }
  Defined defined = {.type = type};
  if (IsFunctionExpression(value)) {
    defined.value = VisitFunctionExpression(value, &naming, ReceiverOfMember(naming.member_of));
  } else if (value.Is("class")) {
    defined.value = builder_.Denote(VisitClass(value, &naming));
  } else if (value.Is("object") && names_objects) {
    const DeclId object = VisitObject(value, &naming);
    if (type != 0) AddBases(object, {type});
    defined.value = builder_.Denote(object);
  } else if (const Node function = WrappedFunction(value)) {
    defined.value = VisitWrappedFunction(value, function, naming);
  } else {
    defined.value = value.Is("call_expression") ? VisitCall(value, type) : Visit(value);
    return defined;
  }
  defined.node = builder_.expr(defined.value).target;
  if (type != 0) builder_.SetContext(defined.value, builder_.Instance(type));
  return defined;
}

ExprId Extractor::VisitWrappedFunction(Node call, Node function, const Naming& naming) {
  const ExprId callee =
      builder_.Apply(Visit(call.Field("function")), VisitTypes(call.Field("type_arguments")));
  Exprs arguments;
  for (const Node argument : call.Field("arguments").children()) {
    if (!arguments.empty()) {
      arguments.push_back(Visit(argument));
    } else if (argument == function) {
      arguments.push_back(VisitFunctionExpression(function, &naming, {}));
    } else {
      arguments.push_back(VisitWrappedFunction(argument, function, naming));
    }
  }
  // The innermost wrapper is the one that types the function's parameters.
  if (!(call.Field("arguments").Child(0) == function)) {
    builder_.Call(callee, {0});
  } else {
    builder_.Call(callee, arguments);
  }
  return arguments[0];
}

void Extractor::BindPattern(Node pattern, const Defined& defined, const Declaring& declaring) {
  if (pattern.Is("identifier") || pattern.Is("shorthand_property_identifier_pattern")) {
    const bool is_node = declaring.whole && defined.node == 0;
    const bool is_open = declaring.is_mutable && defined.type == 0 &&
                         (!is_typed_ || defined.node != 0 || defined.value == builder_.Null());
    Defined held = defined;
    if (declaring.is_mutable && !is_open) held.value = Operate(kWidened, held.value);
    return Define({declaring.scope}, kValueSpace, pattern.text(), held,
                  is_node ? AddVariable(NamingOf(declaring.whole, pattern)) : 0, is_open);
  }
  const ExprId whole = defined.type ? builder_.Instance(defined.type) : defined.value;
  switch (pattern.kind()) {
    case Kind("object_pattern"):
      return BindObjectPattern(pattern, whole, declaring);
    case Kind("array_pattern"): {
      const ExprId element = Operate(kElement, whole);
      uint16_t position = 0;
      for (const Node child : pattern.all_children()) {
        position += child.kind() == Token(",");
        if (!child.is_named()) continue;
        BindPattern(child,
                    {child.Is("rest_pattern") ? Holding("Array", element)
                                              : builder_.Item(whole, position, element)},
                    declaring);
      }
      return;
    }
    case Kind("assignment_pattern"):
    case Kind("object_assignment_pattern"): {
      const ExprId otherwise = Visit(pattern.Field("right"));
      builder_.SetContext(otherwise, whole);
      return BindPattern(pattern.Field("left"),
                         {builder_.FirstKnown({whole, Operate(kWidened, otherwise)})}, declaring);
    }
    case Kind("rest_pattern"):
      return BindPattern(pattern.Child(0), defined, declaring);
    default:
      builder_.Mention(Visit(pattern));
  }
}

void Extractor::BindObjectPattern(Node pattern, ExprId object, const Declaring& declaring) {
  builder_.Mention(object);
  for (const Node part : pattern.children()) {
    Node key = part.Is("object_assignment_pattern") ? part.Field("left") : part;
    if (part.Is("pair_pattern")) key = part.Field("key");
    if (key.Is("computed_property_name")) VisitChildren(key);
    const ExprId value =
        part.Is("rest_pattern") ? object : builder_.Member(object, Unquoted(key), kPropertySpaces);
    BindPattern(part.Is("pair_pattern") ? part.Field("value") : part, {value}, declaring);
  }
}

void Extractor::Define(Owner owner, Spaces spaces, std::string_view name, const Defined& defined,
                       DeclId variable, bool is_open) {
  // A node whose type is declared holds a value of that type, as a variable would.
  if (defined.type != 0 && defined.node != 0) variable = defined.node;
  builder_.Bind(name, {.type = defined.type,
                       .value = defined.value,
                       .flags = owner.flags,
                       .spaces = spaces,
                       .scope = owner.scope,
                       .variable = variable});
  (spaces == kMemberSpace ? members_ : variables_)
      .try_emplace({owner.scope, name},
                   Variable{variable, defined.type ? 0 : defined.value, is_open});
}

DeclId Extractor::AddVariable(const Naming& naming) {
  const DeclId variable = builder_.Declare(DeclKind::kVariable, naming.text);
  SymbolDraft& symbol = Describe(variable, SymbolKind::kVariable, naming, none_);
  // The names of one pattern share a statement, so each spans only itself.
  if (IsPattern(naming.name.parent())) {
    symbol.start = naming.name.start();
    symbol.end = naming.name.end();
  }
  return variable;
}

// Searches from `scope` outwards among the variables seen so far, and leaves `scope` where it ends.
const Extractor::Variable* Extractor::FindVariable(std::string_view name, ScopeId& scope) const {
  for (; scope != 0; scope = builder_.scope(scope).parent) {
    const auto found = variables_.find(ScopedName(scope, name));
    if (found != variables_.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace codelore::ingest::typescript
