#include "cli/graph_json/reader.h"

#include <algorithm>
#include <exception>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/graph_json/format.h"
#include "lib/rpc/limits.h"
#include "lib/text/lines.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/json_scanner.h"

namespace codelore::cli {
namespace {

// With sorted objects, which stay quick however many members they have. The parser's callback can
// stop it only by throwing, so failures are exceptions until ReadGraph catches them.
using Json = nlohmann::json;

constexpr size_t kMaxReasonBytes = 300;
constexpr size_t kMaxItemBytes = 16 << 20;
// As protocol buffers. The graph service takes no more.
constexpr size_t kMaxGraphBytes = size_t{1} << 30;

// Takes the properties that it is asked for out of an object. A missing one has its default.
class Properties {
 public:
  Properties(Json& object, std::string_view list, size_t index)
      : object_(object), list_(list), index_(index) {
    if (!object.is_object()) Fail("", "an object");
  }

  std::string Text(const char* name) {
    Json value = Take(name);
    if (value.is_null()) return "";
    if (!value.is_string()) Fail(name, "a string");
    return std::move(value.get_ref<std::string&>());
  }

  std::string Id(const char* name) {
    std::string id = Text(name);
    if (id.empty()) Fail(name, "an id");
    return id;
  }

  uint32_t Number(const char* name) {
    const Json value = Take(name);
    if (value.is_null()) return 0;
    if (!value.is_number_unsigned() || value > UINT32_MAX) Fail(name, "a whole number");
    return value;
  }

  uint64_t Hash(const char* name) {
    const std::string text = Text(name);
    uint64_t hash = 0;
    if (!text.empty() && !absl::SimpleHexAtoi(text, &hash)) Fail(name, "16 hexadecimal digits");
    return hash;
  }

  bool Flag(const char* name) {
    const Json value = Take(name);
    if (!value.is_null() && !value.is_boolean()) Fail(name, "true or false");
    return value == true;
  }

  void List(const char* name, google::protobuf::RepeatedPtrField<std::string>& list) {
    const Json values = Take(name);
    if (!values.is_null() && !values.is_array()) Fail(name, "an array of strings");
    for (const Json& value : values) {
      if (!value.is_string()) Fail(name, "an array of strings");
      list.Add(value.get<std::string>());
    }
  }

  template <typename Enum>
  Enum Choice(const char* name, bool required) {
    const std::string text = Text(name);
    if (text.empty() && !required) return Enum();
    const std::vector<std::string>& all = Spellings<Enum>();
    const auto found = std::find(all.begin() + 1, all.end(), text);
    if (found == all.end()) Fail(name, "one of " + absl::StrJoin(all.begin() + 1, all.end(), ", "));
    return static_cast<Enum>(found - all.begin());
  }

  std::string Rest() const { return object_.empty() ? "" : object_.dump(); }

 private:
  Json Take(const char* name) {
    const auto member = object_.find(name);
    if (member == object_.end()) return nullptr;
    Json value = std::move(*member);
    object_.erase(member);
    return value;
  }

  [[noreturn]] void Fail(std::string_view name, std::string_view wanted) const {
    throw std::invalid_argument(
        absl::StrCat(list_, "[", index_, "]", name.empty() ? "" : ".", name, " must be ", wanted));
  }

  Json& object_;
  std::string_view list_;
  size_t index_;
};

void ReadSymbol(Properties& from, v1::Symbol& symbol) {
  symbol.set_kind(from.Choice<v1::NodeKind>("kind", /*required=*/true));
  symbol.set_name(from.Text("name"));
  symbol.set_qualified_name(from.Text("qualifiedName"));
  symbol.set_start_line(from.Number("startLine"));
  symbol.set_end_line(from.Number("endLine"));
  symbol.set_signature(from.Text("signature"));
  symbol.set_docstring(from.Text("docstring"));
  from.List("params", *symbol.mutable_params());
  symbol.set_return_type(from.Text("returnType"));
  from.List("decorators", *symbol.mutable_decorators());
  symbol.set_complexity(from.Number("complexity"));
  symbol.set_is_exported(from.Flag("isExported"));
  symbol.set_is_async(from.Flag("isAsync"));
  symbol.set_is_abstract(from.Flag("isAbstract"));
  symbol.set_is_test(from.Flag("isTest"));
  symbol.set_is_member(from.Flag("isMember"));
  symbol.set_external_calls(from.Number("externalCalls"));
  symbol.set_content_hash(from.Hash("contentHash"));
}

void ReadNode(Properties from, v1::ExportedNode& node) {
  node.set_id(from.Id("id"));
  ReadSymbol(from, *node.mutable_symbol());
  node.set_file_path(from.Text("filePath"));
  node.set_language(from.Text("language"));
  if (node.symbol().kind() == v1::NODE_KIND_FILE) {
    const std::string path = from.Text("path");
    if (node.file_path().empty()) node.set_file_path(path);
    from.Text("extension");  // It follows from the path.
    node.set_loc(from.Number("loc"));
  }
  node.set_ecosystem(from.Text("ecosystem"));
  node.set_declared_version(from.Text("declaredVersion"));
  node.set_locked_version(from.Text("lockedVersion"));
  node.set_other_properties(from.Rest());
}

void ReadEdge(Properties from, v1::ExportedEdge& edge) {
  edge.set_kind(from.Choice<v1::EdgeKind>("kind", /*required=*/true));
  edge.set_from(from.Id("from"));
  edge.set_to(from.Id("to"));
  edge.set_line(from.Number("line"));
  edge.set_certainty(from.Choice<v1::Certainty>("certainty", /*required=*/false));
  edge.set_other_properties(from.Rest());
}

void CheckFormat(const Json& format) {
  if (format == kGraphFormat) return;
  throw std::invalid_argument(
      format.is_number() && format > kGraphFormat
          ? absl::StrCat("format ", format.dump(), " needs a newer Codelore")
          : absl::StrCat("this is no exported graph: it lacks \"format\": ", kGraphFormat));
}

// Passes input on, but only so much for each node or edge, which the parser holds whole.
class RationedInput : public std::streambuf {
 public:
  explicit RationedInput(std::istream& input) : input_(input) {}

