// The files of a search model.
#include "lib/embedding/local/token_table.h"
#include "lib/embedding/local/tokenizer.h"
#include "lib/fuzzing/target.h"

namespace codelore::embedding {
namespace {

// The first line is a text, and the rest a tokenizer.json.
void Tokenize(std::string_view input) {
  constexpr size_t kLimit = 512;
  const std::string_view text = fuzzing::TakeLine(input);
  const absl::StatusOr<Tokenizer> tokenizer = Tokenizer::Parse(input);
  if (!fuzzing::Accepted(tokenizer)) return;
  const TokenIds ids = tokenizer->Encode(text, kLimit);
  CHECK_LE(ids.size(), kLimit);
  for (const int64_t id : ids) CHECK(id >= 0 && id < tokenizer->id_count());
}

// The first line is the header of a safetensors file, which is also tried without its size.
void ReadWeights(std::string_view input) {
  std::string_view numbers = input;
  const std::string_view header = fuzzing::TakeLine(numbers);
  const auto size = std::bit_cast<std::array<char, 8>>(uint64_t{header.size()});
  for (const std::string& file :
       {absl::StrCat(std::string_view(size.data(), size.size()), header, numbers),
        std::string(input)}) {
    const absl::StatusOr<TokenTable> table = TokenTable::Parse(file, /*token_count=*/2);
    if (fuzzing::Accepted(table)) CHECK(!table->Sum({0, 1, 1}).empty());
  }
}

const fuzzing::Registration kTokenizer({.name = "tokenizer", .run = Tokenize});
const fuzzing::Registration kWeights({.name = "weights", .run = ReadWeights});

}  // namespace
}  // namespace codelore::embedding
