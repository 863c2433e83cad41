#include <unistd.h>

#include "driver/cli/verbs.h"
#include "driver/compile/compilation.h"
#include "driver/system/execute.h"
#include "driver/system/failure.h"

namespace sprout::driver {

int runVerb(const Invocation& invocation) {
  // Stderr is the program's own, unless a person is reading it.
  using enum Compilation::Warnings;
  Compilation compilation(invocation, isatty(STDERR_FILENO) != 0 ? LostWritesOnly : Hide);
  const CheckedProgram* checked = compilation.check();
  if (checked == nullptr) return kBadInput;
  if (!invocation.interpret) {
    executeImage(compilation.generate(codegen::Output::Executable), invocation.paths.front(),
                 invocation.programArguments);
  }
  return compilation.makeInterpreter()->run(checked->entry, invocation.programArguments);
}

}  // namespace sprout::driver
