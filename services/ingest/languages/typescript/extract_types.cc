// Extractor: type expressions, and the members of interfaces and object types.
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {
namespace {

// The prelude's type for a keyword; "" if it has none.
std::string_view PrimitiveType(std::string_view keyword) {
  if (keyword == "string") return "String";
  if (keyword == "number") return "Number";
  return keyword == "boolean" ? "Boolean" : "";
}

// The T of `{ [K in keyof T]: T[K] }`, which has the members of T.
Node CopiedType(Node clause) {
  const Node keys = clause.Field("type");
  const Node value = clause.parent().Field("type").Child(0);
  const bool copies = keys.Is("index_type_query") && value.Is("lookup_type") &&
                      value.Child(0).text() == keys.Child(0).text();
  return copies ? keys.Child(0) : clause.Field("none");
}

// Whether an object type is part of what an alias stands for, and not of a signature inside it.
bool IsPartOfAlias(Node type) {
  const Node around = type.parent();
  const bool is_combined = around.Is("intersection_type") || around.Is("parenthesized_type");
  return is_combined ? IsPartOfAlias(around) : around.Is("type_alias_declaration");
}

}  // namespace

ExprId Extractor::Any() {
  if (any_ == 0) any_ = builder_.Special(kAny, 0);
  return any_;
}

ExprId Extractor::VisitType(Node node) {
  if (!node) return 0;
  ExprId type = 0;
  switch (node.kind()) {
    case Kind("predefined_type"):
      if (node.text() == "void" || node.text() == "never") return builder_.Null();
      if (const std::string_view name = PrimitiveType(node.text()); !name.empty()) {
        return builder_.Library(name);
      }
      break;
    case Kind("literal_type"):
      type = VisitArgument(node.Child(0));
      break;
    case Kind("index_type_query"):
      VisitType(node.Child(0));
      return builder_.Library("String");
    case Kind("template_literal_type"):
      VisitTypes(node);
      return builder_.Library("String");
    case Kind("this_type"):
    case Kind("this"):
      type = builder_.TypeOf(builder_.Self(this_type_));
      break;
    case Kind("type_identifier"):
      type = builder_.Identifier(node, kTypeSpace);
      break;
    case Kind("nested_type_identifier"):
      type = builder_.Member(VisitQualifier(node.Field("module")), node.Field("name"), kTypeSpace);
      break;
    case Kind("member_expression"):
      type =
          builder_.Member(VisitQualifier(node.Field("object")), node.Field("property"), kTypeSpace);
      break;
    case Kind("type_query"):
      type = builder_.TypeOf(VisitQueried(node.Child(0)));
      break;
    case Kind("string_fragment"):
      break;
    default:
      type = VisitCompoundType(node);
  }
  return type ? type : Any();
}

ExprId Extractor::VisitCompoundType(Node node) {
  switch (node.kind()) {
    case Kind("generic_type"): {
      const ExprId generic = VisitType(node.Field("name"));
      return builder_.Apply(generic, VisitTypes(node.Field("type_arguments")));
    }
    case Kind("array_type"): {
      const ExprId element = VisitType(node.Child(0));
      return builder_.Apply(builder_.Library("Array"), {element});
    }
    case Kind("union_type"):
      return builder_.Union(VisitTypes(node));
    case Kind("intersection_type"):
      return builder_.Intersection(VisitTypes(node));
    case Kind("tuple_type"):
      return VisitTupleType(node);
    case Kind("function_type"):
    case Kind("constructor_type"):
      return builder_.Denote(VisitFunction(node, nullptr, {}));
    case Kind("object_type"):
      return VisitObjectType(node);
    case Kind("lookup_type"): {
      const ExprId object = builder_.Instance(VisitType(node.Child(0)));
      const ExprId index = builder_.Instance(VisitType(node.Child(1)));
      return builder_.TypeOf(Operate(kIndexed, object, {index}));
    }
    case Kind("conditional_type"):
      return VisitConditionalType(node);
    case Kind("infer_type"): {
      const auto in_condition = builder_.Enter(infer_scope_ ? infer_scope_ : builder_.scope());
      const ExprId parameter =
          builder_.TypeParameter(node.Child(0).text(), VisitType(node.Child(1)));
      inferred_.push_back(parameter);
      return parameter;
    }
    case Kind("type_predicate"):
      return VisitTypePredicate(node);
    case Kind("call_expression"):
      return VisitQualifier(node);
    default:
      // An annotation, parentheses, `readonly`, or a named element of a tuple.
      return VisitType(node.LastChild());
  }
}

ExprId Extractor::VisitQualifier(Node node) {
  if (node.Is("call_expression")) {
    const bool was_module = is_module_;
    const ExprId module = Import(node.Field("arguments").Child(0));
    is_module_ = was_module;
    return module;
  }
  if (const Node object = node.Field("object")) {
    return builder_.Member(VisitQualifier(object), node.Field("property"), kNamespaceSpace);
  }
  return builder_.Mention(builder_.Identifier(node, kNamespaceSpace));
}

// The operand of a `typeof` type, where import() gives the module itself.
ExprId Extractor::VisitQueried(Node node) {
  if (node.Field("function").Is("import")) return VisitQualifier(node);
  if (!node.Is("member_expression")) return builder_.Mention(Visit(node));
  return builder_.Mention(
      builder_.Member(VisitQueried(node.Field("object")), node.Field("property"), kPropertySpaces));
}

Exprs Extractor::VisitTypes(Node list) {
  Exprs types;
  for (const Node child : list.children()) types.push_back(VisitType(child));
  return types;
}

// One of no fixed length counts as an array.
ExprId Extractor::VisitTupleType(Node node) {
  Exprs items;
  bool has_rest = false;
  for (const Node child : node.children()) {
    const bool is_rest = child.Is("rest_type") || child.Field("name").Is("rest_pattern");
    const ExprId type = VisitType(child);
    items.push_back(is_rest ? builder_.TypeOf(Operate(kElement, builder_.Instance(type))) : type);
    has_rest |= is_rest;
  }
  if (!has_rest) return builder_.Tuple(items);
  const ExprId element = builder_.Union(items);
  return builder_.Apply(builder_.Library("Array"), {element});
}

ExprId Extractor::VisitConditionalType(Node node) {
  const ExprId checked = VisitType(node.Field("left"));
  const auto inside = builder_.Enter(builder_.AddScope());
  const size_t outer_parameters = inferred_.size();
  const ScopeId outer_scope = std::exchange(infer_scope_, builder_.scope());
  Exprs items = {VisitType(node.Field("right"))};
  infer_scope_ = outer_scope;
  const Exprs parameters(inferred_.begin() + outer_parameters, inferred_.end());
  inferred_.resize(outer_parameters);
  items.push_back(VisitType(node.Field("consequence")));
  items.push_back(VisitType(node.Field("alternative")));
  items.insert(items.end(), parameters.begin(), parameters.end());
  return builder_.TypeOf(Operate(kConditional, checked, items));
}

ExprId Extractor::VisitTypePredicate(Node predicate) {
  const ExprId proven = VisitType(predicate.Field("type"));
  const Node around = predicate.parent();
  const Node function = around.Is("type_predicate_annotation") ? around.parent() : around;
  if (function.Field("parameters").Child(0).Field("pattern").text() ==
      predicate.Field("name").text()) {
    builder_.Bind(kProvenType, {.type = proven, .spaces = kMemberSpace});
  }
  return builder_.Library("Boolean");
}

ExprId Extractor::VisitObjectType(Node node) {
  if (const Node copied = CopiedType(MappedClauseOf(node))) return VisitType(copied);
  const DeclId id = builder_.Declare(DeclKind::kObject);
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  VisitTypeMembers(node, IsPartOfAlias(node));
  return builder_.Denote(id);
}

// Methods are always nodes; other members only if `are_nodes`.
void Extractor::VisitTypeMembers(Node body, bool are_nodes) {
  const Owner owner = {builder_.scope()};
  for (const Node member : body.children()) {
    if (member.Is("method_signature")) {
      Naming naming = MemberNaming(member, member.Field("name"));
      naming.flags |= Symbol::kAbstract;
      DefineFunction(member, naming, owner, {});
    } else if (member.Is("call_signature") || member.Is("construct_signature")) {
      const DeclId signature = VisitFunction(member, nullptr, {});
      builder_.decl(signature).flags |= Decl::kDeclarationOnly;
      Define(owner, kMemberSpace, kCallMember, {builder_.Denote(signature)});
    } else if (member.Is("index_signature")) {
      VisitIndexSignature(member, owner);
    } else if (member.Is("property_signature")) {
      VisitPropertySignature(member, owner, are_nodes);
    }
  }
}

void Extractor::VisitIndexSignature(Node member, Owner owner) {
  if (const Node clause = member.Find("mapped_type_clause")) {
    builder_.TypeParameter(clause.Field("name").text(), VisitType(clause.Field("type")));
    VisitType(clause.Field("alias"));
  }
  Define(owner, kMemberSpace, kIndexMember, {.type = VisitType(member.Field("type"))});
}

void Extractor::VisitPropertySignature(Node member, Owner owner, bool is_node) {
  Naming naming = MemberNaming(member, member.Field("name"));
  const Node type = member.Field("type").Child(0);
  if (!type.Is("function_type")) {
    const DeclId variable = is_node ? AddVariable(naming) : 0;
    return Define(owner, kMemberSpace, naming.text, {.type = VisitType(type)}, variable);
  }
  naming.flags |= Symbol::kAbstract;
  const DeclId function = VisitFunction(type, &naming, {});
  DescribeFunction(function, type, naming);
  Define(owner, kMemberSpace, naming.text, {builder_.Denote(function)});
}

// A declaration that merges into an earlier one has the same parameters.
void Extractor::VisitTypeParameters(Node list, DeclId generic) {
  if (!list || builder_.decl(generic).type_parameters.size > 0) return;
  Exprs parameters;
  for (const Node parameter : list.children()) {
    const ExprId bound = VisitType(parameter.Field("constraint"));
    parameters.push_back(builder_.TypeParameter(parameter.Field("name").text(), bound,
                                                VisitType(parameter.Field("value"))));
  }
  builder_.decl(generic).type_parameters = builder_.List(parameters);
}

}  // namespace codelore::ingest::typescript
