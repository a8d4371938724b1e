// The ingest service of proto/v1/ingest.proto, ready to be put on a gRPC server.
#ifndef CODELORE_SERVICES_INGEST_INGEST_SERVICE_H_
#define CODELORE_SERVICES_INGEST_INGEST_SERVICE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::ingest {

// Thread-safe. To shut down: call Stop, shut down the server that serves it, destroy it, and only
// then shut down the graph service.
class IngestService {
 public:
  struct Options {
    // A process that answers one question and leaves has no use for watchers.
    bool may_watch = true;
    // Codelore's data folder, which must not be indexed even if it lies in a project.
    std::string data_folder;
    // How often the graph service has rebuilt a damaged index.
    std::function<uint64_t()> rebuilds = [] { return 0; };
  };

  // `graph` reaches a SnapshotService.
  static std::unique_ptr<IngestService> Create(const std::shared_ptr<grpc::Channel>& graph,
                                               const Options& options);
  virtual ~IngestService() = default;

  virtual grpc::Service* service() = 0;

  // Whether indexing goes on, which it may with no call waiting for it.
  virtual bool Busy() const = 0;

  // Cancels all indexing, so that calls waiting for it return. Later calls fail.
  virtual void Stop() = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INGEST_SERVICE_H_
