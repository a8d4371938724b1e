#include "services/ingest/languages/php/types.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace codelore::ingest::php {
namespace {

constexpr size_t kMaxTypeLength = 300;
constexpr size_t kMaxCommentLength = 10'000;

// `name` lies in the builder's text.
ExprId NameIn(FactsBuilder& builder, DeclId in_class, std::string_view name, Spaces spaces) {
  if (name == "self" || name == "static") return builder.ClassOf(builder.Self(in_class));
  if (name == "parent") return builder.Super(in_class);
  const size_t last = name.rfind('\\');
  const uint32_t position = name.data() - builder.text().data();
  ExprId found = 0;
  if (last == name.npos) {
    found = builder.Identifier(name, position, spaces);
  } else if (name.starts_with('\\')) {
    found = builder.Member(builder.Module(name.substr(0, last)), name.substr(last + 1), spaces);
  } else {
    for (const std::string_view part : absl::StrSplit(name.substr(0, last), '\\')) {
      found = found ? builder.Member(found, part, kTypeSpace)
                    : builder.Identifier(part, position, kTypeSpace);
    }
    found = builder.Member(found, name.substr(last + 1), spaces);
  }
  return builder.AddUse(UseKind::kMention, found, position);
}

// The first of `stops` that is outside all brackets, or npos.
size_t FindOutsideBrackets(std::string_view text, std::string_view stops) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (depth == 0 && absl::StrContains(stops, text[i])) return i;
    depth += absl::StrContains("<({", text[i]) - absl::StrContains(">)}", text[i]);
  }
  return text.npos;
}

ExprId TypeIn(FactsBuilder& builder, DeclId in_class, std::string_view type) {
  type = absl::StripPrefix(absl::StripAsciiWhitespace(type), "?");
  if (type.empty() || type.size() > kMaxTypeLength) return 0;
  if (const size_t at = FindOutsideBrackets(type, "|&"); at != type.npos) {
    const Exprs parts = {TypeIn(builder, in_class, type.substr(0, at)),
                         TypeIn(builder, in_class, type.substr(at + 1))};
    return type[at] == '|' ? builder.Union(parts) : builder.Intersection(parts);
  }
  if (absl::ConsumeSuffix(&type, "[]")) return builder.Tuple({TypeIn(builder, in_class, type)});
  const std::string_view name = type.substr(0, type.find_first_of("<({"));
  if (name.empty()) return 0;
  if (name == "null" || name == "void" || name == "false" || name == "never") return builder.Null();
  if (name == "static" || name == "$this") return builder.TypeOf(builder.Self(in_class));
  if (name == "string" || name == "int" || name == "float" || name == "bool")
    return builder.Library(name);
  if (name == "self" || !absl::ascii_islower(name[0]))
    return NameIn(builder, in_class, name, kTypeSpace);
  // array<K, V>, list<V> and the like.
  if (!type.ends_with('>')) return 0;
  std::string_view arguments = type.substr(name.size() + 1, type.size() - name.size() - 2);
  arguments.remove_prefix(FindOutsideBrackets(arguments, ",") + 1);
  return builder.Tuple({TypeIn(builder, in_class, arguments)});
}

std::string_view DocumentedType(Node declaration, std::string_view tag, std::string_view variable) {
  if (!declaration.previous().is_comment()) return {};
  for (std::string_view line :
       absl::StrSplit(declaration.previous().text().substr(0, kMaxCommentLength), '\n')) {
    const size_t at = line.find(tag);
    if (at == line.npos) continue;
    line = absl::StripAsciiWhitespace(line.substr(at + tag.size()));
    const size_t end = std::min(FindOutsideBrackets(line, " \t"), line.size());
    const std::string_view rest = absl::StripAsciiWhitespace(line.substr(end));
    if (variable.empty() || rest.substr(0, rest.find(' ')) == variable) return line.substr(0, end);
  }
  return {};
}

}  // namespace

ExprId ReadName(FactsBuilder& builder, DeclId in_class, Node name, Spaces spaces) {
  return name ? NameIn(builder, in_class, name.text(), spaces) : 0;
}

ExprId ReadType(FactsBuilder& builder, DeclId in_class, Node type, Node declaration,
                std::string_view tag, std::string_view variable) {
  const ExprId declared = TypeIn(builder, in_class, type.text());
  return declared ? declared
                  : TypeIn(builder, in_class, DocumentedType(declaration, tag, variable));
}

}  // namespace codelore::ingest::php
