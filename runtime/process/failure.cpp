#include "runtime/process/failure.h"

#include <csignal>

#include <unistd.h>

#include "runtime/process/backtrace.h"
#include "runtime/process/engine.h"
#include "runtime/process/output.h"
#include "runtime/process/report.h"
#include "runtime/process/settings.h"
#include "runtime/process/turns.h"

namespace sprout::runtime {
namespace {

void writePieces(Pieces pieces) {
  awaitTurn();
  noteFailure();
  for (const std::string_view piece : pieces) writeError(piece);
}

// A debugger stops at a signal even if it is ignored, and without one nothing happens.
void stopInDebugger() {
  const auto earlier = std::signal(SIGTRAP, SIG_IGN);
  std::raise(SIGTRAP);
  std::signal(SIGTRAP, earlier);
}

}  // namespace

void report(Pieces line) {
  writePieces(line);
  writeError("\n");
}

void exitWith(int status, Pieces line) {
  report(line);
  _exit(status);
}

void panic(Site site, Pieces message) {
  const Position position = runningEngine->locate(runningEngine->context, site);
  writePieces({"panic: "});
  writePieces(message);
  report({" at ", position.file, ":", Decimal(position.line), ":", Decimal(position.column)});
  if (settingIs(kBacktraceVariable, "1")) writeBacktrace(site);
  stopInDebugger();
  endPanickedProgram();
}

void sprout_panic_overflow(Site site) { panic(site, {kOverflowMessage}); }
void sprout_panic_division_by_zero(Site site) { panic(site, {kDivisionByZeroMessage}); }
void sprout_panic_shift(Site site) { panic(site, {kShiftMessage}); }
void sprout_panic_negative_length(Site site) { panic(site, {kNegativeLengthMessage}); }

void sprout_panic_index(Site site, std::int64_t index, std::int64_t length) {
  panic(site, {"index ", Decimal(index), kOutOfBoundsMessage, Decimal(length)});
}

void sprout_stack_overflow() {
  awaitTurn();
  const char* name = findRecursiveFunction();
  if (name == nullptr) exitWith(kFatalStatus, {kStackOverflowReport});
  exitWith(kFatalStatus, {kStackOverflowReport, " in `", name, "`"});
}

void sprout_out_of_memory() { exitWith(kFatalStatus, {kOutOfMemoryReport}); }

void sprout_count_overflow() { exitWith(kFatalStatus, {"fatal: too many copies of one value"}); }

}  // namespace sprout::runtime
