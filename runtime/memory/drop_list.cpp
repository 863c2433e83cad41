#include "runtime/memory/drop_list.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/memory/system_memory.h"
#include "runtime/process/threads.h"

namespace sprout::runtime {
namespace {

struct DropTask {
  void* object;
  Destroy destroy;
  const void* context;
};

SPROUT_PER_THREAD DropTask* dropTasks = nullptr;
SPROUT_PER_THREAD std::size_t dropTaskCount = 0;
SPROUT_PER_THREAD std::size_t dropTaskCapacity = 0;
SPROUT_PER_THREAD bool isDropListRunning = false;

void pushDropTask(const DropTask& task) {
  if (dropTaskCount == dropTaskCapacity) {
    dropTaskCapacity = std::max<std::size_t>(64, 2 * dropTaskCapacity);
    void* grown = std::realloc(dropTasks, dropTaskCapacity * sizeof(DropTask));
    dropTasks = static_cast<DropTask*>(orOutOfMemory(grown));
  }
  dropTasks[dropTaskCount++] = task;
}

}  // namespace

void sprout_destroy_deep(void* object, Destroy destroy, const void* context) {
  pushDropTask({object, destroy, context});
  if (isDropListRunning) return;
  isDropListRunning = true;
  while (dropTaskCount > 0) {
    const DropTask task = dropTasks[--dropTaskCount];
    const std::size_t firstAdded = dropTaskCount;
    task.destroy(task.object, task.context);
    std::reverse(dropTasks + firstAdded, dropTasks + dropTaskCount);
  }
  isDropListRunning = false;
}

}  // namespace sprout::runtime
