#include "services/ingest/languages/rust/attributes.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "services/ingest/extract/source_text.h"

namespace codelore::ingest::rust {
namespace {

constexpr std::string_view kTestAttributes[] = {"bench", "rstest", "test", "test_case"};

std::string_view NameOf(Node attribute) {
  const Node path = attribute.Child(0);
  return path.Is("scoped_identifier") ? path.Field("name").text() : path.text();
}

// `(test)`, or `(all(test, ...))`.
bool RequiresTest(Node condition) {
  for (const Node term : condition.children()) {
    if (term.text() == "test" || (term.previous().text() == "all" && RequiresTest(term)))
      return true;
  }
  return false;
}

}  // namespace

Attributes::Attributes(Node item) : item_(item) {
  for (Node above = item.previous(); above.is_comment() || above.Is("attribute_item");
       above = above.previous()) {
    if (!above.is_comment()) attributes_.push_back(above.Child(0));
  }
  absl::c_reverse(attributes_);
}

bool Attributes::Has(std::string_view name) const {
  return absl::c_any_of(attributes_, [&](Node attribute) { return NameOf(attribute) == name; });
}

std::string_view Attributes::Text(std::string_view name) const {
  for (const Node attribute : attributes_) {
    if (NameOf(attribute) == name) return attribute.Field("value").Child(0).text();
  }
  return {};
}

bool Attributes::MarksTest() const {
  return absl::c_any_of(attributes_, [](Node attribute) {
    return absl::c_linear_search(kTestAttributes, NameOf(attribute)) ||
           (NameOf(attribute) == "cfg" && RequiresTest(attribute.Field("arguments")));
  });
}

std::vector<std::vector<Node>> Attributes::Derived() const {
  std::vector<std::vector<Node>> paths;
  for (const Node attribute : attributes_) {
    if (NameOf(attribute) != "derive") continue;
    bool starts_path = true;
    for (const Node token : attribute.Field("arguments").all_children()) {
      starts_path |= token.text() == ",";
      if (!token.is_named()) continue;
      if (std::exchange(starts_path, false)) paths.emplace_back();
      paths.back().push_back(token);
    }
  }
  return paths;
}

std::string Attributes::Documentation(std::string_view file) const {
  std::string text = attributes_.empty() ? "" : CommentBefore(attributes_[0].parent(), file);
  if (text.empty() && !item_.previous().Field("inner")) text = CommentBefore(item_, file);
  return text;
}

std::string InnerDocumentation(Node file) {
  std::string text;
  for (const Node comment : file.all_children()) {
    if (!comment.is_comment() && !comment.Is("inner_attribute_item")) break;
    if (comment.Field("inner")) text += absl::StripPrefix(comment.Field("doc").text(), " ");
  }
  absl::StripAsciiWhitespace(&text);
  return text;
}

}  // namespace codelore::ingest::rust
