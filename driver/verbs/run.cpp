#include "driver/cli/verbs.h"
#include "driver/compile/compilation.h"
#include "driver/system/execute.h"
#include "driver/system/failure.h"

namespace sprout::driver {

int runVerb(const Invocation& invocation) {
  // Stderr is the program's own.
  Compilation compilation(invocation, Compilation::Warnings::Hide);
  const CheckedProgram* checked = compilation.check();
  if (checked == nullptr) return kBadInput;
  if (!invocation.interpret) {
    executeImage(compilation.generate(codegen::Output::Executable), invocation.paths.front(),
                 invocation.programArguments);
  }
  return compilation.makeInterpreter()->run(checked->entry, invocation.programArguments);
}

}  // namespace sprout::driver
