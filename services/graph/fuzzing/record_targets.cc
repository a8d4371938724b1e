// What the graph service stores: compressed objects, journal records, snapshots and imports.
#include "lib/fuzzing/target.h"
#include "lib/storage/compression.h"
#include "services/graph/backend/graph_data.h"
#include "services/graph/history/export.h"
#include "services/graph/history/import.h"
#include "services/graph/store/file_record.h"
#include "services/graph/store/snapshot_writer.h"

namespace codelore::graph {
namespace {

using fuzzing::Accepted;

// Opening a database takes far longer than one input, so each gets a new repository in an old one.
struct Scratch {
  static Scratch Next() {
    static GraphData* data = nullptr;
    static int inputs = 0;
    if (inputs++ % 500 == 0) {
      delete data;
      storage::Schema schema = GraphSchema();
      schema.mend = nullptr;  // Damage is to be reported, not cleared away.
      const std::filesystem::path folder = fuzzing::EmptyFolder("graph") / "store";
      const GraphDataOptions options = {.volumes = storage::OpenEmbedded(folder, schema).value()};
      data = GraphData::Open(folder, options).value().release();
    }
    return {data->store(), data->store().repository(absl::StrCat("r", inputs))};
  }

  absl::StatusOr<std::shared_ptr<const Snapshot>> Open(std::string_view snapshot) const {
    return store.Open(repository.partition.repository, snapshot);
  }

  Store& store;
  Repository& repository;
};

absl::Status Discard(const v1::GraphPart& /*part*/) { return absl::OkStatus(); }

// Its saved form loads to the same, and every edge can be followed from both ends.
void Walk(const Snapshot& snapshot) {
  for (const Layer& layer : snapshot.layers()) {
    const auto loaded =
        Segment::Load([&](size_t section) { return std::string(layer.segment->Section(section)); });
    CHECK_OK(loaded);
    for (size_t section = 0; section < Segment::SectionCount(); ++section) {
      CHECK((*loaded)->Section(section) == layer.segment->Section(section));
    }
    for (const NodeId id : layer.segment->ids) {
      const std::optional<Node> node = snapshot.FindNode(id);
      if (!node) continue;
      snapshot.Incoming(*node);
      snapshot.Overriders(*node);
      snapshot.Children(*node);
    }
  }
  CHECK_OK(ExportGraph(snapshot, Discard));
}

// The first line is the base, and the rest the data. Damage is noticed, or changes nothing.
void UnpackObject(std::string_view input) {
  const std::string_view base = fuzzing::TakeLine(input);
  Accepted(storage::Decompress(input, base));
  std::string frame = storage::Compress(input, base).value();
  CHECK(storage::Decompress(frame, base).value() == input);
  const size_t hash = std::hash<std::string_view>()(input);
  frame[hash / 8 % frame.size()] ^= static_cast<char>(1 << hash % 8);
  const absl::StatusOr<std::string> damaged = storage::Decompress(frame, base);
  CHECK(!Accepted(damaged) || *damaged == input) << "damage went unnoticed";
}

void ApplyRecords(std::string_view input) {
  const Scratch scratch = Scratch::Next();
  Repository& repository = scratch.repository;
  const auto records = fuzzing::MessagesIn<stored::Record>(input);
  for (const stored::Record& record : records) {
    Accepted(repository.partition.Append(record, storage::Durability::kBuffered));
  }
  for (const stored::Record& record : records) {
    for (const stored::Record::NamedObject& object : record.put_objects().objects()) {
      Accepted(repository.objects.Find(object.kind(), object.key()));
    }
    if (!record.has_put_manifest()) continue;
    const auto snapshot = scratch.Open(record.put_manifest().manifest().snapshot());
    if (Accepted(snapshot)) Walk(**snapshot);
  }
}

// Each file becomes a layer over those before it.
void WriteSnapshots(std::string_view input) {
  const Scratch scratch = Scratch::Next();
  std::string parent;
  for (v1::FileGraph& file : fuzzing::MessagesIn<v1::FileGraph>(input)) {
    CHECK(DecodeFileRecord(EncodeFileRecord(file))->SerializeAsString() ==
          file.SerializeAsString());
    const std::string id = parent + "s";
    const auto writer = SnapshotWriter::Begin(&scratch.repository, id, parent);
    SnapshotWriter::Files files;
    files.Add(std::move(file));
    if (!Accepted(writer) || !Accepted((*writer)->Add(files))) continue;
    CHECK_OK((*writer)->Publish());
    parent = id;
  }
  if (!parent.empty()) Walk(*scratch.Open(parent).value());
}

// Nothing of an imported graph is lost.
void ImportGraph(std::string_view input) {
  const Scratch scratch = Scratch::Next();
  Importer importer;
  int items = 0;
  for (v1::GraphPart& part : fuzzing::MessagesIn<v1::GraphPart>(input)) {
    items += part.nodes_size() + part.edges_size();
    if (!Accepted(importer.Add(std::move(part)))) return;
  }
  const auto imported = std::move(importer).Finish(scratch.repository, "mark", "");
  if (!Accepted(imported)) return;
  Walk(*scratch.Open(imported->snapshot()).value());
  CHECK_OK(Export(scratch.repository, imported->snapshot(), [&](const v1::GraphPart& part) {
    items -= part.nodes_size() + part.edges_size();
    return absl::OkStatus();
  }));
  CHECK_EQ(items, 0);
}

const fuzzing::Registration kTargets[] = {
    fuzzing::Registration({"objects", UnpackObject}),
    fuzzing::Registration({"graph_records", ApplyRecords, "codelore.stored.Record"}),
    fuzzing::Registration({"snapshots", WriteSnapshots, "codelore.v1.FileGraph"}),
    fuzzing::Registration({"graph_import", ImportGraph, "codelore.v1.GraphPart"}),
};

}  // namespace
}  // namespace codelore::graph
