#pragma once

// An engine, as the runtime sees it. The runtime knows nothing of the program's source, so it asks
// the engine when a message needs a position or a name.

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

struct Position {
  const char* file = "";
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  const char* function = "";
  Site inlinedAt = 0;  // The call at which that function is inlined, or 0.
};

// Each callback gets `context`.
struct Engine {
  // Runs `main`, and returns its exit status.
  std::int64_t (*enter)(void* context);
  Position (*locate)(void* context, Site site);
  // Gives the sites of the program's own calls that are still running, the latest first, and
  // returns how many it gave. After a stack overflow it may be called in a signal handler.
  std::size_t (*listCalls)(void* context, std::span<Site> sites);
  void* context = nullptr;
  // How many stacks the program uses. They share the memory that is allowed for one.
  std::size_t stackCount = 1;
};

// Null unless a program is running.
inline const Engine* runningEngine = nullptr;

}  // namespace sprout::runtime
