#include "driver/cli/verbs.h"
#include "driver/compile/compilation.h"
#include "driver/system/failure.h"

namespace sprout::driver {

int checkVerb(const Invocation& invocation) {
  Compilation compilation(invocation, Compilation::Warnings::Show);
  const bool isSound =
      invocation.makesLibrary ? compilation.checkLibrary() : compilation.check() != nullptr;
  return isSound ? kSuccess : kBadInput;
}

}  // namespace sprout::driver
