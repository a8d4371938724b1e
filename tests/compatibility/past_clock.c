// Preloaded by make_data.ts, it sets one process's wall clock back by CLOCK_BEHIND_SECONDS.
// Deadlines on that clock are moved forward again before the kernel sees them.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

// No machine has been up for this long, so a later deadline is on the wall clock.
static const time_t kLongestUptime = 1000000000;

static time_t Behind(void) {
  const char* seconds = getenv("CLOCK_BEHIND_SECONDS");
  return seconds == NULL ? 0 : atol(seconds);
}

static struct timespec RealDeadline(const struct timespec* deadline) {
  struct timespec real = *deadline;
  if (real.tv_sec > kLongestUptime && real.tv_sec < 100 * kLongestUptime) real.tv_sec += Behind();
  return real;
}

int clock_gettime(clockid_t clock, struct timespec* now) {
  const int result = REAL(clock_gettime)(clock, now);
  if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE) now->tv_sec -= Behind();
  return result;
}

int gettimeofday(struct timeval* now, struct timezone* zone) {
  const int result = REAL(gettimeofday)(now, zone);
  now->tv_sec -= Behind();
  return result;
}

time_t time(time_t* out) {
  const time_t now = REAL(time)(NULL) - Behind();
  if (out != NULL) *out = now;
  return now;
}

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                           const struct timespec* deadline) {
  const struct timespec real = RealDeadline(deadline);
  return REAL(pthread_cond_timedwait)(condition, mutex, &real);
}

int sem_timedwait(sem_t* semaphore, const struct timespec* deadline) {
  const struct timespec real = RealDeadline(deadline);
  return REAL(sem_timedwait)(semaphore, &real);
}

long syscall(long number, ...) {
  long word[6];
  va_list list;
  va_start(list, number);
  for (int i = 0; i < 6; ++i) word[i] = va_arg(list, long);
  va_end(list);
  struct timespec real;
  if (number == SYS_futex && (word[1] & FUTEX_CLOCK_REALTIME) != 0 && word[3] != 0) {
    real = RealDeadline((const struct timespec*)word[3]);
    word[3] = (long)&real;
  }
  return REAL(syscall)(number, word[0], word[1], word[2], word[3], word[4], word[5]);
}
