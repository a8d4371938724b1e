// A real store in a test's own folder, with a clock that the test moves. Projects are written in
// the toy language of test_project.h.
#ifndef CODELORE_SERVICES_GRAPH_BACKEND_STORE_FIXTURE_H_
#define CODELORE_SERVICES_GRAPH_BACKEND_STORE_FIXTURE_H_

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "lib/storage/power_loss.h"
#include "proto/v1/snapshot.pb.h"
#include "services/graph/backend/graph_data.h"
#include "services/graph/search/test_project.h"

namespace codelore::graph {

// Like LinkProject, and with what the store needs too: blob ids, sizes, and content hashes that
// ignore a symbol's own name. Every unresolved call may be guessed at.
std::vector<TestFile> IndexProject(const Project& project);

// One line for each node and edge of the export.
std::vector<std::string> Dump(const Snapshot& snapshot);

class StoreFixture : public testing::Test {
 protected:
  StoreFixture();

  Store& store() { return data_->store(); }
  Repository& repository() { return store().repository("repository"); }

  // Stores texts and snapshot. A layer gets only the files that differ from its parent's.
  absl::Status Put(const std::string& id, const Project& project, const std::string& parent = "");
  absl::Status Move(const std::string& ref, const std::string& snapshot, bool uncommitted = false);
  // Checks the graph and texts against those of a snapshot that is built afresh in memory.
  void ExpectSnapshot(const std::string& id, const Project& project);

  void Restart();
  // Drops writes that were not synced.
  void LosePower();

  void Advance(absl::Duration time) { now_ += absl::ToInt64Microseconds(time); }
  storage::Micros now() { return repository().partition.journal->Now(); }

  GraphDataOptions options_;
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): tests must repeat.

 private:
  const std::filesystem::path folder_;
  storage::PowerLoss power_;
  std::atomic<storage::Micros> now_ = 1'700'000'000'000'000;
  std::unique_ptr<GraphData> data_;
  // The files of each snapshot that Put has stored, by path.
  std::map<std::string, std::map<std::string, v1::FileGraph>> files_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_BACKEND_STORE_FIXTURE_H_
