// How a program ends when its output cannot be written.

#include "runtime/process/output.h"

#include <csignal>
#include <cstdio>

#include <fcntl.h>
#include <sys/resource.h>

#include "runtime/primitives/system.h"
#include "runtime/tests/owned.h"
#include "runtime/tests/test_program.h"

namespace sprout::runtime {
namespace {

using testing::ExitedWithCode;
using testing::KilledBySignal;

void closePipeOf(int descriptor) {
  int ends[2];
  if (pipe(ends) == 0 && close(ends[0]) == 0) dup2(ends[1], descriptor);
}

void closePipe() { closePipeOf(STDOUT_FILENO); }
void closeErrorPipe() { closePipeOf(STDERR_FILENO); }
void fillDisk() { dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO); }

void print() { writeOutput("x"); }
void complain() { writeError("bad\n"); }
void printInC() {
  sprout_before_calling_c();
  std::fputs("x", stdout);
}
void printAtExit() {
  sprout_before_calling_c();
  std::atexit([] { std::fputs("handler", stdout); });
}
template <auto... kSteps>
void forEver() {
  for (;;) (kSteps(), ...);
}

void panicNow() { sprout_panic_overflow(1); }
void failWithError() { sprout_report_error(Owned("bad")); }
template <int kStatus>
void exitNow() {
  sprout_exit(kStatus);
}

// Takes the steps in order, and returns the status.
template <int kStatus, auto... kSteps>
[[noreturn]] void run() {
  runAndExit([](void*) -> std::int64_t { return (kSteps(), ..., kStatus); });
}

TEST(ClosedPipe, KillsAProgramThatIsNotFailing) {
  EXPECT_EXIT((run<0, closePipe, print>()), KilledBySignal(SIGPIPE), "^$");
  EXPECT_EXIT((run<0, closePipe, print, exitNow<0>>()), KilledBySignal(SIGPIPE), "^$");
  EXPECT_EXIT((run<0, closePipe, print, complain>()), KilledBySignal(SIGPIPE), "^bad\n$");
  EXPECT_EXIT((run<3, closePipe, forEver<print>>()), KilledBySignal(SIGPIPE), "^$");
  EXPECT_EXIT((run<3, closePipe, forEver<printInC>>()), KilledBySignal(SIGPIPE), "^$");
  EXPECT_EXIT((run<3, closePipe, forEver<print, complain>>()), KilledBySignal(SIGPIPE), "");
  EXPECT_EXIT((run<3, closeErrorPipe, forEver<complain>>()), KilledBySignal(SIGPIPE), "^$");
}

TEST(ClosedPipe, KillsAProgramThatWasStartedWithTheSignalIgnored) {
  EXPECT_EXIT((std::signal(SIGPIPE, SIG_IGN), run<3, closePipe, forEver<printInC>>()),
              KilledBySignal(SIGPIPE), "^$");
}

TEST(ClosedPipe, LeavesAFailingProgramItsMessageAndStatus) {
  EXPECT_EXIT((run<3, closePipe, print>()), ExitedWithCode(3), "^$");
  EXPECT_EXIT((run<0, closePipe, print, complain, exitNow<3>>()), ExitedWithCode(3), "^bad\n$");
  EXPECT_EXIT((run<0, closePipe, printInC, panicNow>()), ExitedWithCode(101), "^panic: [^\n]*\n$");
  EXPECT_EXIT((run<1, closePipe, print, failWithError>()), ExitedWithCode(1), "^error: bad\n$");
  EXPECT_EXIT((run<0, closePipe, printAtExit, exitNow<3>>()), ExitedWithCode(3), "^$");
  EXPECT_EXIT((run<0, closeErrorPipe, panicNow>()), ExitedWithCode(101), "^$");
  EXPECT_EXIT((run<1, closeErrorPipe, failWithError>()), ExitedWithCode(1), "^$");
}

TEST(FullDisk, IsFatalWhoeverWrites) {
  const char* message = "^fatal: No space left on device\n$";
  EXPECT_EXIT((run<0, fillDisk, print>()), ExitedWithCode(102), message);
  EXPECT_EXIT((run<0, fillDisk, printInC>()), ExitedWithCode(102), message);
  EXPECT_EXIT((run<0, fillDisk, forEver<printInC>>()), ExitedWithCode(102), message);
  EXPECT_EXIT((run<0, fillDisk, printAtExit>()), ExitedWithCode(102), message);
  EXPECT_EXIT((run<0, fillDisk, printAtExit, exitNow<0>>()), ExitedWithCode(102), message);
}

TEST(FullDisk, IsReportedBesideAnotherFailure) {
  EXPECT_EXIT((run<0, fillDisk, print, exitNow<3>>()), ExitedWithCode(3), "^fatal: No space");
  EXPECT_EXIT((run<0, fillDisk, print, panicNow>()), ExitedWithCode(101),
              "^panic: .*\nfatal: No space");
}

void limitFileSize() {
  dup2(fileno(std::tmpfile()), STDOUT_FILENO);
  const rlimit size{1000, 1000};
  setrlimit(RLIMIT_FSIZE, &size);
}

TEST(FileSizeLimit, IsFatalAndNoSignal) {
  EXPECT_EXIT((run<0, limitFileSize, forEver<print>>()), ExitedWithCode(102), "File too large");
  EXPECT_EXIT((run<0, limitFileSize, forEver<printInC>>()), ExitedWithCode(102), "File too large");
}

TEST(Exit, RunsTheHandlersOfCAfterTheProgramsOutput) {
  EXPECT_EXIT((run<0, printAtExit, print, exitNow<4>>()), ExitedWithCode(4), "^xhandler$");
  EXPECT_EXIT((run<0, printAtExit, panicNow>()), ExitedWithCode(101), "^panic: [^\n]*\n$");
}

template <int kSignal>
void becomeShellThatSignalsItself() {
  const std::string command = "kill -" + std::to_string(kSignal) + " $$";
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
}

TEST(Children, IgnoreASignalOnlyIfTheProgramWasToldTo) {
  EXPECT_EXIT((std::signal(SIGPIPE, SIG_DFL), run<9, becomeShellThatSignalsItself<SIGPIPE>>()),
              KilledBySignal(SIGPIPE), "");
  EXPECT_EXIT((std::signal(SIGXFSZ, SIG_DFL), run<9, becomeShellThatSignalsItself<SIGXFSZ>>()),
              KilledBySignal(SIGXFSZ), "");
  EXPECT_EXIT((std::signal(SIGPIPE, SIG_IGN), run<9, becomeShellThatSignalsItself<SIGPIPE>>()),
              ExitedWithCode(0), "");
}

}  // namespace
}  // namespace sprout::runtime
