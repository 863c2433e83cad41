#include "runtime/start/stack.h"

#include <csignal>

#include <execinfo.h>
#include <sys/resource.h>

#include "runtime/tests/owned.h"
#include "runtime/tests/test_program.h"

namespace sprout::runtime {
namespace {

using testing::ExitedWithCode;

std::int64_t recurseForEver(void* context) {
  volatile const Main again = recurseForEver;
  volatile const std::int64_t result = again(context);
  return result;
}

TEST(Stack, OverflowIsToldFromOtherFaultsAndNamesTheCommonestCall) {
  EXPECT_EXIT(runAndExit(recurseForEver, "SPROUT_STACK_SIZE", "100000"), ExitedWithCode(102),
              "^fatal: stack overflow in `walk`\n$");
  EXPECT_EXIT(runAndExit(recurseForEver, "SPROUT_STACK_SIZE", "1M"), ExitedWithCode(102),
              "SPROUT_STACK_SIZE must be a number of bytes, not 1M");
  const Main fault = [](void*) -> std::int64_t { return std::raise(SIGSEGV); };
  EXPECT_EXIT(runAndExit(fault, "SPROUT_CHECKED_HEAP", "1"), ExitedWithCode(70), "internal error");
  const auto isNoOverflow = [](int status) { return status != 0 && !ExitedWithCode(102)(status); };
  EXPECT_EXIT(runAndExit(fault), isNoOverflow, "");
}

// Holds 512 MB of the heap at its deepest, and a few MB of the stack.
std::int64_t recurseHoldingMemory(void* /*context*/) {
  static int depth = 0;
  if (++depth > 64 * 1024) return 0;
  const Owned held(sprout_array_repeat(&kPlain<char>, "x", 8 * 1024, 0));
  return recurseHoldingMemory(nullptr);
}

TEST(Stack, CountsWhatRecursionHoldsOnTheHeap) {
  EXPECT_EXIT(runAndExit(recurseHoldingMemory), ExitedWithCode(102), "^fatal: stack overflow");
}

int countFrames() {
  void* addresses[256];
  return backtrace(addresses, std::size(addresses));
}

TEST(Stack, CanBeUnwoundToTheOneBefore) {
  int inner = 0;
  runOnLargeStack([&] { inner = countFrames(); });
  EXPECT_GT(inner, countFrames());
}

// The large stack, then the program's, then the large one again.
TEST(Stack, KeepsTheFramesThatWaitOnIt) {
  const Main main = [](void*) -> std::int64_t {
    std::size_t depthOnLargeStack = 1;
    runOnLargeStack([&] {
      volatile char scribble[4096] = {};
      depthOnLargeStack = programStackDepth() + scribble[0];
    });
    return depthOnLargeStack == 0 && programStackDepth() > 0 ? 7 : 1;
  };
  int status = 0;
  runOnLargeStack([&] {
    volatile int waiting = 100;
    status = runProgram(engineFor(main), {}) + waiting;
  });
  EXPECT_EQ(status, 107);
}

// The address sanitizer needs terabytes of both limits.
#if !__has_feature(address_sanitizer)
[[noreturn]] void allocateUnderLimit(int resource) {
  const rlimit limit{512 << 20, 512 << 20};
  setrlimit(resource, &limit);
  runOnLargeStack([] {
    runAndExit(
        [](void*) -> std::int64_t { return sprout_array_new(&kPlain<char>, 370 << 20)->length; });
  });
  std::abort();
}

TEST(Stack, LeavesMostOfAMemoryLimitToTheHeap) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process has no large stack yet.
  EXPECT_EXIT(allocateUnderLimit(RLIMIT_AS), ExitedWithCode(0), "");
  EXPECT_EXIT(allocateUnderLimit(RLIMIT_DATA), ExitedWithCode(0), "");
}
#endif

}  // namespace
}  // namespace sprout::runtime
