// Keeps work that nobody waits for out of the way of answers.
#ifndef CODELORE_LIB_PARALLEL_PRIORITY_H_
#define CODELORE_LIB_PARALLEL_PRIORITY_H_

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace codelore {

// Makes the calling thread, and all threads and programs that it starts, so much nicer than the
// process. On Linux each thread has its own niceness, which it may raise but not lower again.
inline void LowerPriority(int niceness) {
  setpriority(PRIO_PROCESS, syscall(SYS_gettid), getpriority(PRIO_PROCESS, getpid()) + niceness);
}

}  // namespace codelore

#endif  // CODELORE_LIB_PARALLEL_PRIORITY_H_
