// The stored form of FileFacts: its arrays one after another, then a checksum. An array is written
// a column of 32-bit words at a time, each as the varint of its difference from the word above, so
// that the slowly growing indexes that fill most columns take a byte and compress well.
#include <cstring>
#include <type_traits>
#include <utility>

#include "services/ingest/extract/extract.h"
#include "services/ingest/extract/facts.h"

namespace codelore::ingest {
namespace {

constexpr size_t kWord = sizeof(uint32_t);
constexpr size_t kMaxVarintSize = 5;

class Writer {
 public:
  void operator()(uint32_t number) {
    char buffer[kMaxVarintSize];
    bytes_.append(buffer, PutVarint(number, buffer));
  }

  void operator()(const std::string& text) {
    (*this)(text.size());
    bytes_ += text;
  }

  template <typename T>
  void operator()(const std::vector<T>& rows) {
    static_assert(std::has_unique_object_representations_v<T> && sizeof(T) % kWord == 0);
    (*this)(rows.size());
    const size_t begin = bytes_.size();
    bytes_.resize(begin + rows.size() * sizeof(T) / kWord * kMaxVarintSize);
    char* out = bytes_.data() + begin;
    for (size_t column = 0; column < sizeof(T); column += kWord) {
      uint32_t above = 0;
      for (const T& row : rows) {
        uint32_t word;
        std::memcpy(&word, reinterpret_cast<const char*>(&row) + column, kWord);
        const uint32_t difference = word - std::exchange(above, word);
        out = PutVarint((difference << 1) ^ -(difference >> 31), out);
      }
    }
    bytes_.resize(out - bytes_.data());
  }

  std::string Finish() && {
    const uint64_t checksum = Hash64(bytes_, kIndexerVersion);
    bytes_.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
    return std::move(bytes_);
  }

 private:
  static char* PutVarint(uint32_t number, char* out) {
    for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
    *out++ = static_cast<char>(number);
    return out;
  }

  std::string bytes_;
};

// Reads zeros past the end of its input, so it is safe on any bytes.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  void operator()(uint32_t& number) { number = Varint(); }

  void operator()(std::string& text) {
    text = rest_.substr(0, Count());
    rest_.remove_prefix(text.size());
  }

  template <typename T>
  void operator()(std::vector<T>& rows) {
    rows.resize(Count());
    for (size_t column = 0; column < sizeof(T); column += kWord) {
      uint32_t word = 0;
      for (T& row : rows) {
        const uint32_t zigzag = Varint();
        word += (zigzag >> 1) ^ -(zigzag & 1);
        std::memcpy(reinterpret_cast<char*>(&row) + column, &word, kWord);
      }
    }
  }

 private:
  uint32_t Varint() {
    uint32_t number = 0;
    for (int shift = 0; shift < 32 && !rest_.empty(); shift += 7) {
      const uint8_t byte = rest_.front();
      rest_.remove_prefix(1);
      number |= static_cast<uint32_t>(byte & 0x7F) << shift;
      if (byte < 0x80) break;
    }
    return number;
  }

  size_t Count() {
    const size_t count = Varint();
    return std::min(count, rest_.size());
  }

  std::string_view rest_;
};

template <typename Facts, typename Codec>
void Transcribe(Facts& facts, Codec& codec) {
  codec(facts.name_text);
  codec(facts.prose);
  codec(facts.names);
  codec(facts.scopes);
  codec(facts.bindings);
  codec(facts.decls);
  codec(facts.exprs);
  codec(facts.symbols);
  codec(facts.lists);
  codec(facts.uses);
  codec(facts.publications);
  codec(facts.namespaces);
  codec(facts.properties);
  codec(facts.dependencies);
  codec(facts.warnings);
  codec(facts.exports);
}

}  // namespace

std::string EncodeFacts(const FileFacts& facts) {
  Writer writer;
  Transcribe(facts, writer);
  return std::move(writer).Finish();
}

absl::StatusOr<std::shared_ptr<const FileFacts>> DecodeFacts(std::string_view bytes) {
  uint64_t checksum = 0;
  if (bytes.size() < sizeof checksum) return absl::DataLossError("stored facts are cut short");
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof checksum);
  std::memcpy(&checksum, bytes.data() + body.size(), sizeof checksum);
  if (checksum != Hash64(body, kIndexerVersion)) {
    return absl::DataLossError("stored facts are damaged, or from another version");
  }
  auto facts = std::make_shared<FileFacts>();
  Reader reader(body);
  Transcribe(*facts, reader);
  facts->name_hashes.reserve(facts->names.size());
  for (const Range name : facts->names) {
    facts->name_hashes.push_back(
        Hash64(std::string_view(facts->name_text).substr(name.begin, name.size)));
  }
  return facts;
}

}  // namespace codelore::ingest
