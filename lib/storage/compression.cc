#include "lib/storage/compression.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/base/thread_annotations.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "zstd.h"

namespace codelore::storage {
namespace {

constexpr size_t kMaxBytes = size_t{1} << 31;
// Whole files come by the thousand, so speed counts. Differences come a few at a time, and the
// quickest level misses too many matches in a large base.
constexpr int kWholeLevel = -1;
constexpr int kDifferenceLevel = 5;
// What every decoder accepts without being told.
constexpr int kMinWindowLog = 10;
constexpr int kMaxWindowLog = 27;

// Contexts are costly to make, and threads come and go, so idle ones wait here.
template <typename Context, Context* (*create)(), size_t (*destroy)(Context*)>
class Pool {
 public:
  static auto Borrow() {
    static absl::NoDestructor<Pool> pool;
    const auto give_back = [](Context* context) { pool->Return(context); };
    return std::unique_ptr<Context, decltype(give_back)>(pool->Take(), give_back);
  }

 private:
  // One for each thread of a parallel loop.
  const size_t max_idle_ = std::max(2U, std::thread::hardware_concurrency());

  Context* Take() {
    const absl::MutexLock lock(mutex_);
    if (idle_.empty()) return create();
    Context* context = idle_.back();
    idle_.pop_back();
    return context;
  }

  void Return(Context* context) {
    const absl::MutexLock lock(mutex_);
    if (idle_.size() < max_idle_) {
      idle_.push_back(context);
    } else {
      destroy(context);
    }
  }

  absl::Mutex mutex_;
  std::vector<Context*> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<std::string> Compress(std::string_view data, std::string_view base) {
  if (data.size() > kMaxBytes) return absl::ResourceExhaustedError("cannot store over 2 GiB");
  const auto context = Pool<ZSTD_CCtx, ZSTD_createCCtx, ZSTD_freeCCtx>::Borrow();
  ZSTD_CCtx_reset(context.get(), ZSTD_reset_session_and_parameters);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel,
                         base.empty() ? kWholeLevel : kDifferenceLevel);
  // Neither damage nor decoding with the wrong base may pass unnoticed.
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  if (!base.empty()) {
    const int window_log = std::bit_width(base.size() + data.size());
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog,
                           std::clamp(window_log, kMinWindowLog, kMaxWindowLog));
    ZSTD_CCtx_refPrefix(context.get(), base.data(), base.size());
  }
  const size_t bound = ZSTD_compressBound(data.size());
  const auto frame = std::make_unique_for_overwrite<char[]>(bound);
  const size_t size = ZSTD_compress2(context.get(), frame.get(), bound, data.data(), data.size());
  if (ZSTD_isError(size) != 0) {
    return absl::InternalError(absl::StrCat("cannot compress: ", ZSTD_getErrorName(size)));
  }
  return std::string(frame.get(), size);
}

absl::StatusOr<std::string> Decompress(std::string_view frame, std::string_view base) {
  // The codes for "unknown" and "error" are above the limit too.
  const uint64_t expected = ZSTD_getFrameContentSize(frame.data(), frame.size());
  // The blocks must fill the frame, and each takes at least four bytes.
  if (expected > kMaxBytes || expected > frame.size() * (ZSTD_BLOCKSIZE_MAX / 4) ||
      ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size()) {
    return absl::DataLossError("compressed data is damaged: it does not fit its header");
  }
  const auto context = Pool<ZSTD_DCtx, ZSTD_createDCtx, ZSTD_freeDCtx>::Borrow();
  ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_and_parameters);
  if (!base.empty()) ZSTD_DCtx_refPrefix(context.get(), base.data(), base.size());
  std::string data(expected, '\0');
  const size_t size =
      ZSTD_decompressDCtx(context.get(), data.data(), data.size(), frame.data(), frame.size());
  if (ZSTD_isError(size) != 0) {
    return absl::DataLossError(
        absl::StrCat("compressed data is damaged: ", ZSTD_getErrorName(size)));
  }
  return data;
}

}  // namespace codelore::storage
