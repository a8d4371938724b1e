#include "services/knowledge/writing/properties.h"

#include "nlohmann/json.hpp"

namespace codelore::knowledge {

bool AreSoundProperties(const std::string& properties) {
  if (properties.empty()) return true;
  bool is_too_deep = false;
  const auto watch = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    is_too_deep |= depth > kDeepestProperties;
    return !is_too_deep;
  };
  return nlohmann::json::parse(properties, watch, /*allow_exceptions=*/false).is_object() &&
         !is_too_deep;
}

}  // namespace codelore::knowledge
