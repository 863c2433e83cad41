#include "driver/cli/verbs.h"
#include "driver/compilation.h"
#include "driver/failure.h"

namespace sprout::driver {

int checkVerb(const Invocation& invocation) {
  Compilation compilation(invocation, Compilation::Warnings::Show);
  return compilation.check() != nullptr ? kSuccess : kBadInput;
}

}  // namespace sprout::driver
