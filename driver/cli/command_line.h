#pragma once

#include "driver/cli/invocation.h"

namespace sprout::driver {

// Fills `invocation` from the arguments, runs their verb and returns its exit status. The caller
// owns `invocation` so that it can report an error in the style that was asked for.
int runCommandLine(const Words& arguments, Invocation& invocation);

}  // namespace sprout::driver
