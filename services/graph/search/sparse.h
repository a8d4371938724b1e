// Visits the few items of an array that matter. A branch on each would often be mispredicted, so
// their indexes are first gathered without one.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_SPARSE_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_SPARSE_H_

#include <algorithm>
#include <array>
#include <cstdint>

namespace codelore::graph {

// Calls `visit(i)` in rising order for each i below `size` for which `matters(i)` holds. A visit
// may change only its own item.
template <typename Matters, typename Visit>
void ForEachWhere(uint32_t size, Matters matters, Visit visit) {
  std::array<uint32_t, 256> indexes;
  for (uint32_t first = 0; first < size; first += indexes.size()) {
    const uint32_t end = std::min<uint32_t>(first + indexes.size(), size);
    uint32_t count = 0;
    for (uint32_t i = first; i < end; ++i) {
      indexes[count] = i;
      count += matters(i) ? 1 : 0;
    }
    for (uint32_t k = 0; k < count; ++k) visit(indexes[k]);
  }
}

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_SPARSE_H_
