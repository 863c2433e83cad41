#include <csignal>
#include <cstdlib>

#include "driver/cli/verbs.h"
#include "driver/project/project.h"
#include "driver/repl/completer.h"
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

// A session with the files as they are now.
class LoadedSession {
 public:
  explicit LoadedSession(const Invocation& invocation)
      : completer(invocation),
        compilation_(invocation, Compilation::Warnings::Hide, Compilation::Library::Whole) {}

  bool check() { return compilation_.checkLibrary(); }
  void start(const RenderOptions& style) {
    transactions.emplace(style,
                         std::bind_front(&Session::evaluate, &session_.emplace(compilation_)));
  }

  EntryCompleter completer;
  std::optional<Transactions> transactions;

 private:
  Compilation compilation_;
  std::optional<Session> session_;
};

// Null after errors.
std::unique_ptr<LoadedSession> loadSession(Invocation invocation) {
  if (invocation.paths.empty() && !findProjectFolder()) {
    invocation.crates = {{Crate{"<0>"}, ""}};
  } else {
    const Subject subject(invocation);
    invocation = subject.invocation;
    // Entries can name a library's items as its users would, too.
    Crate& root = invocation.crates.back().crate;
    if (subject.isProjectLibrary()) root.dependencies.push_back(root.name);
  }
  auto loaded = std::make_unique<LoadedSession>(invocation);
  return loaded->check() ? std::move(loaded) : nullptr;
}

}  // namespace

int replVerb(const Invocation& invocation) {
  unsetenv(kLeakCheckVariable);  // Variables are meant to outlive their entry.
  std::unique_ptr<LoadedSession> current = loadSession(invocation);
  if (!current) return kBadInput;
  current->start(invocation.style);
  const auto reload = [&] {
    std::unique_ptr<LoadedSession> next = loadSession(invocation);
    if (!next) return kBadInput;
    current = std::move(next);
    return kSuccess;
  };
  EntryReader reader([&](const std::string& typed) { return current->completer.complete(typed); });
  if (reader.isInteractive()) {
    surviveInterrupts();
    host::writeStdout("Sprout. `:help` lists the commands, and Ctrl-D leaves.\n");
  }
  while (const std::optional<std::string> entry = reader.read()) {
    if (*entry == ":quit" || *entry == ":q") break;
    if (*entry == ":reload" || *entry == ":r") {
      if (runReportingFailures(invocation.style, reload) == kSuccess)
        current->start(invocation.style);
      continue;
    }
    if (const std::optional<int> status = current->transactions->submit(*entry)) return *status;
    if (current->transactions->hasSucceeded()) current->completer.addEntry(*entry);
  }
  return kSuccess;
}

}  // namespace sprout::driver
