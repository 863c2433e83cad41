#pragma once

#include <memory>
#include <string>

#include "driver/compile/compilation.h"
#include "driver/repl/snippet/snippet.h"
#include "interp/interpreter.h"

namespace sprout::driver {

// The definitions and variables of a REPL. It has no way back from an entry that fails, or from one
// that it only looks at: see transactions.h.
class Session {
 public:
  explicit Session(Compilation& compilation);

  // Whether the session as it now is should be kept.
  bool evaluate(const std::string& entry, unsigned number);

 private:
  std::optional<ir::FunctionId> compile(std::string text, unsigned number);
  void obey(const std::string& command, unsigned number);
  void listVariables();

  Compilation& compilation_;
  ir::Program& program_;
  std::unique_ptr<interp::Interpreter> interpreter_;
  sema::SnippetScope scope_;
};

}  // namespace sprout::driver
