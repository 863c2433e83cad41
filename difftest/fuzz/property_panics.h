#pragma once

// Generated programs may panic, but not inside a property. Where a fault that all engines share
// makes a property do so, only the panic's position tells.

#include <string>

#include "difftest/support/process.h"

namespace sprout::difftest {

// `run` is one of the fork server.
bool panickedInProperty(const std::string& source, const ProcessResult& run);

}  // namespace sprout::difftest
