// Reads PHP's names and types, from code and from doc comments.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_PHP_TYPES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_PHP_TYPES_H_

#include <string_view>

#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::php {

// These take the class that `self`, `static` and `parent` refer to, and record a use of each name.

// A plain, qualified or relative name.
ExprId ReadName(FactsBuilder& builder, DeclId in_class, Node name, Spaces spaces);

// The declared type; where that says little, such as `array`, the one that the doc comment above
// `declaration` gives under `tag`, for `variable` if that is not empty. An array of T is a tuple of
// one T.
ExprId ReadType(FactsBuilder& builder, DeclId in_class, Node type, Node declaration,
                std::string_view tag, std::string_view variable = {});

}  // namespace codelore::ingest::php

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_PHP_TYPES_H_
