#pragma once

// The runtime is built twice. Only a native program that makes parallel calls gets the build with
// SPROUT_THREADS, so no other pays for atomic counts, locks or variables of each thread.

#include <pthread.h>

#ifdef SPROUT_THREADS
#define SPROUT_PER_THREAD constinit thread_local
#else
#define SPROUT_PER_THREAD
#endif

namespace sprout::runtime {

#ifdef SPROUT_THREADS
inline constexpr bool kHasThreads = true;
#else
inline constexpr bool kHasThreads = false;
#endif

// True during an outermost parallel call. At any other time only the main thread does anything.
extern "C" bool sprout_runs_tasks;

inline bool runsTasks() { return kHasThreads && sprout_runs_tasks; }

// Overflows the stack now if it is nearly full. That must not happen while a lock is held, because
// the report waits for the earlier tasks, which may need the lock.
void probeStack();

// Guards all of the heap that is not a thread's own free lists. It may be taken again while held.
class HeapLock {
 public:
  HeapLock() {
    if (runsTasks()) acquire();
  }
  ~HeapLock() {
    if (runsTasks()) release();
  }
  HeapLock(const HeapLock&) = delete;
  HeapLock& operator=(const HeapLock&) = delete;

  // For a thread that has failed inside the heap, and will never return there.
  static void abandon();

 private:
  static void acquire();
  static void release();
};

}  // namespace sprout::runtime
