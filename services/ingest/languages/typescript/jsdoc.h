// The types that JavaScript gives in documentation comments. Names, import types, arrays, unions
// and type arguments are read; any other type is unknown.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_JSDOC_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_JSDOC_H_

#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::typescript {

// The tags of one comment. Each method writes a type in the builder's current scope, or gives 0.
class JsDoc {
 public:
  // Any node but a `/** … */` comment has no tags.
  explicit JsDoc(Node comment);

  ExprId Type(FactsBuilder& builder) const;
  ExprId Result(FactsBuilder& builder) const;
  ExprId Parameter(FactsBuilder& builder, std::string_view name) const;

 private:
  std::string_view type_;
  std::string_view result_;
  absl::flat_hash_map<std::string_view, std::string_view> parameters_;
};

// Binds the names that `@typedef` and `@import` give in the comments at the top level.
void BindDocTypes(FactsBuilder& builder, Node program);

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_JSDOC_H_
