#include "runtime/start/start.h"

#include <cstdlib>
#include <string_view>

#include <unistd.h>

#include "runtime/memory/heap_control.h"
#include "runtime/process/output.h"
#include "runtime/process/report.h"
#include "runtime/start/stack.h"

namespace sprout::runtime {
namespace {

std::span<const char* const> startArguments;
bool survivesPanics = false;

bool variableIs(const char* name, std::string_view wanted) {
  const char* value = std::getenv(name);
  return value != nullptr && value == wanted;
}

HeapMode requestedHeapMode() {
  if (variableIs("SPROUT_HEAP", "malloc")) return HeapMode::Malloc;
  return variableIs("SPROUT_CHECKED_HEAP", "1") ? HeapMode::Checked : HeapMode::Fast;
}

int statusAfterHeapChecks(int status) {
  const bool checksLeaks = variableIs("SPROUT_LEAK_CHECK", "1");
  if (!checksLeaks && heapMode() == HeapMode::Fast) return status;
  const std::int64_t live = countLiveObjects();
  if (!checksLeaks || live == 0) return status;
  report({"leak: ", Decimal(live), " objects"});
  return kLeakStatus;
}

}  // namespace

std::span<const char* const> programArguments() { return startArguments; }

void survivePanics() { survivesPanics = true; }

void endPanickedProgram() {
  if (survivesPanics || heapMode() == HeapMode::Checked) abandonLiveObjects();
  if (survivesPanics) abandonStack();
  _exit(kPanicStatus);
}

int sprout_start(int argc, const char* const* argv, Entry entry, Locator locate, void* context) {
  startArguments = std::span(argv, argc).subspan(argc > 0 ? 1 : 0);
  setLocator(locate, context);
  setHeapMode(requestedHeapMode());
  startOutput();

  std::int64_t status = kPanicStatus;
  runOnStack(programStackSize(), [&] { status = entry(context); });
  sprout_flush();
  return statusAfterHeapChecks(static_cast<std::uint8_t>(status));
}

}  // namespace sprout::runtime
