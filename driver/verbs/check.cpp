#include "driver/cli/verbs.h"
#include "driver/compile/compilation.h"
#include "driver/project/project.h"
#include "driver/system/failure.h"

namespace sprout::driver {

int checkVerb(const Invocation& invocation) {
  const Subject subject(invocation);
  Compilation compilation(subject.invocation, Compilation::Warnings::Show);
  const bool isSound = invocation.makesLibrary || subject.isProjectLibrary()
                           ? compilation.checkLibrary()
                           : compilation.check() != nullptr;
  return isSound ? kSuccess : kBadInput;
}

}  // namespace sprout::driver
