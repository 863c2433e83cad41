#pragma once

#include "driver/cli/verbs.h"

namespace sprout::driver {

// Fills `invocation` and returns its verb, or null if it has printed the help or the version.
// Throws a Failure for a wrong command line.
const Verb* parseCommandLine(Words arguments, Invocation& invocation);

}  // namespace sprout::driver
