#include "runtime/start/stack.h"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

#include "runtime/memory/checked_heap.h"
#include "runtime/memory/heap_control.h"
#include "runtime/memory/system_memory.h"
#include "runtime/process/report.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kMinStackSize = std::size_t{64} << 10;
constexpr std::size_t kMaxStackSize = std::size_t{1} << 40;
constexpr bool kTellsSanitizer = __has_feature(address_sanitizer);

// The guard, then `size` bytes of stack.
struct GuardedStack {
  char* guard;
  std::size_t size;
  void (*function)(void* context);
  void* context;
  ucontext_t outer;
  const void* outerBottom;  // For the sanitizer.
  std::size_t outerSize;
};

GuardedStack* activeStack = nullptr;
struct sigaction earlierFaultAction;
alignas(16) char signalStack[64 * 1024];

void onFault(int /*signal*/, siginfo_t* details, void* /*registers*/) {
  const auto offset = reinterpret_cast<std::uintptr_t>(details->si_addr) -
                      reinterpret_cast<std::uintptr_t>(activeStack->guard);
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
  sigaction(SIGSEGV, &action, &earlierFaultAction);
}

// Under `ulimit -v`, a stack must leave room for the heap and for the other stacks.
std::size_t allowedStackSize(std::size_t wanted) {
  rlimit addressSpace{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addressSpace);
  return std::clamp(std::min(wanted, addressSpace.rlim_cur / 8), kMinStackSize, kMaxStackSize);
}

// Settles for less if the system refuses.
void mapStack(GuardedStack& stack, std::size_t wanted) {
  for (std::size_t size = allowedStackSize(wanted); size >= kMinStackSize; size /= 2) {
    stack.size = alignUp(size, kMinStackSize);
    stack.guard = mapPages(kGuardSize + stack.size);
    if (stack.guard == nullptr || mprotect(stack.guard, kGuardSize, PROT_NONE) != 0) continue;
    if (stack.size > kShallowStackSize) {
      madvise(stack.guard + kGuardSize, stack.size - kShallowStackSize, MADV_HUGEPAGE);
    }
    return;
  }
  sprout_out_of_memory();
}

void runActiveFunction() {
  GuardedStack& stack = *activeStack;
  if constexpr (kTellsSanitizer)
    __sanitizer_finish_switch_fiber(nullptr, &stack.outerBottom, &stack.outerSize);
  stack.function(stack.context);
  abandonStack();
}

// Does not use `swapcontext`, about which the address sanitizer writes a warning to stderr.
void switchTo(GuardedStack& stack) {
  ucontext_t inner;
  getcontext(&inner);
  inner.uc_stack = {.ss_sp = stack.guard + kGuardSize, .ss_size = stack.size};
  inner.uc_link = nullptr;
  makecontext(&inner, runActiveFunction, 0);

  [[maybe_unused]] void* sanitizerState = nullptr;
  volatile bool hasRun = false;
  getcontext(&stack.outer);
  if (!hasRun) {
    hasRun = true;
    if constexpr (kTellsSanitizer) {
      __sanitizer_start_switch_fiber(&sanitizerState, inner.uc_stack.ss_sp, stack.size);
    }
    setcontext(&inner);
  }
  if constexpr (kTellsSanitizer) __sanitizer_finish_switch_fiber(sanitizerState, nullptr, nullptr);
}

}  // namespace

std::size_t programStackSize() {
  const char* setting = std::getenv("SPROUT_STACK_SIZE");
  if (setting == nullptr || *setting == '\0') return allowedStackSize(kDefaultStackSize);
  const char* end = setting + std::strlen(setting);
  std::size_t size = 0;
  if (std::from_chars(setting, end, size).ptr != end || size == 0) {
    exitWith(kFatalStatus, {"fatal: SPROUT_STACK_SIZE must be a number of bytes, not ", setting});
  }
  return allowedStackSize(size);
}

void runOnStack(std::size_t size, void (*function)(void* context), void* context) {
  GuardedStack stack{.function = function, .context = context};
  mapStack(stack, size);
  GuardedStack* outer = activeStack;
  activeStack = &stack;
  if (outer == nullptr) catchFaults();
  switchTo(stack);
  if (outer == nullptr) sigaction(SIGSEGV, &earlierFaultAction, nullptr);
  activeStack = outer;
  munmap(stack.guard, kGuardSize + stack.size);
}

void abandonStack() {
  if constexpr (kTellsSanitizer)
    __sanitizer_start_switch_fiber(nullptr, activeStack->outerBottom, activeStack->outerSize);
  setcontext(&activeStack->outer);
  std::abort();
}

}  // namespace sprout::runtime
