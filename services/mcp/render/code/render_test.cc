#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "services/mcp/render/code/exploration.h"
#include "services/mcp/render/code/hits.h"
#include "services/mcp/render/code/phrases.h"
#include "services/mcp/render/code/relations.h"
#include "services/mcp/render/pager.h"

namespace codelore::mcp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

Page PageOf(const Answer& answer, size_t max_tokens = 2000, uint64_t position = 0) {
  return Paginate(answer, {.max_tokens = max_tokens,
                           .position = position,
                           .make_cursor = [](uint64_t next) { return absl::StrCat(next); }});
}

std::string RelationsText(const std::string& response) {
  return PageOf(RenderRelations(Parse<v1::GetRelationsRequest>("symbol: 'save'"),
                                Parse<v1::GetRelationsResponse>(response), 1900))
      .text;
}

std::string AboutSave(std::string_view groups) {
  return RelationsText(absl::StrCat(
      "subjects { node { qualified_name: 'save' path: 'a.py' start_line: 3 } ", groups, "}"));
}

TEST(RenderTest, ACallerHasItsSiteAndText) {
  EXPECT_EQ(AboutSave(R"(groups { kind: GROUP_KIND_CALLERS total: 1 rows {
                           node { qualified_name: 'App.run' } path: 'b.py' line: 9 text: 'save(x)'
                         } })"),
            "a.py:3 save: 1 call site\ncallers:\nb.py:9 App.run: save(x)");
}

TEST(RenderTest, NoCallersAndCouldNotTellDiffer) {
  EXPECT_EQ(AboutSave("groups { kind: GROUP_KIND_CALLERS }"), "a.py:3 save: no callers");
  EXPECT_THAT(AboutSave(R"(groups { kind: GROUP_KIND_CALLERS }
                           groups { kind: GROUP_KIND_UNRESOLVED_CALLERS total: 1 rows {} })"),
              AllOf(HasSubstr("could not tell"), Not(HasSubstr("no callers"))));
}

TEST(RenderTest, AFailedLookupSaysHowToGoOn) {
  EXPECT_THAT(RelationsText("symbol { total: 6 matches { name: 'save' path: 'a.py' } }"),
              AllOf(HasSubstr("ambiguous"), HasSubstr("a.py:1 save"), HasSubstr("5 more")));
  EXPECT_THAT(RelationsText("symbol { suggestions { name: 'saver' path: 'a.py' } }"),
              AllOf(HasSubstr("not found"), HasSubstr("near names:\na.py:1 saver")));
}

// 300 callers, then 300 callees, taking turns; only the first `fetched` rows are present.
Answer ManyRows(uint32_t fetched) {
  v1::GetRelationsRequest request;
  if (fetched < 600) request.mutable_window()->set_limit(fetched);
  auto response = Parse<v1::GetRelationsResponse>(R"(subjects {
    groups { kind: GROUP_KIND_CALLERS total: 300 } groups { kind: GROUP_KIND_CALLEES total: 300 }
  })");
  for (uint32_t i = 0; i < fetched; ++i) {
    v1::Relation& row = *response.mutable_subjects(0)->mutable_groups(i % 2)->add_rows();
    row.set_position(i);
    row.mutable_node()->set_qualified_name(absl::StrCat("<", i, ">"));
  }
  return RenderRelations(request, response, 450);
}

TEST(RenderTest, TheFirstPageHasEveryGroupAndCursorsReachEveryRowOnce) {
  Page page = PageOf(ManyRows(FirstPageRows(450)), 500);
  EXPECT_THAT(page.text, AllOf(HasSubstr("callers:"), HasSubstr("callees:")));
  std::string all = page.text;
  while (!page.cursor.empty()) {
    page = PageOf(ManyRows(600), 500, std::stoull(page.cursor));
    all += page.text;
  }
  for (int i = 0; i < 600; ++i) {
    const std::string name = absl::StrCat("<", i, ">");
    ASSERT_NE(all.find(name), std::string::npos) << name;
    ASSERT_EQ(all.find(name), all.rfind(name)) << name;
  }
}

TEST(RenderTest, AHeadlineNamesTheTypeOnce) {
  const auto headline = [](std::string_view signature) {
    return Headline(Parse<v1::Node>(
        absl::StrCat("kind: NODE_KIND_FUNCTION name: 'get' qualified_name: 'Box.get' path: 'a' ",
                     "start_line: 2 end_line: 5 details { signature: '", signature, "' }")));
  };
  EXPECT_EQ(headline("def get(self)"), "a:2-5 def Box.get(self)");
  EXPECT_EQ(headline("func (b *Box) get()"), "a:2-5 func (b *Box) get()");
  EXPECT_EQ(headline("Widget get()"), "a:2-5 Widget Box.get()");
  EXPECT_EQ(headline("(x) =>"), "a:2-5 function Box.get: (x) =>");
}

TEST(RenderTest, TextSearchSaysWhatItLeftOut) {
  const auto response = Parse<v1::SearchTextResponse>(
      "total: 10000 files: 2 truncated: true skipped_files: 1 matches { path: 'a' line: 1 }");
  EXPECT_THAT(PageOf(RenderTextMatches({}, response, 1)).text,
              AllOf(HasSubstr("stopped at the limit"), HasSubstr("1 skipped file not searched")));
}

TEST(RenderTest, ExploreKeepsRoomForTests) {
  auto response = Parse<v1::ExploreResponse>("tests { node { name: 'test_x' path: 't.py' } }");
  for (int i = 0; i < 20; ++i) {
    v1::ExploreEntry& entry = *response.add_entries();
    for (int number = 1; number <= 20; ++number) {
      *entry.add_lines() = Parse<v1::SourceLine>(absl::StrCat("text: '  x = 1' number: ", number));
    }
  }
  const auto request = Parse<v1::ExploreRequest>("with_source: true");
  EXPECT_THAT(PageOf(RenderExploration(request, response, 540), 600).text,
              AllOf(HasSubstr("\n20 x = 1\n"), HasSubstr("t.py:1 test_x"), HasSubstr("cursor")));
}

}  // namespace
}  // namespace codelore::mcp
