#pragma once

// An engine, as the runtime sees it. The runtime knows nothing of the program's source, so it asks
// the engine when a message needs a position or a name.

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

// Each callback gets `context`.
struct Engine {
  // Runs `main`, and returns its exit status.
  std::int64_t (*enter)(void* context);
  Position (*locate)(void* context, Site site);
  // After a stack overflow, perhaps in a signal handler: gives a name for each of the latest calls
  // that are still running in the program's own functions, and returns how many it gave.
  std::size_t (*listCalls)(void* context, std::span<const char*> names);
  void* context = nullptr;
  // How many stacks the program uses. They share the memory that is allowed for one.
  std::size_t stackCount = 1;
};

// Null unless a program is running.
inline const Engine* runningEngine = nullptr;

}  // namespace sprout::runtime
