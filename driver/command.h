#pragma once

// The `sprout` command as a library, so that a test can build a variant of it.

#include <functional>

namespace sprout::codegen {
struct Options;
}

namespace sprout::driver {

struct Hooks {
  // May change the backend's options, such as its list of passes. Optional.
  std::function<void(codegen::Options&)> adjustBackend;
};

// Returns the exit status, unless the program that it runs takes over or ends the process.
int runCommand(int argc, char** argv, const Hooks& hooks = {});

}  // namespace sprout::driver
