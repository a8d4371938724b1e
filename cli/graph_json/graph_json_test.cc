#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "cli/graph_json/reader.h"
#include "cli/graph_json/writer.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "lib/status/testing.h"

namespace codelore::cli {
namespace {

using ::testing::HasSubstr;

absl::StatusOr<std::string> ReadAndWrite(const std::string& text) {
  std::istringstream input(text);
  ASSIGN_OR_RETURN(const GraphFile graph, ReadGraph(input));
  GraphWriter writer(graph.revision);
  std::string written;
  for (const v1::GraphPart& part : graph.parts) written += writer.Write(part);
  return written + writer.Finish();
}

TEST(GraphJsonTest, WhatIsReadIsWrittenAgain) {
  for (const std::string text :
       {"{\"format\":1,\"revision\":\"\",\n\"nodes\":[\n],\n\"edges\":[\n]}\n",
        R"({"format":1,"revision":"main@1a2b3c4",
"nodes":[
{"id":"f","kind":"File","name":"a.py","filePath":"src/a.py","startLine":1,"endLine":9,"language":"python","path":"src/a.py","extension":".py","loc":9,"isTest":false},
{"id":"g","kind":"Function","name":"get","qualifiedName":"S.get","filePath":"src/a.py","startLine":2,"endLine":3,"docstring":"\"é\"\n\\\u0001","params":["a","b"],"decorators":[],"complexity":2,"isExported":true,"isAsync":false,"isAbstract":false,"isTest":false,"isMember":true,"contentHash":"00000000000000ff","owner":{"teams":[1,null]}},
{"id":"p","kind":"Package","name":"requests","ecosystem":"pypi"}
],
"edges":[
{"kind":"CALLS","from":"g","to":"g","line":3,"certainty":"possible","weight":0.5},
{"kind":"DEPENDS_ON","from":"f","to":"p","line":0}
]}
)"}) {
    EXPECT_EQ(ReadAndWrite(text), absl::StatusOr<std::string>(text));
  }
}

TEST(GraphJsonTest, SaysWhatIsWrong) {
  const std::string start = R"({"format":1,"edges":[],"nodes":[)";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "parse error"},
           {"[1, 2]", "no exported graph"},
           {R"({"format":2,"nodes":[7]})", "format 2 needs a newer Codelore"},
           {R"({"format":1,"nodes":[]})", "`nodes` and `edges` must be arrays"},
           {start + "7]}", "nodes[0] must be an object"},
           {start + R"({"kind":"File"}]})", "nodes[0].id must be an id"},
           {start + R"({"id":"a","kind":"Table"}]})",
            "nodes[0].kind must be one of File, Function"},
           {start + R"({"id":"a","kind":"File","endLine":-1}]})", "endLine must be a whole number"},
           {start + R"({"id":)" + std::string(100'000, '['), "nested deeper than 64"},
       }) {
    EXPECT_THAT(ReadAndWrite(text).status().message(), HasSubstr(message));
  }
}

}  // namespace
}  // namespace codelore::cli
