// Extractor: expressions and control flow. Every statement has a value.
#include <vector>

#include "services/ingest/languages/ruby/extractor.h"

namespace codelore::ingest::ruby {

ExprId Extractor::Visit(Node node) {
  switch (node.kind()) {
    case 0:
    case Kind("nil"):
      return builder_.Null();
    case Kind("class"):
    case Kind("module"):
      return VisitType(node);
    case Kind("singleton_class"):
      VisitSingletonClass(node);
      return 0;
    case Kind("method"):
    case Kind("singleton_method"):
      VisitMethod(node);
      return 0;
    case Kind("self"):
      return frame_->self;
    case Kind("super"):
      return CallOnSelf(node, {});
    case Kind("constant"):
      return builder_.Identifier(node, kTypeSpace);
    case Kind("scope_resolution"): {
      const Node scope = node.Field("scope");
      return builder_.Member(scope ? Visit(scope) : builder_.Module(""), node.Field("name"),
                             kTypeSpace);
    }
    case Kind("instance_variable"):
      return frame_->self ? builder_.Member(frame_->self, node, kValueSpace) : 0;
    case Kind("identifier"):
      if (frame_->locals.contains(node.text())) {
        return builder_.Identifier(node.text(), node.start(), kValueSpace);
      }
      if (node.text() != "private" && node.text() != "protected" && node.text() != "public") {
        return CallOnSelf(node, {});
      }
      type_->is_private = node.text() != "public";
      return 0;
    case Kind("call"):
      return VisitCall(node);
    case Kind("assignment"):
    case Kind("operator_assignment"): {
      const bool keeps_type = node.Is("assignment") || node.HasToken("||=");
      const ExprId value = Visit(node.Field("right"));
      Assign(node.Field("left"), keeps_type ? value : builder_.Null(), node);
      return keeps_type ? value : 0;
    }
    case Kind("block"):
    case Kind("do_block"):
    case Kind("lambda"):
      return VisitBlock(node);
    case Kind("for"):
      Assign(node.Field("pattern"), 0, node.Field("value"));
      [[fallthrough]];
    case Kind("if"):
    case Kind("unless"):
    case Kind("elsif"):
    case Kind("conditional"):
    case Kind("while"):
    case Kind("until"):
    case Kind("when"):
    case Kind("in_clause"):
    case Kind("if_modifier"):
    case Kind("unless_modifier"):
    case Kind("while_modifier"):
    case Kind("until_modifier"):
    case Kind("rescue_modifier"):
      builder_.Branch(node);
      [[fallthrough]];
    case Kind("case"):
    case Kind("case_match"):
      return VisitCondition(node);
    case Kind("rescue"):
      return VisitRescue(node);
    case Kind("binary"): {
      const ExprId left = Visit(node.Field("left"));
      const ExprId right = Visit(node.Field("right"));
      const bool is_or = node.HasToken("||") || node.HasToken("or");
      if (!is_or && !node.HasToken("&&") && !node.HasToken("and")) return 0;
      builder_.Branch(node);
      return is_or ? builder_.Union({left, right}) : right;
    }
    case Kind("return"): {
      const ExprId last = VisitChildren(node.Child(0));
      builder_.Return(node.Child(0).child_count() > 1 ? 0 : last);
      return builder_.Null();
    }
    case Kind("body_statement"):
    case Kind("parenthesized_statements"):
    case Kind("begin"):
    case Kind("then"):
    case Kind("else"):
      return VisitChildren(node);
    case Kind("string"):
    case Kind("array"):
    case Kind("hash"):
    case Kind("integer"):
    case Kind("regex"):
    case Kind("simple_symbol"):
    case Kind("string_array"):
    case Kind("symbol_array"):
      VisitChildren(node);
      return builder_.LibraryValue("literal");
    case Kind("alias"):
    case Kind("undef"):
      return 0;
    default:
      VisitChildren(node);
      return 0;
  }
}

ExprId Extractor::VisitChildren(Node node) {
  ExprId last = builder_.Null();
  for (const Node child : node.children()) {
    const ExprId value = Visit(child);
    if (child.Is("rescue")) {
      last = builder_.Union({last, value});
    } else if (!child.Is("ensure")) {
      last = value;
    }
  }
  return last;
}

ExprId Extractor::VisitCall(Node node) {
  const Node receiver = node.Field("receiver");
  const Node method = node.Field("method");
  if (!receiver && VisitDeclaringCall(node)) return 0;
  const ExprId object = receiver ? Visit(receiver) : 0;
  Exprs arguments;
  for (const Node argument : node.Field("arguments").children())
    arguments.push_back(Visit(argument));
  Visit(node.Field("block"));
  if (!receiver) return CallOnSelf(method, arguments);
  if (method.text() == "new") return builder_.New(object, arguments);
  if (method.text() == "class") return builder_.ClassOf(object);
  const ExprId result = builder_.Call(builder_.Member(object, method, kFunctionSpace), arguments);
  const bool gives_receiver =
      method.text() == "freeze" || method.text() == "dup" || method.text() == "tap";
  return gives_receiver ? object : result;
}

ExprId Extractor::CallOnSelf(Node name, ExprSpan arguments) {
  const ExprId self = frame_->self;
  const bool is_class = builder_.expr(self).kind == ExprKind::kClassOf;
  if (name.Is("super")) {
    if (self == 0 || is_class) return 0;
    const ExprId inherited =
        builder_.Member(builder_.Super(type_->decl), frame_->method, kFunctionSpace);
    return builder_.Call(builder_.AddUse(UseKind::kValue, inherited, name.start()), arguments);
  }
  if (is_class && name.text() == "new") {
    return builder_.AddUse(UseKind::kCall, builder_.New(self, arguments), name.start());
  }
  const ExprId result = builder_.Call(self ? builder_.Member(self, name, kFunctionSpace)
                                           : builder_.Identifier(name, kFunctionSpace),
                                      arguments);
  return name.text() == "raise" ? builder_.Null() : result;
}

// A block shares its method's variables, `self` and `return`.
ExprId Extractor::VisitBlock(Node block) {
  const auto conditional = builder_.Conditional(block);
  const auto inside = builder_.Enter(builder_.AddScope());
  const Node parameters = block.Field("parameters");
  std::vector<std::string_view> own;
  for (const Node parameter : parameters.children()) {
    if (!frame_->locals.contains(parameter.text())) own.push_back(parameter.text());
  }
  VisitParameters(parameters);
  Visit(block.Field("body"));
  for (const std::string_view name : own) frame_->locals.erase(name);
  return 0;
}

// Any construct that runs only some of its parts.
ExprId Extractor::VisitCondition(Node node) {
  Exprs values;
  for (const Node child : node.children()) {
    if (child.IsField("condition") || child.IsField("value")) {
      Visit(child);
    } else if (!child.IsField("pattern") || node.Is("when")) {
      const auto conditional = builder_.Conditional(child);
      const ExprId value = Visit(child);
      if (!child.IsField("pattern")) values.push_back(value);
    }
  }
  return builder_.Union(values);
}

ExprId Extractor::VisitRescue(Node node) {
  builder_.Branch(node);
  const auto conditional = builder_.Conditional(node);
  Exprs errors;
  for (const Node type : node.Field("exceptions").children())
    errors.push_back(builder_.Instance(Visit(type)));
  const Node variable = node.Field("variable");
  if (variable) Assign(variable.Child(0), builder_.Union(errors), variable);
  return Visit(node.Field("body"));
}

}  // namespace codelore::ingest::ruby
