#include "runtime/start/tasks.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

#include <sys/resource.h>
#include <unistd.h>

#include "runtime/abi/cores.h"
#include "runtime/memory/heap_control.h"
#include "runtime/memory/parts.h"
#include "runtime/memory/system_memory.h"
#include "runtime/process/settings.h"
#include "runtime/process/turns.h"
#include "runtime/start/stack.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kMaxThreads = 256;
// Enough to even out tasks of different lengths.
constexpr std::int64_t kTasksForEachThread = 32;
// In cycles. Less work than this is done before another thread could help with it.
constexpr std::uint64_t kLeastWorthSplitting = 50'000;
constexpr std::uint32_t kMaxUnsplitCalls = 4096;

struct Job : TaskGroup {
  const Closure* work;
  Job* nextOpen = nullptr;
  std::uint64_t cycles = 0;
};

// Each time that a split at a site proves too small, twice as many calls there are left whole.
// A recursive call is not like its caller, so the depth of the stack counts too.
struct SiteHistory {
  Site site;
  const void* frame;
  std::int64_t length;
  std::uint32_t unsplitCalls;
  std::uint32_t callsLeft;
};

// The latest cells that a task has made. One that has dropped out only makes the task wait.
using OwnCells = std::array<const Object*, 61>;

std::size_t threadCount = 0;
bool splitsEverything = false;
bool hasWorkers = false;
std::size_t readyWorkers = 0;
Job* openJobs = nullptr;  // Those with tasks to start, oldest first.

SPROUT_PER_THREAD std::array<SiteHistory, 64> siteHistories{};
SPROUT_PER_THREAD SiteHistory* historyOfNextJob = nullptr;
SPROUT_PER_THREAD OwnCells* ownCells = nullptr;

[[gnu::cold, gnu::noinline]] void readThreadSettings() {
  const std::optional<std::size_t> chosen = positiveSetting(kThreadsVariable, "threads");
  threadCount = std::min(chosen ? *chosen : availableCores(), kMaxThreads);
  // Each stack takes an eighth of such a limit.
  rlimit addressSpace{};
  if (getrlimit(RLIMIT_AS, &addressSpace) == 0 && addressSpace.rlim_cur != RLIM_INFINITY)
    threadCount = std::min<std::size_t>(threadCount, 2);
  splitsEverything = settingIs(kSplitAllVariable, "1");
}

bool isBelow(const TaskGroup* group, const TaskGroup* ancestor) {
  while (group != ancestor && group->parent != nullptr) group = group->parent->group;
  return group == ancestor;
}

// The next task of the oldest job that is `within` or lies below it. Null stands for any job.
Task* claimTask(const Job* within) {
  for (Job** link = &openJobs; *link != nullptr; link = &(*link)->nextOpen) {
    Job& job = **link;
    if (within != nullptr && !isBelow(&job, within)) continue;
    if (job.claimed + 1 == job.tasks.size()) *link = job.nextOpen;
    return &job.tasks[__atomic_fetch_add(&job.claimed, 1, __ATOMIC_RELAXED)];
  }
  return nullptr;
}

std::uint64_t runTask(Task& task) {
  OwnCells cells{};
  OwnCells* const outerCells = std::exchange(ownCells, &cells);
  Task* const outerTask = std::exchange(currentTask, &task);
  // In a test, later tasks should overtake earlier ones.
  if (splitsEverything && sprout_task_index() % 3 == 0) usleep(100);
  const Closure* work = static_cast<const Job*>(task.group)->work;
  const std::uint64_t start = __builtin_ia32_rdtsc();
  work->code(work, &cells);
  currentTask = outerTask;
  ownCells = outerCells;
  return __builtin_ia32_rdtsc() - start;
}

// Runs tasks until the job is done, or for ever if there is none.
void helpWith(Job* job) {
  Task* task = nullptr;
  for (std::uint64_t cycles = 0;; cycles = runTask(*task)) {
    TaskLock lock;
    if (task != nullptr) {
      static_cast<Job*>(task->group)->cycles += cycles;
      finishTask(*task, lock);
    }
    while ((task = claimTask(job)) == nullptr) {
      if (job != nullptr && job->finished == job->tasks.size()) return passOutputToParent(*job);
      lock.awaitChange();
    }
  }
}

