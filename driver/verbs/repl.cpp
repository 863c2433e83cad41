#include <csignal>
#include <cstdlib>

#include "driver/cli/verbs.h"
#include "driver/repl/entry_reader.h"
#include "driver/repl/session.h"
#include "driver/repl/transactions.h"
#include "driver/system/failure.h"
#include "host/files/streams.h"
#include "runtime/abi/abi.h"

namespace sprout::driver {
namespace {

// Ctrl-C then breaks off the reading of a line, and does no more here.
void surviveInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) {};
  sigaction(SIGINT, &action, nullptr);
}

}  // namespace

int replVerb(const Invocation& invocation) {
  unsetenv(kLeakCheckVariable);  // Variables are meant to outlive their entry.
  Compilation compilation(invocation, Compilation::Warnings::Hide, Compilation::Library::Whole);
  if (!compilation.checkLibrary()) return kBadInput;
  Session session(compilation);
  Transactions transactions(invocation.style, std::bind_front(&Session::evaluate, &session));
  EntryReader reader;
  if (reader.isInteractive()) {
    surviveInterrupts();
    host::writeStdout("Sprout. `:help` lists the commands, and Ctrl-D leaves.\n");
  }
  while (const std::optional<std::string> entry = reader.read()) {
    if (*entry == ":quit" || *entry == ":q") break;
    if (const std::optional<int> status = transactions.submit(*entry)) return *status;
  }
  return kSuccess;
}

}  // namespace sprout::driver
