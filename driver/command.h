#pragma once

// The `sprout` command as a library, so that a test can link a variant of it.

namespace sprout::driver {

// Returns the exit status, unless the program that it runs takes over or ends the process.
int runCommand(int argc, char** argv);

}  // namespace sprout::driver
