#include "runtime/start/stack.h"

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <utility>

#include <sanitizer/common_interface_defs.h>
#include <sanitizer/lsan_interface.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "runtime/memory/checked_heap.h"
#include "runtime/memory/heap_control.h"
#include "runtime/memory/system_memory.h"
#include "runtime/process/engine.h"
#include "runtime/process/settings.h"
#include "runtime/process/threads.h"

namespace sprout::runtime {
namespace {

constexpr bool kTellsSanitizer = __has_feature(address_sanitizer);
// The interpreter's nodes have much larger native frames in a build that is for debugging.
#if defined(__OPTIMIZE__) && !__has_feature(address_sanitizer)
constexpr std::size_t kFrameInflation = 1;
#else
constexpr std::size_t kFrameInflation = 8;
#endif

// For one stack, and for all of a program's stacks: endless recursion then ends within 512 MB.
constexpr std::size_t kDefaultStackSize = kFrameInflation * (384 << 20);
constexpr std::size_t kDefaultTotalSize = kFrameInflation * (448 << 20);
constexpr std::size_t kLargeStackSize = std::size_t{4} << 30;
constexpr std::size_t kMinStackSize = std::size_t{64} << 10;
constexpr std::size_t kMaxStackSize = std::size_t{1} << 40;

struct Stack {
  std::span<char> memory;  // It starts with the guard.
  // Where the next function to run on it starts: below any that are waiting there.
  char* top = nullptr;
};

// One call of a function on another stack.
struct Switch {
  StackFunction function;
  void* context;
  std::jmp_buf back;
  const void* outerBottom;  // For the sanitizer.
  std::size_t outerSize;
};

// Stands for the one that a thread starts on, which the system guards.
Stack threadStack;
Stack largeStack;
SPROUT_PER_THREAD Stack programStack;
SPROUT_PER_THREAD Stack* currentStack = &threadStack;
SPROUT_PER_THREAD Switch* currentSwitch = nullptr;

struct sigaction earlierFaultAction;
alignas(16) SPROUT_PER_THREAD char signalStack[128 * 1024] = {};

void onFault(int /*signal*/, siginfo_t* details, void* /*registers*/) {
  const auto offset = reinterpret_cast<std::uintptr_t>(details->si_addr) -
                      reinterpret_cast<std::uintptr_t>(currentStack->memory.data());
  if (offset < kGuardSize) sprout_stack_overflow();
  if (heapMode() == HeapMode::Checked) heapFault("a freed or unset reference was followed");
  sigaction(SIGSEGV, &earlierFaultAction, nullptr);
  // A real fault happens again on return; a signal that was sent does not.
  if (details->si_code <= 0) raise(SIGSEGV);
}

void catchFaults() {
  const stack_t alternate{.ss_sp = signalStack, .ss_size = sizeof signalStack};
  sigaltstack(&alternate, nullptr);
  struct sigaction action{};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  struct sigaction earlier{};
  sigaction(SIGSEGV, &action, &earlier);
  if (earlier.sa_sigaction != onFault) earlierFaultAction = earlier;
}

// Under `ulimit -v` unused pages count too, so stacks must leave most of the limit to the heap.
std::size_t withinShareOfLimit(std::size_t wanted, std::size_t shares) {
  rlimit addressSpace{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addressSpace);
  return std::clamp(std::min(wanted, addressSpace.rlim_cur / shares), kMinStackSize, kMaxStackSize);
}

Stack makeGuardedStack(std::size_t size) {
  const std::span memory = mapStack(kGuardSize + size);
  if (memory.size() <= kGuardSize || mprotect(memory.data(), kGuardSize, PROT_NONE) != 0) {
    sprout_out_of_memory();
  }
  if (memory.size() > kGuardSize + kShallowStackSize) {
    madvise(memory.data(), memory.size() - kShallowStackSize, MADV_HUGEPAGE);
  }
  return {memory, memory.data() + memory.size()};
}

// Notes the stack pointer in `outerTop`, and calls the function with it set to `top`. The frame
// pointer keeps the way back, and the `.cfi` lines tell unwinders so.
[[gnu::naked]] void callWithStackAt(char* /*top*/, void (* /*function*/)(), char** /*outerTop*/) {
  asm(R"(
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    mov %rsp, (%rdx)
    mov %rdi, %rsp
    call *%rsi
    ud2
  )");
}

[[noreturn]] void switchBack() {
  if constexpr (kTellsSanitizer) {
    __sanitizer_start_switch_fiber(nullptr, currentSwitch->outerBottom, currentSwitch->outerSize);
  }
  _longjmp(currentSwitch->back, 1);
}

void runCurrentSwitch() {
  Switch& call = *currentSwitch;
  if constexpr (kTellsSanitizer) {
    __sanitizer_finish_switch_fiber(nullptr, &call.outerBottom, &call.outerSize);
  }
  call.function(call.context);
  switchBack();
}

void runOn(Stack& stack, StackFunction function, void* context) {
  Switch call{function, context};
  Switch* const outerSwitch = std::exchange(currentSwitch, &call);
  Stack* const outer = currentStack;
  char* const outerTop = outer->top;
  if (outer == &threadStack) catchFaults();

  [[maybe_unused]] void* sanitizerState = nullptr;
  if (_setjmp(call.back) == 0) {
    if constexpr (kTellsSanitizer) {
      __sanitizer_start_switch_fiber(&sanitizerState, stack.memory.data(), stack.memory.size());
    }
    currentStack = &stack;
    callWithStackAt(stack.top, runCurrentSwitch, &outer->top);
  }
  if constexpr (kTellsSanitizer) __sanitizer_finish_switch_fiber(sanitizerState, nullptr, nullptr);

  if (outer == &threadStack) sigaction(SIGSEGV, &earlierFaultAction, nullptr);
  outer->top = outerTop;
  currentStack = outer;
  currentSwitch = outerSwitch;
}

}  // namespace

std::optional<std::size_t> requestedStackSize() {
  return positiveSetting("SPROUT_STACK_SIZE", "bytes");
}

std::size_t programStackSize() {
  const std::size_t count = runningEngine->stackCount;
  if (const auto size = requestedStackSize()) return withinShareOfLimit(*size, 2 * count);
  return withinShareOfLimit(std::min(kDefaultStackSize, kDefaultTotalSize / count), 8 * count);
}

std::span<char> mapStack(std::size_t wanted) {
  for (; wanted >= kMinStackSize; wanted /= 2) {
    const std::size_t size = alignUp(wanted, kMinStackSize);
    // The flag marks it as a stack, which `ulimit -d` does not count as data.
    if (char* memory = mapPages(size, MAP_GROWSDOWN)) return {memory, size};
  }
  sprout_out_of_memory();
}

void runOnProgramStack(StackFunction function, void* context) {
  programStack = makeGuardedStack(programStackSize());
  runOn(programStack, function, context);
  munmap(programStack.memory.data(), programStack.memory.size());
}

void abandonProgramStack() { switchBack(); }

std::size_t programStackDepth() {
  if (currentStack != &programStack) return 0;
  return programStack.top - static_cast<char*>(__builtin_frame_address(0));
}

void runOnLargeStack(StackFunction function, void* context) {
  if (currentStack == &largeStack) return function(context);
  if (largeStack.memory.empty()) {
    largeStack = makeGuardedStack(withinShareOfLimit(kLargeStackSize, 32));
  }
  runOn(largeStack, function, context);
}

}  // namespace sprout::runtime

#if __has_feature(address_sanitizer)
// The leak sanitizer looks only at the current stack, so an `exit` from one of ours would seem to
// leak all that the others point to.
int __lsan_is_turned_off() {
  return sprout::runtime::currentStack != &sprout::runtime::threadStack;
}
#endif
