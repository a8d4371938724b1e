// The labels, edge types and properties that queries see.
#ifndef CODELORE_SERVICES_GRAPH_CYPHER_ADAPTER_SCHEMA_H_
#define CODELORE_SERVICES_GRAPH_CYPHER_ADAPTER_SCHEMA_H_

#include <cstddef>
#include <optional>
#include <string_view>

#include "services/graph/cypher/model/graph.h"

namespace codelore::graph {

// The label of code is its NodeKind less one, and the type of an edge its EdgeKind less one.
inline constexpr cypher::LabelId kPackageLabel = 7;
inline constexpr cypher::LabelId kEntityLabel = 8;
inline constexpr cypher::TypeId kAboutType = 7;
inline constexpr cypher::TypeId kRelatesToType = 8;
inline constexpr cypher::TypeId kSaidType = 9;
inline constexpr size_t kCodeLabels = kEntityLabel;
inline constexpr size_t kCodeTypes = kAboutType;

// Each property's key. Keys from kEnd on are for other names.
enum class Field : cypher::PropertyKey {
  kId,
  kKind,
  kName,
  kQualifiedName,
  kFilePath,
  kPath,
  kStartLine,
  kEndLine,
  kLanguage,
  kExtension,
  kLoc,
  kSignature,
  kDocstring,
  kParams,
  kReturnType,
  kDecorators,
  kComplexity,
  kIsExported,
  kIsAsync,
  kIsAbstract,
  kIsTest,
  kIsMember,
  kExternalCalls,
  kUnresolvedCallers,
  kContentHash,
  kEcosystem,
  kDeclaredVersion,
  kLockedVersion,
  kLine,
  kColumn,
  kCertainty,
  kText,
  kType,
  kFact,
  kConfidence,
  kSource,
  kAuthor,
  kSpeaker,
  kTitle,
  kCitation,
  kAliases,
  kMentions,
  kValidFrom,
  kValidTo,
  kKnownFrom,
  kProperties,
  kMention,
  kAmbiguous,
  kChanged,
  kFormerName,
  kFormerPath,
  kEnd,
};

std::string_view NameOf(Field field);
std::optional<Field> FieldNamed(std::string_view name);

// Whether nodes with this label, or edges of this type, may have the property.
bool NodesHave(cypher::LabelId label, Field field);
bool EdgesHave(cypher::TypeId type, Field field);

const cypher::Schema& BaseSchema();

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CYPHER_ADAPTER_SCHEMA_H_
