// One repository on a team server.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_REMOTE_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_REMOTE_H_

#include <cstdint>
#include <memory>
#include <string>

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::ingest {

struct Remote {
  // It carries the caller's token.
  std::shared_ptr<grpc::Channel> channel;
  std::string repository;
  // As in PutLayerRequest.
  uint32_t wait_ms = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_REMOTE_H_
