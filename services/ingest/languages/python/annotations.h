// Reads Python type annotations. It works on their text, so that quoted ones need no second parse.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_PYTHON_ANNOTATIONS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_PYTHON_ANNOTATIONS_H_

#include <string_view>

#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::python {

// The type that `annotation` spells; 0 for Any and for what cannot be read. Records a mention of
// each name in it. If `arguments` is given, the type arguments at every depth are added to it.
ExprId ReadAnnotation(FactsBuilder& builder, Node annotation, Exprs* arguments = nullptr);

// Whether `name[...]` is one of typing's special forms, such as Optional.
bool IsSpecialForm(std::string_view name);

}  // namespace codelore::ingest::python

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_PYTHON_ANNOTATIONS_H_
