// Extractor: patterns, which give each of their names a part of a value.
#include "services/ingest/languages/rust/extractor.h"

namespace codelore::ingest::rust {

void Extractor::VisitPattern(Node pattern, ExprId value, uint32_t position) {
  switch (pattern.kind()) {
    case Kind("identifier"):
    case Kind("shorthand_field_identifier"):
      if (!IsCapitalised(pattern.text())) {
        return builder_.Bind(pattern.text(),
                             {.value = value, .position = position, .spaces = kValueSpace});
      }
      [[fallthrough]];
    case Kind("scoped_identifier"):
      expressions_.Value(VisitPath(pattern));
      return;
    case Kind("tuple_pattern"):
    case Kind("tuple_struct_pattern"):
      return VisitSequencePattern(pattern, value, position);
    case Kind("struct_pattern"):
      return VisitStructPattern(pattern, value, position);
    case Kind("slice_pattern"):
      for (const Node part : pattern.children()) {
        const bool is_rest = part.LastChild().Is("remaining_field_pattern");
        VisitPattern(part, is_rest ? value : expressions_.Yield(value, "_index"), position);
      }
      return;
    case Kind("macro_invocation"):
      Visit(pattern);
      return;
    default:
      for (const Node part : pattern.children()) VisitPattern(part, value, position);
  }
}

void Extractor::VisitSequencePattern(Node pattern, ExprId value, uint32_t position) {
  const Node type = pattern.Field("type");
  const ExprId constructor = VisitType(type);
  // `(x)` is no tuple.
  const bool only_groups = !type && !pattern.HasToken(",");
  uint16_t number = 0;
  for (const Node part : pattern.all_children()) {
    number += part.kind() == Token(",");
    // After `..` the parts count from the end.
    if (part.Is("remaining_field_pattern")) value = 0;
    if (!part.is_named() || part == type) continue;
    ExprId field = only_groups ? value : builder_.Item(value, number);
    if (type && value)
      field = builder_.Special(kMatchedField, value, {constructor}, absl::StrCat(number));
    VisitPattern(part, field, position);
  }
}

void Extractor::VisitStructPattern(Node pattern, ExprId value, uint32_t position) {
  const ExprId constructor = VisitType(pattern.Field("type"));
  for (const Node part : pattern.children()) {
    if (!part.Is("field_pattern")) continue;
    const Node name = part.Field("name");
    const ExprId field = builder_.Special(kMatchedField, value, {constructor}, name.text());
    builder_.AddUse(UseKind::kMention, field, name.start());
    VisitPattern(name.Is("field_identifier") ? part.Field("pattern") : name, field, position);
  }
}

void Extractor::VisitLet(Node node) {
  ExprId value = Visit(node.Field("value"));
  if (const Node type = node.Field("type"))
    value = builder_.Special(kFilled, VisitType(type), {value});
  if (const Node otherwise = node.Field("alternative")) {
    builder_.Branch(otherwise);
    Visit(otherwise);
  }
  VisitPattern(node.Field("pattern"), value, node.end());
}

}  // namespace codelore::ingest::rust
