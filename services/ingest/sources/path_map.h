// An ordered map by path, in which all that lies under a folder is one range.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_PATH_MAP_H_
#define CODELORE_SERVICES_INGEST_SOURCES_PATH_MAP_H_

#include <string>

#include "absl/container/btree_map.h"

namespace codelore::ingest {

template <typename Value>
using PathMap = absl::btree_map<std::string, Value>;

// Calls `visit` with each key that is `path` or lies under it. The root's path is empty.
template <typename Value, typename Visit>
void ForEachPathWithin(const PathMap<Value>& map, const std::string& path, Visit visit) {
  const std::string prefix = path.empty() ? "" : path + '/';
  if (!path.empty() && map.contains(path)) visit(path);
  for (auto item = map.lower_bound(prefix); item != map.end() && item->first.starts_with(prefix);
       ++item) {
    visit(item->first);
  }
}

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_PATH_MAP_H_