  void EndItem() { item_bytes_ = 0; }

 private:
  int_type underflow() override {
    if (item_bytes_ > kMaxItemBytes) {
      throw std::invalid_argument(
          absl::StrCat("a node, an edge or the rest has over ", kMaxItemBytes >> 20, " MiB"));
    }
    const std::streamsize count = input_.read(buffer_.data(), std::ssize(buffer_)).gcount();
    item_bytes_ += count;
    setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(buffer_.front());
  }

  std::istream& input_;
  std::string buffer_ = std::string(64 << 10, '\0');
  size_t item_bytes_ = 0;
};

class Reader {
 public:
  explicit Reader(std::istream& input) : input_(input) {}

  GraphFile Read() && {
    std::istream input(&input_);
    Json rest = Json::parse(input, [this](int depth, Json::parse_event_t event, Json& parsed) {
      return Keep(depth, event, parsed);
    });
    CheckFormat(rest.is_object() ? rest["format"] : Json());
    if (!rest["nodes"].is_array() || !rest["edges"].is_array()) {
      throw std::invalid_argument("`nodes` and `edges` must be arrays");
    }
    if (rest["revision"].is_string()) graph_.revision = rest["revision"];
    return std::move(graph_);
  }

 private:
  // Moves each node and edge into the graph as soon as it is parsed.
  bool Keep(int depth, Json::parse_event_t event, Json& parsed) {
    using Event = Json::parse_event_t;
    if (std::cmp_greater(depth, mcp::kMaxJsonDepth)) {
      throw std::invalid_argument(absl::StrCat("nested deeper than ", mcp::kMaxJsonDepth));
    }
    if (depth == 1 && event == Event::key) member_ = parsed;
    if (depth == 1 && event == Event::value && member_ == "format") CheckFormat(parsed);
    const bool is_whole =
        event == Event::value || event == Event::object_end || event == Event::array_end;
    if (depth != 2 || !is_whole) return true;
    if (member_ == "nodes") {
      v1::ExportedNode& node = *CurrentPart().add_nodes();
      ReadNode(Properties(parsed, member_, nodes_++), node);
      part_bytes_ += node.ByteSizeLong();
    } else if (member_ == "edges") {
      v1::ExportedEdge& edge = *CurrentPart().add_edges();
      ReadEdge(Properties(parsed, member_, edges_++), edge);
      part_bytes_ += edge.ByteSizeLong();
    }
    input_.EndItem();
    return false;
  }

  v1::GraphPart& CurrentPart() {
    if (earlier_bytes_ > kMaxGraphBytes) throw std::invalid_argument("the graph has over 1 GiB");
    if (graph_.parts.empty() || part_bytes_ >= rpc::kBatchBytes) {
      graph_.parts.emplace_back();
      earlier_bytes_ += std::exchange(part_bytes_, 0);
    }
    return graph_.parts.back();
  }

  RationedInput input_;
  GraphFile graph_;
  // Of the top-level object.
  std::string member_;
  size_t nodes_ = 0;
  size_t edges_ = 0;
  size_t earlier_bytes_ = 0;
  size_t part_bytes_ = 0;
};

}  // namespace

absl::StatusOr<GraphFile> ReadGraph(std::istream& input) {
  try {
    return Reader(input).Read();
  } catch (const std::exception& error) {
    return absl::InvalidArgumentError(Excerpt(error.what(), kMaxReasonBytes));
  }
}

}  // namespace codelore::cli
