#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/text/lines.h"
#include "services/graph/map/drawing.h"
#include "services/graph/map/maps.h"
#include "services/graph/search/nodes.h"

namespace codelore::graph {
namespace {

// A folder is replaced by its parts if it has this share of the source, and the map has fewer
// folders than this. The root's map should show the design, and not just "src" and "tests".
constexpr double kRootShare = 0.5;
constexpr double kInnerShare = 0.8;
constexpr int kFewFolders = 14;

struct Entry {
  File file;
  // In Snapshot::Files().
  uint32_t index;
};

// A file, or all files under a folder: these follow each other in the order of paths.
struct Part {
  std::span<const Entry> entries;
  // With "/" at its end. Empty for a file.
  std::string_view folder;
  uint32_t parsed_files = 0;
  uint32_t symbols = 0;
  uint64_t lines = 0;
  uint64_t test_lines = 0;
  uint64_t source_lines = 0;
};

// The folders that both paths start with, with "/" at the end unless there is none.
std::string_view SharedFolder(std::string_view left, std::string_view right) {
  const auto shared = std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first;
  left = left.substr(0, shared - left.begin());
  return left.substr(0, left.rfind('/') + 1);
}

Part Measure(std::span<const Entry> entries, std::string_view folder) {
  Part part{.entries = entries, .folder = folder};
  for (const Entry& entry : entries) {
    const File file = entry.file;
    if (file.language().empty()) continue;
    ++part.parsed_files;
    part.symbols += file.row().end_node - file.row().first_node - 1;
    part.lines += file.loc();
    const FileRole role = RoleOf(file.node());
    if (role == FileRole::kTest) part.test_lines += file.loc();
    if (role == FileRole::kSource) part.source_lines += file.loc();
  }
  return part;
}

// Groups files by the first name in which their paths leave `folder`'s. Seen from "a/b/", the parts
// are those of "a/b/" itself, its siblings, and the siblings of "a/". A folder that holds nothing
// but another stands for that one.
std::vector<Part> Split(std::span<const Entry> entries, std::string_view folder) {
  std::vector<Part> parts;
  while (!entries.empty()) {
    const std::string_view path = entries[0].file.path();
    const size_t slash = path.find('/', SharedFolder(path, folder).size());
    size_t count = 1;
    std::string_view name;
    if (slash != std::string_view::npos) {
      name = path.substr(0, slash + 1);
      while (count < entries.size() && entries[count].file.path().starts_with(name)) ++count;
      name = SharedFolder(path, entries[count - 1].file.path());
    }
    parts.push_back(Measure(entries.first(count), name));
    entries = entries.subspan(count);
  }
  return parts;
}

void OpenLargeFolders(std::vector<Part>& parts, const Part& focus) {
  const double least = focus.source_lines * (focus.folder.empty() ? kRootShare : kInnerShare);
  const auto is_code_folder = [](const Part& part) {
    return !part.folder.empty() && part.parsed_files > 0;
  };
  while (absl::c_count_if(parts, is_code_folder) < kFewFolders) {
    const auto large = absl::c_find_if(parts, [&](const Part& part) {
      return !part.folder.empty() && (parts.size() == 1 || part.source_lines > least);
    });
    if (large == parts.end()) return;
    const std::vector<Part> inner = Split(large->entries, large->folder);
    parts.insert(parts.erase(large), inner.begin(), inner.end());
  }
}

v1::MapItem FolderItem(const Part& part) {
  v1::MapItem item;
  item.set_path(absl::StripSuffix(part.folder, "/"));
  item.set_files(part.entries.size());
  item.set_parsed_files(part.parsed_files);
  item.set_symbols(part.symbols);
  item.set_lines(part.lines);
  item.set_is_test(part.lines > 0 && part.test_lines * 10 >= part.lines * 9);
  return item;
}

}  // namespace

absl::StatusOr<v1::GetMapResponse> MapFolder(const Snapshot& snapshot,
                                             std::span<const FileLink> links,
                                             const v1::GetMapRequest& request) {
  const std::string_view path = absl::StripSuffix(request.path(), "/");
  const std::string folder = path.empty() ? "" : absl::StrCat(path, "/");
  const std::vector<File>& files = snapshot.Files();
  std::vector<Entry> inside;
  std::vector<Entry> outside;
  bool exists = folder.empty();
  for (uint32_t i = 0; i < files.size(); ++i) {
    const bool is_inside = files[i].path().starts_with(folder);
    exists |= is_inside;
    if (files[i].skipped() || !Passes(request.filter(), files[i].node())) continue;
    (is_inside ? inside : outside).push_back({files[i], i});
  }
  if (!exists) {
    return absl::NotFoundError(
        absl::StrCat("This revision has no file or folder \"", Excerpt(path, 200), "\"."));
  }

  const Part focus = Measure(inside, folder);
  std::vector<Part> parts = Split(inside, folder);
  OpenLargeFolders(parts, focus);
  const size_t parts_inside = parts.size();
  for (const Part& part : Split(outside, folder)) parts.push_back(part);

  Drawing drawing;
  std::vector<uint32_t> item_of_file(files.size(), kNoRow);
  for (const Part& part : parts) {
    const uint32_t item =
        drawing.Add(part.folder.empty() ? ItemOf(part.entries[0].file.node()) : FolderItem(part));
    drawing.item(item).set_outside(item >= parts_inside);
    for (const Entry& entry : part.entries) item_of_file[entry.index] = item;
  }
  for (const FileLink& link : links) {
    const uint32_t from = item_of_file[link.from];
    const uint32_t to = item_of_file[link.to];
    if (from == kNoRow || to == kNoRow || std::min(from, to) >= parts_inside) continue;
    const auto kind = static_cast<v1::EdgeKind>(link.kind);
    const auto certainty = static_cast<v1::Certainty>(link.certainty);
    if (Passes(request.filter(), kind, certainty)) {
      drawing.AddEdges(from, to, kind, certainty, link.count);
    }
  }
  v1::GetMapResponse response = drawing.DrawParts(request.limit());
  *response.mutable_focus() = FolderItem(focus);
  return response;
}

}  // namespace codelore::graph
