#pragma once

// The size of the stack does not bound what endless recursion takes, because each call may hold
// much more on the heap than in its frame. So the memory that a program gains while its stack gets
// ever deeper has a limit too, and passing it is also a stack overflow.

#include <cstdint>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

// Call it as a program starts. SPROUT_STACK_SIZE turns the limit off.
void limitMemoryOfRecursion();

// Native code builds the result of `Cons(n, f(n + 1))` in a loop, whose stack gets no deeper. A
// long run of that loop calls this at intervals instead.
extern "C" void sprout_check_looped_recursion(Site site, std::int64_t earlierChecks);

}  // namespace sprout::runtime
