#pragma once

// How tasks keep the order of the sequential program. A parallel call makes a *group* of tasks,
// each of which may make groups in turn. A task *has the turn* once everything that comes before it
// in the sequential program is done and written out. Until then its prints are held back, and
// whatever else reaches outside it waits. So only one thread at a time does input or output, and a
// task that the sequential program would never start has no effect.

#include <cstddef>
#include <span>
#include <string_view>

#include "runtime/process/threads.h"

namespace sprout::runtime {

struct TaskGroup;

// Text for stdout and stderr, in the order of its writing.
class HeldOutput {
 public:
  struct Piece;

  void add(Piece* piece);
  // Both leave it empty.
  void moveTo(HeldOutput& later);
  void writeOut();

  std::size_t bytes() const { return bytes_; }

 private:
  Piece* first_ = nullptr;
  Piece* last_ = nullptr;
  std::size_t bytes_ = 0;
};

struct Task {
  TaskGroup* group;
  TaskGroup* child = nullptr;  // The one that it is waiting for.
  bool isDone = false;
  bool hasTurn = false;
  HeldOutput held;
};

struct TaskGroup {
  Task* parent;  // Null for a call outside any task.
  std::span<Task> tasks;
  std::size_t claimed = 0;   // Tasks are started in order.
  std::size_t finished = 0;  // This many at the start are done.
  std::size_t written = 0;   // This many at the start hold no output back.
};

// The innermost task that this thread is running, or null.
extern SPROUT_PER_THREAD Task* currentTask;

// Guards all tasks and groups.
class TaskLock {
 public:
  TaskLock();
  ~TaskLock();
  TaskLock(const TaskLock&) = delete;
  TaskLock& operator=(const TaskLock&) = delete;

  // Lets go of the lock until another thread has announced a change.
  void awaitChange();
  void announceChange();
};

void finishTask(Task& task, TaskLock& lock);
// For a group whose tasks are all done. What they still hold back becomes their parent's.
void passOutputToParent(TaskGroup& group);

void waitUntilCurrentTaskHasTurn();
bool holdBackForCurrentTask(int stream, std::string_view text);

inline bool lacksTurn() {
  return kHasThreads && currentTask != nullptr &&
         !__atomic_load_n(&currentTask->hasTurn, __ATOMIC_ACQUIRE);
}

// Comes before any effect but a print.
inline void awaitTurn() {
  if (lacksTurn()) waitUntilCurrentTaskHasTurn();
}

// False if the caller is to write the text now.
inline bool holdBack(int stream, std::string_view text) {
  return lacksTurn() && holdBackForCurrentTask(stream, text);
}

}  // namespace sprout::runtime
