#pragma once

// Runs a checked program without making machine code. A function becomes a tree of typed nodes on
// its first call at some type arguments, so a run pays only for what it reaches.

#include <memory>
#include <span>
#include <string>

#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"
#include "interp/translate/settings.h"

namespace sprout::interp {

// The program may gain definitions between runs; the trees built so far are kept.
class Interpreter {
 public:
  Interpreter(ir::Program& program, ir::Layouts& layouts, Mode mode = Mode::Fast);
  ~Interpreter();

  // Needed only by a program that calls C.
  void linkWith(SymbolFinder findSymbol);

  // Call it when the program has gained an `impl`, which may change what a call means.
  void forgetTrees();

  // Runs `entry`, a `fn() -> i64`, as a native executable would: on the runtime's stack, with its
  // environment variables and its leak check. Flushes stdout and returns the exit status. A panic,
  // a fatal error or `exit` ends the process instead. `arguments` lack the program's name.
  int run(ir::FunctionId entry, std::span<const std::string> arguments);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sprout::interp
