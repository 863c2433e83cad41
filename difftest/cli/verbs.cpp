#include "difftest/cli/verbs.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <sys/resource.h>

#include "host/files/streams.h"
#include "host/options/tool.h"
#include "host/projects.h"
#include "runtime/abi/abi.h"

namespace sprout::difftest {
namespace {

constexpr int kRefused = 2;

host::Tool difftestTool() {
  return {
      "difftest",
      {{"", "PATH...", "Run every case on every engine, and compare them byte for byte",
        runCorpusVerb},
       {"reduce", "FILE", "Shrink a case while it fails in the same way", reduceVerb},
       {"explain", "FILE", "Show the first expression on whose value the engines differ",
        explainVerb},
       {"bisect passes", "FILE", "Name the optimisation step that changes a case's result",
        bisectPassesVerb},
       {"bisect commits", "FILE --old REV", "Name the commit that broke, fixed or slowed a case",
        bisectCommitsVerb},
       {"bisect versions", "FILE PATH...",
        "Name the prebuilt toolchain that broke, fixed or slowed a case", bisectVersionsVerb},
       {"fuzz", "[PATH...]", "Generate programs, and save each distinct failure, reduced",
        fuzzVerb},
       {"gen", "--seed S", "Print one generated program", genVerb},
       {"merge", "REPORT...", "Join the JSON reports of all the shards of one run", mergeVerb},
       {"reproduce", "FILE", "Print a failure's signature, and exit 0 if the case fails",
        reproduceVerb}},
      "Exit status: 0 if all is well, 1 for a failure, 2 if the command could not do its job.\n"};
}

// Every case inherits our limits.
void checkResourceLimits() {
  constexpr rlim_t kLeastStackBytes = 256 << 10;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_cur < kLeastStackBytes) {
    throw host::Error(
        fmt::format(
            "the stack is limited to {} KiB, so engines would crash through no fault of their own",
            limit.rlim_cur >> 10),
        fmt::format("raise `ulimit -s` to {} or more", kLeastStackBytes >> 10));
  }
  // Crashes are everyday results here, and must not litter the cases' folders with core files.
  getrlimit(RLIMIT_CORE, &limit);
  limit.rlim_cur = 0;
  setrlimit(RLIMIT_CORE, &limit);
  // Past `ulimit -f`, a write then fails with its cause instead of killing us.
  std::signal(SIGXFSZ, SIG_IGN);
}

// After a closed pipe or Ctrl-C, an error is only a consequence of that.
int complain(int status, std::string_view kind, std::string_view message,
             std::string_view help = "") {
  if (wasInterrupted()) return status;
  host::writeStderr(fmt::format("{}: {}\n", kind, visible(message)));
  if (!help.empty()) host::writeStderr(fmt::format("help: {}\n", visible(help)));
  return status;
}

int runReportingErrors(const Words& arguments) {
  try {
    checkResourceLimits();
    const int status = host::runTool(difftestTool(), arguments);
    if (std::fflush(stdout) != 0) host::failWithErrno("cannot write to stdout");
    return status;
  } catch (const Interrupted&) {
    return kSomeFailed;
  } catch (const host::Error& error) {
    return complain(kRefused, "error", error.what(), error.help());
  } catch (const std::system_error& error) {
    return complain(kRefused, "error", error.what());
  } catch (const std::bad_alloc&) {
    return complain(kRefused, "error", "out of memory");
  } catch (const std::exception& error) {
    return complain(kFaultStatus, "internal error in difftest", error.what());
  }
}

}  // namespace

int runDifftest(const Words& arguments) {
  host::reserveClosedStreams();
  host::catchInterrupts();
  setenv(host::kCacheSizeVariable, "0", 1);  // An engine must do its work each time.
  const int status = runReportingErrors(arguments);
  host::exitIfInterrupted();
  return status;
}

}  // namespace sprout::difftest
