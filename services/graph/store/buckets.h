// A frozen hash index over the rows of a table, as two flat arrays.
#ifndef CODELORE_SERVICES_GRAPH_STORE_BUCKETS_H_
#define CODELORE_SERVICES_GRAPH_STORE_BUCKETS_H_

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace codelore::graph {

// Groups row numbers by their key modulo the number of buckets. With keys 5, 2, 7 and two buckets,
// `rows` is {1, 0, 2} and `starts` is {0, 1, 3}.
struct Buckets {
  // `key_of(row)` gives the key of each row below `row_count`.
  template <typename KeyOf>
  static Buckets Build(size_t row_count, size_t bucket_count, KeyOf key_of) {
    bucket_count = std::max<size_t>(bucket_count, 1);
    Buckets built{std::vector<uint32_t>(bucket_count + 1), std::vector<uint32_t>(row_count)};
    std::vector<uint32_t> bucket_of(row_count);
    for (uint32_t row = 0; row < row_count; ++row) {
      bucket_of[row] = key_of(row) % bucket_count;
      ++built.starts[bucket_of[row]];
    }
    std::partial_sum(built.starts.begin(), built.starts.end(), built.starts.begin());
    for (uint32_t row = row_count; row-- > 0;) built.rows[--built.starts[bucket_of[row]]] = row;
    return built;
  }

  // The rows with this key, ascending. Unless all keys are below the number of buckets, rows with
  // other keys come too.
  std::span<const uint32_t> Candidates(uint64_t key) const {
    const size_t bucket = key % (starts.size() - 1);
    return {rows.data() + starts[bucket], rows.data() + starts[bucket + 1]};
  }

  std::vector<uint32_t> starts;
  std::vector<uint32_t> rows;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_BUCKETS_H_
