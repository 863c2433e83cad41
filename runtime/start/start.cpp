#include "runtime/start/start.h"

#include <cstdio>
#include <cstdlib>

#include <unistd.h>

#include "runtime/memory/heap_control.h"
#include "runtime/process/copy_report.h"
#include "runtime/process/output.h"
#include "runtime/process/report.h"
#include "runtime/process/settings.h"
#include "runtime/process/turns.h"
#include "runtime/start/recursion_limit.h"
#include "runtime/start/stack.h"

namespace sprout::runtime {
namespace {

std::span<const char* const> startArguments;
bool survivesPanics = false;

HeapMode requestedHeapMode() {
  if (settingIs("SPROUT_HEAP", "malloc")) return HeapMode::Malloc;
  return settingIs(kCheckedHeapVariable, "1") ? HeapMode::Checked : HeapMode::Fast;
}

int statusAfterHeapChecks(int status) {
  const bool checksLeaks = settingIs(kLeakCheckVariable, "1");
  if (!checksLeaks && heapMode() == HeapMode::Fast) return status;
  const std::int64_t live = countLiveObjects();
  if (!checksLeaks || live == 0) return status;
  report({kLeakReport, Decimal(live), " objects"});
  return kLeakStatus;
}

int finishProgram(int status) {
  if (reportCopies != nullptr) reportCopies();
  if (closeOpenFiles != nullptr && !closeOpenFiles() && status == 0) status = kFatalStatus;
  return finishOutput(status);
}

void enterProgram(void* status) {
  *static_cast<std::uint8_t*>(status) = runningEngine->enter(runningEngine->context);
}

}  // namespace

std::span<const char* const> programArguments() { return startArguments; }

void survivePanics() { survivesPanics = true; }

void endPanickedProgram() {
  if (survivesPanics || heapMode() == HeapMode::Checked) abandonLiveObjects();
  if (survivesPanics) abandonProgramStack();
  finishProgram(kPanicStatus);
  std::fflush(nullptr);  // For the files that C code has written.
  _exit(kPanicStatus);
}

void exitProgram(int status) {
  awaitTurn();
  status = finishProgram(status);
  if (survivesPanics) _exit(status);
  std::exit(status);
}

int runProgram(const Engine& engine, std::span<const char* const> arguments) {
  runningEngine = &engine;
  startArguments = arguments;
  setHeapMode(requestedHeapMode());
  startOutput();
  limitMemoryOfRecursion();

  std::uint8_t status = kPanicStatus;
  runOnProgramStack(enterProgram, &status);
  runningEngine = nullptr;
  return statusAfterHeapChecks(finishProgram(status));
}

}  // namespace sprout::runtime
