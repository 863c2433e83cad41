#include "runtime/process/threads.h"

#include <utility>

namespace sprout::runtime {

bool sprout_runs_tasks = false;

namespace {

pthread_mutex_t heapMutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
SPROUT_PER_THREAD int heapLockDepth = 0;

}  // namespace

[[gnu::noinline]] void probeStack() {
  char room[32 * 1024];
  asm volatile("movb $0, %0" : "=m"(room[0]) : "r"(room));
}

void HeapLock::acquire() {
  if (heapLockDepth == 0) {
    probeStack();
    pthread_mutex_lock(&heapMutex);
  }
  ++heapLockDepth;
}

void HeapLock::release() {
  if (--heapLockDepth == 0) pthread_mutex_unlock(&heapMutex);
}

void HeapLock::abandon() {
  if (std::exchange(heapLockDepth, 0) != 0) pthread_mutex_unlock(&heapMutex);
}

}  // namespace sprout::runtime
