#include "host/process/process.h"

#include <csignal>
#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>
#include <unistd.h>

#include "host/process/channel.h"
#include "host/process/fork.h"
#include "host/process/worker_pool.h"
#include "runtime/abi/cores.h"

namespace sprout::host {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Process, AFloodIsStopped) {
  const ProcessResult result = runProcess({{"yes"}}, {.outputBytes = 3 * Output::kBytesInMemory});
  EXPECT_EQ(result.ending, Ending::Flooded);
  EXPECT_EQ(result.out.read(0, 4), "y\ny\n");
}

TEST(Process, ClosingItsOutputDoesNotEscapeTheTimeLimit) {
  EXPECT_EQ(runProcess({{"sh", "-c", "exec >&- 2>&-; sleep 60"}}, {.seconds = 0.1}).ending,
            Ending::TimedOut);
}

TEST(Process, SaysWhyAProgramCannotStart) {
  EXPECT_EQ(describeEnding(runProcess({{"no-such-program"}})),
            "could not start: No such file or directory");
  EXPECT_EQ(describeEnding(runProcess({{"/dev/null"}})), "could not start: Permission denied");
}

TEST(Process, NeitherSuffersFromIgnoredSignalsNorPassesThemOn) {
  const ProcessResult outer = runForked([] {
    for (const int number : {SIGCHLD, SIGPIPE}) std::signal(number, SIG_IGN);
    return runProcess({{"sh", "-c", "kill -PIPE $$"}}).code;
  });
  EXPECT_TRUE(outer.exitedWith(SIGPIPE)) << describeEnding(outer);
}

TEST(Process, ItsWholeGroupDiesWithUs) {
  Pipe held;  // Reading it ends only when every process that holds it has gone.
  const pid_t parent = startFork([&] {
    dup(held.writer.number());
    return runProcess({{"sh", "-c", "sleep 600 & kill -KILL $PPID; wait"}}).code;
  });
  held.writer.close();
  EXPECT_EQ(describeEnding(waitForChild(parent)), "was killed by SIGKILL");
  char byte = 0;
  EXPECT_EQ(read(held.reader.number(), &byte, 1), 0);
}

TEST(Process, AForkHasItsOutputCapturedAndItsTimeLimited) {
  const ProcessResult result = runForked(
      [] { return writeAll(STDOUT_FILENO, "out") && writeAll(STDERR_FILENO, "err") ? 3 : 0; });
  EXPECT_TRUE(result.exitedWith(3));
  EXPECT_EQ(result.out.all() + result.err.all(), "outerr");
  EXPECT_EQ(runForked(pause, {.seconds = 0.05}).ending, Ending::TimedOut);
}

TEST(Workers, AnErrorInOneReachesTheParent) {
  const auto run = [] { runWorkers(2, [] { fail("no room"); }, [] {}); };
  EXPECT_THAT(run, ThrowsMessage<Error>(HasSubstr("no room")));
}

TEST(Cores, TheTightestQuotaAboveUsCounts) {
  const std::filesystem::path root = testing::TempDir() + "cores-" + std::to_string(getpid());
  const auto write = [&](const char* name, const char* text) {
    create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  write("proc/self/cgroup", "0::/jobs/ours\n");
  write("sys/fs/cgroup/jobs/ours/cpu.max", "max 100000\n");
  EXPECT_EQ(processorQuota(root.c_str()), kNoQuota);
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(processorQuota(root.c_str()), 3U);
  write("proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/unseen\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(processorQuota(root.c_str()), 1U);
  remove_all(root);
}

}  // namespace
}  // namespace sprout::host
