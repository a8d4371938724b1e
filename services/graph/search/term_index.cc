#include "services/graph/search/term_index.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "lib/hash/hash.h"

namespace codelore::graph {
namespace {

// Raise it with any change to the layout, or to how text becomes terms, roles or filters.
constexpr uint32_t kVersion = 4;

// The stored form is this header and then arrays, each after its length and padded to four bytes.
struct Header {
  uint32_t version = kVersion;
  uint32_t checksum = 0;
};

uint32_t Checksum(std::string_view bytes) { return Hash64(bytes.substr(sizeof(Header))); }

size_t Padded(size_t size) { return (size + 3) / 4 * 4; }

template <typename Array>
void WriteArray(const Array& array, std::string& out) {
  const uint32_t count = array.size();
  out.append(reinterpret_cast<const char*>(&count), sizeof(count));
  out.append(reinterpret_cast<const char*>(array.data()), count * sizeof(array[0]));
  out.resize(Padded(out.size()));
}

template <typename Item>
bool ReadArray(std::string_view& in, std::span<const Item>& array) {
  uint32_t count = 0;
  if (in.size() < sizeof(count)) return false;
  std::memcpy(&count, in.data(), sizeof(count));
  in.remove_prefix(sizeof(count));
  const size_t size = Padded(count * sizeof(Item));
  if (in.size() < size) return false;
  array = {reinterpret_cast<const Item*>(in.data()), count};
  in.remove_prefix(size);
  return true;
}

void WriteFiles(std::span<const FileTerms> files, std::string& out) {
  std::vector<SymbolTraits> traits;
  std::vector<uint32_t> symbol_files;
  std::vector<uint32_t> starts = {0};
  std::vector<uint32_t> lengths;
  std::vector<uint32_t> filter_starts = {0};
  std::string filters;
  for (const FileTerms& file : files) {
    uint32_t length = 0;
    for (const FileTerms::Symbol& symbol : file.symbols) {
      traits.push_back(symbol.traits);
      symbol_files.push_back(lengths.size());
      length += symbol.traits.length;
    }
    starts.push_back(traits.size());
    lengths.push_back(length);
    filters += file.trigram_filter;
    filter_starts.push_back(filters.size());
  }
  WriteArray(traits, out);
  WriteArray(symbol_files, out);
  WriteArray(starts, out);
  WriteArray(lengths, out);
  WriteArray(filter_starts, out);
  WriteArray(filters, out);
}

// Calls `visit` with each use of a term, in the order of the symbols.
template <typename Visit>
void ForEachUse(std::span<const FileTerms> files, Visit visit) {
  uint32_t number = 0;
  for (const FileTerms& file : files) {
    uint32_t i = 0;
    for (const FileTerms::Symbol& symbol : file.symbols) {
      for (; i < symbol.terms_end; ++i) visit(file.terms[i], number, file.uses[i]);
      ++number;
    }
  }
}

// Measures the lists first, so that each is written straight into its place.
class PostingWriter {
 public:
  explicit PostingWriter(std::span<const FileTerms> files) : files_(files) {
    ForEachUse(files, [&](Term term, uint32_t symbol, Uses) {
      List& list = lists_[term];
      const uint32_t step = symbol - std::exchange(list.last_symbol, symbol);
      const uint32_t size = (std::bit_width(step | 1) + 6) / 7 + sizeof(Uses);
      list.end += size;
      postings_size_ += size;
    });
  }

  // Of all that Write appends, but for lengths and padding.
  size_t size() const { return postings_size_ + lists_.size() * 2 * sizeof(uint32_t); }

  void Write(std::string& out) && {
    std::vector<Term> terms;
    terms.reserve(lists_.size());
    for (const auto& [term, list] : lists_) terms.push_back(term);
    std::ranges::sort(terms);
    std::vector<uint32_t> starts = {0};
    for (const Term term : terms) {
      const List measured = std::exchange(lists_[term], {.end = starts.back()});
      starts.push_back(starts.back() + measured.end);
    }
    WriteArray(terms, out);
    WriteArray(starts, out);
    out.append(reinterpret_cast<const char*>(&starts.back()), sizeof(uint32_t));
    const size_t begin = out.size();
    out.resize(Padded(begin + postings_size_));
    ForEachUse(files_,
               [this, postings = out.data() + begin](Term term, uint32_t symbol, Uses uses) {
                 List& list = lists_.find(term)->second;
                 char* at = postings + list.end;
                 uint32_t step = symbol - std::exchange(list.last_symbol, symbol);
                 for (; step >= 0x80; step >>= 7) *at++ = static_cast<char>(step | 0x80);
                 *at++ = static_cast<char>(step);
                 *at++ = std::bit_cast<char>(uses);
                 list.end = at - postings;
               });
  }