void serveTasks(void* /*unused*/) {
  addThreadToHeap();
  {
    TaskLock lock;
    ++readyWorkers;
    lock.announceChange();
  }
  helpWith(nullptr);
}

void* runWorker(void* /*unused*/) {
  runOnProgramStack(serveTasks, nullptr);
  return nullptr;
}

// The program does with as many as the system gives it.
void startWorkers() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{1} << 20);
  pthread_t thread{};
  std::size_t started = 0;
  while (started + 1 < threadCount && pthread_create(&thread, &attributes, runWorker, nullptr) == 0)
    ++started;
  pthread_attr_destroy(&attributes);
  // None may still be setting itself up when the program ends.
  TaskLock lock;
  while (readyWorkers < started) lock.awaitChange();
}

void publish(Job& job) {
  TaskLock lock;
  Job** end = &openJobs;
  while (*end != nullptr) end = &(*end)->nextOpen;
  *end = &job;
  if (job.parent != nullptr) job.parent->child = &job;
  lock.announceChange();
}

bool isLikelyWorthSplitting(std::int64_t length, Site site) {
  const void* frame = __builtin_frame_address(0);
  SiteHistory& history = siteHistories[site % siteHistories.size()];
  if (history.site != site || history.frame != frame) history = {site, frame};
  if (history.callsLeft > 0 && length / 2 <= history.length) {
    --history.callsLeft;
    return false;
  }
  history.length = length;
  historyOfNextJob = &history;
  return true;
}

const Object*& slotOf(const Object* cell) {
  return (*ownCells)[reinterpret_cast<std::uintptr_t>(cell) / kSizeStep % ownCells->size()];
}

}  // namespace

std::int64_t sprout_task_count(std::int64_t length, Site site) {
  if (!kHasThreads || length < 2) return 1;
  if (threadCount == 0) readThreadSettings();
  if (threadCount == 1) return 1;
  if (!splitsEverything) {
    const TaskGroup* own = currentTask != nullptr ? currentTask->group : nullptr;
    if (own != nullptr && __atomic_load_n(&own->claimed, __ATOMIC_RELAXED) < own->tasks.size())
      return 1;
    if (!isLikelyWorthSplitting(length, site)) return 1;
  }
  return std::min<std::int64_t>(length, threadCount * kTasksForEachThread);
}

void sprout_run_tasks(std::int64_t count, const Closure* work) {
  SiteHistory* const history = std::exchange(historyOfNextJob, nullptr);
  auto* tasks = static_cast<Task*>(orOutOfMemory(std::calloc(count, sizeof(Task))));
  Job job{{currentTask, {tasks, static_cast<std::size_t>(count)}}, work};
  std::uninitialized_fill_n(tasks, count, Task{&job});
  if (job.parent == nullptr) {
    prepareHeapForTasks();
    sprout_runs_tasks = true;
    if (!std::exchange(hasWorkers, true)) startWorkers();
  }
  publish(job);
  helpWith(&job);
  std::free(tasks);
  if (job.parent == nullptr) {
    sprout_runs_tasks = false;
    shrinkPostponedSources();
  }
  if (history == nullptr) return;
  history->callsLeft = history->unsplitCalls =
      job.cycles >= kLeastWorthSplitting
          ? 0
          : std::min(2 * history->unsplitCalls + 1, kMaxUnsplitCalls);
}

std::int64_t sprout_task_index() { return currentTask - currentTask->group->tasks.data(); }

void sprout_note_new_cell(const Object* cell) {
  if (lacksTurn()) slotOf(cell) = cell;
}

void sprout_await_cell(const Object* cell) {
  if (lacksTurn() && slotOf(cell) != cell) awaitTurn();
}

}  // namespace sprout::runtime
