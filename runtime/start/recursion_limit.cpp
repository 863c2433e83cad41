#include "runtime/start/recursion_limit.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "runtime/memory/heap_control.h"
#include "runtime/process/engine.h"
#include "runtime/process/failure.h"
#include "runtime/process/report.h"
#include "runtime/process/threads.h"
#include "runtime/start/stack.h"

namespace sprout::runtime {
namespace {

// Thousands of calls. A program whose stack is not this deep is never stopped here.
constexpr std::size_t kLeastLimitedDepth = std::size_t{64} << 10;
constexpr std::int64_t kMaxGainOfDescent = std::int64_t{400} << 20;
// More than this at once is the growth of some table, and not the work of a few more calls.
constexpr std::int64_t kMaxGainOfStep = std::int64_t{16} << 20;

// A time in which the stack has never gone back to half of its greatest depth.
struct Descent {
  std::size_t deepest = 0;
  std::int64_t residentAtDeepest = 0;
  std::int64_t gained = 0;
  bool isAmongTasks = false;
};

SPROUT_PER_THREAD Descent descent;

// In bytes, or 0 if the system does not tell. What other tasks take does not count.
std::int64_t residentMemory() {
  if (runsTasks()) return heapGrowthOfThread() + programStackDepth();
  char text[64] = {};
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  const bool isRead = read(file, text, sizeof text - 1) > 0;
  close(file);
  char* second = text;
  std::strtoll(text, &second, 10);
  return isRead ? std::strtoll(second, nullptr, 10) * getpagesize() : 0;
}

void checkDescent() {
  const std::size_t depth = programStackDepth();
  if (depth < std::max(kLeastLimitedDepth, descent.deepest / 2)) descent = {};
  if (depth < kLeastLimitedDepth || depth <= descent.deepest) return;
  const std::int64_t resident = residentMemory();
  if (std::exchange(descent.isAmongTasks, runsTasks()) == runsTasks() && descent.deepest != 0) {
    descent.gained += std::min(resident - descent.residentAtDeepest, kMaxGainOfStep);
  }
  if (descent.gained > kMaxGainOfDescent) sprout_stack_overflow();
  descent.deepest = depth;
  descent.residentAtDeepest = resident;
}

}  // namespace

void limitMemoryOfRecursion() {
  descent = {};
  observeHeapGrowth(requestedStackSize() ? nullptr : checkDescent);
}

void sprout_check_looped_recursion(Site site, std::int64_t earlierChecks) {
  static SPROUT_PER_THREAD std::int64_t residentAtFirst = 0;
  if (requestedStackSize()) return;
  const std::int64_t resident = residentMemory();
  if (earlierChecks == 0) residentAtFirst = resident;
  if (resident - residentAtFirst <= kMaxGainOfDescent) return;
  const char* function = runningEngine->locate(runningEngine->context, site).function;
  exitWith(kFatalStatus, {kStackOverflowReport, " in `", function, "`"});
}

}  // namespace sprout::runtime
