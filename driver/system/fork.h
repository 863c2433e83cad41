#pragma once

// A panic ends the process, so whatever must outlive one runs the program in a fork.

#include <functional>

#include <sys/types.h>

#include "frontend/base/diagnostics/render/render.h"

namespace sprout::driver {

// The fork exits with the result of `work`, whose failures it reports as the command would.
pid_t startFork(const RenderOptions& style, const std::function<int()>& work);

// Its exit status, or the negated number of the signal that killed it.
int waitForFork(pid_t child);

}  // namespace sprout::driver
