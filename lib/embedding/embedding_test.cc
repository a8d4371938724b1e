#include <cmath>
#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "lib/embedding/files.h"
#include "lib/embedding/local/local_model.h"
#include "lib/embedding/local/safetensors.h"
#include "lib/embedding/local/tokenizer.h"
#include "lib/embedding/vector.h"
#include "lib/files/replace_file.h"
#include "lib/status/testing.h"

namespace codelore::embedding {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(VectorTest, SimilarityIsTheCosineAtAnySize) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::normal_distribution<float> normal;
  for (const size_t size : {31, 32, 33, 384, 1000, 3072}) {
    std::vector<float> left(size);
    std::vector<float> right(size);
    for (size_t i = 0; i < size; ++i) {
      left[i] = normal(random);
      right[i] = 1000 * (left[i] + normal(random));
    }
    const auto dot = [](const auto& a, const auto& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    EXPECT_NEAR(Similarity(Quantize(left), Quantize(right)),
                dot(left, right) / std::sqrt(dot(left, left) * dot(right, right)), 0.003);
  }
}

TEST(VectorTest, ExtremesNeitherOverflowNorSpread) {
  const Vector ones = Quantize(std::vector<float>(kMostDimensions, 1));
  const Vector opposite = Quantize(std::vector<float>(kMostDimensions, -1e30));
  const Vector zeros = Quantize(std::vector<float>(kMostDimensions, 0));
  const Vector broken = Quantize(std::vector<float>(kMostDimensions, NAN));
  std::vector<float> scores(4);
  Similarities(opposite, ones + opposite + zeros + broken, scores);
  EXPECT_THAT(scores, testing::Pointwise(testing::FloatNear(1e-5), {-1, 1, 0, 0}));
  EXPECT_EQ(Similarity(ones, Quantize(std::vector<float>(3, 1))), 0);
  EXPECT_EQ(Similarity("", ""), 0);
}

std::string TokenizerJson(std::string_view pieces, std::string_view added = "") {
  std::vector<std::string> entries;
  for (const std::string_view piece : absl::StrSplit(pieces, ' ')) {
    entries.push_back(absl::StrCat("\"", piece, "\":", entries.size()));
  }
  return absl::StrCat(R"({"normalizer": {"type": "BertNormalizer", "lowercase": true},
      "pre_tokenizer": {"type": "BertPreTokenizer"}, "added_tokens": [)",
                      added, R"(], "model": {"type": "WordPiece", "max_input_chars_per_word": 8,
      "vocab": {)",
                      absl::StrJoin(entries, ","), "}}}");
}

// The ids are those that Hugging Face's `tokenizers` gives for the same file.
TEST(TokenizerTest, AgreesWithTheReference) {
  const std::string json = TokenizerJson(
      "[UNK] [CLS] [SEP] get ##user ##us ##er ##s user _ ( ) . cafe caf\u00e9 a ##a i ##ber u 中 "
      "文 "
      "— \u1112 ##\u1161 ##\u11ab σ ##σ [ ] sep $ € Get",
      R"({"id": 2, "content": "[SEP]"},
         {"id": 34, "content": "A.A", "single_word": true, "normalized": true})");
  ASSERT_OK_AND_ASSIGN(const Tokenizer uncased, Tokenizer::Parse(json));
  ASSERT_OK_AND_ASSIGN(const Tokenizer cased, Tokenizer::Parse(absl::StrReplaceAll(
                                                  json, {{R"(case": true)", R"(case": false)"}})));
  using namespace std::string_view_literals;  // NOLINT(google-build-using-namespace)
  const std::tuple<std::string_view, TokenIds, TokenIds> cases[] = {
      {"getUsers()", {3, 4, 7, 10, 11}, {0, 10, 11}},
      {"get_user.", {3, 9, 8, 12}, {3, 9, 8, 12}},
      {"getuserx a", {0, 15}, {0, 15}},
      {"Caf\u00e9 CAFE\u0301 Über", {13, 13, 19, 18}, {0, 0, 0}},
      {"Get caf\u00e9", {3, 13}, {33, 14}},
      {"İ", {17}, {0}},
      {"a中文a", {15, 20, 21, 15}, {15, 20, 21, 15}},
      {"\ud55c", {23, 24, 25}, {0}},
      {"a—a $a €a €", {15, 22, 15, 31, 15, 32, 16, 32}, {15, 22, 15, 31, 15, 32, 16, 32}},
      {"ΣΣ", {26, 27}, {0}},
      {"a\u200ba\0a\va\u00a0a\ta\u2028a\ufffda"sv,
       {15, 16, 16, 16, 15, 15, 15, 16},
       {15, 16, 16, 16, 15, 15, 15, 16}},
      {"aaaaaaaa aaaaaaaaa",
       {15, 16, 16, 16, 16, 16, 16, 16, 0},
       {15, 16, 16, 16, 16, 16, 16, 16, 0}},
      {"a[SEP]a [sep]", {15, 2, 15, 28, 30, 29}, {15, 2, 15, 28, 30, 29}},
      {"a.a aa.a", {34, 15, 16, 12, 15}, {15, 12, 15, 15, 16, 12, 15}},
      {"😀 a", {0, 15}, {0, 15}},
      {" ", {}, {}}};
  for (const auto& [text, uncased_ids, cased_ids] : cases) {
    EXPECT_EQ(uncased.Encode(text, 100), uncased_ids) << text;
    EXPECT_EQ(cased.Encode(text, 100), cased_ids) << text;
  }
  EXPECT_THAT(uncased.Encode("getusers a", 2), ElementsAre(3, 4));
  EXPECT_THAT(uncased.Encode("a\xff\xe4\xb8 a\xc3", 9), ElementsAre(15, 15));
}

TEST(TokenizerTest, SaysWhatItCannotRead) {
  const std::string json = TokenizerJson("[UNK] a");
  for (const auto& [from, to, message] :
       {std::tuple("WordPiece", "Unigram", "model is Unigram"),
        std::tuple("BertNormalizer", "NFKC", "normalizer is NFKC"),
        std::tuple("BertPreTokenizer", "ByteLevel", "pre_tokenizer is ByteLevel"),
        std::tuple("[UNK]", "b", "no unknown token"), std::tuple(":1", ":-4", "bad ids"),
        std::tuple("}}}", "", "damaged")}) {
    EXPECT_THAT(Tokenizer::Parse(absl::StrReplaceAll(json, {{from, to}})).status().message(),
                HasSubstr(message));
  }
}

class WeightsFile {
 public:
  template <typename Number>
  WeightsFile& Add(std::string_view name, std::string_view type, std::string_view shape,
                   const std::vector<Number>& values) {
    const size_t start = data_.size();
    data_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
    entries_.push_back(absl::StrCat("\"", name, R"(":{"dtype":")", type, R"(","shape":[)", shape,
                                    R"(],"data_offsets":[)", start, ",", data_.size(), "]}"));
    return *this;
  }

  std::string Bytes() const {
    const std::string header = absl::StrCat("{", absl::StrJoin(entries_, ","), "}");
    const uint64_t size = header.size();
    return std::string(reinterpret_cast<const char*>(&size), sizeof(size)) + header + data_;
  }

 private:
  std::vector<std::string> entries_;
  std::string data_;
};

TEST(SafetensorsTest, ReadsEachTypeAndRefusesEveryCut) {
  const std::string bytes = WeightsFile()
                                .Add<uint16_t>("half", "F16", "4", {0x3c00, 0xc500, 0x0001, 0})
                                .Add<uint16_t>("brain", "BF16", "1,2", {0x3f80, 0xc0a0})
                                .Add<float>("wrong", "F32", "3", {1, 2})
                                .Add<int8_t>("bytes", "I8", "2", {-128, 7})
                                .Bytes();
  ASSERT_OK_AND_ASSIGN(const Safetensors file, Safetensors::Parse(bytes));
  EXPECT_THAT(file.Read("half")->values, ElementsAre(1, -5, 0x1p-24, 0));
  EXPECT_THAT(file.Read("brain")->values, ElementsAre(1, -5));
  EXPECT_THAT(file.Read("bytes")->values, ElementsAre(-128, 7));
  EXPECT_FALSE(file.Read("wrong").ok());
  for (size_t size = 0; size < bytes.size(); ++size) {
    const auto cut = Safetensors::Parse(std::string_view(bytes).substr(0, size));
    EXPECT_FALSE(cut.ok() && cut->Read("bytes").ok()) << size;
  }
}

absl::StatusOr<Model> LoadStatic(const WeightsFile& weights) {
  const std::filesystem::path folder = testing::TempDir() + "static";
  std::filesystem::create_directories(folder);
  RETURN_IF_ERROR(ReplaceFile(folder / "config.json", R"({"model_type": "model2vec"})"));
  RETURN_IF_ERROR(ReplaceFile(folder / "tokenizer.json", TokenizerJson("[UNK] cat kitten car")));
  RETURN_IF_ERROR(ReplaceFile(folder / "model.safetensors", weights.Bytes()));
  return LoadLocalModel(folder, "pets");
}

TEST(StaticModelTest, AveragesTheWeightedVectorsOfKnownTokens) {
  WeightsFile weights;
  weights.Add<float>("embeddings", "F32", "3,2", {9, 9, 1, 0, 0, 1});
  EXPECT_THAT(LoadStatic(weights).status().message(), HasSubstr("no vector for some"));
  ASSERT_OK_AND_ASSIGN(const Model plain,
                       LoadStatic(weights.Add<int64_t>("mapping", "I64", "4", {0, 1, 1, 2})));
  ASSERT_OK_AND_ASSIGN(const Model model,
                       LoadStatic(weights.Add<double>("weights", "F64", "4", {1, 3, 1, 4})));
  EXPECT_NE(model.embedder->id(), plain.embedder->id());

  const std::vector<std::string> texts = {"Kitten", "cat zebra", "car", "cat car", ""};
  ASSERT_OK_AND_ASSIGN(const auto vectors, model.embedder->Embed(texts, Role::kDocument, {}));
  std::vector<float> scores(texts.size());
  Similarities(vectors[0], absl::StrJoin(vectors, ""), scores);
  EXPECT_THAT(scores, testing::Pointwise(testing::FloatNear(0.005), {1.0, 1.0, 0.0, 0.6, 0.0}));
  EXPECT_TRUE(absl::IsDeadlineExceeded(
      model.embedder->Embed(texts, Role::kQuery, {.timeout = absl::ZeroDuration()}).status()));
}

}  // namespace
}  // namespace codelore::embedding
