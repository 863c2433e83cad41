#pragma once

// Makes a program's executable, or takes it from the cache without compiling anything.
//
// Which files a program reads is known only once it has been compiled. So the options and the root
// file lead to a *record* of those files with their digests, which holds if all are as they were.

#include <optional>
#include <string>

#include "driver/compile/compilation.h"

namespace sprout::driver {

struct Executable {
  std::string bytes;
  Words inputs;
};

// Prints the diagnostics, also for a cached program. Nothing after errors.
std::optional<Executable> makeExecutable(Invocation invocation, Compilation::Warnings warnings);

}  // namespace sprout::driver
