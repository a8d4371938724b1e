// The `properties` of an item.
#ifndef CODELORE_SERVICES_KNOWLEDGE_WRITING_PROPERTIES_H_
#define CODELORE_SERVICES_KNOWLEDGE_WRITING_PROPERTIES_H_

#include <string>

namespace codelore::knowledge {

inline constexpr int kDeepestProperties = 200;

// Whether it is empty, or a JSON object that nests no deeper than that.
bool AreSoundProperties(const std::string& properties);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_WRITING_PROPERTIES_H_
