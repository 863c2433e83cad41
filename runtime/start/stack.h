#pragma once

// Stacks of our own, whose pages cost nothing until they are used. A process has at most two: one
// for the program that is running, and a much larger one for the compiler. A fault in the guard
// below either is `fatal: stack overflow`; any other goes to the handler that was there before.
//
// No exception may leave a function that runs on another stack. Debuggers and `backtrace` can walk
// from one stack to the next.

#include <cstddef>
#include <optional>
#include <span>

namespace sprout::runtime {

// SPROUT_STACK_SIZE, if it is set.
std::optional<std::size_t> requestedStackSize();
// The size of each stack of the running program.
std::size_t programStackSize();

// Memory for a stack, to be given back with `munmap`. It is smaller than wanted if the system
// refuses that much.
std::span<char> mapStack(std::size_t wanted);

using StackFunction = void (*)(void* context);

void runOnProgramStack(StackFunction function, void* context);
// Makes `runOnProgramStack` return at once. No destructor runs.
[[noreturn]] void abandonProgramStack();
// How many bytes of it are in use; 0 when called on another stack.
std::size_t programStackDepth();

// For the compiler, whose passes recurse over the deepest input that the limits allow. Calls may
// nest, also from within a program, and only the first makes system calls.
void runOnLargeStack(StackFunction function, void* context);

template <class Function>
void runOnLargeStack(Function function) {
  runOnLargeStack([](void* context) { (*static_cast<Function*>(context))(); }, &function);
}

}  // namespace sprout::runtime
