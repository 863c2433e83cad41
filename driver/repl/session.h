#pragma once

#include <memory>
#include <string>

#include "driver/compile/compilation.h"
#include "driver/repl/snippet/snippet.h"
#include "driver/repl/variables.h"
#include "interp/interpreter.h"

namespace sprout::driver {

// The definitions and variables of a REPL. It cannot undo an entry that fails, or one that it only
// checks: see transactions.h. A process has at most one session.
class Session {
 public:
  explicit Session(Compilation& compilation);

  // Whether the session as it now is should be kept.
  bool evaluate(const std::string& entry, unsigned number);

 private:
  // The C functions that snippet.h asks for.
  static void loadVariables(std::byte* tuple);
  static void keepVariables(std::byte* tuple);

  std::optional<ir::FunctionId> compile(std::string text, unsigned number);
  bool runCommand(const std::string& command, unsigned number);
  void listVariables() const;

  Compilation& compilation_;
  ir::Program& program_;
  std::unique_ptr<interp::Interpreter> interpreter_;
  Variables variables_;
  // What the running entry is given, and what it leaves to the next.
  snippet::Scope before_;
  snippet::Scope after_;
  bool hasReachedEnd_ = false;
};

}  // namespace sprout::driver
