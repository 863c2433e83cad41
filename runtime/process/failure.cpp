#include "runtime/process/failure.h"

#include <algorithm>
#include <cstring>

#include <unistd.h>

#include "runtime/process/engine.h"
#include "runtime/process/output.h"
#include "runtime/process/report.h"
#include "runtime/process/turns.h"

namespace sprout::runtime {
namespace {

void writePieces(Pieces pieces) {
  awaitTurn();
  noteFailure();
  for (const std::string_view piece : pieces) writeError(piece);
}

// The latest call is often one of a helper, which may recurse a little itself. So this takes the
// name that is the most common among many calls. Null if there is none.
const char* findRecursiveFunction() {
  static const char* room[4096];
  if (runningEngine == nullptr) return nullptr;
  const std::span names(room, runningEngine->listCalls(runningEngine->context, room));
  const auto precedes = [](const char* a, const char* b) { return std::strcmp(a, b) < 0; };
  std::ranges::make_heap(names, precedes);  // A heap sort has the least code.
  std::ranges::sort_heap(names, precedes);
  std::span<const char*> commonest;
  for (auto first = names.begin(); first != names.end();) {
    const std::span run(first, std::upper_bound(first, names.end(), *first, precedes));
    if (run.size() > commonest.size()) commonest = run;
    first = run.end();
  }
  return commonest.empty() ? nullptr : commonest.front();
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
