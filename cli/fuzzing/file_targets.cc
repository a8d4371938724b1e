// What commands read: exported graphs, backups, a server's address, and the log of a cluster.
#include <sstream>

#include "cli/graph_json/reader.h"
#include "cli/graph_json/writer.h"
#include "cli/remote/address.h"
#include "lib/backup/folder.h"
#include "lib/cluster/entries.h"
#include "lib/fuzzing/target.h"
#include "services/graph/registry/registry.h"

namespace codelore::cli {
namespace {

using fuzzing::Accepted;

absl::StatusOr<std::string> Rewritten(std::string_view text) {
  std::istringstream stream{std::string(text)};
  ASSIGN_OR_RETURN(const GraphFile graph, ReadGraph(stream));
  GraphWriter writer(graph.revision);
  // Nodes are written first, wherever they stood.
  v1::GraphPart whole;
  for (const v1::GraphPart& part : graph.parts) whole.MergeFrom(part);
  const std::string items = writer.Write(whole);
  return items + writer.Finish();
}

void ReadGraphFile(std::string_view input) {
  const absl::StatusOr<std::string> written = Rewritten(input);
  if (Accepted(written)) CHECK_EQ(Rewritten(*written).value(), *written);
}

// The files of a backup. One that passes lists only files that it has.
void VerifyBackup(std::string_view input) {
  const std::filesystem::path folder = fuzzing::EmptyFolder("backup");
  const fuzzing::Files files = fuzzing::FilesIn(input);
  fuzzing::WriteFiles(files, folder);
  const absl::StatusOr<v1::BackupManifest> manifest = backup::Verify(folder);
  if (!Accepted(manifest)) return;
  for (const v1::BackupFile& file : manifest->files()) {
    backup::Sha256 hash;
    hash.Add(files.at(file.path()));
    CHECK_EQ(hash.Finish(), file.sha256());
  }
}

void ReadAddress(std::string_view url) {
  const absl::StatusOr<Address> address = Address::Parse(url);
  if (!Accepted(address)) return;
  CHECK(!address->host.empty() && address->port > 0 && address->port < 65536);
  CHECK(address->host.find_first_of("/@?# \n") == std::string::npos) << address->host;
}

class NoData : public storage::Reader {
  absl::StatusOr<std::optional<std::string>> Get(std::string_view /*key*/) const override {
    return std::nullopt;
  }
  absl::Status Scan(const storage::KeyRange& /*range*/, Visitor /*visit*/) const override {
    return absl::OkStatus();
  }
};

// Two replicas of the catalog that read the same messages hold the same.
void ApplyLog(std::string_view input) {
  const NoData nothing;
  std::array replicas = {storage::Transaction(&nothing), storage::Transaction(&nothing)};
  storage::Receipt receipt = {.time = 1'772'375'405'000'000};
  for (const stored::LogMessage& sent : fuzzing::MessagesIn<stored::LogMessage>(input)) {
    const auto message = cluster::ReadMessage(sent.SerializeAsString());
    if (!Accepted(message)) continue;
    const storage::Micros earlier = receipt.time;
    receipt = {receipt.position + 1, earlier + 600'000'000};
    for (storage::Transaction& replica : replicas) {
      Accepted(cluster::ApplyMessage(graph::CatalogSchema(), *message, receipt, earlier, replica));
    }
  }
  CHECK(replicas[0].changes() == replicas[1].changes());
}

const fuzzing::Registration kTargets[] = {
    fuzzing::Registration({"graph_json", ReadGraphFile}),
    fuzzing::Registration({"backup", VerifyBackup}),
    fuzzing::Registration({"server_address", ReadAddress}),
    fuzzing::Registration({"cluster_log", ApplyLog, "codelore.stored.LogMessage"}),
};

}  // namespace
}  // namespace codelore::cli
