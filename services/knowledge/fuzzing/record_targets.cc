// The records of the knowledge journal, and the archives that `knowledge push` sends.
#include "lib/fuzzing/target.h"
#include "services/knowledge/recall/indexes.h"
#include "services/knowledge/recall/listing.h"
#include "services/knowledge/recall/recall.h"
#include "services/knowledge/store/store.h"
#include "services/knowledge/transfer/transfer.h"

namespace codelore::knowledge {
namespace {

using fuzzing::Accepted;

// Opening a database takes far longer than one input, so each gets a new repository in an old one.
struct Scratch {
  static Scratch& Next() {
    static Scratch* scratch = nullptr;
    static int inputs = 0;
    if (inputs++ % 500 == 0) {
      delete scratch;
      scratch = new Scratch;
    }
    scratch->repository = absl::StrCat("r", inputs);
    return *scratch;
  }

  Store store{fuzzing::EmptyFolder("knowledge") / "store"};
  std::string repository;
};

// Whatever was accepted can be read back and exported.
void ReadAll(Scratch& scratch) {
  const absl::StatusOr<View> view = scratch.store.Read(scratch.repository);
  CHECK_OK(view);
  CHECK_OK(CountKnowledge(*view, {}));
  CHECK_OK(Export(*view, {}, [](const v1::KnowledgeArchive&) { return absl::OkStatus(); }));
  Indexes indexes(&scratch.store, /*models=*/nullptr);
  v1::RecallRequest request;
  request.mutable_context()->set_repository(scratch.repository);
  for (const char* text : {"", "Redis", "why cache"}) {
    request.set_text(text);
    CHECK_OK(Recall(scratch.store, indexes, request));
  }
}

void ApplyRecords(std::string_view input) {
  Scratch& scratch = Scratch::Next();
  for (pb::Record& record : fuzzing::MessagesIn<pb::Record>(input)) {
    record.set_repository(scratch.repository);
    Accepted(scratch.store.Append(record, storage::Durability::kBuffered));
  }
  ReadAll(scratch);
}

void ImportArchives(std::string_view input) {
  Scratch& scratch = Scratch::Next();
  v1::ImportKnowledgeRequest request;
  request.mutable_context()->set_repository(scratch.repository);
  request.mutable_archive()->set_format(kArchiveFormat);
  // A key has a hash that no mutation would find, so a step without one gets its claim's.
  std::string key;
  for (pb::Archive& archive : fuzzing::MessagesIn<pb::Archive>(input)) {
    for (pb::Step& step : *archive.mutable_steps()) {
      if (!step.puts().empty()) key = KeyOf(step.puts(0).claim());
      if (step.claim_key().empty()) step.set_claim_key(key);
    }
    request.mutable_archive()->set_data(archive.SerializeAsString());
    Accepted(Import(scratch.store, request, {}, [](pb::Claim&) {}));
  }
  ReadAll(scratch);
}

const fuzzing::Registration kRecords({.name = "knowledge_records",
                                      .run = ApplyRecords,
                                      .message_type = "codelore.stored.knowledge.Record"});
const fuzzing::Registration kArchives({.name = "knowledge_archive",
                                       .run = ImportArchives,
                                       .message_type = "codelore.stored.knowledge.Archive"});

}  // namespace
}  // namespace codelore::knowledge
