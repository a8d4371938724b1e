#include "cli/graph_json/writer.h"

#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/graph_json/format.h"

namespace codelore::cli {
namespace {

// `text` is valid UTF-8, as all strings of a message are.
void AppendQuoted(std::string_view text, std::string& out) {
  out += '"';
  size_t plain_from = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte >= ' ' && byte != '"' && byte != '\\') continue;
    out += text.substr(plain_from, i - plain_from);
    plain_from = i + 1;
    if (byte == '\n') {
      out += "\\n";
    } else if (byte < ' ') {
      absl::StrAppend(&out, "\\u", absl::Hex(byte, absl::kZeroPad4));
    } else {
      out += {'\\', text[i]};
    }
  }
  out += text.substr(plain_from);
  out += '"';
}

class ObjectWriter {
 public:
  explicit ObjectWriter(std::string& out) : out_(out) {}

  void Text(std::string_view name, std::string_view value) { AppendQuoted(value, Member(name)); }
  void TextIfAny(std::string_view name, std::string_view value) {
    if (!value.empty()) Text(name, value);
  }
  void Number(std::string_view name, uint32_t value) { absl::StrAppend(&Member(name), value); }
  void NumberIfAny(std::string_view name, uint32_t value) {
    if (value != 0) Number(name, value);
  }
  // Where a property does not apply, it is written only if an import set it.
  void Flag(std::string_view name, bool value, bool applies) {
    if (value || applies) Member(name) += value ? "true" : "false";
  }
  void List(std::string_view name, const google::protobuf::RepeatedPtrField<std::string>& values,
            bool applies) {
    if (values.empty() && !applies) return;
    Member(name) += '[';
    for (int i = 0; i < values.size(); ++i) {
      if (i > 0) out_ += ',';
      AppendQuoted(values[i], out_);
    }
    out_ += ']';
  }

  // `other_properties` is empty, or an object without white space around it.
  void End(std::string_view other_properties) {
    if (other_properties.size() > 2) {
      absl::StrAppend(&out_, ",", other_properties.substr(1));
    } else {
      out_ += '}';
    }
  }

 private:
  std::string& Member(std::string_view name) {
    absl::StrAppend(&out_, std::exchange(is_empty_, false) ? "{\"" : ",\"", name, "\":");
    return out_;
  }

  std::string& out_;
  bool is_empty_ = true;
};

void WriteDeclaration(const v1::Symbol& symbol, ObjectWriter& object) {
  const v1::NodeKind kind = symbol.kind();
  const bool is_symbol = kind != v1::NODE_KIND_FILE && kind != v1::NODE_KIND_PACKAGE;
  const bool is_function = kind == v1::NODE_KIND_FUNCTION || kind == v1::NODE_KIND_COMPONENT;
  const bool is_class = kind == v1::NODE_KIND_CLASS;
  object.TextIfAny("signature", symbol.signature());
  object.TextIfAny("docstring", symbol.docstring());
  object.List("params", symbol.params(), is_function);
  object.TextIfAny("returnType", symbol.return_type());
  object.List("decorators", symbol.decorators(), is_function || is_class);
  object.NumberIfAny("complexity", symbol.complexity());
  object.Flag("isExported", symbol.is_exported(), is_symbol);
  object.Flag("isAsync", symbol.is_async(), is_function);
  object.Flag("isAbstract", symbol.is_abstract(), is_function || is_class);
  object.Flag("isTest", symbol.is_test(), kind != v1::NODE_KIND_PACKAGE);
  object.Flag("isMember", symbol.is_member(), /*applies=*/false);
  object.NumberIfAny("externalCalls", symbol.external_calls());
  if (symbol.content_hash() != 0) {
    object.Text("contentHash", absl::StrCat(absl::Hex(symbol.content_hash(), absl::kZeroPad16)));
  }
}

void WriteNode(const v1::ExportedNode& node, std::string& out) {
  const v1::Symbol& symbol = node.symbol();
  ObjectWriter object(out);
  object.Text("id", node.id());
  object.Text("kind", Spellings<v1::NodeKind>()[symbol.kind()]);
  object.Text("name", symbol.name());
  object.TextIfAny("qualifiedName", symbol.qualified_name());
  if (!node.file_path().empty()) {
    object.Text("filePath", node.file_path());
    object.Number("startLine", symbol.start_line());
    object.Number("endLine", symbol.end_line());
  }
  object.TextIfAny("language", node.language());
  if (symbol.kind() == v1::NODE_KIND_FILE) {
    object.Text("path", node.file_path());
    object.Text("extension", std::filesystem::path(node.file_path()).extension().native());
    object.Number("loc", node.loc());
  }
  object.TextIfAny("ecosystem", node.ecosystem());
  object.TextIfAny("declaredVersion", node.declared_version());
  object.TextIfAny("lockedVersion", node.locked_version());
  WriteDeclaration(symbol, object);
  object.End(node.other_properties());
}

void WriteEdge(const v1::ExportedEdge& edge, std::string& out) {
  ObjectWriter object(out);
  object.Text("kind", Spellings<v1::EdgeKind>()[edge.kind()]);
  object.Text("from", edge.from());
  object.Text("to", edge.to());
  object.Number("line", edge.line());
  if (edge.certainty() != v1::CERTAINTY_UNSPECIFIED) {
    object.Text("certainty", Spellings<v1::Certainty>()[edge.certainty()]);
  }
  object.End(edge.other_properties());
}

}  // namespace

GraphWriter::GraphWriter(std::string_view revision) {
  ObjectWriter object(text_);
  object.Number("format", kGraphFormat);
  object.Text("revision", revision);
  text_ += ",\n\"nodes\":[";
}

std::string GraphWriter::Write(const v1::GraphPart& part) {
  for (const v1::ExportedNode& node : part.nodes()) {
    StartItem();
    WriteNode(node, text_);
  }
  for (const v1::ExportedEdge& edge : part.edges()) {
    StartEdges();
    StartItem();
    WriteEdge(edge, text_);
  }
  return std::exchange(text_, {});
}

std::string GraphWriter::Finish() {
  StartEdges();
  return std::exchange(text_, {}) + "\n]}\n";
}

void GraphWriter::StartEdges() {
  if (std::exchange(in_edges_, true)) return;
  text_ += "\n],\n\"edges\":[";
  list_is_empty_ = true;
}

void GraphWriter::StartItem() { text_ += std::exchange(list_is_empty_, false) ? "\n" : ",\n"; }

}  // namespace codelore::cli
