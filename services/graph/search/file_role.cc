#include "services/graph/search/file_role.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/str_split.h"

namespace codelore::graph {
namespace {

using Names = std::initializer_list<std::string_view>;

bool EndsWithAny(std::string_view path, Names endings) {
  return std::ranges::any_of(endings, [&](auto ending) { return path.ends_with(ending); });
}

bool IsUnderAny(std::string_view path, Names folders) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return false;
  for (const std::string_view folder : absl::StrSplit(path.substr(0, slash), '/')) {
    if (std::ranges::find(folders, folder) != folders.end()) return true;
  }
  return false;
}

// Only a top folder counts, since "example" is also a common package name in the JVM languages.
bool IsExample(std::string_view path) {
  return IsUnderAny(path.substr(0, path.find('/') + 1),
                    {"example", "sample", "samples", "demo", "demos", "bench", "scripts", "doc",
                     "docs", "docs_src"}) ||
         IsUnderAny(path, {"examples", "_examples", "benchmarks", "benches"});
}

}  // namespace

FileRole RoleOfFile(std::string_view path, bool is_parsed, bool is_test) {
  if (!is_parsed && EndsWithAny(path, {".po", ".pot", ".xlf", ".xliff", ".lock", "-lock.json",
                                       "-lock.yaml", "go.sum", ".svg", ".map", ".csv", ".tsv"})) {
    return FileRole::kBulk;
  }
  if (IsUnderAny(path, {"vendor", "_vendor", "vendored", "third_party", "node_modules"}) ||
      EndsWithAny(path, {".pb.go", "_pb2.py", "_pb2_grpc.py", ".pb.cc", ".pb.h", ".min.js",
                         ".generated.ts", ".gen.go", ".gen.ts", ".g.cs"})) {
    return FileRole::kVendored;
  }
  if (is_test || IsUnderAny(path, {"tests", "__tests__", "testdata", "__snapshots__"})) {
    return FileRole::kTest;
  }
  if (is_parsed) return IsExample(path) ? FileRole::kExample : FileRole::kSource;
  const bool is_prose = EndsWithAny(path, {".md", ".mdx", ".rst", ".adoc", ".txt"}) ||
                        IsUnderAny(path, {"doc", "docs"});
  return is_prose ? FileRole::kDocument : FileRole::kText;
}

}  // namespace codelore::graph
