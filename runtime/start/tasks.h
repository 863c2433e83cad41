#pragma once

// Runs the tasks of parallel calls on a pool of threads. process/turns.h keeps their effects in
// order.
//
// A call is split only when no other task of the caller's group is waiting to be started. So a
// recursive `join` makes few tasks, and large ones. A thread that waits for a group helps only with
// tasks below that group, which cannot be waiting for anything further down its own stack.

#include <cstdint>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

extern "C" {

// Into how many tasks to split a call on `length` elements; 1 if it is to run as it is, which is
// always so without threads. The calls at one site are taken to cost alike.
std::int64_t sprout_task_count(std::int64_t length, Site site);
// Calls the closure, which takes and gives nothing, once for each task.
void sprout_run_tasks(std::int64_t count, const Closure* work);
// Of the innermost task, in its group.
std::int64_t sprout_task_index();

// A task may use a `Cell` without the turn only if it has made it.
void sprout_note_new_cell(const Object* cell);
void sprout_await_cell(const Object* cell);
}

}  // namespace sprout::runtime
