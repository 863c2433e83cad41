#include "driver/repl/session.h"

#include <unistd.h>

#include "driver/system/failure.h"
#include "host/error.h"
#include "host/files/streams.h"
#include "runtime/process/output.h"

namespace sprout::driver {
namespace {

constexpr std::string_view kReplHelp =
    "Enter definitions, statements or an expression, whose value is shown with its type.\n"
    "  :type EXPRESSION  Show its type, without running it\n"
    "  :vars             List the variables\n"
    "  :reload           Read the files again, and forget all entries\n"
    "  :quit             Leave, as Ctrl-D does\n"
    "Tab completes a name. Ctrl-C stops an entry. One that is stopped, or that panics, changes "
    "nothing.\n";

// A C function has no other way to find it.
Session* currentSession = nullptr;

}  // namespace

Session::Session(Compilation& compilation)
    : compilation_(compilation),
      program_(compilation.compiler().program()),
      variables_(program_, compilation.compiler().layouts()) {
  currentSession = this;
  // The status of a fatal error would only undo the entry, but this one ends the session.
  runtime::setLostOutputStatus(kBadInput);
  compilation.defineFunction(snippet::kLoadVariables, reinterpret_cast<void*>(loadVariables));
  compilation.defineFunction(snippet::kKeepVariables, reinterpret_cast<void*>(keepVariables));
  compilation.useAllLibraries();
  interpreter_ = compilation.makeInterpreter();
}

void Session::loadVariables(std::byte* tuple) {
  currentSession->variables_.moveInto(tuple, currentSession->before_.variables);
}

void Session::keepVariables(std::byte* tuple) {
  currentSession->variables_.moveFrom(tuple, currentSession->after_.variables);
  currentSession->hasReachedEnd_ = true;
}

bool Session::evaluate(const std::string& entry, unsigned number) {
  if (entry.starts_with(':')) return runCommand(entry, number);
  const std::optional<ir::FunctionId> start = compile(entry, number);
  if (!start) return false;
  if (after_.hasNewImpls) interpreter_->forgetTrees();
  hasReachedEnd_ = false;
  if (const int status = interpreter_->run(*start, {}); status != kSuccess) _exit(status);
  if (!hasReachedEnd_) host::fail("there is no function to `return` from here");
  return true;
}

std::optional<ir::FunctionId> Session::compile(std::string text, unsigned number) {
  before_ = {after_.module, variables_.neededBy(text)};
  const FileId file = program_.sources.add(fmt::format("<{}>", number), std::move(text));
  const auto checked = compilation_.compiler().prepareEntry([&](const Compiler::Phases& phases) {
    after_ = before_;
    if (!after_.module) after_.module = phases.root;
    return snippet::compile(phases, file, after_);
  });
  if (checked) return checked->entry;
  compilation_.printDiagnostics();
  return std::nullopt;
}

bool Session::runCommand(const std::string& command, unsigned number) {
  const std::string word = command.substr(0, command.find(' '));
  if (word == ":type") {
    if (compile(command.substr(word.size()), number))
      host::writeStdout(ir::typeName(program_, after_.valueType) + "\n");
    return false;
  }
  if (word == ":help") {
    host::writeStdout(kReplHelp);
  } else if (word == ":vars") {
    listVariables();
  } else {
    throw host::Error(fmt::format("unknown command `{}`", word), "`:help` lists them");
  }
  return true;
}

void Session::listVariables() const {
  for (const snippet::Variable& variable : variables_.all()) {
    host::writeStdout(fmt::format("{}{}: {}\n", variable.isMutable ? "mut " : "",
                                  program_.symbols.text(variable.name),
                                  ir::typeName(program_, variable.type)));
  }
}

}  // namespace sprout::driver
