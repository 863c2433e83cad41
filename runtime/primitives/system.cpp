#include "runtime/primitives/system.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <unistd.h>

#include "runtime/memory/heap_control.h"
#include "runtime/primitives/c_text.h"
#include "runtime/primitives/descriptors.h"
#include "runtime/process/output.h"
#include "runtime/process/report.h"
#include "runtime/process/turns.h"
#include "runtime/start/start.h"

namespace sprout::runtime {
namespace {

char inputBuffer[64 * 1024];
std::string_view unreadInput;

// A closed stdin counts as an empty one.
void failUnlessInputIsClosed() {
  if (errno != EBADF) exitWith(kFatalStatus, {"fatal: stdin: ", std::strerror(errno)});
}

Text* checkedInput(Text* text, Site site) {
  if (!isUtf8(view(text))) panic(site, {"input is not valid UTF-8"});
  return text;
}

}  // namespace

void sprout_print(const Text* bytes) {
  if (!holdBack(STDOUT_FILENO, view(bytes))) writeOutput(view(bytes));
}

void sprout_print_text(const Text* text) { sprout_print(text); }

void sprout_print_error(const Text* bytes) {
  if (!holdBack(STDERR_FILENO, view(bytes))) writeError(view(bytes));
}

void sprout_flush() {
  awaitTurn();
  flushOutput();
}

void sprout_panic(Site site, const Text* message) { panic(site, {view(message)}); }

void sprout_report_error(const Text* message) { report({"error: ", view(message)}); }
void sprout_exit(std::int64_t status) { exitProgram(static_cast<std::uint8_t>(status)); }

void sprout_before_calling_c() {
  awaitTurn();
  yieldOutputToC();
  returnSpareMemory();
}

bool sprout_swap_tracing(bool on) {
  awaitTurn();
  static bool isTracing = true;
  return std::exchange(isTracing, on);
}

bool sprout_has_input() {
  awaitTurn();
  if (!unreadInput.empty()) return true;
  sprout_flush();
  const ssize_t count = readSome(STDIN_FILENO, inputBuffer, sizeof inputBuffer);
  if (count < 0) failUnlessInputIsClosed();
  if (count > 0) unreadInput = {inputBuffer, static_cast<std::size_t>(count)};
  return count > 0;
}

Text* sprout_input_line(Site site) {
  Text* line = nullptr;
  bool isEnded = false;
  do {
    const std::size_t end = unreadInput.find('\n');
    isEnded = end != std::string_view::npos;
    const std::string_view piece = isEnded ? between(unreadInput, 0, end) : unreadInput;
    if (line == nullptr) {
      line = makeText(piece);
    } else {
      append(line, piece);
    }
    unreadInput.remove_prefix(piece.size() + (isEnded ? 1 : 0));
  } while (!isEnded && sprout_has_input());
  if (isEnded && view(line).ends_with('\r')) --line->length;
  return checkedInput(line, site);
}

Text* sprout_input_rest() {
  sprout_flush();
  Text* bytes = makeText(unreadInput);
  unreadInput = {};
  if (!appendRestOf(STDIN_FILENO, bytes)) failUnlessInputIsClosed();
  return bytes;
}

Text* sprout_input_text(Site site) { return checkedInput(sprout_input_rest(), site); }

Array* sprout_arguments(Site site) {
  Array* arguments = emptyArray();
  for (const char* argument : programArguments()) {
    push(arguments, checkedInput(makeText(argument), site));
  }
  return arguments;
}

Array* sprout_variable(const Text* name) {
  awaitTurn();
  const CText key(name);
  const bool isName = key.isValid() && view(name).find('=') == std::string_view::npos;
  Array* values = emptyArray();
  if (const char* value = isName ? std::getenv(key.get()) : nullptr) push(values, makeText(value));
  return values;
}

Array* sprout_all_variables() {
  awaitTurn();
  Array* entries = emptyArray();
  for (char** entry = environ; *entry != nullptr; ++entry) push(entries, makeText(*entry));
  return entries;
}

std::uint64_t sprout_entropy() {
  std::uint64_t bits = 0;
  if (getentropy(&bits, sizeof bits) != 0)
    exitWith(kFatalStatus, {"fatal: no random numbers: ", std::strerror(errno)});
  return bits;
}

}  // namespace sprout::runtime
