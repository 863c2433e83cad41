#include "driver/repl/session.h"

#include <algorithm>

#include "host/error.h"
#include "host/files/streams.h"

namespace sprout::driver {
namespace {

constexpr std::string_view kReplHelp =
    "Enter definitions, statements or an expression, whose value is shown with its type.\n"
    "  :type EXPRESSION  Show its type, without running it\n"
    "  :vars             List the variables\n"
    "  :quit             Leave, as Ctrl-D does\n"
    "Ctrl-C stops an entry. One that is stopped, or that panics, changes nothing.\n";

// The host's side of snippet.h. It is global because C functions have no other context.
struct {
  std::vector<std::byte> bytes;
  std::size_t nextSize = 0;
  bool wereKept = false;
} restingVariables;

void loadVariables(std::byte* tuple) { std::ranges::copy(restingVariables.bytes, tuple); }

void keepVariables(std::byte* tuple) {
  restingVariables.bytes.assign(tuple, tuple + restingVariables.nextSize);
  std::fill_n(tuple, restingVariables.nextSize, std::byte{});
  restingVariables.wereKept = true;
}

}  // namespace

Session::Session(Compilation& compilation)
    : compilation_(compilation),
      program_(compilation.compiler().program()),
      interpreter_(compilation.makeInterpreter()) {
  compilation.sharedLibraries().define(sema::kLoadVariables,
                                       reinterpret_cast<void*>(loadVariables));
  compilation.sharedLibraries().define(sema::kKeepVariables,
                                       reinterpret_cast<void*>(keepVariables));
}

bool Session::evaluate(const std::string& entry, unsigned number) {
  if (entry.starts_with(':')) {
    obey(entry, number);
    return false;
  }
  const std::optional<ir::FunctionId> start = compile(entry, number);
  if (!start) return false;
  restingVariables.nextSize = compilation_.compiler().layouts().of(scope_.tuple).size;
  restingVariables.wereKept = false;
  interpreter_->run(*start, {});
  if (!restingVariables.wereKept) host::fail("there is no function to `return` from here");
  return true;
}

std::optional<ir::FunctionId> Session::compile(std::string text, unsigned number) {
  const FileId file = program_.sources.add(fmt::format("<{}>", number), std::move(text));
  const auto checked = compilation_.compiler().prepareEntry([&](const Compiler::Phases& phases) {
    if (!scope_.module) scope_.module = phases.root;
    return sema::compileSnippet(phases, file, scope_);
  });
  if (checked) return checked->entry;
  compilation_.printDiagnostics();
  return std::nullopt;
}

void Session::obey(const std::string& command, unsigned number) {
  const std::string word = command.substr(0, command.find(' '));
  if (word == ":help") return host::writeStdout(kReplHelp);
  if (word == ":vars") return listVariables();
  if (word != ":type")
    throw host::Error(fmt::format("unknown command `{}`", word), "`:help` lists them");
  if (compile(command.substr(word.size()), number))
    host::writeStdout(ir::typeName(program_, scope_.valueType) + "\n");
}

void Session::listVariables() {
  for (const sema::SnippetVariable& variable : scope_.variables) {
    host::writeStdout(fmt::format("{}{}: {}\n", variable.isMutable ? "mut " : "",
                                  program_.symbols.text(variable.name),
                                  ir::typeName(program_, variable.type)));
  }
}

}  // namespace sprout::driver
