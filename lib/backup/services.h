// The services of proto/v1/backup.proto.
#ifndef CODELORE_LIB_BACKUP_SERVICES_H_
#define CODELORE_LIB_BACKUP_SERVICES_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::backup {

// `names` are entries of `data_folder`: databases, or single files that are replaced by renaming.
// While one is read, its state is kept as hard links in the folder's checkpoints/.
std::unique_ptr<grpc::Service> MakeCheckpointService(std::filesystem::path data_folder,
                                                     std::vector<std::string> names);

struct Source {
  std::string name;
  // Reaches a CheckpointService that has the name.
  std::shared_ptr<grpc::Channel> channel;
};

// The states of `sources` are fixed in their order, milliseconds apart, before any is read. So if
// each refers only to later ones, all that a backup refers to is in it. A cluster has none, and
// refuses with FAILED_PRECONDITION.
std::unique_ptr<grpc::Service> MakeBackupService(std::vector<Source> sources);

}  // namespace codelore::backup

#endif  // CODELORE_LIB_BACKUP_SERVICES_H_
