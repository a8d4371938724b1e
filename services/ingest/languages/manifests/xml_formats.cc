// Maven's and .NET's project files. Entities are not expanded, and nothing is fetched.
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "libxml/parser.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/manifests/packages.h"

namespace codelore::ingest::manifests {
namespace {

std::string_view View(const xmlChar* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

// Of an element or attribute.
template <typename Node>
std::string_view Text(const Node* node) {
  const bool has_text =
      node != nullptr && node->children != nullptr && node->children->type == XML_TEXT_NODE;
  return has_text ? absl::StripAsciiWhitespace(View(node->children->content)) : "";
}

// Among `first` and its later siblings.
template <typename Node>
const Node* Named(const Node* first, std::string_view name) {
  while (first != nullptr && View(first->name) != name) first = first->next;
  return first;
}

const xmlNode* Child(const xmlNode* parent, std::string_view name) {
  return parent != nullptr ? Named(parent->children, name) : nullptr;
}

// The parser limits the depth.
void Collect(const xmlNode* parent, std::string_view name, std::vector<const xmlNode*>& out) {
  for (const xmlNode* child = parent->children; child != nullptr; child = child->next) {
    if (child->type != XML_ELEMENT_NODE || View(child->name) == "plugins") continue;
    if (View(child->name) == name) out.push_back(child);
    Collect(child, name, out);
  }
}

template <void (*read)(FactsBuilder&, const xmlNode*)>
absl::Status ReadXml(FactsBuilder& builder) {
  const std::string text(builder.text());
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      xmlReadMemory(text.c_str(), text.size(), nullptr, "UTF-8",
                    XML_PARSE_NONET | XML_PARSE_NO_XXE | XML_PARSE_IGNORE_ENC | XML_PARSE_NOERROR |
                        XML_PARSE_NOWARNING),
      xmlFreeDoc);
  if (const xmlNode* root = xmlDocGetRootElement(document.get())) {
    read(builder, root);
  } else {
    const xmlError* error = xmlGetLastError();
    builder.Warn(absl::StrCat("not valid XML at line ", error != nullptr ? error->line : 1));
  }
  return absl::OkStatus();
}

void ReadPom(FactsBuilder& builder, const xmlNode* project) {
  std::vector<const xmlNode*> dependencies;
  Collect(project, "dependency", dependencies);
  for (const xmlNode* dependency : dependencies) {
    std::string_view version = Text(Child(dependency, "version"));
    if (version.starts_with("${")) {
      const std::string_view property = absl::StripSuffix(version.substr(2), "}");
      if (const xmlNode* value = Child(Child(project, "properties"), property))
        version = Text(value);
    }
    Declare(builder, "maven",
            absl::StrCat(Text(Child(dependency, "groupId")), ":",
                         Text(Child(dependency, "artifactId"))),
            version, dependency->line);
  }
}

void ReadDotnetProject(FactsBuilder& builder, const xmlNode* project) {
  std::vector<const xmlNode*> references;
  Collect(project, "PackageReference", references);
  Collect(project, "PackageVersion", references);
  for (const xmlNode* reference : references) {
    const xmlAttr* version = Named(reference->properties, "Version");
    Declare(builder, "nuget", Text(Named(reference->properties, "Include")),
            version != nullptr ? Text(version) : Text(Child(reference, "Version")),
            reference->line);
  }
}

const LanguageRegistration kLanguages[] = {
    LanguageRegistration(
        {.name = "maven-pom", .file_names = {"pom.xml"}, .extract = ReadXml<ReadPom>}),
    LanguageRegistration({.name = "dotnet-project",
                          .file_names = {"*.csproj", "Directory.Packages.props"},
                          .extract = ReadXml<ReadDotnetProject>}),
};

}  // namespace
}  // namespace codelore::ingest::manifests
