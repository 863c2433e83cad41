#include "runtime/process/failure.h"

#include <unistd.h>

#include "runtime/abi/abi.h"
#include "runtime/process/output.h"
#include "runtime/process/report.h"

namespace sprout::runtime {
namespace {

Locator locator = nullptr;
void* locatorContext = nullptr;

void writePieces(Pieces pieces) {
  for (const std::string_view piece : pieces) writeError(piece);
}

}  // namespace

void setLocator(Locator locate, void* context) {
  locator = locate;
  locatorContext = context;
}

void report(Pieces line) {
  writePieces(line);
  writeError("\n");
}

void exitWith(int status, Pieces line) {
  report(line);
  _exit(status);
}

void panic(Site site, Pieces message) {
  Position position{};
  locator(locatorContext, site, &position);
  writeError("panic: ");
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

void sprout_stack_overflow() { exitWith(kFatalStatus, {"fatal: stack overflow"}); }
void sprout_out_of_memory() { exitWith(kFatalStatus, {"fatal: out of memory"}); }

}  // namespace sprout::runtime
