// Documents, conversations, dates, sentences and addresses.
#include "archive.h"
#include "archive_entry.h"
#include "lib/encoding/utf8.h"
#include "lib/fuzzing/target.h"
#include "services/knowledge/conversations/conversation.h"
#include "services/knowledge/documents/chunker.h"
#include "services/knowledge/documents/document.h"
#include "services/knowledge/documents/pdf.h"
#include "services/knowledge/documents/url.h"
#include "services/knowledge/entities/dates.h"
#include "services/knowledge/entities/extraction.h"
#include "services/knowledge/settings/address_range.h"

namespace codelore::knowledge {
namespace {

using fuzzing::Accepted;
using fuzzing::CheckText;

// Short inputs are cut too, into the smallest chunks that are allowed.
size_t ChunkTokensFor(std::string_view input) { return input.size() < 5000 ? 16 : 512; }

void CheckChunks(const std::vector<Chunk>& chunks) {
  for (const Chunk& chunk : chunks) {
    CHECK(!chunk.text.empty());
    for (const std::string* text : {&chunk.text, &chunk.heading, &chunk.citation}) CheckText(*text);
  }
}

void Read(std::string_view bytes, std::string name) {
  if (absl::StrContains(bytes, "%PDF-")) return;  // That would try Poppler.
  const absl::StatusOr<Document> document =
      ReadDocument(std::string(bytes), {.name = std::move(name),
                                        .max_tokens = ChunkTokensFor(bytes),
                                        .date_order = static_cast<DateOrder>(bytes.size() % 3)});
  CheckText(document.status().message());
  if (!Accepted(document)) return;
  CHECK(!document->chunks.empty());
  CheckChunks(document->chunks);
  CheckText(absl::StrCat(document->title, " ", document->author, " ", document->status));
  for (const auto* texts :
       {&document->supersedes, &document->superseded_by, &document->about, &document->warnings}) {
    CheckText(absl::StrJoin(*texts, " "));
  }
  CheckText(absl::StrJoin(document->properties, " ", absl::PairFormatter(" ")));
}

std::string Zip(const fuzzing::Files& files, size_t most_bytes) {
  std::string bytes(most_bytes, '\0');
  size_t size = 0;
  archive* zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_zip_set_compression_store(zip);
  archive_write_set_bytes_in_last_block(zip, 1);
  archive_write_open_memory(zip, bytes.data(), bytes.size(), &size);
  for (const auto& [path, text] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, text.size());
    archive_write_header(zip, entry);
    archive_write_data(zip, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(zip);
  bytes.resize(size);
  return bytes;
}

// The input is the archive's files. It is read whole, and with one byte changed.
void ReadWord(std::string_view input) {
  const fuzzing::Files files = fuzzing::FilesIn(input);
  std::string bytes = Zip(files, 2 * input.size() + 256 * (files.size() + 1));
  Read(bytes, "a.docx");
  if (bytes.empty()) return;
  bytes[std::hash<std::string_view>()(input) % bytes.size()] ^= '\x81';
  Read(bytes, "a.docx");
}

// The input is what pdftotext prints.
void ReadPages(std::string_view input) {
  const absl::StatusOr<Outline> outline = ReadWordList(input);
  if (Accepted(outline)) CheckChunks(MakeChunks(outline->blocks, ChunkTokensFor(input)));
}

// The first line is the format.
void ReadTurns(std::string_view input) {
  ConversationOptions options = {.format = ToValidUtf8(fuzzing::TakeLine(input)),
                                 .date_order = static_cast<DateOrder>(input.size() % 3),
                                 .max_tokens = ChunkTokensFor(input)};
  if (input.size() % 2 == 0) options.start = absl::FromUnixSeconds(1'772'375'405);
  const absl::StatusOr<Conversation> conversation = ReadConversation(std::string(input), options);
  CheckText(conversation.status().message());
  if (!Accepted(conversation)) return;
  CHECK(!conversation->turns.empty());
  for (const Turn& turn : conversation->turns) {
    CHECK(!turn.text.empty());
    for (const std::string* text : {&turn.speaker, &turn.text, &turn.citation}) CheckText(*text);
  }
}

void ReadDates(std::string_view input) {
  const std::string text = ToValidUtf8(input);
  DateResolver resolver(DateOrder::kUnknown);
  resolver.ObserveAll(text);
  for (const auto take : {TakeDate, TakeTime}) {
    std::string_view rest = text;
    const std::optional<WrittenTime> time = take(rest);
    CHECK_EQ(time.has_value(), rest.size() < text.size());
    CheckText(rest);
    if (!time || !time->has_date()) continue;
    const absl::StatusOr<absl::CivilDay> day = resolver.Day(*time, "line 1");
    CHECK_EQ(Accepted(day), Accepted(resolver.Moment(*time, "line 1")));
    if (!day.ok()) continue;
    // A date is stored in this form, which must mean the same day.
    const std::string stored = absl::FormatCivilTime(*day);
    rest = stored;
    const std::optional<WrittenTime> again = TakeDate(rest);
    CHECK(again && !again->is_ambiguous() && resolver.Day(*again, "").value() == *day) << stored;
  }
}

// The first line is the heading.
void ReadSentences(std::string_view input) {
  const std::string valid = ToValidUtf8(input);
  std::string_view text = valid;
  const std::string_view heading = fuzzing::TakeLine(text);
  const Extraction found = ExtractByRules(text, {.speaker = "Ada", .heading = heading});
  absl::flat_hash_set<std::string_view> names;
  for (const ExtractedEntity& entity : found.entities) {
    CHECK(!entity.text.empty());
    CheckText(entity.text);
    names.insert(entity.text);
  }
  for (const ExtractedRelationship& link : found.relationships) {
    CHECK(names.contains(link.head.text) && names.contains(link.tail.text)) << link.fact;
    CheckText(link.fact);
  }
  for (const std::string& mention : found.code_mentions) CheckText(mention);
}

// A URL, and on the next line a link from there. Nothing is fetched.
void ReadUrl(std::string_view input) {
  const std::string_view first = fuzzing::TakeLine(input);
  if (const auto range = AddressRange::Parse(first)) CHECK(range->Contains(range->first));
  const absl::StatusOr<Url> base = Url::Parse(first);
  if (!Accepted(base)) return;
  for (const absl::StatusOr<Url>& url : {base, base->Resolve(input)}) {
    if (!Accepted(url)) continue;
    // The host that was checked must be the one that is fetched.
    const absl::StatusOr<Url> again = Url::Parse(url->ToString());
    CHECK_OK(again) << url->ToString();
    CHECK_EQ(again->host, url->host);
    CHECK_EQ(again->port, url->port);
  }
}

const fuzzing::Registration kTargets[] = {
    fuzzing::Registration({"markdown", [](std::string_view input) { Read(input, "a.md"); }}),
    fuzzing::Registration({"html", [](std::string_view input) { Read(input, "a.html"); }}),
    fuzzing::Registration({"csv", [](std::string_view input) { Read(input, "a.csv"); }}),
    fuzzing::Registration({"docx", ReadWord}),
    fuzzing::Registration({"pdf", ReadPages}),
    fuzzing::Registration({"conversation", ReadTurns}),
    fuzzing::Registration({"dates", ReadDates}),
    fuzzing::Registration({"entities", ReadSentences}),
    fuzzing::Registration({"url", ReadUrl}),
};

}  // namespace
}  // namespace codelore::knowledge