 private:
  struct List {
    uint32_t end = 0;
    uint32_t last_symbol = 0;
  };

  const std::span<const FileTerms> files_;
  absl::flat_hash_map<Term, List> lists_;
  size_t postings_size_ = 0;
};

void WriteNames(std::span<const FileTerms> files, std::string& out) {
  std::vector<std::pair<std::string_view, uint32_t>> named;
  for (const FileTerms& file : files) {
    for (const auto& symbol : file.symbols) named.emplace_back(symbol.folded_name, named.size());
  }
  std::ranges::sort(named);
  std::vector<uint32_t> name_starts = {0};
  std::string names;
  std::vector<uint32_t> symbol_starts = {0};
  std::vector<uint32_t> symbols;
  for (size_t i = 0; i < named.size(); ++i) {
    symbols.push_back(named[i].second);
    if (i + 1 < named.size() && named[i + 1].first == named[i].first) continue;
    names += named[i].first;
    name_starts.push_back(names.size());
    symbol_starts.push_back(symbols.size());
  }
  WriteArray(name_starts, out);
  WriteArray(names, out);
  WriteArray(symbol_starts, out);
  WriteArray(symbols, out);
}

}  // namespace

TermIndex TermIndex::Build(std::span<const FileTerms> files) {
  std::string bytes(sizeof(Header), '\0');
  WriteFiles(files, bytes);
  std::string names;
  WriteNames(files, names);
  PostingWriter postings(files);
  constexpr size_t kLengthsAndPadding = 20;
  bytes.reserve(bytes.size() + postings.size() + kLengthsAndPadding + names.size());
  std::move(postings).Write(bytes);
  bytes += names;
  const Header header{.checksum = Checksum(bytes)};
  std::memcpy(bytes.data(), &header, sizeof(header));
  TermIndex index;
  index.Attach(std::move(bytes));
  return index;
}

absl::StatusOr<TermIndex> TermIndex::FromBytes(std::string bytes) {
  if (bytes.size() < sizeof(Header)) return absl::DataLossError("a term index is cut short");
  Header header;
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof(header));
  if (header.version != kVersion) {
    return absl::FailedPreconditionError("a term index is of another version");
  }
  TermIndex index;
  if (header.checksum != Checksum(bytes) || !index.Attach(std::move(bytes))) {
    return absl::DataLossError("a term index is damaged");
  }
  return index;
}

bool TermIndex::Attach(std::string bytes) {
  bytes_ = std::make_shared<const std::string>(std::move(bytes));
  std::string_view in = this->bytes().substr(sizeof(Header));
  const auto read = [&](auto&... arrays) { return (ReadArray(in, arrays) && ...); };
  return read(traits_, symbol_files_, file_starts_, file_lengths_, filter_starts_, filters_) &&
         read(terms_, posting_starts_, postings_) &&
         read(name_starts_, names_, named_starts_, named_symbols_) && in.empty();
}

std::vector<TermIndex::Posting> TermIndex::Postings(Term term) const {
  std::vector<Posting> postings;
  const auto found = std::ranges::lower_bound(terms_, term);
  if (found == terms_.end() || *found != term) return postings;
  const std::string_view bytes = Slice(postings_, posting_starts_, found - terms_.begin());
  postings.reserve(bytes.size() / 2);
  uint32_t symbol = 0;
  for (size_t at = 0; at < bytes.size();) {
    for (int shift = 0;; shift += 7) {
      const auto byte = static_cast<unsigned char>(bytes[at++]);
      symbol += (byte & 0x7fU) << shift;
      if (byte < 0x80) break;
    }
    postings.push_back({symbol, std::bit_cast<Uses>(bytes[at++])});
  }
  return postings;
}

std::span<const uint32_t> TermIndex::SymbolsOfName(uint32_t index) const {
  return named_symbols_.subspan(named_starts_[index],
                                named_starts_[index + 1] - named_starts_[index]);
}

std::span<const uint32_t> TermIndex::SymbolsNamed(std::string_view folded) const {
  const auto indexes = std::views::iota(0U, name_count());
  const auto found = std::ranges::lower_bound(indexes, folded, {}, [&](auto i) { return name(i); });
  if (found == indexes.end() || name(*found) != folded) return {};
  return SymbolsOfName(*found);
}

}  // namespace codelore::graph
