#include "runtime/process/turns.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

#include <unistd.h>

#include "runtime/process/output.h"

namespace sprout::runtime {

SPROUT_PER_THREAD Task* currentTask = nullptr;

// The text follows it.
struct HeldOutput::Piece {
  Piece* next;
  int stream;
  std::size_t length;
};

namespace {

// A task that has printed more than this waits for its turn, so that memory stays bounded.
constexpr std::size_t kMaxHeldOutput = std::size_t{1} << 20;
// About as long as it takes to put a thread to sleep and wake it.
constexpr int kSpinsBeforeSleeping = 2000;

pthread_mutex_t taskMutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
pthread_cond_t taskChange = PTHREAD_COND_INITIALIZER;
std::atomic<std::uint64_t> taskChangeCount = 0;

bool takeTurn(Task* task);

// Writes out what the finished tasks at the start of the group have printed, if its turn has come.
bool writeFinished(TaskGroup& group) {
  if (!takeTurn(group.parent)) return false;
  while (group.written < group.finished) group.tasks[group.written++].held.writeOut();
  return true;
}

bool takeTurn(Task* task) {
  if (task == nullptr || task->hasTurn) return true;
  TaskGroup& group = *task->group;
  if (task != &group.tasks[group.finished] || !writeFinished(group)) return false;
  task->held.writeOut();
  __atomic_store_n(&task->hasTurn, true, __ATOMIC_RELEASE);
  return true;
}

}  // namespace

void HeldOutput::add(Piece* piece) {
  (last_ != nullptr ? last_->next : first_) = piece;
  last_ = piece;
  bytes_ += sizeof(Piece) + piece->length;
}

void HeldOutput::moveTo(HeldOutput& later) {
  if (first_ == nullptr) return;
  (later.last_ != nullptr ? later.last_->next : later.first_) = first_;
  later.last_ = last_;
  later.bytes_ += std::exchange(*this, {}).bytes_;
}

void HeldOutput::writeOut() {
  // The report of a failed write belongs to the task that printed, and so must not wait.
  Task* const running = std::exchange(currentTask, nullptr);
  for (Piece* piece = std::exchange(*this, {}).first_; piece != nullptr;) {
    const std::string_view text(reinterpret_cast<const char*>(piece + 1), piece->length);
    piece->stream == STDOUT_FILENO ? writeOutput(text) : writeError(text);
    std::free(std::exchange(piece, piece->next));
  }
  currentTask = running;
}

TaskLock::TaskLock() {
  probeStack();
  pthread_mutex_lock(&taskMutex);
}

TaskLock::~TaskLock() { pthread_mutex_unlock(&taskMutex); }

void TaskLock::awaitChange() {
  const std::uint64_t seen = taskChangeCount;
  pthread_mutex_unlock(&taskMutex);
  for (int spin = 0; spin < kSpinsBeforeSleeping && taskChangeCount == seen; ++spin)
    __builtin_ia32_pause();
  pthread_mutex_lock(&taskMutex);
  while (taskChangeCount == seen) pthread_cond_wait(&taskChange, &taskMutex);
}

void TaskLock::announceChange() {
  ++taskChangeCount;
  pthread_cond_broadcast(&taskChange);
}

void finishTask(Task& task, TaskLock& lock) {
  TaskGroup& group = *task.group;
  task.isDone = true;
  const std::size_t before = group.finished;
  while (group.finished < group.tasks.size() && group.tasks[group.finished].isDone)
    ++group.finished;
  if (group.finished == before) return;
  // What the next task has printed shows now, even if that task never ends.
  for (TaskGroup* next = &group;
       next != nullptr && writeFinished(*next) && next->finished < next->tasks.size();) {
    takeTurn(&next->tasks[next->finished]);
    next = next->tasks[next->finished].child;
  }
  lock.announceChange();
}

void passOutputToParent(TaskGroup& group) {
  if (group.parent != nullptr) group.parent->child = nullptr;
  if (writeFinished(group)) return;
  for (Task& task : group.tasks) task.held.moveTo(group.parent->held);
}

void waitUntilCurrentTaskHasTurn() {
  HeapLock::abandon();
  TaskLock lock;
  while (!takeTurn(currentTask)) lock.awaitChange();
}

bool holdBackForCurrentTask(int stream, std::string_view text) {
  probeStack();
  using Piece = HeldOutput::Piece;
  void* room = text.size() < kMaxHeldOutput ? std::malloc(sizeof(Piece) + text.size()) : nullptr;
  if (room != nullptr) {
    auto* piece = new (room) Piece{nullptr, stream, text.size()};
    std::ranges::copy(text, reinterpret_cast<char*>(piece + 1));
    const TaskLock lock;
    if (!takeTurn(currentTask) && currentTask->held.bytes() < kMaxHeldOutput) {
      currentTask->held.add(piece);
      return true;
    }
  }
  std::free(room);
  waitUntilCurrentTaskHasTurn();
  return false;
}

}  // namespace sprout::runtime
