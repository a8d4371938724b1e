#include "lib/storage/power_loss.h"

#include <atomic>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "rocksdb/env.h"
#include "rocksdb/file_system.h"

namespace codelore::storage {
namespace {

using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

// In bytes, as of the cut.
struct Progress {
  std::atomic<uint64_t> written = 0;
  std::atomic<uint64_t> synced = 0;
};

class File : public rocksdb::FSWritableFileOwnerWrapper {
 public:
  File(std::unique_ptr<rocksdb::FSWritableFile> file, std::shared_ptr<Progress> progress,
       const std::atomic<bool>* powered)
      : FSWritableFileOwnerWrapper(std::move(file)),
        progress_(std::move(progress)),
        powered_(*powered) {}

  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  IODebugContext* debug) override {
    if (powered_) progress_->written += data.size();
    return target()->Append(data, options, debug);
  }
  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  const rocksdb::DataVerificationInfo&, IODebugContext* debug) override {
    return Append(data, options, debug);
  }
  IOStatus Sync(const IOOptions&, IODebugContext*) override {
    if (powered_) progress_->synced = progress_->written.load();
    return IOStatus::OK();
  }
  IOStatus Fsync(const IOOptions& options, IODebugContext* debug) override {
    return Sync(options, debug);
  }

 private:
  const std::shared_ptr<Progress> progress_;
  const std::atomic<bool>& powered_;
};

class RewritableFile : public rocksdb::FSRandomRWFileOwnerWrapper {
 public:
  RewritableFile(std::unique_ptr<rocksdb::FSRandomRWFile> file, const std::atomic<bool>* powered)
      : FSRandomRWFileOwnerWrapper(std::move(file)), powered_(*powered) {}

  IOStatus Write(uint64_t offset, const rocksdb::Slice& data, const IOOptions& options,
                 IODebugContext* debug) override {
    return powered_ ? target()->Write(offset, data, options, debug) : IOStatus::OK();
  }

 private:
  const std::atomic<bool>& powered_;
};

}  // namespace

class PowerLoss::FileSystem : public rocksdb::FileSystemWrapper {
 public:
  FileSystem() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  const char* Name() const override { return "PowerLoss"; }

  IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    IOStatus status = target()->NewWritableFile(path, options, file, debug);
    if (!status.ok()) return status;
    const absl::MutexLock lock(mutex_);
    const auto& progress = files_[path] = std::make_shared<Progress>();
    *file = std::make_unique<File>(std::move(*file), progress, &powered_);
    return status;
  }

  IOStatus NewRandomRWFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSRandomRWFile>* file,
                           IODebugContext* debug) override {
    IOStatus status = target()->NewRandomRWFile(path, options, file, debug);
    if (status.ok()) *file = std::make_unique<RewritableFile>(std::move(*file), &powered_);
    return status;
  }

  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    const absl::MutexLock lock(mutex_);
    if (!powered_) return IOStatus::OK();
    files_.erase(to);
    if (auto file = files_.extract(from)) files_[to] = file.mapped();
    return target()->RenameFile(from, to, options, debug);
  }

  IOStatus DeleteFile(const std::string& path, const IOOptions& options,
                      IODebugContext* debug) override {
    const absl::MutexLock lock(mutex_);
    if (!powered_) return IOStatus::OK();
    files_.erase(path);
    return target()->DeleteFile(path, options, debug);
  }

  void Cut() { powered_ = false; }

  void Restore(std::mt19937& random) {
    const absl::MutexLock lock(mutex_);
    for (const auto& [path, progress] : std::exchange(files_, {})) {
      std::uniform_int_distribution<uint64_t> kept(progress->synced, progress->written);
      std::filesystem::resize_file(path, kept(random));
    }
    powered_ = true;
  }

 private:
  std::atomic<bool> powered_ = true;
  absl::Mutex mutex_;
  std::map<std::string, std::shared_ptr<Progress>> files_ ABSL_GUARDED_BY(mutex_);
};

PowerLoss::PowerLoss()
    : files_(std::make_shared<FileSystem>()), env_(rocksdb::NewCompositeEnv(files_)) {}

PowerLoss::~PowerLoss() = default;

void PowerLoss::Cut() { files_->Cut(); }

void PowerLoss::Restore(std::mt19937& random) { files_->Restore(random); }

}  // namespace codelore::storage
