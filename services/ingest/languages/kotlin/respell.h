// Works around the grammar's faults on ordinary Kotlin.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_KOTLIN_RESPELL_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_KOTLIN_RESPELL_H_

#include <string>
#include <string_view>

namespace codelore::ingest::kotlin {

// A copy of equal length and meaning that the grammar reads rightly:
// - a line break stands before each " }", without which a class cannot end;
// - none stands between a class's name and its `constructor`;
// - an annotated declaration cannot be taken for an expression: `@A @B ` is `@[A B]`, a lone
//   `@A(x) ` is `@A(x,)`, and `data class` and the like have another modifier;
// - a string has no "$$" in front.
// Modifiers and annotations must therefore be read from the original.
std::string Respell(std::string_view text);

}  // namespace codelore::ingest::kotlin

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_KOTLIN_RESPELL_H_
