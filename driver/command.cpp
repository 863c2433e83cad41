#include "driver/command.h"

#include "driver/cli/command_line.h"
#include "driver/system/crash.h"
#include "driver/system/failure.h"
#include "host/files/streams.h"
#include "runtime/start/stack.h"

namespace sprout::driver {
namespace {

int parseAndRun(const Words& arguments) {
  Invocation invocation;
  return runReportingFailures(invocation.style,
                              [&] { return runCommandLine(arguments, invocation); });
}

}  // namespace

int runCommand(int argc, char** argv) {
  host::reserveClosedStreams();
  catchCrashes();
  int status = kFaultStatus;
  // The compiler recurses over trees, and a long chain of operators is a deep one.
  runtime::runOnLargeStack([&] { status = parseAndRun({argv + 1, argv + argc}); });
  return status;
}

}  // namespace sprout::driver
