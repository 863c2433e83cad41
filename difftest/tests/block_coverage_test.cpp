// This file is compiled with a list of its blocks in every build: see ../CMakeLists.txt.

#include "difftest/feedback/block_coverage.h"

#include <gtest/gtest.h>

#include "host/process/fork.h"

namespace sprout::difftest {
namespace {

volatile int seen = 0;

[[gnu::noinline]] int classify(int number) {
  if (number > 0) seen = 1;
  if (number > 64) seen = 2;
  return seen;
}

TEST(BlockCoverage, CountsEachBlockOnceAcrossForks) {
  const BlockCoverage coverage;
  ASSERT_GT(coverage.blockCount(), 0U);
  const auto blocksAddedBy = [&](int number, int answer) {
    const std::uint64_t before = coverage.blocksReached();
    const pid_t child = host::startFork([&] {
      coverage.startTracing();
      return classify(number);
    });
    EXPECT_TRUE(host::waitForFork(child).exitedWith(answer));
    return coverage.blocksReached() - before;
  };
  EXPECT_GT(blocksAddedBy(5, 1), 0U);
  EXPECT_EQ(blocksAddedBy(6, 1), 0U);
  EXPECT_GT(blocksAddedBy(65, 2), 0U);
  EXPECT_EQ(blocksAddedBy(99, 2), 0U);
}

}  // namespace
}  // namespace sprout::difftest
