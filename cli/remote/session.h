// A command's connection to a team server, and the clone that its questions are about.
#ifndef CODELORE_CLI_REMOTE_SESSION_H_
#define CODELORE_CLI_REMOTE_SESSION_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "cli/remote/server.h"
#include "proto/v1/clone.pb.h"
#include "proto/v1/common.pb.h"

namespace codelore::ingest {
class LocalClone;
}  // namespace codelore::ingest

namespace codelore::cli {

struct SessionOptions {
  // The working folder, not escaped.
  std::string folder;
  // The repository that the user named, if any.
  std::string repository;
  // Their excludes keep files from being sent.
  v1::Settings settings;
  // An agent's session: watching files pays, and no call may wait long for an index.
  bool is_long = false;
};

// Thread-safe. It connects on first use.
class RemoteSession {
 public:
  using Channel = std::shared_ptr<grpc::Channel>;

  // One try of a call.
  struct Attempt {
    Channel channel;
    // The default repository. Empty if the server is to choose.
    std::string repository;
    // Without a repository if the working folder is no clone of one of the server's.
    v1::Clone clone;
    // The work sets it if the server asks one.
    std::optional<v1::CloneQuestion> question;
  };

  RemoteSession(Server server, SessionOptions options);
  ~RemoteSession();

  // Runs `work`, and again for a few seconds while the server is unavailable.
  absl::Status WithChannel(absl::FunctionRef<absl::Status(const Channel&)> work);

  // Likewise, after sending the working tree's edits. It answers the server's questions, and runs
  // `work` again after each.
  absl::Status WithClone(absl::FunctionRef<absl::Status(Attempt&)> work);

  const Server& server() const { return server_; }

 private:
  absl::StatusOr<Channel> Connect() ABSL_LOCKS_EXCLUDED(channel_mutex_);
  // Whether the token file now has another token, which the next channel then sends.
  bool RenewToken() ABSL_LOCKS_EXCLUDED(channel_mutex_);
  absl::Status Prepare(Attempt& attempt) ABSL_LOCKS_EXCLUDED(clone_mutex_);
  absl::Status Answer(Attempt& attempt) ABSL_LOCKS_EXCLUDED(clone_mutex_);
  void WarnOnce(const std::string& why) ABSL_EXCLUSIVE_LOCKS_REQUIRED(clone_mutex_);
  absl::Status Recognize(const Channel& channel) ABSL_EXCLUSIVE_LOCKS_REQUIRED(clone_mutex_);

  const Server server_;
  const SessionOptions options_;

  absl::Mutex channel_mutex_;
  std::string token_ ABSL_GUARDED_BY(channel_mutex_) = server_.token;
  Channel channel_ ABSL_GUARDED_BY(channel_mutex_);

  absl::Mutex clone_mutex_;
  // Null outside git.
  std::unique_ptr<ingest::LocalClone> clone_ ABSL_GUARDED_BY(clone_mutex_);
  // The id of the repository that it is a clone of. Empty if none is known.
  std::string cloned_ ABSL_GUARDED_BY(clone_mutex_);
  // When it was last found to be a clone of none.
  absl::Time unknown_at_ ABSL_GUARDED_BY(clone_mutex_) = absl::InfinitePast();
  bool has_warned_ ABSL_GUARDED_BY(clone_mutex_) = false;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_REMOTE_SESSION_H_
