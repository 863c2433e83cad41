#include <unistd.h>

#include "driver/cli/verbs.h"
#include "driver/compile/executables.h"
#include "driver/project/project.h"
#include "driver/system/execute.h"
#include "driver/system/failure.h"
#include "host/projects.h"

namespace sprout::driver {

int runVerb(const Invocation& invocation) {
  const Subject subject(invocation);
  if (subject.isProjectLibrary()) {
    throw host::Error(fmt::format("the library `{}` cannot be run", subject.project->name()),
                      fmt::format("a project's program starts in {}", host::kMainRoot));
  }
  // Stderr is the program's own, unless a person is reading it.
  using enum Compilation::Warnings;
  const auto warnings = isatty(STDERR_FILENO) != 0 ? LostWritesOnly : Hide;
  if (!invocation.interpret) {
    const std::optional<Executable> executable = makeExecutable(subject.invocation, warnings);
    if (!executable) return kBadInput;
    executeImage(executable->bytes,
                 subject.project ? subject.project->name() : invocation.paths.front(),
                 invocation.programArguments);
  }
  Compilation compilation(subject.invocation, warnings);
  const CheckedProgram* checked = compilation.check();
  if (checked == nullptr) return kBadInput;
  return compilation.makeInterpreter()->run(checked->entry, invocation.programArguments);
}

}  // namespace sprout::driver
