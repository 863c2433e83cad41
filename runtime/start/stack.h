#pragma once

// Large stacks, whose pages cost nothing until they are used. A fault in the guard below one is
// `fatal: stack overflow`; any other goes to the handler that was there before.

#include <cstddef>

namespace sprout::runtime {

// A frame larger than this must probe the stack.
inline constexpr std::size_t kGuardSize = std::size_t{1} << 20;
inline constexpr std::size_t kDefaultStackSize = std::size_t{1} << 30;

// The size of the stack that a program gets: SPROUT_STACK_SIZE, or the default.
std::size_t programStackSize();

// Calls may nest. No exception may leave the function.
void runOnStack(std::size_t size, void (*function)(void* context), void* context);

// Makes the innermost `runOnStack` return at once. No destructor runs.
[[noreturn]] void abandonStack();

template <class Function>
void runOnStack(std::size_t size, Function function) {
  runOnStack(size, [](void* context) { (*static_cast<Function*>(context))(); }, &function);
}

// For the compiler, whose passes recurse over the deepest input that the limits allow.
template <class Function>
void runOnLargeStack(Function function) {
  runOnStack(4 * kDefaultStackSize, function);
}

}  // namespace sprout::runtime
