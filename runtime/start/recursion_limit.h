#pragma once

// The size of the stack does not bound what endless recursion takes, because each call may hold
// much more on the heap than in its frame. So the memory that a program gains while its stack gets
// ever deeper has a limit too, and passing it is also a stack overflow.

namespace sprout::runtime {

// Call it as a program starts. SPROUT_STACK_SIZE turns the limit off.
void limitMemoryOfRecursion();

}  // namespace sprout::runtime
