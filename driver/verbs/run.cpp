#include "driver/cli/verbs.h"
#include "driver/compilation.h"
#include "driver/failure.h"
#include "driver/system/files.h"
#include "interp/interpreter.h"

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
  const interp::Mode mode = invocation.plain ? interp::Mode::Plain : interp::Mode::Fast;
  interp::Interpreter interpreter(checked->program, checked->layouts, mode);
  interpreter.linkWith(
      [&](const std::string& symbol) { return compilation.sharedLibraries().find(symbol); });
  return interpreter.run(checked->entry, invocation.programArguments);
}

}  // namespace sprout::driver
