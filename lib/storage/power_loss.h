// A RocksDB environment for tests, in which the power can fail.
#ifndef CODELORE_LIB_STORAGE_POWER_LOSS_H_
#define CODELORE_LIB_STORAGE_POWER_LOSS_H_

#include <memory>
#include <random>

namespace rocksdb {
class Env;
}

namespace codelore::storage {

// Cut the power, close the database, restore the power, and open the database again.
class PowerLoss {
 public:
  PowerLoss();
  ~PowerLoss();

  rocksdb::Env* env() { return env_.get(); }

  // Nothing that is written, renamed or deleted from now on reaches the disk.
  void Cut();
  // Each file keeps what was synced, and a random start of what was written but not synced.
  void Restore(std::mt19937& random);

 private:
  class FileSystem;

  std::shared_ptr<FileSystem> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_POWER_LOSS_H_
