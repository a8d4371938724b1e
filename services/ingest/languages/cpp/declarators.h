// Reads the shape of declarators and types from the syntax tree. Nothing here writes facts.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_DECLARATORS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_DECLARATORS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "services/ingest/extract/syntax.h"

namespace codelore::ingest::cpp {

// The absent node of the tree that `any` is in.
inline Node NoNode(Node any) { return any.Child(UINT32_MAX); }

// The declarator inside this one; none if this is a name or ends an abstract declarator.
Node InnerDeclarator(Node declarator);

// What is declared: `a::f` in `*a::f(int)`. None for an abstract declarator.
Node DeclaredName(Node declarator);

// `f` in `a::b<c>::f<d>`.
Node SimpleName(Node name);

// The part that holds the parameters, if a function is declared and not a pointer to one.
Node FunctionPart(Node declarator);

// A name as nodes have it: `operator==` however it is spaced, `operator bool` without parameters.
std::string SpellingOf(Node simple_name);

// The parameter types and qualifiers of FunctionPart(), in a form that a prototype and its
// definition share: without names, defaults, scopes and top-level const.
std::string OverloadKeyOf(Node function);

// Whether the declaration has this specifier or qualifier, such as "static".
bool HasSpecifier(Node declaration, std::string_view word);

// Whether this is the only parameter of `f(void)`.
bool IsVoidParameter(Node parameter);

// The prelude's name for a primitive or sized type, and for the type of a number.
std::string_view BuiltinTypeName(std::string_view spelling);
std::string_view TypeOfNumber(std::string_view literal);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_DECLARATORS_H_
