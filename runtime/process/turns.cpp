#include "runtime/process/turns.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <unistd.h>

#include "runtime/process/failure.h"
#include "runtime/process/output.h"

namespace sprout::runtime {

SPROUT_PER_THREAD Task* currentTask = nullptr;

namespace {

// A task that has printed more than this waits for its turn, so that memory stays bounded.
constexpr std::size_t kMaxHeldOutput = std::size_t{1} << 20;
// About as long as it takes to put a thread to sleep and wake it.
constexpr int kSpinsBeforeSleeping = 2000;

pthread_mutex_t taskMutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
pthread_cond_t taskChange = PTHREAD_COND_INITIALIZER;
std::atomic<std::uint64_t> taskChangeCount = 0;

struct PieceHeader {
  int stream;
  std::size_t size;
};

bool takeTurn(Task* task);

// Writes out what the finished tasks at the start of the group have printed, if its turn has come.
bool writeFinished(TaskGroup& group) {
  if (!takeTurn(group.parent)) return false;
  while (group.written < group.finished) group.tasks[group.written++].held.writeOut();
  return true;
}

// The task is the caller's own, or is waiting for a group, so nothing adds to its output meanwhile.
bool takeTurn(Task* task) {
  if (task == nullptr || task->hasTurn) return true;
  TaskGroup& group = *task->group;
  if (task != &group.tasks[group.finished] || !writeFinished(group)) return false;
  task->held.writeOut();
  __atomic_store_n(&task->hasTurn, true, __ATOMIC_RELEASE);
  return true;
}

}  // namespace

void HeldOutput::append(const void* bytes, std::size_t count) {
  if (count > capacity_ - size_) {
    const std::size_t capacity = std::max(2 * capacity_, size_ + count);
    void* grown = std::realloc(bytes_, capacity);
    if (grown == nullptr) sprout_out_of_memory();
    bytes_ = static_cast<char*>(grown);
    capacity_ = capacity;
  }
  if (count != 0) std::memcpy(bytes_ + size_, bytes, count);
  size_ += count;
}

void HeldOutput::add(int stream, std::string_view text) {
  const PieceHeader header{stream, text.size()};
  append(&header, sizeof header);
  append(text.data(), text.size());
}

void HeldOutput::moveTo(HeldOutput& later) {
  later.append(bytes_, size_);
  std::free(std::exchange(*this, {}).bytes_);
}

void HeldOutput::writeOut() {
  // The report of a failed write belongs to the task that printed, and so must not wait.
  Task* const running = std::exchange(currentTask, nullptr);
  for (std::size_t at = 0; at < size_;) {
    PieceHeader header{};
    std::memcpy(&header, bytes_ + at, sizeof header);
    const std::string_view text(bytes_ + at + sizeof header, header.size);
    header.stream == STDOUT_FILENO ? writeOutput(text) : writeError(text);
    at += sizeof header + header.size;
  }
  std::free(std::exchange(*this, {}).bytes_);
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
  std::size_t finished = group.finished;
  while (finished < group.tasks.size() && group.tasks[finished].isDone) ++finished;
  if (finished == group.finished) return;
  __atomic_store_n(&group.finished, finished, __ATOMIC_RELAXED);
  writeFinished(group);
  lock.announceChange();
}

void passOutputToParent(TaskGroup& group) {
  if (writeFinished(group)) return;
  for (Task& task : group.tasks) task.held.moveTo(group.parent->held);
}

void waitUntilCurrentTaskHasTurn() {
  HeapLock::abandon();
  TaskLock lock;
  while (!takeTurn(currentTask)) lock.awaitChange();
}

bool holdBackForCurrentTask(int stream, std::string_view text) {
  const TaskGroup& group = *currentTask->group;
  if (currentTask->held.size() + text.size() > kMaxHeldOutput) {
    waitUntilCurrentTaskHasTurn();
    return false;
  }
  if (currentTask == &group.tasks[__atomic_load_n(&group.finished, __ATOMIC_RELAXED)]) {
    const TaskLock lock;
    if (takeTurn(currentTask)) return false;
  }
  currentTask->held.add(stream, text);
  return true;
}

}  // namespace sprout::runtime
