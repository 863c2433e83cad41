#include "driver/command.h"

#include <exception>
#include <new>

#include "driver/cli/command_line.h"
#include "driver/failure.h"
#include "driver/system/crash.h"
#include "runtime/process/stack.h"

namespace sprout::driver {
namespace {

int runReportingFailures(const Words& arguments) {
  Invocation invocation;
  try {
    const Verb* verb = parseCommandLine(arguments, invocation);
    return verb != nullptr ? verb->run(invocation) : kSuccess;
  } catch (const Failure& failure) {
    return complain(failure, invocation.style);
  } catch (const BadLibrary& error) {
    return complain({kBadInput, error.what()}, invocation.style);
  } catch (const std::bad_alloc&) {
    return complain({kBadInput, "the compiler ran out of memory"}, invocation.style);
  } catch (const std::exception& error) {
    reportOwnFault(error.what());
    return kOwnFault;
  }
}

}  // namespace

int runCommand(int argc, char** argv) {
  catchCrashes();
  int status = kOwnFault;
  // The compiler recurses over trees, and a long chain of operators is a deep one.
  runtime::runOnLargeStack([&] { status = runReportingFailures({argv + 1, argv + argc}); });
  return status;
}

}  // namespace sprout::driver
